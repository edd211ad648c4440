"""Learn, teach and use clustering, from k-means to networks that learn from pairs."""

# Each name loads on first use, so a broken torch stops only the networks.
lazy from . import datasets as datasets
lazy from . import distances as distances
lazy from . import experiments as experiments
lazy from . import graphs as graphs
lazy from . import labs as labs
lazy from . import metrics as metrics
lazy from . import plots as plots
lazy from .classic.chameleon import Chameleon as Chameleon
lazy from .classic.dbscan import DBSCAN as DBSCAN
lazy from .classic.divisive import Divisive as Divisive
lazy from .classic.flats import MedianKFlats as MedianKFlats
lazy from .classic.fuzzy import FuzzyCMeans as FuzzyCMeans
lazy from .classic.hac import HAC as HAC
lazy from .classic.kmeans import KMeans as KMeans
lazy from .classic.kmedoids import KMedoids as KMedoids
lazy from .classic.mixture import GaussianMixture as GaussianMixture
lazy from .classic.njw import NJW as NJW
lazy from .classic.normalized_cut import NormalizedCut as NormalizedCut
lazy from .classic.sting import STING as STING
lazy from .classic.subtractive import SubtractiveClustering as SubtractiveClustering
lazy from .constrained.cop_kmeans import COPKMeans as COPKMeans
lazy from .constrained.cvqe import CVQE as CVQE
lazy from .constrained.errors import DeadEndError as DeadEndError
lazy from .constrained.errors import GaveUpError as GaveUpError
lazy from .constrained.errors import ImpossibleError as ImpossibleError
lazy from .constrained.factorisation.ccsr import CCSR as CCSR
lazy from .constrained.factorisation.fcm_nmf import FCMNMF as FCMNMF
lazy from .constrained.factorisation.nmf import ConstrainedNMF as ConstrainedNMF
lazy from .constrained.factorisation.pmf import PMF as PMF
lazy from .constrained.factorisation.ssnmf import SSNMF as SSNMF
lazy from .constrained.guided.interview import Interview as Interview
lazy from .constrained.guided.model import GuidedClustering as GuidedClustering
lazy from .constrained.lcvqe import LCVQE as LCVQE
lazy from .constrained.mpck_means import MPCKMeans as MPCKMeans
lazy from .constrained.pck_means import PCKMeans as PCKMeans
lazy from .constrained.seeded.kmeans import SeededKMeans as SeededKMeans
lazy from .constrained.seeded.mcssgc import MCSSGC as MCSSGC
lazy from .constrained.seeded.ssdbscan import SSDBSCAN as SSDBSCAN
lazy from .constrained.seeded.ssgc import SSGC as SSGC
lazy from .constraints import Constraints as Constraints
lazy from .constraints import ContradictionError as ContradictionError
lazy from .exercises import check as check
lazy from .exercises import source as source
lazy from .neural.clunet import CluNet as CluNet
lazy from .neural.dcpr import DCPR as DCPR
lazy from .neural.dec import DEC as DEC
lazy from .neural.dgraph import DGraph as DGraph
lazy from .neural.idec import IDEC as IDEC
lazy from .neural.labnet import LabNet as LabNet
lazy from .neural.perceptrons.mlp import MLP as MLP
lazy from .neural.perceptrons.perceptron import Perceptron as Perceptron
lazy from .neural.s3c2 import S3C2 as S3C2
lazy from .steps import Step as Step

__all__ = [name for name in dir() if not name.startswith("_")]
