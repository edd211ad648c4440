"""Run a student's function inside a lab, and explain what is wrong with what it returns."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...arrays import NOISE, Floats, Ints


def call_student(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call it on copies, so that it cannot spoil the lab's data."""
    try:
        return function(*(np.copy(each) if isinstance(each, np.ndarray) else each for each in arguments))
    except NotImplementedError:
        name = getattr(function, "__name__", "the function")
        raise ValueError(f"Write {name}() first, run its cell, then run this cell again.") from None


def student_labels(function: Callable[..., Any], X: Floats, *arguments: Any) -> Ints:
    """The result of `function(X, ...)`, once it is certain to be one label for each point."""
    labels = np.asarray(call_student(function, X, *arguments))
    if (
        labels.shape != (len(X),)
        or labels.dtype.kind not in "iu"
        or not NOISE <= labels.min() <= labels.max() < 1e6
    ):
        raise ValueError(
            f"Your function must return {len(X)} whole numbers from -1 up, one for each point, "
            f"but it returned {labels.dtype} values of shape {labels.shape}."
        )
    return labels.astype(np.int64)
