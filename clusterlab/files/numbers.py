"""Reading a whole column of numbers, however they are spelt.

A million numbers have only a few shapes, such as "($1,111.11)". Each shape is puzzled out once, and yields a
form, "-####.##". The digits of all cells are then filled into their forms, and parsed in one go.
"""

import io
import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from .cells import SHORT, Cells, distinct, tidy
from .spelling import MISSING_NUMBER, respell

MAX_LETTERS = 9  # Neither a number with its unit nor a word for a gap has more.
ANY_WORD = b"text"  # Stands for every cell that is surely neither, so that they all have one shape.


class Shape(NamedTuple):
    """What all cells of one shape are: gaps, numbers with these forms for either decimal mark, or neither."""

    is_gap: bool
    point: str
    comma: str
    unit: str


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

    @cached_property
    def mark(self) -> str | None:
        """The decimal mark that makes sense of more cells, if either does."""
        points, commas = (np.isfinite(self.by_mark[mark]).sum() for mark in ".,")
        return None if points == commas else "." if points > commas else ","


def read_column(cells: Cells) -> Readings:
    cells = _short(cells)
    codes, shapes = find_shapes(cells)
    is_gap, points, commas, units = np.array(shapes, object).reshape(-1, 4).T

    # 5 kg and 300 g cannot share a column, so only the commonest unit counts.
    named, unit_of_shape = np.unique(units, return_inverse=True)
    tally = np.bincount(unit_of_shape[codes], minlength=len(named)) * (named != "")
    unit = named[tally.argmax()] if tally.any() else ""
    stray = (units != "") & (units != unit)
    points[stray] = commas[stray] = ""

    alike = points == commas
    by_point, by_comma = _values(cells, codes, points), _values(cells, codes, np.where(alike, "", commas))
    np.copyto(by_comma, by_point, where=alike[codes])
    return Readings({".": by_point, ",": by_comma}, is_gap.astype(bool)[codes], unit)


def find_shapes(cells: Cells) -> tuple[Ints, list[Shape]]:
    """Which shape each cell has, and the shapes. Every digit becomes a 1, but a leading 0 has a meaning."""
    cells = _short(cells)
    chars = _characters(cells)
    digit = _is_digit(chars)
    after_digit = np.roll(digit, 1)
    after_digit[:, 0] = False
    replaced = digit & (after_digit | (chars != ord("0")))
    shapes = (chars * ~replaced + np.uint8(ord("1")) * replaced).view(cells.dtype).ravel()
    letter = (chars >= ord("a")) & (chars <= ord("z"))
    shapes[np.einsum("ij->i", letter.view(np.uint8)) > MAX_LETTERS] = ANY_WORD
    codes, texts = distinct(shapes)
    return codes, [_shape(text) for text in texts]


@lru_cache(1000)  # The columns of a wide table have the same shapes.
def _shape(text: str) -> Shape:
    def form(spelling: str) -> str:
        """A # for each digit from 0 to 9. Those of other scripts are part of the shape."""
        marks = iter(re.findall(r"[#\d]", tidy(re.sub("[01]", "#", text))))
        return re.sub(r"\d", lambda _: mark if (mark := next(marks)) == "#" else str(int(mark)), spelling)

    point, comma, unit = respell(tidied := tidy(text))
    return Shape(tidied in MISSING_NUMBER, point and form(point), comma and form(comma), unit)


def _values(cells: Cells, codes: Ints, forms: np.ndarray) -> Floats:
    """Each cell's value, given the form of each shape. NaN where there is none, or it is too large."""
    values, wanted = np.full(len(cells), np.nan), (forms != "")[codes]
    if wanted.any():
        width = max(map(len, forms))
        lines = _characters(np.array([form.ljust(width) + "\n" for form in forms], bytes)[codes[wanted]])
        chars = _characters(cells[wanted])
        lines[lines == ord("#")] = chars[_is_digit(chars)]
        # pandas parses several times as fast as NumPy's `astype`, and rounds alike.
        values[wanted] = pd.read_csv(io.BytesIO(lines.data), header=None, dtype=float, na_filter=False)[0]
        values[np.isinf(values)] = np.nan
    return values


def _short(cells: Cells) -> Cells:
    """The cells with equal room for each. A long one is no number."""
    if cells.dtype != object:
        return cells
    return np.array([cell if len(cell) <= SHORT else ANY_WORD for cell in map(bytes.strip, cells)], bytes)


def _characters(cells: Cells) -> Ints:
    return cells.view(np.uint8).reshape(len(cells), cells.itemsize)


def _is_digit(chars: Ints) -> Bools:
    return (chars >= ord("0")) & (chars <= ord("9"))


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
