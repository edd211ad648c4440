"""STING's pyramid of cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from .style import plain, subplots


def pyramid(model: Any, attribute: str | None = None, levels: Sequence[int] | None = None) -> go.Figure:
    """Each cell's mean of `attribute`, or else its density, on `levels` of a fitted STING. The root is 1."""
    every = range(1, len(model.levels_) + 1)
    levels = every[-3:] if levels is None else levels
    if not levels or not set(levels) <= set(every):
        raise ValueError(f"Choose levels from 1 to {len(every)}, not {levels}.")
    titles = [f"level {level}: {4 ** (level - 1):,} cells" for level in levels]
    grid = subplots(1, len(levels), titles, horizontal_spacing=0.06)
    for column, level in enumerate(levels, 1):
        grid.add_heatmap(
            **cell_map(model, level - 1, attribute), coloraxis="coloraxis", name="", row=1, col=column
        )
        grid.update_yaxes(scaleanchor=f"x{column}".removesuffix("1"), row=1, col=column)
    bar = {"title": "density" if attribute is None else f"mean {plain(attribute)}", "thickness": 12}
    grid.update_xaxes(constrain="domain", showgrid=False).update_yaxes(constrain="domain", showgrid=False)
    return grid.update_layout(coloraxis={"colorscale": "Viridis", "colorbar": bar})


def cell_map(model: Any, depth: int, attribute: str | None) -> dict[str, Any]:
    """The borders x and y, and the values z, of a heat map of `model.levels_[depth]`."""
    count, attributes = model.levels_[depth]
    x, y = (edges[:: (len(edges) - 1) // len(count)] for edges in model.edges_)
    if attribute is None:
        return {"x": x, "y": y, "z": count.T / ((x[1] - x[0]) * (y[1] - y[0]))}
    if attribute not in attributes:
        raise ValueError(f"There is no attribute {attribute!r}. Choose from {list(attributes)}.")
    return {"x": x, "y": y, "z": np.where(count, attributes[attribute].mean, np.nan).T}
