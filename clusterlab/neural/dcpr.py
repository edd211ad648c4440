"""DCPR (Pei, Fern, Tjahja and Rosales, ACM TKDD, 2016), as S3C2's authors run it.

The original is linear and uses variational EM. This is the network form that S3C2 is compared with.
"""

from collections.abc import Iterator

from ..arrays import Floats
from ..constraints import Constraints
from ..steps import Step
from .backend import Tensor
from .losses import log_loss
from .softmax import Batch, SoftmaxClusterer

SMALLEST_PROBABILITY = 1e-3


class DCPR(SoftmaxClusterer):
    """Make the given pairs likely, each point sure of its cluster, and the clusters even in size.

    The loss is the mean of −log s (must-link) or −log(1 − s) (cannot-link) over the given pairs, plus the
    mean entropy of p(x), minus the entropy of the mean p. `SoftmaxClusterer` explains the parameters.
    """

    def _run(self, X: Floats, pairs: Constraints, watch: bool) -> Iterator[Step]:
        return self._train(X, pairs, [self], watch)

    def _objective(self, p: Tensor, batch: Batch) -> Tensor:
        p = p.clamp(SMALLEST_PROBABILITY, 1 - SMALLEST_PROBABILITY)
        doubt = _entropy(p).mean(dim=-1)
        evenness = _entropy(p.mean(dim=-1, keepdim=True))[..., 0]
        return batch.given_loss(p, log_loss) + doubt - evenness


def _entropy(p: Tensor) -> Tensor:
    return -(p * p.log()).sum(dim=-2)
