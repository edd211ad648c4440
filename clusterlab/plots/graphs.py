"""A weighted graph, drawn over its points."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike
from scipy import sparse

from .. import palette
from ..projection import default_view, with_gaps
from ..validation import check_points
from .points import scatter

FEW_EDGES = 20


def graph(
    X: ArrayLike, W: Any, labels: ArrayLike | None = None, *, names: Sequence[str] | None = None
) -> go.Figure:
    """The points X, and an edge wherever the symmetric table of weights W is not 0. W may be sparse.

    A graph of at most 20 edges is drawn large, with its weights written on them unless all are equal.
    """
    points, weights = check_points(X), sparse.coo_array(W)
    if weights.shape != (len(points), len(points)):
        raise ValueError(f"W needs a row and a column for each of {len(points)} points, not {weights.shape}.")
    edges = sparse.triu(weights, 1).tocoo()
    edges.eliminate_zeros()
    ends = default_view(points).project(points)[np.column_stack([edges.row, edges.col])]
    few = edges.nnz <= FEW_EDGES

    plot = scatter(points, labels, names=names)
    if few:
        inside = {"textposition": "middle center", "textfont_color": "white"}
        plot.update_traces(marker={"size": 28, "symbol": "circle"}, **inside)
        plot.update_layout(height=200, font_size=16, margin_b=16)
    else:
        plot.update_traces(marker_size=3.5).update_layout(margin_b=16)
    x, y = with_gaps(ends).T
    line = {"color": palette.INKS["muted"][0], "width": 2 if few else 0.6}
    plot.add_scatter(x=x, y=y, mode="lines", line=line, name="edges", hoverinfo="skip", zorder=-1)
    if few and len(set(edges.data)) > 1:
        for (x, y), weight in zip(ends.mean(axis=1), edges.data, strict=True):
            plot.add_annotation(x=x, y=y, text=f"{weight:.3g}", showarrow=False, bgcolor="white", borderpad=3)
    return plot.update_layout(showlegend=False, xaxis_visible=False, yaxis_visible=False)
