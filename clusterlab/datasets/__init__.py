"""Data to cluster: bundled tables, generated shapes, downloads on request, and your own files."""

from .bundled import PENGUINS_CSV
from .catalog import load, names
from .dataset import Dataset
from .table_data import TableData
from .tables import from_table

__all__ = ["PENGUINS_CSV", "Dataset", "TableData", "from_table", "load", "names"]
