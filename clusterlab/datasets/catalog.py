"""Every data set that has a name."""

from collections.abc import Callable
from functools import partial
from typing import Any

from .bundled import BUNDLED, load_bundled, load_penguins
from .dataset import Dataset
from .houses import make_houses
from .images import IMAGE_SETS, load_images
from .public import LABELLED, load_california, load_labelled, load_reuters
from .shapes import SHAPES, make_shapes

OFFLINE: dict[str, Callable[..., Dataset]] = {
    **{name: partial(load_bundled, name) for name in BUNDLED},
    "penguins": load_penguins,
    "houses": make_houses,
    **{name: partial(make_shapes, name) for name in SHAPES},
}
LOADERS: dict[str, Callable[..., Dataset]] = {
    **OFFLINE,
    **{name: partial(load_images, name) for name in IMAGE_SETS},
    "reuters": load_reuters,
    "california": load_california,
    **{name: partial(load_labelled, name) for name in LABELLED},
}


def names(offline: bool = False) -> list[str]:
    """The names that `load` knows, or only those that never need a download."""
    return list(OFFLINE if offline else LOADERS)


def load(name: str, **options: Any) -> Dataset:
    """A data set by name. Public sets are read from CLUSTERLAB_DATA, or downloaded once and cached.

    Generated shapes take `n_samples`, `noise` and `random_state`. "mnist", "fashion-mnist" and "reuters"
    take `split`: "train" (the default), "test" or "all".
    """
    if name not in LOADERS:
        raise ValueError(
            f"There is no data set {name!r}. Choose from {', '.join(names())}, or use from_table."
        )
    return LOADERS[name](**options)
