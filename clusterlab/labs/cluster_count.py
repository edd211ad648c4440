"""The slider for the number of clusters."""

import ipywidgets as widgets
import numpy as np

from ..datasets import Dataset
from ..validation import one_of, whole
from .frame import slider

GIVEN_CLUSTERS = whole(1) | one_of(None)


class ClusterCount:
    """A slider "k" that follows the data's number of classes, unless the user gave a number."""

    def __init__(self, given: int | None, least: int = 1) -> None:
        GIVEN_CLUSTERS.check("n_clusters", given)
        self.given = given
        self.slider: widgets.SelectionSlider = slider("k", range(least, 13), given)

    @property
    def value(self) -> int:
        return self.slider.value

    def suit(self, data: Dataset) -> None:
        self.slider.value = self.given or int(np.clip(data.n_classes or 3, 2, 12))
