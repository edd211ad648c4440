"""What each column of a table holds, and whether it should guide a clustering."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..files.layout import Table
from ..files.numbers import MISSING, Readings, is_number, read_column, tidy, usual_mark

MAX_CATEGORIES = 50
MAX_WORDS = 5000
DECIMAL_COMMAS = "with decimal commas"
FEWEST_FOR_A_PATTERN = 8  # In fewer rows, values can count up or all differ by chance.
ID_WORDS = {
    "id",
    "uid",
    "uuid",
    "guid",
    "pid",
    "identifier",
    "rowid",
    "rownames",
    "zip",
    "zipcode",
    "postcode",
}
ID_NAMES = {"#", "index", "idx", "row", "row number", "rownum", "no", "nr", "key", "unnamed 0", "phone"}
NUMBERING_WORDS = {"no", "nr", "num", "number", "code", "key", "#"}
DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?([ t].*)?|\d\d?[-/. ](\d\d?|[a-z]{3,9})[-/. ](\d\d|\d{4})( .*)?")


@dataclass(frozen=True, eq=False)
class Column:
    """`values` are floats for numbers (NaN if missing), and otherwise tidied text (None if missing).

    `left_out` says why the column is no feature unless asked for. `problem` says why it cannot be one.
    """

    name: str
    kind: Literal["number", "category", "text", "date"]
    values: np.ndarray
    left_out: str = ""
    problem: str = ""
    remark: str = ""

    @property
    def n_missing(self) -> int:
        return int(pd.isna(self.values).sum())

    @cached_property
    def word_weights(self) -> tuple[Any, np.ndarray]:
        """For a column of texts: sparse TF-IDF rows, and their words."""
        from sklearn.feature_extraction.text import TfidfVectorizer

        words = TfidfVectorizer(max_features=MAX_WORDS, stop_words="english", sublinear_tf=True)
        try:
            return words.fit_transform([text or "" for text in self.values]), words.get_feature_names_out()
        except ValueError:
            raise ValueError(f"The texts in {self.name!r} hold no words to go by. Leave them out.") from None


def read_columns(table: Table, decimal: str | None, categorical: list[str]) -> list[Column]:
    readings = {name: _as_numbers(table.cells[name]) for name in table.cells if name not in categorical}
    numbers = {name: reading for name, reading in readings.items() if reading is not None}
    usual = usual_mark(list(numbers.values()), table.separator)
    columns = []
    for position, name in enumerate(table.cells):
        if name in numbers:
            column = _number_column(table, name, numbers[name], decimal or numbers[name].mark or usual)
        else:
            column = _word_column(name, as_text(table.cells[name]), name in categorical)
        reason = "" if name in categorical else _why_left_out(column, table, position)
        columns.append(replace(column, left_out=reason))
    return columns


def as_text(cells: pd.Series) -> pd.Series:
    """Any column as strings, empty where a value is missing."""
    if cells.dtype == object and pd.api.types.infer_dtype(cells, skipna=False) == "string":
        return cells
    return cells.astype(object).where(cells.notna(), "").map(str).astype(object)


def _as_numbers(cells: pd.Series) -> Readings | None:
    """The column's numbers, if at least half of its values are numbers."""
    if cells.dtype.kind in "iuf":
        values = cells.to_numpy(float, na_value=np.nan)
        return Readings(dict.fromkeys(".,", np.where(np.isinf(values), np.nan, values)), np.isnan(values))
    if cells.dtype.kind in "bM" or isinstance(cells.dtype, pd.CategoricalDtype):
        return None
    cells = as_text(cells)
    readings = read_column(cells)
    n_numbers, n_values = readings.numeric.sum(), (~readings.missing).sum()
    ranks = readings.unit in ("st", "nd", "rd", "th")
    return readings if 2 * n_numbers >= n_values > 0 and not ranks else None


def _number_column(table: Table, name: str, readings: Readings, mark: str | None) -> Column:
    values, problem = readings.by_mark[mark or "."], ""

    def first(mask: np.ndarray) -> str:
        row = int(np.argmax(mask))
        return f"{str(table.cells[name].iloc[row])[:40]!r} in {table.where(row)}"

    if (unread := np.isnan(values) & ~readings.missing).any():
        problem = (
            f"The column {name!r} holds numbers, but {unread.sum():,} of its cells cannot be read as one, "
            f"first {first(unread)}. Correct or empty them, ignore the column, or declare it categorical."
        )
    elif mark is None and readings.ambiguous.any():
        problem = (
            f"In the column {name!r}, {first(readings.ambiguous)} may have a decimal or a thousands mark. "
            "Say whether the decimal mark is '.' or ','."
        )
    differ = not np.array_equal(readings.by_mark["."], readings.by_mark[","], equal_nan=True)
    remarks = [DECIMAL_COMMAS] * (mark == "," and differ) + [f"in {readings.unit}"] * bool(readings.unit)
    return Column(name, "number", values, problem=problem, remark=" ".join(remarks))


def _word_column(name: str, cells: pd.Series, categorical: bool) -> Column:
    codes, distinct = pd.factorize(cells.to_numpy(object))
    tidied = np.array(
        [None if (word := tidy(cell)) in MISSING else word.removesuffix(".") for cell in distinct], object
    )
    values = tidied[codes]
    sample = pd.Series(values).dropna().head(1000).astype(object)
    if categorical or sample.empty:
        return Column(name, "category", values)
    if sample.str.fullmatch(DATE).mean() > 0.5:
        return Column(name, "date", values)
    is_prose = sample.str.count(" ").mean() >= 3 and sample.nunique() > min(len(sample) / 2, MAX_CATEGORIES)
    share = sample.map(is_number).mean()
    remark = f"not read as numbers, though {share:.0%} of its values look like one" if share else ""
    return Column(name, "text" if is_prose else "category", values, remark=remark)


def _why_left_out(column: Column, table: Table, position: int) -> str:
    known = column.values[~pd.isna(column.values)]
    n_distinct = len(pd.unique(known))
    words = re.findall(r"[^\W_]+|#", tidy(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column.name))) or [""]
    if not len(known):
        return "it is empty"
    if column.name in table.unnamed or column.name.startswith("Unnamed: "):
        return "it has no name, like row numbers or notes"
    has_fractions = column.kind == "number" and (known % 1).any()
    if (ID_WORDS & {words[0], words[-1]} or " ".join(words) in ID_NAMES) and not has_fractions:
        return "its name says that it is an id"
    if 2 * len(known) < len(column.values):
        return "most of it is missing"
    if n_distinct == 1 and len(column.values) > 1 and not column.problem:
        return "it never varies"
    if has_fractions:
        return ""
    if column.kind == "number":
        numbered = words[-1] in NUMBERING_WORDS or words[-1].endswith("id")
        padded = as_text(table.cells[column.name].head(1000)).str.fullmatch(r"\s*0\d{2,}\s*").any()
        is_id = _looks_like_id(known, n_distinct == len(known), numbered, padded, position == 0)
        return "it looks like an id or a row number" if is_id else ""
    if column.kind == "category":
        many = n_distinct > MAX_CATEGORIES or (
            n_distinct > len(known) / 2 and len(known) >= FEWEST_FOR_A_PATTERN
        )
        unique = n_distinct == len(known) > 2
        return f"it has {n_distinct:,} different values, like names or ids" if many or unique else ""
    return "it holds dates" if column.kind == "date" else "it is free text"


def _looks_like_id(values: Floats, unique: bool, numbered: bool, padded: bool, leftmost: bool) -> bool:
    if padded or (unique and numbered):
        return True
    steps = np.diff(values)
    if len(values) < FEWEST_FOR_A_PATTERN:
        return leftmost and len(values) > 3 and values[0] in (0, 1) and bool((steps == 1).all())
    counts_up = (steps == 1).mean() > 0.9
    shuffled_count = unique and np.ptp(values) < 1.1 * len(values)
    sorted_first = leftmost and len(values) >= 20 and (steps > 0).all()
    long_code = unique and values.min() >= 1e7 and np.ptp(np.floor(np.log10(values))) == 0
    return bool(counts_up or shuffled_count or sorted_first or long_code)
