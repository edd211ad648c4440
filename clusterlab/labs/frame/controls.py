"""The kinds of control that labs use. Their descriptions name them in the status line and in presets."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import ipywidgets as widgets
import numpy as np

_STYLE = {"description_width": "initial"}


def text_of(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if not isinstance(value, float):
        return str(value)
    return f"{value:g}" if float(f"{value:.5g}") == value else f"{float(f'{value:.3g}'):g}"


def plain_values(values: Iterable[Any]) -> list[Any]:
    return [value.item() if isinstance(value, np.generic) else value for value in values]


def options_for(values: Iterable[Any]) -> list[tuple[str, Any]]:
    return [(text_of(value), value) for value in plain_values(values)]


def nearest(values: Iterable[Any], wanted: Any) -> int:
    """Where `wanted` is among `values`. A number that is not there gets the closest."""
    values = list(values)
    if wanted in values:
        return values.index(wanted)
    if not all(isinstance(value, Real) for value in [wanted, *values]):
        raise ValueError(f"{wanted!r} is not one of {', '.join(map(text_of, values))}.")
    return int(np.argmin(np.abs(np.subtract(values, np.clip(wanted, min(values), max(values))))))


def slider(name: str, values: Iterable[Any], value: Any = None) -> widgets.SelectionSlider:
    """A slider over `values`. A starting `value` that is not among them is added."""
    values = plain_values(values)
    if value is not None and value not in values:
        values = sorted([*values, value])
    index = 0 if value is None else values.index(value)
    return widgets.SelectionSlider(description=name, options=options_for(values), index=index, style=_STYLE)


def choice(name: str, values: Iterable[Any], value: Any = None) -> widgets.Dropdown:
    values = list(values)
    index = 0 if value is None else nearest(values, value)
    return widgets.Dropdown(description=name, options=options_for(values), index=index, style=_STYLE)


def checkbox(name: str, value: bool = False) -> widgets.Checkbox:
    return widgets.Checkbox(value, description=name, indent=False)


def seed_box(seed: int) -> widgets.BoundedIntText:
    return widgets.BoundedIntText(seed, min=0, max=2**31 - 1, description="seed", style=_STYLE)


def values_of(control: widgets.SelectionSlider | widgets.Dropdown) -> list[Any]:
    return [value for _, value in control.options]


def set_value(control: widgets.ValueWidget, value: Any) -> None:
    if hasattr(control, "options"):
        control.index = nearest(values_of(control), value)
    else:
        control.value = value


def close_tree(widget: widgets.Widget) -> None:
    """ipywidgets keeps every widget alive until it is closed, and that goes for layouts and styles too."""
    parts = [
        getattr(widget, "layout", None),
        getattr(widget, "style", None),
        *getattr(widget, "children", ()),
    ]
    for part in parts:
        if isinstance(part, widgets.Widget):
            close_tree(part)
    widget.close()


def rounded(values: Iterable[float]) -> list[float]:
    """Values cut to the digits that a slider shows, so that typing them into the library gives that frame."""
    values = list(values)
    short = [float(f"{value:.3g}") for value in values]
    return short if len(set(short)) == len(values) else [float(f"{value:.5g}") for value in values]
