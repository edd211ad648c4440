"""Whether a column should guide a clustering. Ids, names and dates say nothing of what a row is like."""

import re

import numpy as np

from ..arrays import Floats
from ..files.cells import as_texts, tidy
from ..files.table import Table
from .column import MAX_CATEGORIES, Column

FEWEST_FOR_A_PATTERN = 8  # In fewer rows, values can count up or all differ by chance.
ID_WORDS = {"id", "uid", "uuid", "guid", "pid", "identifier", "rowid", "rownames"}
ID_WORDS |= {"zip", "zipcode", "postcode"}
ID_NAMES = {"#", "index", "idx", "row", "row number", "rownum", "no", "nr", "key", "unnamed 0", "phone"}
NUMBERING_WORDS = {"no", "nr", "num", "number", "code", "key", "#"}
ZERO_PADDED = re.compile(r"\s*0\d{2,}\s*")


def why_left_out(column: Column, table: Table, leftmost: bool) -> str:
    """The reason why the column is no feature unless asked for, or nothing."""
    known = column.values[~column.missing]  # For words, these are their numbers.
    words = re.findall(r"[^\W_]+|#", tidy(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name))) or [""]
    if not len(known):
        return "it is empty"
    if column.name in table.unnamed or column.name.startswith("Unnamed: "):
        return "it has no name, like row numbers or notes"
    has_fractions = (known != np.floor(known)).any()
    if (ID_WORDS & {words[0], words[-1]} or " ".join(words) in ID_NAMES) and not has_fractions:
        return "its name says that it is an id"
    if 2 * len(known) < len(column.values):
        return "most of it is missing"
    if (known == known[0]).all() and len(column.values) > 1 and not column.problem:
        return "it never varies"
    if has_fractions:
        return ""
    if column.kind == "number":
        numbered = words[-1] in NUMBERING_WORDS or words[-1].endswith("id")
        padded = any(map(ZERO_PADDED.fullmatch, as_texts(table.cells(column.name, slice(1000)))))
        is_id = padded or _looks_like_id(known, numbered, leftmost)
        return "it looks like an id or a row number" if is_id else ""
    if column.kind == "category":
        count = len(column.words)
        many = count > MAX_CATEGORIES or (count > len(known) / 2 and len(known) >= FEWEST_FOR_A_PATTERN)
        unique = count == len(known) > 2
        return f"it has {count:,} different values, like names or ids" if many or unique else ""
    return "it holds dates" if column.kind == "date" else "it is free text"


def _looks_like_id(values: Floats, numbered: bool, leftmost: bool) -> bool:
    unique = np.diff(np.sort(values)).all()
    if unique and numbered:
        return True
    steps = np.diff(values)
    if len(values) < FEWEST_FOR_A_PATTERN:
        return leftmost and len(values) > 3 and values[0] in (0, 1) and bool((steps == 1).all())
    counts_up = (steps == 1).mean() > 0.9
    shuffled_count = unique and np.ptp(values) < 1.1 * len(values)
    sorted_first = leftmost and len(values) >= 20 and (steps > 0).all()
    long_code = unique and values.min() >= 1e7 and np.ptp(np.floor(np.log10(values))) == 0
    return bool(counts_up or shuffled_count or sorted_first or long_code)
