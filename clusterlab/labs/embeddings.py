"""Filming an embedding that moves."""

from collections.abc import Sequence

import numpy as np

from ..projection import View, default_view
from ..steps import Step

MARGIN = 0.06


def steady_view(steps: Sequence[Step]) -> tuple[View, tuple[float, float, float, float]]:
    """One plane and one extent for the embeddings of all steps, so that only the points move."""
    view = default_view(steps[-1].extras["embedding"].astype(float))
    low, high = np.full(2, np.inf), np.full(2, -np.inf)
    for step in steps:
        xy = np.asfortranarray(view.project(step.extras["embedding"]))  # Columns are quicker to search.
        low, high = np.minimum(low, xy.min(axis=0)), np.maximum(high, xy.max(axis=0))
    low, high = low - MARGIN * (high - low), high + MARGIN * (high - low)
    return view, (low[0], high[0], low[1], high[1])
