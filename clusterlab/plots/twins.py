"""A drawing of a Siamese network: one set of layers, used on both ends of a pair."""

from typing import Any

import plotly.graph_objects as go

from .. import palette
from .style import figure


def siamese(model: Any) -> go.Figure:
    """The layers of a fitted `LabNet` or `CluNet`, and how its two outputs become one number."""
    if not hasattr(model, "network_"):
        raise ValueError("Pass a fitted LabNet or CluNet, such as an S3C2's labnet_ or clunet_.")
    widths, clusters = model.network_.widths, hasattr(model, "n_clusters")
    name, joined = ("p", "s = p(x) · p(y)") if clusters else ("h", "d = ‖h(x) − h(y)‖")
    kinds = ["inputs", *["ReLU"] * (len(widths) - 2), "softmax" if clusters else model.output]
    last, muted = len(widths) - 1, palette.INKS["muted"][0]
    drawing = figure(height=300, margin={"l": 10, "r": 10, "t": 10, "b": 10})

    def box(x: float, y: float, width: float, height: float, color: str, text: str) -> None:
        corners = {"x0": x - width / 2, "x1": x + width / 2, "y0": y - height / 2, "y1": y + height / 2}
        drawing.add_shape(type="rect", **corners, line_color=color, fillcolor=color, opacity=0.25)
        drawing.add_annotation(x=x, y=y, text=text, showarrow=False)

    def arrow(start: tuple[float, float], end: tuple[float, float]) -> None:
        places = {"ax": start[0], "ay": start[1], "x": end[0], "y": end[1]}
        drawing.add_annotation(**places, axref="x", ayref="y", text="", arrowhead=2, arrowcolor=muted)

    for y, point in [(1, "x"), (-1, "y")]:
        for x, (width, kind) in enumerate(zip(widths, kinds, strict=True)):
            title = point if x == 0 else f"{name}({point})" if x == last else f"layer {x}"
            height = 0.8 + 0.6 * width / max(widths)
            box(x, y, 0.6, height, palette.color(x - 1), f"<b>{title}</b><br>{width} {kind}")
            arrow((x + 0.3, y), (x + 0.7, y) if x < last else (x + 0.8, 0.25 * y))
    for x in range(1, last + 1):
        drawing.add_annotation(x=x, y=0, text="↕ same weights", showarrow=False, font_color=muted)
    loss = "misclassification" if clusters else "contrastive"
    box(last + 1.35, 0, 1.1, 0.9, palette.INKS["accent"][0], f"<b>{joined}</b><br>{loss} loss")
    drawing.update_xaxes(visible=False, range=[-0.4, last + 2])
    return drawing.update_yaxes(visible=False, range=[-1.8, 1.8])
