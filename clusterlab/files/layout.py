"""Finding the table in a grid of cells: past titles and empty rows, and short of totals and notes."""

import re
from collections import Counter
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from ..arrays import Bools, Ints
from ..validation import one_of
from ..words import counted
from .cells import Cells, as_texts, distinct, is_filled, tidy
from .grid import HEAD_ROWS, Grid, read_grid
from .header import find_header
from .numbers import read_column
from .spelling import is_number
from .table import Table, distinct_names

FOOTNOTE = re.compile(r"# |\*|```|(sources?|notes?|exported|generated)\b.*:")
TOTALS = re.compile(r"(grand )?(totals?|sum|summe|gesamt|totale|totaal|suma|mean|average):?")


class Body(NamedTuple):
    """The rows below the header, with their numbers. `filled[c]` marks what is not empty in `columns[c]`."""

    columns: list[Cells]
    filled: Bools
    rows: Ints

    def keep(self, which: slice | Bools) -> Self:
        return type(self)([cells[which] for cells in self.columns], self.filled[:, which], self.rows[which])

    def last_row(self) -> list[str]:
        return [tidy(as_texts(cells[-1:])[0]) for cells in self.columns]


def read_table(
    path: str | PathLike[str],
    *,
    header: bool | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | None = None,
) -> Table:
    """The table in a CSV, TSV or xlsx file. Each option is worked out from the file unless it is given."""
    one_of(True, False, None).check("header", header)
    path = Path(path).expanduser()
    grid = read_grid(path, encoding, separator, sheet)
    filled = grid.top != ""
    if not filled.any():
        raise ValueError(f"{path.name} is empty. Check that it was saved in full.")
    places = np.flatnonzero(filled.any(axis=1))[:HEAD_ROWS]
    head, rows = grid.top[places], grid.rows[places]
    names_at, start = find_header(head[:, filled.any(axis=0)], rows, header, path)
    n_titles = start if names_at is None else names_at
    titles = [" ".join(" ".join(row).split()) for row in head[:n_titles]]

    notes = [f"Read {path.name} as {grid.origin}."]
    if titles:
        notes.append(f"Skipped {counted(n_titles, 'row')} above the table, from {titles[0][:60]!r} on.")
    notes.append("Found no header." if names_at is None else f"Row {rows[names_at]} names the columns.")
    if start > n_titles + 1:
        notes.append(f"Skipped row {rows[n_titles + 1]}, which gives the units.")

    body = _body(grid, places[start - 1] + 1 if start else 0)
    in_use = np.flatnonzero(filled.any(axis=0) | body.filled.any(axis=1))
    names = None
    if names_at is not None:
        names = _align_names(pd.Series(head[names_at, in_use], in_use, object, rows[names_at]), body, grid)
    _check_widths(body, names, rows[:n_titles], grid, path)
    body = _without_ending(body, notes) if len(in_use) > 1 else body
    if len(body.rows) and (gaps := body.rows[-1] - body.rows[0] + 1 - len(body.rows)):
        notes.append(f"Skipped {counted(gaps, 'empty row')}, which row numbers in pairs do not count.")

    given = {c: "" if names is None else " ".join(names[c].split()) for c in in_use}
    given = {c: name for c, name in given.items() if name or body.filled[c].any()}
    final = dict(zip(distinct_names(list(given.values())), given, strict=True))
    return Table(
        {name: body.columns[c] for name, c in final.items()},
        body.rows,
        path.absolute(),
        grid.separator,
        has_header=names is not None,
        unnamed=[name for name, c in final.items() if names is not None and not given[c]],
        titles=titles,
        notes=notes,
        modified=path.stat().st_mtime_ns,
    )


def _body(grid: Grid, start: int) -> Body:
    columns = grid.columns(start)
    body = Body(columns, np.array([is_filled(cells) for cells in columns]), grid.rows[start:])
    has_content = np.logical_or.reduce(body.filled)
    return body if has_content.all() else body.keep(has_content)


def _align_names(names: pd.Series, body: Body, grid: Grid) -> pd.Series:
    """NumPy writes a # before the names. R writes nothing, not even a separator, above its row names."""
    if grid.separator == " " and names.iloc[0] == "#" and not body.filled[names.index[-1]].any():
        return names.shift(-1, fill_value="")
    below = set(grid.widths[body.rows[0] - 1 : body.rows[-1]]) - {0} if len(body.rows) else set()
    if len(names) > 2 and below == {len(names)} and grid.widths[names.name - 1] == len(names) - 1:
        all_differ = len(distinct(body.columns[names.index[0]])[1]) == len(body.rows)
        return names.shift(fill_value="") if all_differ else names
    return names


def _check_widths(body: Body, names: pd.Series | None, titles: Ints, grid: Grid, path: Path) -> None:
    """Refuse a row with too many cells, as all that follow its stray separator are in the wrong column."""
    widths = [grid.widths[row - 1] for row in body.rows[body.rows <= len(grid.widths)]]
    if not widths:
        return
    if names is not None:
        expected = max(grid.widths[names.name - 1], names.index[names != ""].max() + 1)
    elif grid.separator == "," and max(widths) == 2 and len(titles) and titles[-1] + 1 == body.rows[0]:
        expected = grid.widths[titles[-1] - 1]  # The title may be the name of one column of decimal commas.
    else:
        expected = Counter(widths).most_common(1)[0][0]
    if len(extra := body.rows[body.filled[expected:].any(axis=0)]):
        raise ValueError(
            f"Row {extra[0]} of {path.name} has more than the {counted(expected, 'cell')} expected. Remove "
            f"the extra {grid.separator!r} or quote that cell. If it is no separator, name the one that is."
        )


def _without_ending(body: Body, notes: list[str]) -> Body:
    """Drop footnotes and a row of totals, and add that to the `notes`."""
    while _ends_in_footnote(body):
        notes.append(f"Skipped row {body.rows[-1]}, a note below the table.")
        body = body.keep(slice(-1))
    if _ends_in_total(body):
        notes.append(f"Skipped row {body.rows[-1]}, which sums up the others.")
        body = body.keep(slice(-1))
    return body


def _ends_in_footnote(body: Body) -> bool:
    if len(body.rows) < 2:
        return False
    texts = [text for text in body.last_row() if text]
    return len(texts) == 1 and bool(FOOTNOTE.match(texts[0]))


def _ends_in_total(body: Body) -> bool:
    if len(body.rows) < 3 or not any(map(TOTALS.fullmatch, body.last_row())):
        return False
    for cells, last in zip(body.columns, body.last_row(), strict=True):
        for values in read_column(cells).by_mark.values() if is_number(last) else ():
            others = values[:-1][np.isfinite(values[:-1])]
            if len(others) and np.isclose(values[-1], [others.sum(), others.mean()], rtol=1e-3).any():
                return True
    return False
