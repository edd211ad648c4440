"""Finding the table in a grid of cells: past titles and empty rows, with or without a header."""

import re
from collections import Counter
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from ..arrays import Bools
from ..validation import one_of
from .grid import HEAD_ROWS, Grid, read_grid
from .numbers import MISSING_NUMBER, is_number, read_column, tidy

UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€£]|°[cf]?|\w{1,4}/\w{1,4}|[mckμn]?[mgls][23]?|km|in|ft|lbs?|min|h|days|years|usd|eur|count"
)
FOOTNOTE = re.compile(r"# |\*|```|(sources?|notes?|exported|generated)\b.*:")
TOTALS = re.compile(r"(grand )?(totals?|sum|summe|gesamt|totale|totaal|suma|mean|average):?")


@dataclass(frozen=True)
class Table:
    """The data rows, indexed by their row numbers in the file, and what was done to get them."""

    cells: pd.DataFrame
    path: Path | None = None
    separator: str | None = None
    has_header: bool = True
    unnamed: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    modified: int = 0  # The file's time stamp when it was read.

    def where(self, position: int) -> str:
        return f"row {self.cells.index[position]} of {self.path.name if self.path else 'the table'}"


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
    filled = grid.cells.to_numpy(object) != ""
    if not filled.any():
        raise ValueError(f"{path.name} is empty. Check that it was saved in full.")
    cells = grid.cells.loc[filled.any(axis=1), filled.any(axis=0)]
    names_at, start = _find_header(cells.iloc[:HEAD_ROWS], header, path)
    top = start if names_at is None else names_at
    body = cells.iloc[start:]
    names = None if names_at is None else cells.iloc[names_at]
    if names is not None:
        names = _align_names(names, body, grid)
    _check_widths(body, names, cells.index[:top], grid, path)

    notes = [f"Read {path.name} as {grid.origin}."]
    titles = [" ".join(" ".join(row).split()) for row in cells.iloc[:top].to_numpy()]
    if titles:
        notes.append(f"Skipped {top} row(s) above the table, from {titles[0][:60]!r} on.")
    notes.append("Found no header." if names is None else f"Row {names.name} names the columns.")
    if start > top + 1:
        notes.append(f"Skipped row {cells.index[top + 1]}, which gives the units.")
    while _ends_in_footnote(body):
        notes.append(f"Skipped row {body.index[-1]}, a note below the table.")
        body = body.iloc[:-1]
    if _ends_in_total(body):
        notes.append(f"Skipped row {body.index[-1]}, which sums up the others.")
        body = body.iloc[:-1]
    if len(body) and (gaps := body.index[-1] - body.index[0] + 1 - len(body)):
        notes.append(f"Skipped {gaps:,} empty row(s), which row numbers in pairs do not count.")

    used = filled[grid.cells.index.get_indexer(body.index)].any(axis=0)
    given = {c: "" if names is None else " ".join(names[c].split()) for c in body.columns}
    given = {c: name for c, name in given.items() if name or used[c]}
    final = distinct_names(list(given.values()))
    unnamed = [new for new, old in zip(final, given.values(), strict=True) if not old and names is not None]
    body = body[list(given)].set_axis(final, axis=1)
    modified = path.stat().st_mtime_ns
    return Table(body, path.absolute(), grid.separator, names is not None, unnamed, titles, notes, modified)


def distinct_names(names: list[str]) -> list[str]:
    """The names, with a number for each column that has none or repeats another's."""
    taken: dict[str, str] = {}
    for position, name in enumerate(names, 1):
        name = name or f"column {position}"
        while tidy(name) in taken:
            name = f"{name} ({position})"
        taken[tidy(name)] = name
    return list(taken.values())


def _find_header(head: pd.DataFrame, header: bool | None, path: Path) -> tuple[int | None, int]:
    """The position of the row of names, if there is one, and that of the first row of data.

    Names give themselves away as words on top of columns of numbers.
    """
    text = head.map(tidy).to_numpy(object)
    filled, number = text != "", head.map(is_number).to_numpy(bool)
    word = ~number & ~np.isin(text, list(MISSING_NUMBER))
    lower = slice(len(text) // 2, None)
    numeric = number[lower].sum(axis=0) > word[lower].sum(axis=0)
    n_numbers, n_words = number[:, numeric].sum(axis=1), word[:, numeric].sum(axis=1)
    n_filled = filled.sum(axis=1)
    usual = np.median(n_filled[lower])
    comment = np.array([row[0].startswith(("#", "sep=")) for row in text]) & (n_filled < usual)
    wide = (2 * n_filled > usual) & ~comment
    first = int(np.argmax(wide))

    if not numeric.any():
        # Among words alone, a first row is data if its values come again below.
        recurs = (text[first] == text[first + 1 :]).any(axis=0)[filled[first]]
        return (first, first + 1) if (not recurs.any() if header is None else header) else (None, first)
    data = int(np.argmax(wide & (n_numbers > n_words) & (n_filled >= min(usual, 3))))
    above = [row for row in range(data) if wide[row] and n_words[row]]
    if header is False:
        return None, int(np.argmax((n_numbers > 0) & ~comment))
    if above:
        # A title, a row of group names and a row of units all say less than the names do.
        adjoins = np.diff(head.index) == 1
        units = [
            row for row in range(above[0] + 1, data) if n_words[row] and _gives_units(text[row], numeric)
        ]
        # Of two equals the lower holds the names, unless it could be data with a slip in it.
        candidates = [row for row in above if row not in units][:: -1 if numeric.all() else 1]
        names = max(candidates, key=lambda row: (len(set(text[row]) - {""}), adjoins[row]))
        return names, names + 1 + (names + 1 in units)
    if header or _counts_columns(text[data:, numeric]):
        return data, data + 1
    if n_words[data]:
        raise ValueError(
            f"Row {head.index[data]} of {path.name} mixes words and numbers, so it may be names or data. "
            "Say whether the file has a header."
        )
    return None, min(data, int(np.argmax((n_numbers > 0) & ~comment)))


def _gives_units(row: np.ndarray, numeric: Bools) -> bool:
    others_blank = all(cell in ("", "-") or cell[0] in "([" for cell in row[~numeric])
    known = [bool(UNIT.fullmatch(cell)) for cell in row[numeric] if cell]
    return others_blank and 2 * sum(known) >= len(known)


def _counts_columns(text: np.ndarray) -> bool:
    """Whether the first row names its columns by years, or by 0, 1, 2 as pandas does."""
    names = [cell for cell in text[0] if cell.isdecimal()]
    if len(names) < 2 or len(text) < 2:
        return False
    below = pd.Series(text[1:, np.isin(text[0], names)].ravel())
    year = r"(19|20)\d\d"
    if all(re.fullmatch(year, name) for name in names):
        return names == sorted(set(names)) and below.str.fullmatch(year).mean() < 0.5
    counted = [cell for cell in text[0] if cell] == [str(i) for i in range(len(names))]
    return counted and (len(names) > 3 or not below.str.isdecimal().all())


def _align_names(names: pd.Series, body: pd.DataFrame, grid: Grid) -> pd.Series:
    """NumPy writes a # before the names. R writes nothing, not even a separator, above its row names."""
    if grid.separator == " " and names.iloc[0] == "#" and not "".join(body.iloc[:, -1]):
        return names.shift(-1, fill_value="")
    below = set(grid.widths[body.index[0] - 1 : body.index[-1]]) - {0} if len(body) else set()
    if len(names) > 2 and below == {len(names)} and grid.widths[names.name - 1] == len(names) - 1:
        return names.shift(fill_value="") if body.iloc[:, 0].is_unique else names
    return names


def _check_widths(
    body: pd.DataFrame, names: pd.Series | None, titles: pd.Index, grid: Grid, path: Path
) -> None:
    """Refuse a row with too many cells, as all that follow its stray separator are in the wrong column."""
    widths = [grid.widths[row - 1] for row in body.index[body.index <= len(grid.widths)]]
    if not widths:
        return
    if names is not None:
        expected = max(grid.widths[names.name - 1], names.index[names != ""].max() + 1)
    elif grid.separator == "," and max(widths) == 2 and len(titles) and titles[-1] + 1 == body.index[0]:
        expected = grid.widths[titles[-1] - 1]  # The title may be the name of one column of decimal commas.
    else:
        expected = Counter(widths).most_common(1)[0][0]
    extra = (body.loc[:, body.columns >= expected] != "").any(axis=1)
    if extra.any():
        raise ValueError(
            f"Row {extra.idxmax()} of {path.name} has more than the {expected} cell(s) expected. Remove the "
            f"extra {grid.separator!r} or quote that cell. If it is no separator, name the one that is."
        )


def _ends_in_footnote(body: pd.DataFrame) -> bool:
    if len(body) < 2 or body.shape[1] < 2:
        return False
    cells = [cell for cell in map(tidy, body.iloc[-1]) if cell]
    return len(cells) == 1 and bool(FOOTNOTE.match(cells[0]))


def _ends_in_total(body: pd.DataFrame) -> bool:
    if len(body) < 3 or not any(TOTALS.fullmatch(tidy(cell)) for cell in body.iloc[-1]):
        return False
    for column in body.columns[[is_number(cell) for cell in body.iloc[-1]]]:
        for values in read_column(body[column]).by_mark.values():
            others = values[:-1][np.isfinite(values[:-1])]
            if len(others) and np.isclose(values[-1], [others.sum(), others.mean()], rtol=1e-3).any():
                return True
    return False
