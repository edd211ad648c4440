"""The traces of a scatter plot: clusters, centres, seeds and pairs."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from .. import palette
from ..arrays import NOISE, Floats, Ints
from ..constraints import Constraints, check_constraints
from ..projection import with_gaps
from ..validation import check_seeds
from .style import marker, plain

MAX_LEGEND_ENTRIES = 10
INK = palette.INKS["ink"][0]


def color_numbers(labels: ArrayLike, n_points: int) -> Ints:
    """Each point's place in the palette: its cluster's number, or the rank of its cluster's name."""
    given = np.asarray(labels)
    if given.shape != (n_points,):
        raise ValueError(f"There are {n_points} points but the labels have shape {given.shape}.")
    if given.dtype.kind in "iub":
        return np.where(given < 0, NOISE, given.astype(np.int64) % palette.MARKERS)
    return np.where(given == NOISE, NOISE, np.unique(given, return_inverse=True)[1])


def clusters(
    xy: Floats,
    labels: ArrayLike | None,
    names: Sequence[str] | None = None,
    colors: Ints | None = None,
    scale: float = 1,
) -> list[go.Scatter]:
    """One trace for each cluster. `colors` overrides each point's place in the palette."""
    if names is not None and len(names) != len(xy):
        raise ValueError(f"There are {len(xy)} points but {len(names)} names.")
    given = np.zeros(len(xy), dtype=int) if labels is None else np.asarray(labels)
    colors = color_numbers(given, len(xy)) if colors is None else colors
    kinds = np.unique(given).tolist()
    size = scale * float(np.clip(150 / np.sqrt(len(xy)), 3, 12))
    traces = []
    for kind in kinds:
        rows = np.flatnonzero(given == kind)
        traces.append(
            go.Scatter(
                x=xy[rows, 0],
                y=xy[rows, 1],
                customdata=rows,
                hovertemplate="row %{customdata}: %{x:.3g}, %{y:.3g}",
                mode="markers" if names is None else "markers+text",
                text=None if names is None else [plain(name) for name in np.asarray(names)[rows]],
                textposition="top center",
                cliponaxis=False,
                marker=marker(colors[rows[0]], size) | ({"color": "#5c6370"} if labels is None else {}),
                name=_cluster_name(kind),
                showlegend=labels is not None and len(kinds) <= MAX_LEGEND_ENTRIES,
            )
        )
    return traces


def _cluster_name(kind: Any) -> str:
    if kind == NOISE:
        return "noise"
    return f"cluster {kind}" if isinstance(kind, Real) and not isinstance(kind, bool) else plain(kind)


def centers(xy: Floats) -> go.Scatter:
    cross = {"symbol": "x", "size": 14, "color": INK, "line": {"color": "white", "width": 1}}
    return go.Scatter(x=xy[:, 0], y=xy[:, 1], mode="markers", marker=cross, name="centres")


def seeds(xy: Floats, classes: ArrayLike | None) -> list[go.Scatter]:
    """Large outlined markers, as in the labs."""
    known = check_seeds(classes, len(xy))
    traces: list[go.Scatter] = []
    for c in np.unique(known[known != NOISE]):
        x, y = xy[known == c].T
        outlined = marker(c, 13) | {"line": {"color": INK, "width": 1.5}}
        traces.append(go.Scatter(x=x, y=y, mode="markers", marker=outlined, name=f"seed of class {c}"))
    return traces


def links(xy: Floats, constraints: Constraints | None, labels: ArrayLike | None) -> list[go.Scatter]:
    """Solid lines for must-links and dashed ones for cannot-links, red where `labels` breaks them."""
    pairs = check_constraints(constraints, len(xy))
    broken = np.zeros(len(pairs), dtype=bool)
    if labels is not None and len(pairs):
        broken = pairs.broken(labels)
    kinds = [
        ("must-link", pairs.must & ~broken, "solid", "ink"),
        ("cannot-link", ~pairs.must & ~broken, "dash", "ink"),
        ("broken must-link", pairs.must & broken, "solid", "bad"),
        ("broken cannot-link", ~pairs.must & broken, "dash", "bad"),
    ]
    traces = []
    for name, chosen, dash, ink in kinds:
        if chosen.any():
            x, y = with_gaps(xy[pairs.pairs[chosen]]).T
            line = {"color": palette.INKS[ink][0], "dash": dash, "width": 1.5}
            traces.append(go.Scatter(x=x, y=y, mode="lines", line=line, name=name, hoverinfo="skip"))
    return traces
