"""Your own table as a data set: what became of its columns, what sets its clusters apart, and its export."""

from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Bools, Ints
from ..files.export import check_target, write_table
from ..files.table import Table, distinct_names
from .column import Column
from .columns import DECIMAL_COMMAS
from .dataset import Dataset
from .profiles import Profile, profiles


class Report(str):
    """Text that a notebook shows line by line, without quotes."""

    def __repr__(self) -> str:
        return str(self)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class TableData(Dataset):
    """What `from_table` returns. Row i of `X` is row i of `table`, which has every cell as it was given."""

    # Built on first use: as Python strings, the cells would take more time and memory than all else.
    table: pd.DataFrame = field(init=False, default=property(lambda self: self.source.frame))
    fates: dict[str, str]  # What was done to each column.
    source: Table
    columns: list[Column]
    used: list[str]
    label: str | None
    has_unit: Bools = field(repr=False)

    @property
    def report(self) -> Report:
        return report_on(self.source, self.fates)

    def standardized(self) -> Self:
        """Measurements at mean 0 and deviation 1. Categories stay 0 or 1, lest a rare one outweigh all."""
        return replace(self, X=np.where(self.has_unit, super().standardized().X, self.X))

    def profiles(self, labels: ArrayLike) -> list[Profile]:
        """Each cluster's size and traits. Columns that were merely not chosen may supply traits too."""
        usable = {c.name for c in self.columns if not (c.left_out or c.problem)} - {self.label}
        usable.update(self.used)
        return profiles([c for c in self.columns if c.name in usable], self._checked(labels))

    def describe(self, labels: ArrayLike) -> Report:
        """In words, what sets each cluster apart from the other rows."""
        parts = [[f"{one.title}:", *(one.traits or ["nothing stands out"])] for one in self.profiles(labels)]
        return Report("\n".join("\n  ".join(lines) for lines in parts))

    def export(self, path: str | PathLike[str], labels: ArrayLike, *, overwrite: bool = False) -> None:
        """Write the table with one more column, "cluster", as CSV, TSV or xlsx. Never replaces the input."""
        path, labels = Path(path).expanduser(), self._checked(labels)
        check_target(path, [self.source.path] if self.source.path else [], overwrite)
        index = self.source.index
        own_index = self.source.path is None and not index.equals(pd.RangeIndex(len(index)))
        parts = [index.to_frame(index=False).rename(columns={0: "index"})] * own_index
        cells = self.table.copy()
        if path.suffix.lower() == ".xlsx":  # A workbook stores numbers, not their spelling.
            for column in self.columns:
                if column.remark == DECIMAL_COMMAS and not column.problem:
                    cells[column.name] = column.values
        table = pd.concat([*parts, cells, pd.Series(labels, name="cluster")], axis=1)
        table.columns = distinct_names([str(name) for name in table.columns])
        write_table(table, path, ";" if self.source.separator == ";" else ",")

    def _checked(self, labels: ArrayLike) -> Ints:
        if np.shape(labels) != (len(self.X),):
            raise ValueError(f"labels needs one entry for each of the {len(self.X):,} rows.")
        return np.asarray(labels)

    def __repr__(self) -> str:
        return f"{super().__repr__()}\n{self.report}"


def report_on(table: Table, fates: dict[str, str]) -> Report:
    return Report("\n".join([*table.notes, *(f"{name}: {fate}." for name, fate in fates.items())]))
