"""The slider for the number of clusters."""

import ipywidgets as widgets
import numpy as np

from ..datasets import Dataset
from .frame import slider


class ClusterCount:
    """A slider "k" that follows the data's number of classes, unless the user gave a number."""

    def __init__(self, given: int | None) -> None:
        self.given = given
        self.slider: widgets.SelectionSlider = slider("k", range(1, 13), given)

    @property
    def value(self) -> int:
        return self.slider.value

    def suit(self, data: Dataset) -> None:
        self.slider.value = self.given or int(np.clip(data.n_classes or 3, 2, 12))
