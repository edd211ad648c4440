"""Pairs as a table: the CSV that clusterlab writes, and those that people make in a spreadsheet."""

import re
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..files.atomic import write_atomically
from ..files.cells import as_texts, distinct, tidy
from ..files.layout import read_table
from ..files.numbers import read_column, usual_mark
from ..files.spelling import is_number
from ..files.table import Table

VERSION = 1
TITLE = "# clusterlab pairs"
MUST = {"must", "mustlink", "ml", "same", "together", "yes", "y", "true", "1", "+1", "1.0"}
CANNOT = {"cannot", "cannotlink", "cl", "different", "apart", "no", "n", "false", "0", "0.0", "-1", "-1.0"}
_STEMS = ("row", "point", "index", "idx", "item", "i")
NAMES = {
    "i": {"i", "a", "first", "left", "from", *(stem + end for stem in _STEMS for end in "1ai")},
    "j": {"j", "b", "second", "right", "to", *(stem + end for stem in _STEMS for end in "2bj")},
    "kind": {"kind", "type", "link", "relation", "constraint", "answer", "must", "mustlink", "same"},
    "weight": {"weight", "weights", "w", "confidence"},
}


def write_pairs(path: str | PathLike[str], pairs: Ints, must: Bools, weights: Floats) -> None:
    path = Path(path).expanduser()
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        raise ValueError("Pairs are saved as CSV. End the name in .csv.")
    if path.exists():
        with path.open("rb") as old:
            start = old.read(len(TITLE))
        if start and start != TITLE.encode():
            raise ValueError(f"{path.name} exists, and clusterlab did not write it. Choose another name.")
    kinds = np.where(must, "must-link", "cannot-link")
    table = pd.DataFrame({"i": pairs[:, 0], "j": pairs[:, 1], "kind": kinds, "weight": weights})
    rows = table.to_csv(index=False, lineterminator="\n")
    write_atomically(path, f"{TITLE} version {VERSION} (rows count from 0)\n{rows}".encode())


def read_pairs(path: str | PathLike[str], **options: Any) -> tuple[Ints, Bools, Floats | None]:
    table = read_table(path, **options)
    for title in table.titles:
        if (version := re.match(rf"{TITLE} version (\d+)", tidy(title))) and int(version[1]) > VERSION:
            raise ValueError(f"This pair file has version {version[1]}. Upgrade clusterlab to read it.")
    columns = _find_columns(table)
    pairs = np.column_stack([_numbers(table, columns[end], whole=True) for end in "ij"]).astype(np.int64)
    if len(loops := np.flatnonzero(pairs[:, 0] == pairs[:, 1])):
        raise ValueError(f"In {table.where(loops[0])}, a point is paired with itself. Remove that pair.")
    weights = _numbers(table, columns["weight"], whole=False) if "weight" in columns else None
    return pairs, _kinds(table, columns["kind"]), weights


def _word(cell: str) -> str:
    return re.sub(r"[ _]|(?<=\w)-|(?<=[a-z])\.$", "", tidy(cell).replace("−", "-"))


def _find_columns(table: Table) -> dict[str, str]:
    names = list(table.columns)
    found = {role: name for role, known in NAMES.items() for name in names[::-1] if _word(name) in known}
    if "kind" not in found:
        # Whatever its name, a column of words such as "must-link" gives the kinds.
        for name in names if len(table.index) else ():
            if _word(first := table.text(name, 0)) in MUST | CANNOT and not is_number(first):
                found["kind"] = name
    if not table.has_header and len(names) in (3, 4):
        rest = [name for name in names if name not in found.values()]
        found |= dict(zip([role for role in NAMES if role not in found], rest, strict=False))
    elif (
        "kind" in found
        and len(ends := [n for n in names if n not in (found["kind"], found.get("weight"))]) == 2
    ):
        found |= {"i": ends[0], "j": ends[1]}
    if not {"i", "j", "kind"} <= set(found):
        raise ValueError(
            f"A pair file needs the columns i, j and kind, but this one has: {', '.join(names[:10])}. "
            "i and j are row numbers from 0, and kind is must-link or cannot-link."
        )
    return found


def _numbers(table: Table, name: str, whole: bool) -> Floats:
    readings = read_column(table.cells(name))
    mark = readings.mark or usual_mark([readings], table.separator)
    values = readings.by_mark[mark or "."]
    if whole:
        # A row number has no fraction, so a mark before three digits groups thousands.
        if readings.mark is None:
            values = np.fmax(*readings.by_mark.values())
        valid, wanted = (
            (values >= 0) & (values < 2**31) & (values == np.floor(values)),
            "a row number, from 0 up",
        )
    else:
        values = np.where(readings.missing, 1.0, values)
        valid, wanted = (values > 0) & ~(readings.ambiguous & (mark is None)), "a plain number above 0"
    if readings.unit:
        valid &= np.array([readings.unit not in tidy(text) for text in as_texts(table.cells(name))])
    _check(table, name, valid, wanted)
    return values


def _kinds(table: Table, name: str) -> Bools:
    codes, cells = distinct(table.cells(name))
    words = [_word(cell) for cell in cells]
    known = np.array([word in MUST | CANNOT for word in words], bool)
    _check(table, name, known[codes], "must-link or cannot-link")
    if {"0", "-1"} <= {word.removesuffix(".0") for word in words}:
        raise ValueError("The kinds hold both 0 and -1, so 0 may mean unknown. Remove the rows with 0.")
    return np.array([word in MUST for word in words], bool)[codes]


def _check(table: Table, name: str, valid: Bools, wanted: str) -> None:
    if not valid.all():
        row = int(np.argmin(valid))
        cell = table.text(name, row)[:40]
        raise ValueError(f"In {table.where(row)}, {name!r} is {cell!r}. Make it {wanted}, or remove the row.")
