"""The one training loop: take a batch's loss, follow its gradient downhill, repeat."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from .backend import Tensor, adam, rmsprop, torch

STEPS_PER_CHECKPOINT = 10
SECONDS_BEFORE_BAR = 3.0


class Progress(NamedTuple):
    """`done` of `total` steps are behind us, and `loss` was the last batch's."""

    title: str
    done: int
    total: int
    loss: float


class DivergenceError(ValueError):
    """The loss is no longer a number."""


def train(
    parameters: Sequence[Tensor],
    batch_loss: Callable[[], Tensor],
    n_steps: int,
    *,
    learning_rate: float,
    optimizer: str = "adam",
    anneal: bool = False,
    title: str = "Training",
    verbose: bool = False,
) -> Iterator[Progress]:
    """Change `parameters` in place to make `batch_loss()` small, and yield after every step.

    `batch_loss` draws its own batch. It may return a loss for each of several independent networks.
    `optimizer` is "adam" or "rmsprop"; `anneal` lowers the rate to zero over the second half. If a step is
    interrupted or fails, the parameters go back to the last checkpoint. `verbose` gives a long run a bar.
    """
    parameters = [parameter.requires_grad_() for parameter in parameters]
    update = _optimizer(optimizer, [parameter.detach() for parameter in parameters])
    checkpoint = [parameter.detach().clone() for parameter in parameters]
    bar, start = None, time.monotonic()
    try:
        for step in range(n_steps):
            with torch.enable_grad():
                losses = batch_loss()
                loss = losses.sum()
            value = loss.item() / losses.numel()
            if not math.isfinite(value):
                raise DivergenceError(
                    f"{title}: the loss became {value} at step {step + 1}. Lower learning_rate, scale X to "
                    "be near 1, or check your own loss for a root or logarithm of 0."
                )
            if step % STEPS_PER_CHECKPOINT == 0:  # These weights have just given a finite loss.
                checkpoint = [parameter.detach().clone() for parameter in parameters]
            gradients = torch.autograd.grad(loss, parameters, materialize_grads=True)
            rate = learning_rate * (min(1, 2 * (1 - step / n_steps)) if anneal else 1)
            update([gradient.contiguous() for gradient in gradients], rate)

            if bar is not None:
                bar.set_postfix_str(f"loss {value:.4f}", refresh=False)
                bar.update()
            elif verbose and time.monotonic() - start > SECONDS_BEFORE_BAR:
                from tqdm.auto import tqdm

                bar = tqdm(desc=title, total=n_steps, initial=step + 1, unit="step", leave=False)
            yield Progress(title, step + 1, n_steps, value)
    except KeyboardInterrupt, Exception:
        for parameter, saved in zip(parameters, checkpoint, strict=True):
            parameter.detach().copy_(saved)
        raise
    finally:
        if bar is not None:
            bar.close()


def _optimizer(name: str, weights: list[Tensor]) -> Callable[[list[Tensor], float], None]:
    # These are torch's own update rules. Its classes around them import a compiler, which takes seconds.
    means = [torch.zeros_like(weight) for weight in weights]
    squares = [torch.zeros_like(weight) for weight in weights]
    counts = [torch.zeros((), device=weight.device) for weight in weights]

    def adam_step(gradients: list[Tensor], rate: float) -> None:
        adam(
            weights, gradients, means, squares, [], counts, fused=True,
            lr=rate, beta1=0.9, beta2=0.999, eps=1e-8, weight_decay=0, amsgrad=False, maximize=False,
        )  # fmt: skip

    def rmsprop_step(gradients: list[Tensor], rate: float) -> None:
        rmsprop(
            weights, gradients, squares, [], [], counts, foreach=False,
            lr=rate, alpha=0.9, eps=1e-7, weight_decay=0, momentum=0, centered=False,
        )  # fmt: skip

    return {"adam": adam_step, "rmsprop": rmsprop_step}[name]


@contextmanager
def concluding(conclude: Callable[[], object]) -> Iterator[None]:
    """Call `conclude` after the block, even if it is interrupted or diverges, so that a model is left."""
    try:
        yield
    except KeyboardInterrupt, DivergenceError:
        conclude()
        raise
    conclude()
