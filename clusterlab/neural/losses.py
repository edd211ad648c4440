"""The losses on pairs. `must` is 1 for a must-link and 0 for a cannot-link."""

from collections.abc import Callable

from .backend import Tensor

PairLoss = Callable[[Tensor, Tensor], Tensor]


def contrastive_loss(distance: Tensor, must: Tensor) -> Tensor:
    """d² for a must-link, and max(0, 1 − d)² for a cannot-link (Hadsell, Chopra and LeCun, 2006)."""
    _check_shapes(distance, must)
    return must * distance**2 + (1 - must) * (1 - distance).relu() ** 2


def misclassification_loss(together: Tensor, must: Tensor) -> Tensor:
    """The chance of getting the pair wrong: 1 − s for a must-link, and s for a cannot-link."""
    _check_shapes(together, must)
    return must + (1 - 2 * must) * together


def log_loss(together: Tensor, must: Tensor) -> Tensor:
    """−log s for a must-link, and −log(1 − s) for a cannot-link."""
    return -(1 - misclassification_loss(together, must)).clamp(min=1e-7).log()


def all_pairs_loss(p: Tensor, must: Tensor, loss: PairLoss | None = None) -> Tensor:
    """The mean loss over all pairs of rows. p is (models, restarts, clusters, n); must is (models, n, n)."""
    if loss is not None:
        return per_pair(loss, p.mT @ p, must[:, None]).mean(dim=(-2, -1))
    # The misclassification loss, must + (1 − 2·must)·s, is linear in s, so s need never be formed.
    linked = (p.flatten(1, 2) @ must).view_as(p)
    mean_s = p.mean(dim=-1).square().sum(dim=-1)
    return must.mean(dim=(1, 2))[:, None] + mean_s - 2 * (linked * p).sum(dim=(-2, -1)) / p.shape[-1] ** 2


def blend(guessed: Tensor, given: Tensor, given_weight: float) -> Tensor:
    """The mean of two losses, in which that of the given pairs counts `given_weight` times as much."""
    return (guessed + given_weight * given) / (1 + given_weight)


def _check_shapes(values: Tensor, must: Tensor) -> None:
    if values.shape != must.shape:  # Broadcasting would silently pair every value with every flag.
        raise ValueError(
            f"Give one flag for each pair: shape {tuple(values.shape)}, not {tuple(must.shape)}."
        )


def per_pair(loss: PairLoss, values: Tensor, must: Tensor) -> Tensor:
    """Call a loss that the user may have written, on flat tensors, and check what it returns."""
    losses = loss(values.flatten(), must.expand_as(values).flatten())
    if not isinstance(losses, Tensor) or losses.shape != (values.numel(),):
        raise ValueError("loss must return a tensor with one value for each pair. Do not take the mean.")
    if values.requires_grad and not losses.requires_grad:
        raise ValueError("loss must compute its result from its first argument with torch, not with NumPy.")
    return losses.view_as(values)
