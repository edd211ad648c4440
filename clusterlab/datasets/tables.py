"""From a file or a DataFrame to a data set: read the columns, choose among them, and make features."""

import hashlib
import re
from collections.abc import Iterable
from numbers import Integral
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..files.cells import as_texts, tidy
from ..files.grid import MAX_CELLS
from ..files.layout import read_table
from ..files.table import Table, distinct_names
from ..validation import MAX_DENSE_CELLS, one_of
from .column import Column
from .columns import read_columns, word_column
from .features import encode, width
from .table_data import TableData, report_on

type Names = str | int | Iterable[str | int]


def from_table(
    source: str | PathLike[str] | pd.DataFrame,
    label: str | int | None = None,
    *,
    columns: Names | None = None,
    ignore: Names = (),
    categorical: Names = (),
    decimal: str | None = None,
    **options: Any,
) -> TableData:
    """A data set from a CSV, TSV or xlsx file, or a DataFrame. Print it to see what became of each column.

    Numbers keep their units (see `standardized`), categories become 0/1 features, and gaps are filled.
    Ids, dates and free text are left out unless `columns` lists them. `label` is a column of known
    classes, which becomes `y` and no feature. Columns go by name, in any letter case, or by position.
    `decimal`, `header`, `encoding`, `separator` and `sheet` are worked out from the file unless given.
    """
    table, found = open_table(source, categorical=categorical, decimal=decimal, **options)
    return choose_columns(table, found, label, columns, ignore)


def open_table(
    source: Any, *, categorical: Names = (), decimal: str | None = None, **options: Any
) -> tuple[Table, list[Column]]:
    """The slow half of `from_table`: the cells, and what each column holds."""
    one_of(".", ",", None).check("decimal", decimal)
    if isinstance(source, str | PathLike):
        table = read_table(source, **options)
    elif not isinstance(source, pd.DataFrame):
        raise ValueError(f"Pass a file's name or a pandas DataFrame, not {type(source).__name__}.")
    elif options:
        raise ValueError(f"Only a file takes {', '.join(options)}. Leave that out for a DataFrame.")
    elif source.size > MAX_CELLS:
        raise ValueError(f"The table is over the limit of {MAX_CELLS:,} cells. Keep fewer rows or columns.")
    else:
        table = Table(source.set_axis(distinct_names([str(name).strip() for name in source]), axis=1))
    if not (len(table.index) and list(table.columns)):
        raise ValueError("The table has no rows of data. Check that it was saved in full.")
    return table, read_columns(table, decimal, _resolve(table, categorical))


def choose_columns(
    table: Table, found: list[Column], label: str | int | None, columns: Names | None, ignore: Names = ()
) -> TableData:
    """The quick half of `from_table`: features from the chosen columns."""
    by_name = {column.name: column for column in found}
    target = None if label is None else _resolve(table, label)[0]
    barred = {target, *_resolve(table, ignore)}
    wanted = suggested(found, barred) if columns is None else _resolve(table, columns)
    used = [name for name in dict.fromkeys(wanted) if name not in barred]
    if len(table.index) * sum(width(by_name[name]) for name in used) > MAX_DENSE_CELLS:
        raise ValueError(
            f"These columns make over {MAX_DENSE_CELLS:,} numbers. Use fewer categories or texts."
        )
    features = {name: encode(by_name[name]) for name in used}
    y, classes = (None, []) if target is None else _classes(by_name[target], table)

    fates = {}
    for name, column in by_name.items():
        if name in features:
            fate = features[name].in_words
        elif y is not None and name == target:
            fate = f"the label, with {len(classes):,} classes" + f"; {(y < 0).sum():,} unknown" * (-1 in y)
        else:
            fate = f"left out, as {column.left_out or 'it was not chosen'}"
        fates[name] = fate
    if not used:
        raise ValueError(
            f"No column is left to cluster by. List the columns to use.\n{report_on(table, fates)}"
        )
    return TableData(
        table.path.stem if table.path else "table",
        np.hstack([part.X for part in features.values()]),
        y,
        [name for part in features.values() for name in part.names],
        classes,
        fates=fates,
        source=table,
        columns=found,
        used=used,
        label=target,
        has_unit=np.array([part.has_unit for part in features.values() for _ in part.names]),
    )


def suggested(found: list[Column], barred: set[str | None]) -> list[str]:
    """The columns to cluster by if nobody says. Texts count when there is nothing else."""
    allowed = [column for column in found if column.name not in barred]
    return [c.name for c in allowed if not c.left_out] or [c.name for c in allowed if c.kind == "text"]


def fingerprint(found: list[Column]) -> str:
    """A digest of the values, row by row. Saving in another format, or moving a column, keeps it."""

    def digest(column: Column) -> bytes:
        if column.kind == "number":
            content = np.nan_to_num(column.values + 0.0, nan=np.inf).astype("<f8").tobytes()
        else:
            content = "\n".join(column.texts).encode(errors="replace")
        return hashlib.sha256(content).digest()

    return hashlib.sha256(b"".join(sorted(map(digest, found)))).hexdigest()


def _resolve(table: Table, wanted: Names) -> list[str]:
    names = list(table.columns)

    def loose(name: object) -> str:
        return re.sub(r"[ _-]", "", tidy(str(name)))

    def find(one: str | int) -> str:
        for spelling in (str, loose):
            if matches := [name for name in names if spelling(name) == spelling(one)]:
                return matches[0]
        if isinstance(one, Integral) and -len(names) <= int(one) < len(names):
            return names[int(one)]
        shown = ", ".join(names[:30]) + ", ..." * (len(names) > 30)
        raise ValueError(f"There is no column {one!r}. The columns are: {shown}.")

    return [
        find(one)
        for one in (wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted])
    ]


def _classes(column: Column, table: Table) -> tuple[Ints, list[str]]:
    """Class numbers, with -1 where the class is missing or is -1 itself, and each class's first spelling."""
    if column.problem:
        column = word_column(column.name, table.cells(column.name), categorical=True)
    if column.kind == "number":
        values = np.where(column.values == -1, np.nan, column.values)
    else:
        values = column.by_row(np.unique(np.array(column.words, object), return_inverse=True)[1], np.nan)
    y = pd.factorize(values, sort=True)[0]
    classes, first_rows = np.unique(y, return_index=True)
    return y, [text.strip() for text in as_texts(table.cells(column.name, first_rows[classes >= 0]))]
