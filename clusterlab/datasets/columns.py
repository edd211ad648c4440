"""Working out what each column of a table holds: numbers, categories, texts or dates."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Bools
from ..files.cells import Cells, distinct, tidy
from ..files.numbers import Readings, read_column, usual_mark
from ..files.spelling import MISSING, is_number
from ..files.table import Table
from .column import MAX_CATEGORIES, Column
from .suitability import why_left_out

DECIMAL_COMMAS = "with decimal commas"
DATE = re.compile(r"\d{4}[-/.]\d\d?[-/.]\d\d?([ t].*)?|\d\d?[-/. ](\d\d?|[a-z]{3,9})[-/. ](\d\d|\d{4})( .*)?")


def read_columns(table: Table, decimal: str | None, categorical: list[str]) -> list[Column]:
    readings = {name: _as_numbers(table, name) for name in table.columns if name not in categorical}
    numbers = {name: reading for name, reading in readings.items() if reading is not None}
    usual = usual_mark(list(numbers.values()), table.separator)
    columns = []
    for position, name in enumerate(table.columns):
        if name in numbers:
            column = _number_column(table, name, numbers[name], decimal or numbers[name].mark or usual)
        else:
            column = word_column(name, table.cells(name), name in categorical)
        reason = "" if name in categorical else why_left_out(column, table, leftmost=position == 0)
        columns.append(replace(column, left_out=reason))
    return columns


def _as_numbers(table: Table, name: str) -> Readings | None:
    """The column's numbers, if at least half of its values are numbers."""
    given = table.columns[name]
    if given.dtype.kind in "iuf":
        values = pd.Series(given).to_numpy(float, na_value=np.nan)
        return Readings(dict.fromkeys(".,", np.where(np.isinf(values), np.nan, values)), np.isnan(values))
    if given.dtype.kind in "bM" or isinstance(given.dtype, pd.CategoricalDtype):
        return None
    readings = read_column(table.cells(name))
    n_numbers, n_values = readings.numeric.sum(), (~readings.missing).sum()
    ranks = readings.unit in ("st", "nd", "rd", "th")
    return readings if 2 * n_numbers >= n_values > 0 and not ranks else None


def _number_column(table: Table, name: str, readings: Readings, mark: str | None) -> Column:
    values, problem = readings.by_mark[mark or "."], ""

    def first(mask: Bools) -> str:
        row = int(np.argmax(mask))
        return f"{table.text(name, row)[:40]!r} in {table.where(row)}"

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
    has_commas = mark == "," and not np.array_equal(readings.by_mark["."], values, equal_nan=True)
    remarks = [DECIMAL_COMMAS] * has_commas + [f"in {readings.unit}"] * bool(readings.unit)
    return Column(name, "number", values, problem=problem, remark=" ".join(remarks))


def word_column(name: str, cells: Cells, categorical: bool) -> Column:
    codes, spellings = distinct(cells)
    tidied = [None if (word := tidy(text)) in MISSING else word.removesuffix(".") for text in spellings]
    positions, words = pd.factorize(np.array(tidied, object))
    column = Column(name, "category", np.where(positions < 0, np.nan, positions)[codes], words.tolist())
    if categorical or not column.words:
        return column
    sample = words[column.values[~column.missing][:1000].astype(np.int64)]
    if np.mean([bool(DATE.fullmatch(text)) for text in sample]) > 0.5:
        return replace(column, kind="date")
    is_varied = len(set(sample)) > min(len(sample) / 2, MAX_CATEGORIES)
    is_prose = is_varied and np.mean([text.count(" ") for text in sample]) >= 3
    share = np.mean([is_number(text) for text in sample])
    remark = f"not read as numbers, though {share:.0%} of its values look like one" if share else ""
    return replace(column, kind="text" if is_prose else "category", remark=remark)
