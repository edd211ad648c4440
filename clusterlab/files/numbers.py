"""Numbers as people type them: 1.5, 1,5, 1 234,5, (12), $3 and 45%."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats

MISSING = {"", "na", "n/a", "n.a.", "nan", "<na>", "nat", "null", "?", "-", "--", "–", "—", "."}
MISSING |= {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
MISSING_NUMBER = MISSING | {"none", "missing", "unknown", "nd", "n.d."}  # Among words, these are answers.
DECORATED = re.compile(
    r"(?P<minus>[-(])?\+?(?P<currency>[$€£¥₹])? ?(?P<inner_minus>-)?"
    r"(?P<digits>(?:\d|[.,]\d)(?:[.,' ]?\d)*\.?(?:e[-+]?\d+)?)"
    r" ?(?P<unit>[%‰$€£¥₹]|°[cf]?|[^\W\d]{1,5}(?:/[^\W\d]{1,3})?)?(?P<last_minus>[-)])?"
)
# For each decimal mark: whole digits, perhaps in groups, then the fraction and the exponent.
STYLES = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}([{group}' ]\d{{2,3}})*[{group}' ]\d{{3}})([{mark}]\d*)?(e[-+]?\d+)?"
    )
    for mark, group in [(".", ","), (",", ".")]
}


def tidy(cell: str) -> str:
    """A cell without the differences that nobody means: letter case, stray spaces and lookalike signs."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def read_number(cell: str) -> tuple[float, float, str]:
    """A tidy cell's value if the decimal mark is a point, its value if it is a comma, and its unit."""
    parts = DECORATED.fullmatch(cell.replace("−", "-").replace("’", "'")) if len(cell) < 60 else None
    if not parts or (parts["minus"] == "(") != (parts["last_minus"] == ")"):
        return np.nan, np.nan, ""
    sign = -1 if parts["minus"] or parts["inner_minus"] or parts["last_minus"] else 1
    digits = parts["digits"].replace(" ", "").replace("'", "")
    point = float(digits.replace(",", "")) if STYLES["."].fullmatch(parts["digits"]) else np.nan
    comma = (
        float(digits.replace(".", "").replace(",", ".")) if STYLES[","].fullmatch(parts["digits"]) else np.nan
    )
    return sign * point, sign * comma, (parts["currency"] or "") + (parts["unit"] or "")


def is_number(cell: str) -> bool:
    point, comma, _ = read_number(tidy(cell))
    return not (np.isnan(point) and np.isnan(comma))


@dataclass(frozen=True)
class Readings:
    """A column read in both ways, by decimal mark. A cell that is no number in a reading is NaN there."""

    by_mark: dict[str, Floats]
    missing: Bools
    unit: str = ""

    @property
    def numeric(self) -> Bools:
        return np.isfinite(self.by_mark["."]) | np.isfinite(self.by_mark[","])

    @property
    def ambiguous(self) -> Bools:
        """Cells such as 1,234, which are numbers in both readings, but not the same number."""
        return np.abs(self.by_mark["."] - self.by_mark[","]) > 0

    @property
    def mark(self) -> str | None:
        """The decimal mark that makes sense of more cells, if either does."""
        points, commas = (np.isfinite(self.by_mark[mark]).sum() for mark in ".,")
        return None if points == commas else "." if points > commas else ","


def read_column(cells: pd.Series) -> Readings:
    codes, distinct = pd.factorize(cells.to_numpy(object))
    point, comma = np.full((2, len(distinct)), np.nan)
    missing, units = np.zeros(len(distinct), bool), np.full(len(distinct), "", object)

    # Nearly always, nearly every cell is a plain number in one style, which needs no close reading.
    as_point, as_comma = _plain(distinct, "."), _plain(distinct, ",")
    point[as_point] = distinct[as_point].astype(float)
    comma[as_comma] = [float(cell.replace(",", ".")) for cell in distinct[as_comma]]
    for i in np.flatnonzero(~(as_point | as_comma)):
        cell = tidy(distinct[i])
        missing[i] = cell in MISSING_NUMBER
        point[i], comma[i], units[i] = read_number(cell)

    # 5 kg and 300 g cannot share a column, so only the commonest unit counts.
    unit = max(tally := Counter(units[units != ""]), key=tally.__getitem__, default="")
    unusable = ((units != "") & (units != unit)) | np.isinf(point) | np.isinf(comma)
    point[unusable] = comma[unusable] = np.nan
    return Readings({".": point[codes], ",": comma[codes]}, missing[codes], unit)


def _plain(cells: np.ndarray, mark: str) -> Bools:
    """Plain numbers with this decimal mark or none, where the mark cannot be one that groups thousands."""
    plain = re.compile(rf"(?!-?[1-9]\d?\d?[{mark}]\d\d\d$)-?\d+([{mark}]\d+)?", re.ASCII).fullmatch
    return np.fromiter(map(bool, map(plain, cells)), bool, len(cells))


def usual_mark(columns: list[Readings], separator: str | None) -> str | None:
    """The decimal mark for columns that do not show their own, or None if nothing settles it."""
    shown = {column.mark for column in columns} - {None}
    # A workbook's own numbers always have points, whatever its text cells have.
    if shown == {"."} or (shown == {","} and separator is not None):
        return shown.pop()
    unclear = [column for column in columns if column.mark is None and column.ambiguous.any()]
    # Read with a point, 1.234 is the smaller of its two values, and 1,234 is the larger.
    points = any((np.abs(column.by_mark["."]) < np.abs(column.by_mark[","])).any() for column in unclear)
    commas = any((np.abs(column.by_mark["."]) > np.abs(column.by_mark[","])).any() for column in unclear)
    if len(shown) == 2:
        return None
    if separator == ";" or shown:  # Spreadsheets use semicolons where the comma is the decimal mark.
        return None if points else ","
    return None if commas else "."
