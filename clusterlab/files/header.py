"""Finding the row of names, past titles and above units. Names give themselves away as words on numbers."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from ..arrays import Bools, Ints
from .cells import as_cells, tidy
from .numbers import find_shapes

UNIT = re.compile(
    r"[(\[].*[)\]]|[-%$€£]|°[cf]?|\w{1,4}/\w{1,4}|[mckμn]?[mgls][23]?|km|in|ft|lbs?|min|h|days|years|usd|eur|count"
)


def find_header(head: np.ndarray, rows: Ints, header: bool | None, path: Path) -> tuple[int | None, int]:
    """The position in `head` of the row of names, if there is one, and that of the first row of data."""
    text = np.vectorize(tidy, [object])(head)
    codes, shapes = find_shapes(as_cells(head.flat))
    number = np.array([bool(shape.point or shape.comma) for shape in shapes])[codes].reshape(head.shape)
    missing = np.array([shape.is_gap for shape in shapes])[codes].reshape(head.shape)
    filled, word = text != "", ~number & ~missing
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
        adjoins = np.diff(rows) == 1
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
            f"Row {rows[data]} of {path.name} mixes words and numbers, so it may be names or data. "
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
