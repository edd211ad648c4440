"""Points in the plane, coloured and shaped by cluster."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from .. import palette
from ..arrays import NOISE
from ..constraints import Constraints
from ..projection import default_view, with_gaps
from ..steps import Step
from ..validation import check_points
from .style import figure, plain, subplots

MAX_LEGEND_ENTRIES = 10


def scatter(
    X: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    centers: ArrayLike | None = None,
    constraints: Constraints | None = None,
    names: Sequence[str] | None = None,
    feature_names: Sequence[str] | None = None,
    title: str = "",
) -> go.Figure:
    """Draw X, on its two principal components if it has more features. `names` are written at the points."""
    points = check_points(X)
    view = default_view(points, feature_names)
    xy = view.project(points)
    traces = [] if constraints is None else _links(xy, constraints, labels)
    traces += _clusters(xy, labels, names)
    if centers is not None:
        traces.append(_centers(view.project(centers)))
    plot = figure(*traces, x=view.names[0], y=view.names[1], title=title, height=380, yaxis_scaleanchor="x")
    return plot.update_layout(legend={"orientation": "v", "x": 1.02, "yanchor": "top"})


def panels(results: Mapping[str, tuple[ArrayLike, ArrayLike | None]], columns: int = 3) -> go.Figure:
    """Small scatter plots side by side. `results` maps each title to (X, labels)."""
    columns = min(columns, len(results))
    rows = -(-len(results) // columns)
    grid = subplots(rows, columns, list(results), horizontal_spacing=0.03, vertical_spacing=0.16 / rows)
    for number, (X, labels) in enumerate(results.values()):
        points = check_points(X)
        place = {"row": 1 + number // columns, "col": 1 + number % columns}
        for trace in _clusters(default_view(points).project(points), labels, scale=min(0.85, 2.1 / columns)):
            grid.add_trace(trace, **place)
        grid.update_yaxes(scaleanchor=f"x{number + 1}" if number else "x", **place)
    frame = {"showticklabels": False, "showgrid": False, "showline": True, "mirror": True}
    grid.update_xaxes(frame).update_yaxes(frame)
    return grid.update_layout(showlegend=False, margin={"l": 10, "r": 10, "b": 10})


def snapshots(X: ArrayLike, steps: Mapping[str, Step], columns: int = 3) -> go.Figure:
    """Chosen steps of an algorithm side by side, under their titles, with centres if they have any."""
    grid = panels({title: (X, step.labels) for title, step in steps.items()}, columns)
    view, columns = default_view(check_points(X)), min(columns, len(steps))
    for number, step in enumerate(steps.values()):
        if "centers" in step.extras:
            centers = _centers(view.project(step.extras["centers"]))
            grid.add_trace(centers, 1 + number // columns, 1 + number % columns)
    return grid


def _centers(xy: Any) -> go.Scatter:
    marker = {
        "symbol": "x",
        "size": 14,
        "color": palette.INKS["ink"][0],
        "line": {"color": "white", "width": 1},
    }
    return go.Scatter(x=xy[:, 0], y=xy[:, 1], mode="markers", marker=marker, name="centres")


def _clusters(
    xy: Any, labels: ArrayLike | None, names: Sequence[str] | None = None, scale: float = 1
) -> list:
    given = np.zeros(len(xy), dtype=int) if labels is None else np.asarray(labels)
    if given.shape != (len(xy),):
        raise ValueError(f"There are {len(xy)} points but the labels have shape {given.shape}.")
    kinds = np.unique(given).tolist()
    size = scale * float(np.clip(150 / np.sqrt(len(xy)), 3, 12))
    traces = []
    for number, kind in enumerate(kinds):
        rows = np.flatnonzero(given == kind)
        slot = kind if isinstance(kind, int) else number
        color = "#5c6370" if labels is None else palette.color(slot)
        line = {"color": color, "width": 1 if kind == NOISE else 0}
        traces.append(
            go.Scatter(
                x=xy[rows, 0],
                y=xy[rows, 1],
                customdata=rows,
                hovertemplate="row %{customdata}: %{x:.3g}, %{y:.3g}",
                mode="markers" if names is None else "markers+text",
                text=None if names is None else [plain(names[row]) for row in rows.tolist()],
                textposition="top center",
                marker={"color": color, "symbol": palette.shape(slot), "size": size, "line": line},
                name="noise"
                if kind == NOISE
                else f"cluster {kind}"
                if isinstance(kind, int)
                else plain(kind),
                showlegend=labels is not None and len(kinds) <= MAX_LEGEND_ENTRIES,
            )
        )
    return traces


def _links(xy: Any, pairs: Constraints, labels: ArrayLike | None) -> list:
    broken = np.zeros(len(pairs), dtype=bool) if labels is None else pairs.broken(labels)
    kinds = [
        ("must-link", pairs.must & ~broken, "solid", "ink"),
        ("cannot-link", ~pairs.must & ~broken, "dot", "muted"),
        ("broken must-link", pairs.must & broken, "solid", "bad"),
        ("broken cannot-link", ~pairs.must & broken, "dot", "bad"),
    ]
    traces = []
    for name, chosen, dash, ink in kinds:
        if chosen.any():
            x, y = with_gaps(xy[pairs.pairs[chosen]]).T
            line = {"color": palette.INKS[ink][0], "dash": dash, "width": 1.5}
            traces.append(go.Scatter(x=x, y=y, mode="lines", line=line, name=name, hoverinfo="skip"))
    return traces
