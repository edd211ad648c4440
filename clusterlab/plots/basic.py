"""Curves, heat maps and rows of pictures."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike
lazy import plotly.express as px  # It packs a picture as PNG, which keeps a saved notebook small.

from .style import FRAMED, figure, plain, subplots

DASHES = ["solid", "dash", "dot", "dashdot", "longdash"]


def lines(
    at: ArrayLike, series: Mapping[str, ArrayLike], x: str = "", y: str = "", **layout: Any
) -> go.Figure:
    """One named line for each entry of `series`, over the positions `at`."""
    mode = "lines+markers" if np.size(at) <= 40 else "lines"
    traces = [
        go.Scatter(x=at, y=values, name=plain(name), mode=mode, line_dash=DASHES[number % len(DASHES)])
        for number, (name, values) in enumerate(series.items())
    ]
    layout.setdefault("showlegend", len(series) > 1)
    return figure(*traces, x=x, y=y or next(iter(series)), **layout)


def heatmap(
    values: ArrayLike,
    columns: ArrayLike | None = None,
    rows: ArrayLike | None = None,
    *,
    x: str = "",
    y: str = "",
    name: str = "",
    **layout: Any,
) -> go.Figure:
    """A table as colours. A small one also shows its numbers."""
    numbers = "%{z:.3~r}" if np.size(values) <= 64 else None
    colorbar = {"title": plain(name), "thickness": 12}
    cells = go.Heatmap(
        z=values, x=columns, y=rows, colorscale="Viridis", texttemplate=numbers, colorbar=colorbar
    )
    return figure(cells, x=x, y=y, **layout)


def images(pictures: Sequence[ArrayLike], titles: Sequence[str] = (), columns: int = 5) -> go.Figure:
    """Pictures in a grid: each is (height, width) for grey, or (height, width, 3) with colours up to 255."""
    if not len(pictures):
        raise ValueError("Give at least one picture.")
    columns = min(columns, len(pictures))
    rows = -(-len(pictures) // columns)
    gap = 32 if len(titles) else 12  # Pixels above each row.
    height = rows * (gap + min(240, 720 // columns))
    grid = subplots(
        rows, columns, list(titles), horizontal_spacing=0.16 / max(columns, 8), vertical_spacing=gap / height
    )
    for number, picture in enumerate(map(np.asarray, pictures)):
        shown = -picture.astype(float) if picture.ndim == 2 else picture.astype(np.uint8)
        trace = px.imshow(shown, binary_string=True).data[0].update(hoverinfo="skip", hovertemplate=None)
        grid.add_trace(trace, 1 + number // columns, 1 + number % columns)
    grid.update_xaxes(FRAMED, constrain="domain").update_yaxes(FRAMED, constrain="domain")
    return grid.update_layout(height=height + 10, margin={"l": 10, "r": 10, "t": gap, "b": 10})
