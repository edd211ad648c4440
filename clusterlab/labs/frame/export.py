"""A lab as one HTML file, with its films inside."""

import base64
import gzip
import html
import json
from functools import cache
from os import PathLike
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets
import numpy as np

from ...files.atomic import write_atomically
from . import controls
from .drawn import read_web
from .player import SCRIPT, STYLE, plotly_script

if TYPE_CHECKING:
    from .lab import Lab

SECOND_SLIDER_STOPS = 5


def write_new(path: str | PathLike[str], content: bytes, overwrite: bool) -> None:
    file = Path(path)
    if file.exists() and not overwrite:
        raise FileExistsError(f"{file} exists already. Choose another name, or pass overwrite=True.")
    write_atomically(file, content)


def to_html(lab: Lab, plotly_address: str | None = None) -> str:
    """The main slider keeps every stop. The next slider keeps five, and other controls stay as they are.

    The page holds its own plotly.js, unless it is given the address of a shared one.
    """
    sliders = [c for c in lab.controls.values() if isinstance(c, widgets.SelectionSlider)]
    second = sliders[1] if len(sliders) > 1 else None
    lab.finish()
    settings, scenes = lab.settings, []
    saved: dict[str, Any] = {
        "setup": lab.player.setup | {"live": False},
        "slider": lab.slider_name,
        "index": lab.slider.index,
        "second": second and second.description,
        "film": 0,
        "note": "A saved copy: every frame is a real result, computed in advance.",
    }

    def record(value: Any = None) -> dict[str, Any]:
        film = lab.finish()
        if lab.player.scene not in scenes:
            scenes.append(lab.player.scene)
        return {
            "value": controls.text_of(value),
            "scene": scenes.index(lab.player.scene),
            "stops": [controls.text_of(stop) for stop in film.stops],
            "frames": list(film.packed.values()),
            "chart": lab.chart_json() if film.colors else "",
        }

    if second is None:
        films = [record()]
    else:
        values, start = controls.values_of(second), second.index
        spread = np.linspace(0, len(values) - 1, SECOND_SLIDER_STOPS).round().astype(int)
        spread[np.argmin(abs(spread - start))] = start
        kept = np.unique(spread).tolist()
        recorded = {start: record(values[start])}
        try:
            for index in sorted(set(kept) - {start}):
                lab.apply(settings | {second.description: values[index]})
                recorded[index] = record(values[index])
        finally:
            lab.apply(settings)
        films = [recorded[index] for index in kept]
        saved["film"] = kept.index(start)
        saved["note"] += f" {second.description} has {len(kept)} of its {len(values)} stops."

    text = json.dumps(saved | {"films": films, "scenes": scenes}, default=_base64)
    return Template(read_web("page.html")).substitute(
        title=html.escape(f"{lab.title} · clusterlab"),
        style=STYLE,
        script=SCRIPT + read_web("page.js"),
        lab=_base64(gzip.compress(text.encode(), 6, mtime=0)),
        shared=f'<script defer src="{plotly_address}"></script>' if plotly_address else "",
        plotly=_packed_plotly() if lab.charted and not plotly_address else "",
    )


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()


@cache
def _packed_plotly() -> str:
    return _base64(gzip.compress(plotly_script(), 6, mtime=0))
