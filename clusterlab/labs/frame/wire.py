"""Scenes and frames in the compact form that web/draw.js reads."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ... import palette
from ...arrays import Ints
from .picture import Dots, Frame, Lines, Mark, Pictures, Raster, Text
from .stage import Stage

Wire = dict[str, Any]
MAX_HOVER_FEATURES = 8
COLOR_CYCLE = len(palette.LIGHT) * len(palette.SHAPES)


def pack(values: ArrayLike, dtype: str) -> Wire:
    """An array as bytes, which travel without being turned into text."""
    array = np.asarray(values).astype(dtype)
    return {"dtype": dtype, "shape": list(array.shape), "data": array.tobytes()}


def unpack(packed: Wire) -> np.ndarray:
    return np.frombuffer(packed["data"], packed["dtype"]).reshape(packed["shape"])


def _pack_colors(colors: Ints) -> Wire:
    return pack(np.where(colors < 0, -1, colors % COLOR_CYCLE), "int8")


def _plain(value: Any) -> Any:
    """Lists and numbers that JSON can hold."""
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist())
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value


def scene(stage: Stage, descriptions: Sequence[str] | None) -> Wire:
    """What all frames share: the points, and what hovering over one shows."""
    data, drawn = stage.data, stage.drawn
    shown: Wire = {
        "points": pack(stage.xy[drawn], "float64"),
        "rows": pack(drawn, "int32"),
        "total": len(data.X),
        "axes": stage.view.names,
        "truth": None if data.y is None else pack(data.y[drawn], "int32"),
        "classNames": data.class_names,
        "palette": {
            "light": palette.LIGHT,
            "dark": palette.DARK,
            "shapes": palette.SHAPES,
            "inks": palette.INKS,
        },
    }
    if data.image_shape:
        pixels = data.X[drawn] - data.X.min()
        shown["images"] = pack((255 * pixels / (pixels.max() or 1)).reshape(-1, *data.image_shape), "uint8")
    elif descriptions is not None:
        shown["descriptions"] = [descriptions[row] for row in drawn]
    else:
        shown["features"] = data.feature_names[:MAX_HOVER_FEATURES]
        shown["values"] = pack(data.X[drawn, :MAX_HOVER_FEATURES], "float64")
    return shown


def panel(frame: Frame, colors: Ints, stage: Stage) -> Wire:
    """One panel of a frame. `colors` gives each cluster's colour number, and ends in -1 for noise."""
    of_data = len(frame.labels) == len(stage.xy)
    drawn = stage.drawn if of_data else slice(None)
    styles = np.zeros(len(frame.labels), dtype=np.uint8)
    for style, chosen in enumerate([frame.hollow, frame.faint], start=1):
        if chosen is not None:
            styles[chosen] = style
    shares = frame.memberships
    return {
        "colors": _pack_colors(colors[frame.labels[drawn]]),
        "styles": pack(styles[drawn], "uint8") if styles.any() else None,
        "shares": None if shares is None else pack(255 * shares[drawn], "uint8"),
        "shareColors": None if shares is None else _recolor(np.arange(shares.shape[1]), colors).tolist(),
        "points": None if frame.points is None else pack(frame.points[drawn], "float64"),
        "ofData": of_data,
        "marks": [_mark(mark, colors, stage) for mark in frame.marks],
        **_plain(
            {key: getattr(frame, key) for key in ("title", "note", "axes", "extent", "radius", "small")}
        ),
    }


def chart_changes(frame: Frame, stop: Any) -> Wire:
    return _plain(
        {"cursors": {"x": stop} if frame.cursors is None else frame.cursors, "traces": frame.traces}
    )


def _recolor(clusters: ArrayLike, colors: Ints) -> Ints:
    """Colour numbers, also for clusters that hold no point in this frame."""
    clusters = np.asarray(clusters, dtype=int)
    return np.where(clusters < len(colors) - 1, colors[np.minimum(clusters, len(colors) - 1)], clusters)


def _mark(mark: Mark, colors: Ints, stage: Stage) -> Wire:
    fields: Wire = {"kind": type(mark).__name__} | vars(mark)
    if isinstance(mark, Lines | Dots | Text):
        fields["xy"] = pack(np.reshape(mark.xy, (-1, 2)), "float64")
    if isinstance(mark, Lines) and mark.cluster is not None:
        fields["cluster"] = _recolor(mark.cluster, colors)
    if isinstance(mark, Dots) and mark.clusters is not None:
        fields["clusters"] = _recolor(mark.clusters, colors)
    if isinstance(mark, Raster):
        is_picture = np.ndim(mark.values) == 3
        fields["values"] = (
            pack(mark.values, "uint8") if is_picture else _pack_colors(_recolor(mark.values, colors))
        )
    if isinstance(mark, Pictures):
        fields["rows"] = np.flatnonzero(np.isin(stage.drawn, mark.rows))
    return _plain(fields)
