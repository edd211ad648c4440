"""Writing a table that a spreadsheet will show as it is, and never run as formulas."""

import io
import re
from pathlib import Path

import pandas as pd
lazy import openpyxl
lazy from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

from .atomic import write_atomically
from .spelling import is_number

MAX_SHEET_ROWS = 1_048_575
MAX_CELL_LENGTH = 32_767
SHEET_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")  # Not 007, nor more digits than a sheet keeps.


def check_target(path: Path, inputs: list[Path], overwrite: bool) -> None:
    """Refuse a place where an export cannot go, or would destroy something."""
    if path.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
        raise ValueError(f"Cannot tell what to write to {path.name}. End its name in .csv, .tsv or .xlsx.")
    if not path.parent.is_dir():
        raise ValueError(f"There is no folder {path.parent}. Make it first.")
    if path.exists() and any(given.exists() and path.samefile(given) for given in inputs):
        raise ValueError(f"{path.name} is an input, and an export never replaces one. Choose another name.")
    if path.exists() and not overwrite:
        raise ValueError(f"{path.name} exists already. Choose another name, or ask to overwrite it.")


def write_table(table: pd.DataFrame, path: Path, separator: str = ",") -> None:
    """Write xlsx, TSV or CSV, by the name's ending. Text is UTF-8, with the mark by which Excel knows it."""
    if path.suffix.lower() == ".xlsx":
        write_atomically(path, _as_workbook(table))
        return
    safe = table.rename(columns=_disarm)
    for name in safe.columns:
        if not pd.api.types.is_numeric_dtype(safe[name]):
            safe[name] = safe[name].map(_disarm)
    separator = "\t" if path.suffix.lower() == ".tsv" else separator
    write_atomically(path, safe.to_csv(index=False, sep=separator, lineterminator="\r\n").encode("utf-8-sig"))


def _disarm(cell: object) -> object:
    """An apostrophe before whatever a spreadsheet would take for a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return cell if cell.strip() in ("-", "--") or is_number(cell) else f"'{cell}"
    return cell


def _as_workbook(table: pd.DataFrame) -> bytes:
    texts = table.select_dtypes(exclude="number")
    if len(table) > MAX_SHEET_ROWS or any(len(str(cell)) > MAX_CELL_LENGTH for cell in texts.to_numpy().flat):
        raise ValueError("This table has more rows, or longer texts, than a sheet holds. Export it as CSV.")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("clusters")

    def as_cell(value: object) -> object:
        if pd.isna(value) is True or value == "":
            return None
        if isinstance(value, int | float) and abs(value) < 1e15:
            return value
        if SHEET_NUMBER.fullmatch(str(value)):
            return float(str(value))
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", str(value)))
        cell.data_type = "s"
        return cell

    for row in [table.columns, *table.itertuples(index=False)]:
        sheet.append([as_cell(value) for value in row])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
