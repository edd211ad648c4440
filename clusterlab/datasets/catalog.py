"""Every data set that has a name."""

from collections.abc import Callable
from functools import partial
from typing import Any

from .bundled import BUNDLED, load_bundled
from .dataset import Dataset
from .shapes import SHAPES, make_shapes

LOADERS: dict[str, Callable[..., Dataset]] = {
    **{name: partial(load_bundled, name) for name in BUNDLED},
    **{name: partial(make_shapes, name) for name in SHAPES},
}


def names() -> list[str]:
    """The names that `load` knows."""
    return list(LOADERS)


def load(name: str, **options: Any) -> Dataset:
    """A data set by name. Generated shapes take `n_samples`, `noise` and `random_state`."""
    if name not in LOADERS:
        raise ValueError(
            f"There is no data set {name!r}. Choose from {', '.join(names())}, or use from_table."
        )
    return LOADERS[name](**options)
