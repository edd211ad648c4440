"""The one shape in which all data comes."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from ..arrays import Floats, Ints


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Points `X`, one a row, and their true classes `y` if known, counted from 0 with -1 for noise.

    `X` is sparse for texts. `table` holds the rows as a person reads them, where they differ from `X`.
    """

    name: str
    X: Floats
    y: Ints | None
    feature_names: list[str]
    class_names: list[str] = field(default_factory=list)
    image_shape: tuple[int, int] | None = None
    credit: str = ""
    table: pd.DataFrame | None = None

    @property
    def n_classes(self) -> int:
        return 0 if self.y is None else len(np.unique(self.y[self.y >= 0]))

    def standardized(self) -> Self:
        """The same data with each feature shifted to mean 0 and, unless constant, scaled to deviation 1."""
        if sparse.issparse(self.X):
            raise ValueError(
                "Shifting a sparse X would fill it. TF-IDF rows need no scaling: use X as it is."
            )
        deviation = np.where(np.ptp(self.X, axis=0) > 0, self.X.std(axis=0), 1)
        return replace(self, X=(self.X - self.X.mean(axis=0)) / deviation, image_shape=None)

    def __repr__(self) -> str:
        classes = f", {self.n_classes} classes" if self.y is not None else ""
        return f"Dataset({self.name!r}: {self.X.shape[0]:,} points, {self.X.shape[1]:,} features{classes})"
