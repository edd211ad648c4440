"""A table, whether it came from a file or a DataFrame."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from ..arrays import Ints
from .cells import Cells, as_cells, as_texts, tidy


@dataclass(frozen=True, eq=False)
class Table:
    """The rows of data by column, and what was done to get them."""

    columns: dict[str, Cells] | pd.DataFrame
    rows: Ints | None = None  # For a file, the rows' numbers as a spreadsheet shows them.
    path: Path | None = None
    separator: str | None = None
    has_header: bool = True
    unnamed: list[str] = field(default_factory=list)
    titles: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    modified: int = 0  # The file's time stamp when it was read.

    @property
    def index(self) -> pd.Index:
        if isinstance(self.columns, pd.DataFrame):
            return self.columns.index
        return pd.Index(self.rows, copy=False)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """Every cell as it was given, with the rows counted from 0."""
        if isinstance(self.columns, pd.DataFrame):
            return self.columns.reset_index(drop=True)
        return pd.DataFrame({name: as_texts(cells) for name, cells in self.columns.items()}, dtype=object)

    def cells(self, name: str, positions: slice | Ints = slice(None)) -> Cells:
        """Any column as text, which is empty where a value is missing."""
        if not isinstance(self.columns, pd.DataFrame):
            return self.columns[name][positions]
        values = self.columns[name].iloc[positions]
        return as_cells(map(str, values.astype(object).where(values.notna(), "").tolist()))

    def text(self, name: str, position: int) -> str:
        return as_texts(self.cells(name, np.array([position])))[0]

    def where(self, position: int) -> str:
        return f"row {self.index[position]} of {self.path.name if self.path else 'the table'}"


def distinct_names(names: list[str]) -> list[str]:
    """The names, with a number for each column that has none or repeats another's."""
    taken: dict[str, str] = {}
    for position, name in enumerate(names, 1):
        name = name or f"column {position}"
        while tidy(name) in taken:
            name = f"{name} ({position})"
        taken[tidy(name)] = name
    return list(taken.values())
