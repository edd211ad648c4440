from . import datasets as datasets
from . import graphs as graphs
from . import metrics as metrics
from .classic.dbscan import DBSCAN as DBSCAN
from .classic.kmeans import KMeans as KMeans
from .constraints import Constraints as Constraints
from .constraints import ContradictionError as ContradictionError
from .steps import Step as Step
