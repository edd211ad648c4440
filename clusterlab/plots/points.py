"""Points in the plane, coloured and shaped by cluster."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from .. import palette
from ..arrays import Floats, Ints
from ..constraints import Constraints
from ..projection import default_view
from ..steps import Step
from ..validation import check_points
from . import markers
from .style import FRAMED, PAGE_WIDTH, figure, subplots


def scatter(
    X: ArrayLike,
    labels: ArrayLike | None = None,
    *,
    centers: ArrayLike | None = None,
    constraints: Constraints | None = None,
    seeds: ArrayLike | None = None,
    names: Sequence[str] | None = None,
    feature_names: Sequence[str] | None = None,
    title: str = "",
) -> go.Figure:
    """Draw X, on its two principal components if it has more features. `names` are written at the points."""
    points = check_points(X)
    view = default_view(points, feature_names)
    xy = view.project(points)
    traces = [
        *markers.links(xy, constraints, labels),
        *markers.clusters(xy, labels, names),
        *markers.seeds(xy, seeds),
    ]
    if centers is not None:
        traces.append(markers.centers(view.project(centers)))
    return figure(
        *traces,
        x=view.names[0],
        y=view.names[1],
        title=title,
        height=400,
        width=220 + np.clip(330 / _tallness(xy), 380, 560),  # The axes and the legend take the 220.
        margin_t=44 if title else 16,
        yaxis_scaleanchor="x",
        legend={"orientation": "v", "x": 1.02, "yanchor": "top"},
    )


def panels(
    results: Mapping[str, tuple[ArrayLike, ArrayLike | None]],
    columns: int = 3,
    *,
    constraints: Constraints | None = None,
    seeds: ArrayLike | None = None,
) -> go.Figure:
    """Small scatter plots side by side. `results` maps each title to (X, labels).

    A cluster takes the colour that most of its points had in the last panel of the same X.
    `constraints` and `seeds` are drawn in every panel. With seeds, a colour always means one class.
    """
    flat = {title: (_flat(X), labels) for title, (X, labels) in results.items()}
    pictures = {}
    colored: dict[bytes, Ints] = {}
    for title, (xy, labels) in flat.items():
        colors = None
        if labels is not None and seeds is None:
            colors = markers.color_numbers(labels, len(xy))
            if (earlier := colored.get(xy.tobytes())) is not None:
                colors = palette.match_colors(colors, earlier)[colors]
            colored[xy.tobytes()] = colors
        pictures[title] = [
            *markers.links(xy, constraints, labels),
            *markers.clusters(xy, labels, colors=colors, scale=_marker_scale(columns, len(flat))),
            *markers.seeds(xy, seeds),
        ]
    return _grid(pictures, columns, max((_tallness(xy) for xy, _ in flat.values()), default=1))


def snapshots(X: ArrayLike, steps: Mapping[str, Step], columns: int = 3) -> go.Figure:
    """Chosen steps of an algorithm side by side, under their titles, with centres if they have any."""
    points = check_points(X)
    view = default_view(points)
    xy, pictures = view.project(points), {}
    for title, step in steps.items():
        pictures[title] = markers.clusters(xy, step.labels, scale=_marker_scale(columns, len(steps)))
        if "centers" in step.extras:
            pictures[title].append(markers.centers(view.project(step.extras["centers"])))
    return _grid(pictures, columns, _tallness(xy))


def _grid(pictures: Mapping[str, list[go.Scatter]], columns: int, tallness: float) -> go.Figure:
    """Framed panels with equally scaled axes, only as high as their points need."""
    if not pictures:
        raise ValueError("Give at least one panel.")
    columns = min(columns, len(pictures))
    rows = -(-len(pictures) // columns)
    grid = subplots(rows, columns, list(pictures), horizontal_spacing=0.02, vertical_spacing=0.16 / rows)
    for number, traces in enumerate(pictures.values()):
        row, column = 1 + number // columns, 1 + number % columns
        grid.add_traces(traces, row, column)
        grid.update_yaxes(scaleanchor=f"x{number + 1}" if number else "x", row=row, col=column)
    height = 20 + rows * (30 + np.clip(tallness * PAGE_WIDTH / columns, 170, 290))
    grid.update_xaxes(FRAMED).update_yaxes(FRAMED)
    return grid.update_layout(showlegend=False, height=height, margin={"l": 10, "r": 10, "t": 36, "b": 10})


def _flat(X: ArrayLike) -> Floats:
    points = check_points(X)
    return default_view(points).project(points)


def _tallness(xy: Floats) -> float:
    """Height over width, kept within reason for points on a line."""
    width, height = np.ptp(xy, axis=0)
    return float(np.clip(height / width, 0.1, 10)) if width else 1.0


def _marker_scale(columns: int, panels: int) -> float:
    return min(0.85, 2.1 / min(columns, panels))
