"""A small network, drawn neuron by neuron."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from .. import palette
from .style import figure, plain

MAX_WEIGHTS = 24


def neurons(weights: Sequence[ArrayLike], biases: Sequence[ArrayLike], names: Sequence[str]) -> go.Figure:
    """Each layer's `weights`, of shape (inputs, units), on its arrows, and its `biases` under its units.

    `names` go inside the circles: the inputs first, then the units layer by layer.
    """
    tables = [np.atleast_2d(np.asarray(table, dtype=float)) for table in weights]
    widths = [len(tables[0]), *(table.shape[1] for table in tables)]
    if [len(table) for table in tables] != widths[:-1] or [np.size(b) for b in biases] != widths[1:]:
        raise ValueError(
            "Each layer needs a row of weights for each of its inputs, and a bias for each unit."
        )
    if len(names) != sum(widths) or sum(table.size for table in tables) > MAX_WEIGHTS:
        raise ValueError(
            f"Give {sum(widths)} names, and at most {MAX_WEIGHTS} weights, so that all can be read."
        )
    heights = [(width - 1) / 2 - np.arange(width) for width in widths]
    drawing = figure(height=60 + 110 * max(widths), showlegend=False, margin={"t": 10, "b": 10})
    for depth, table in enumerate(tables):
        for (source, unit), weight in np.ndenumerate(table):
            start, end = heights[depth][source], heights[depth + 1][unit]
            color = palette.color(0 if weight >= 0 else 4)
            drawing.add_annotation(
                x=depth + 1, y=end, ax=depth, ay=start, axref="x", ayref="y", text="",
                arrowhead=2, arrowwidth=2, arrowcolor=color, standoff=26, startstandoff=24,
            )  # fmt: skip
            drawing.add_annotation(
                x=depth + 0.3, y=start + 0.3 * (end - start), text=f"× {weight:g}".replace("-", "−"),
                showarrow=False, bgcolor="white", font={"color": color, "size": 15},
            )  # fmt: skip
        for height, bias in zip(heights[depth + 1], np.ravel(biases[depth]), strict=True):
            text = f"bias {bias:g}".replace("-", "−")
            drawing.add_annotation(x=depth + 1, y=height, yshift=-36, text=text, showarrow=False)
    drawing.add_scatter(
        x=np.repeat(np.arange(len(widths)), widths),
        y=np.concatenate(heights),
        text=[plain(name) for name in names],
        mode="markers+text",
        marker={"size": 48, "color": "white", "line": {"color": palette.INKS["ink"][0], "width": 2}},
        hoverinfo="skip",
    )
    drawing.update_xaxes(visible=False, range=[-0.7, len(tables) + 0.7])
    return drawing.update_yaxes(visible=False, range=[-max(widths) / 2, max(widths) / 2 - 0.15])
