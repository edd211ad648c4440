"""The look that all figures share. It is set on each figure, never on plotly's own default."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from .. import palette

PAGE_WIDTH = 950  # About what a notebook gives a figure, in pixels.
FRAMED = {"showticklabels": False, "showgrid": False, "showline": True, "mirror": True, "ticks": ""}
# At one nominal size, plotly's square covers over twice the area of its triangle.
_EQUAL_AREA = {"square": 0.88, "triangle-up": 1.3, "triangle-down": 1.3, "star": 1.15}
_AXIS = {
    "gridcolor": palette.INKS["grid"][0],
    "linecolor": "#c4c9d2",
    "zeroline": False,
    "automargin": True,
    "ticklabelstandoff": 3,
    "title": {"standoff": 6},
}
TEMPLATE = {
    "layout": {
        "colorway": palette.LIGHT,
        "font": {"family": "system-ui, sans-serif", "size": 13, "color": palette.INKS["ink"][0]},
        "margin": {"l": 50, "r": 20, "t": 44, "b": 44},
        "title": {"font": {"size": 15}, "x": 0.5},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
}


def plain(text: object) -> str:
    """Keep a user's text from being read as plotly's markup."""
    return html.escape(str(text), quote=False)


def marker(cluster: int, size: float) -> dict[str, Any]:
    """A cluster's colour and shape. Noise is a thin grey cross."""
    color, shape = palette.color(cluster), palette.shape(cluster)
    line = {"color": color, "width": 1 if cluster < 0 else 0}
    return {"color": color, "symbol": shape, "size": size * _EQUAL_AREA.get(shape, 1), "line": line}


def figure(*traces: Any, x: str = "", y: str = "", title: str = "", **layout: Any) -> go.Figure:
    """A figure in the house style, with axis titles `x` and `y`."""
    layout = {"template": TEMPLATE, "height": 360, "xaxis_title": plain(x), "yaxis_title": plain(y)} | layout
    if title:
        layout |= {"title": {"text": plain(title), "y": 0.98, "yanchor": "top"}}
    return go.Figure(list(traces), layout)


def subplots(rows: int, columns: int, titles: list[str] | None = None, **options: Any) -> go.Figure:
    """A grid of empty plots in the house style. `options` go to plotly's `make_subplots`."""
    empty = go.Figure(layout={"template": TEMPLATE, "height": 60 + 270 * rows})
    grid = make_subplots(
        rows, columns, subplot_titles=list(map(plain, titles or [])), figure=empty, **options
    )
    return grid.update_annotations(font_size=14).update_annotations(selector={"yanchor": "bottom"}, yshift=3)


def log_axis(values: Sequence[float]) -> dict[str, Any]:
    """Settings for a logarithmic axis over `values`, with a few round ticks written in full."""
    low, high = np.log10([min(values), max(values)])
    factors = [1] if high - low > 3 else [1, 3] if high - low > 1.7 else [1, 2, 5]
    ticks = np.outer(10.0 ** np.arange(np.floor(low), np.ceil(high) + 1), factors).ravel().tolist()
    return {"type": "log", "tickvals": ticks, "ticktext": [f"{tick:g}" for tick in ticks]}
