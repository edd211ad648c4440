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
SURELY_DECIMAL = re.compile(r"[.,](?!\d{3}\b)|\b0[.,]")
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


def read_column(column: pd.Series) -> Readings:
    cells = column.to_numpy(object)
    if plain := _read_plain(cells):
        return plain
    codes, distinct = pd.factorize(cells)
    tidied = [tidy(cell) for cell in distinct]
    missing = np.array([cell in MISSING_NUMBER for cell in tidied], bool)
    readings = np.array([read_number(cell) for cell in tidied], object).reshape(-1, 3)
    (point, comma), units = readings[:, :2].T.astype(float), readings[:, 2]

    # 5 kg and 300 g cannot share a column, so only the commonest unit counts.
    unit = max(tally := Counter(units[units != ""]), key=tally.__getitem__, default="")
    unusable = ((units != "") & (units != unit)) | np.isinf(point) | np.isinf(comma)
    point[unusable] = comma[unusable] = np.nan
    return Readings({".": point[codes], ",": comma[codes]}, missing[codes], unit)


def _read_plain(cells: np.ndarray) -> Readings | None:
    """The usual column, in bulk: bare numbers with one decimal mark, which surely groups no thousands."""
    missing = pd.Series(cells, dtype=object).isin(["", "NA", "N/A", "n/a", "?", "-", "null"]).to_numpy()
    text = "\0".join(cells[~missing])
    marks = [mark for mark in ".," if mark in text]
    if len(marks) > 1 or "_" in text or (marks and not SURELY_DECIMAL.search(text)):
        return None
    values = np.full(len(cells), np.nan)
    try:
        values[~missing] = text.replace(",", ".").split("\0") if marks == [","] else cells[~missing]
    except ValueError:
        return None
    if np.isinf(values).any():
        return None
    other = np.where(values % 1 == 0, values, np.nan) if marks else values
    return Readings({mark: values if mark in marks else other for mark in ".,"}, np.isnan(values))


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
