"""Compile the few loops that NumPy cannot vectorise."""

from collections.abc import Callable
from typing import Any, cast

import numba

# Sums may be reordered, which lets them use vector instructions. Infinity keeps its meaning.
_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract"}, "nogil": True}


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` on its first call. Kernels are serial: numba's threads clash with torch's."""
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # There is no writable folder for the cache.
        return cast(Function, numba.njit(**_OPTIONS)(function))
