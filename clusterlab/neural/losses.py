"""The losses on pairs. Each returns one value a pair; `must` is 1 for a must-link, 0 for a cannot-link."""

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
