"""The panel beside the points, and the plain data that it shows. sidebar.js sets all of it as text."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import traitlets

from ... import palette
from ...arrays import NOISE, Ints
from ...constrained.guided.interview import Answer
from ...datasets.table_data import TableData
from ..frame.drawn import Drawn, View, module
from .answers import as_constraints
from .pictures import Album

MAX_FIELDS = 60
MAX_TEXT = 1500
MAX_HOVER_FIELDS = 8
EXAMPLES = 6


class SidebarView(View):
    _esm = module(Path(__file__).with_name("sidebar.js").read_text(encoding="utf-8"), "makeSidebar")
    _css = Path(__file__).with_name("sidebar.css").read_text(encoding="utf-8")


class Sidebar(Drawn):
    drawn_by = SidebarView

    question: Any = traitlets.Dict().tag(sync=True)
    clusters: Any = traitlets.List().tag(sync=True)
    answers: Any = traitlets.List().tag(sync=True)
    broken: Any = traitlets.List().tag(sync=True)  # Positions of the answers that the clusters do not keep.
    columns: Any = traitlets.Dict().tag(sync=True)
    note = traitlets.Unicode().tag(sync=True)
    handled = traitlets.Int().tag(sync=True)  # Counts requests, so that the page can tell when one is done.


def _shown(cell: Any, most: int) -> str:
    text = "" if pd.isna(cell) is True else f"{cell:.6g}" if isinstance(cell, float) else str(cell).strip()
    return text[:most] + "…" * (len(text) > most)


def _fields(data: TableData) -> list[str]:
    """The chosen columns first, then the others, which may help a person to judge."""
    return list(dict.fromkeys([*data.used, *data.table.columns]))


def question(data: TableData, pair: tuple[int, int] | None) -> dict[str, Any]:
    if pair is None:
        return {"pair": None}
    cells = data.table.iloc[list(pair)]
    shown = [name for name in _fields(data) if name != data.label][:MAX_FIELDS]
    fields = [
        {"name": name, "values": [_shown(cell, MAX_TEXT) for cell in cells[name]], "used": name in data.used}
        for name in [data.label] * (data.label is not None) + shown
        if name != "picture" or getattr(data, "originals", True)
    ]
    pictures = [data.picture(row) for row in pair] if isinstance(data, Album) else []
    return {"pair": pair, "fields": fields, "pictures": pictures}


def hover_texts(data: TableData, rows: Ints) -> list[str]:
    names, texts = _fields(data)[:MAX_HOVER_FIELDS], [""] * len(data.table)
    for row, cells in zip(rows, data.table.iloc[rows][names].itertuples(index=False), strict=True):
        lines = (
            f"{name[:30]}: {_shown(cell, 240 // len(names))}" for name, cell in zip(names, cells, strict=True)
        )
        texts[row] = "\n".join(lines)
    return texts


def clusters(data: TableData, labels: Ints, colors: Ints) -> list[dict[str, Any]]:
    """`colors` has each row's colour number. Pictures are described by those nearest to their mean."""
    cards, sampled = [], " in the sample" if NOISE in labels else ""
    for profile in data.profiles(labels):
        if profile.cluster == NOISE:  # The rows outside the sample.
            continue
        members = np.flatnonzero(labels == profile.cluster)
        color = colors[members[0]] % len(palette.LIGHT)
        card = {
            "title": profile.title + sampled,
            "colors": [palette.LIGHT[color], palette.DARK[color]],
            "pictures": [],
        }
        if isinstance(data, Album):
            some = data.X[members[:2000]]
            typical = members[np.argsort(((some - some.mean(axis=0)) ** 2).sum(axis=1))[:EXAMPLES]]
            cards.append(card | {"traits": [], "pictures": [data.picture(row, 48) for row in typical]})
        else:
            cards.append(card | {"traits": profile.traits or ["nothing stands out"]})
    return cards


def broken(answers: list[Answer], labels: Ints) -> list[int]:
    return [k for k, (i, j, reply) in enumerate(answers) if reply not in (None, labels[i] == labels[j])]


def clashing(answers: list[Answer]) -> list[int]:
    """The positions of answers that cannot all be true: a chain of "same", then the "different" across it."""
    chain = as_constraints(answers).contradiction()
    if chain is None:
        return []
    places = {(frozenset((i, j)), reply): place for place, (i, j, reply) in enumerate(answers)}
    links = [places[frozenset(chain[k : k + 2]), True] for k in range(len(chain) - 1)]
    return [*links, places[frozenset((chain[0], chain[-1])), False]]


def columns(data: TableData) -> dict[str, Any]:
    choices = [
        {
            "name": column.name,
            "used": column.name in data.used,
            "allowed": not column.problem and column.name != data.label,
            "note": column.problem or data.fates[column.name],
        }
        for column in data.columns
    ]
    return {"choices": choices, "notes": data.source.notes}
