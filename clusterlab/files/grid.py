"""From a text file or a workbook to a grid of cells, each still the text that was typed."""

import csv
import zipfile
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from xml.etree.ElementTree import ParseError

import pandas as pd

from .numbers import is_number

MAX_BYTES = 500_000_000
MAX_CELLS = 30_000_000
MAX_COLUMNS = 5_000
MAX_WORKBOOK_BYTES = 200_000_000  # Once unzipped: about four million cells.
HEAD_ROWS = 200
OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".numbers", ".pdf", ".docx", ".json", ".parquet", ".zip", ".gz"}
# What spreadsheets write: Unicode, or the code page of a Windows installation.
ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *("gb18030", "big5"),
]


@dataclass(frozen=True)
class Grid:
    """`cells` is indexed by row number as a spreadsheet shows it. `widths` counts the first rows' cells."""

    cells: pd.DataFrame
    widths: list[int]
    separator: str | None
    origin: str


def read_grid(path: Path, encoding: str | None, separator: str | None, sheet: str | None) -> Grid:
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {path.resolve()}. Check its name and its folder.")
    if path.suffix.lower() in OTHER_FORMATS:
        raise ValueError(f"{path.name} is not a CSV, TSV or xlsx file. Save it as one of those.")
    _check_limit(path, path.stat().st_size, MAX_BYTES, "bytes")
    if path.suffix.lower() in (".xlsx", ".xlsm"):
        return _read_workbook(path, sheet)
    encoding = encoding or _detect_encoding(path)
    try:
        return _read_text(path, encoding, separator)
    except (UnicodeError, LookupError):
        raise ValueError(
            f"{path.name} is not text in {encoding}. Save it as CSV UTF-8, or name its encoding."
        ) from None
    except (csv.Error, pd.errors.ParserError) as error:
        cause = str(error).split("error: ")[-1].strip().replace("EOF inside string", "A quote is left open")
        raise ValueError(
            f"{path.name} is not a regular table: {cause}. Look there for a stray quote or separator."
        ) from None


def _check_limit(path: Path, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise ValueError(
            f"{path.name} is over the limit of {limit:,} {unit}. Keep fewer rows or columns, or read it "
            "yourself and pass the numbers to a method as an array."
        )


def _detect_encoding(path: Path) -> str:
    import chardet

    with path.open("rb") as file:
        # Lines of plain digits say nothing about the encoding, and would drown the few that do.
        telling = b"".join(islice((line for line in file if not line.isascii() or 0 in line), 1000))
    encoding = chardet.detect(telling, include_encodings=ENCODINGS, prefer_superset=True)["encoding"]
    if encoding is None:
        raise ValueError(f"{path.name} does not look like text. Save it as CSV UTF-8 or as xlsx.")
    return encoding


def _detect_separator(lines: list[str]) -> str:
    import clevercsv

    sample = "".join(line for line in lines if line.strip())[:30_000]
    sample = sample[: sample.rfind("\n") + 1] or sample
    dialect = clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t", "|"]) if sample else None
    if dialect and dialect.delimiter:
        return dialect.delimiter
    # Spaces separate cells only where they stand between numbers: elsewhere they separate words.
    words = sample.strip().rpartition("\n")[2].split()
    return " " if sum(map(is_number, words)) >= max(2, len(words) / 2) else ","


def _read_text(path: Path, encoding: str, separator: str | None) -> Grid:
    with path.open(encoding=encoding) as file:
        lines, n_lines = [], 0
        for n_lines, line in enumerate(file, 1):
            if "\0" in line:  # pandas would cut the cell short there.
                raise ValueError(
                    f"Line {n_lines} of {path.name} has a zero byte. Save it again as CSV UTF-8."
                )
            if n_lines <= HEAD_ROWS:
                lines.append(line)
    if separator is None:
        separator = _detect_separator(lines)
    elif len(separator) != 1:
        raise ValueError(f"The separator must be one character, such as ';', not {separator!r}.")
    widths = [len(row) for row in csv.reader(lines, delimiter=separator, skipinitialspace=True)]
    width = max([1, *widths])
    _check_limit(path, width, MAX_COLUMNS, "columns")
    _check_limit(path, width * n_lines, MAX_CELLS, "cells")
    with path.open(encoding=encoding) as file:
        cells = pd.read_csv(
            file,
            sep=separator,
            names=range(width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
        )
    cells = cells.mask(cells.isin(["\t", "\xa0"]), "")  # Cells that only look empty.
    cells.index = pd.RangeIndex(1, len(cells) + 1)
    return Grid(cells, widths, separator, f"{encoding} text with the separator {separator!r}")


def _read_workbook(path: Path, sheet: str | None) -> Grid:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
        _check_limit(path, size, MAX_WORKBOOK_BYTES, "unzipped bytes for xlsx (CSV may be larger)")
        with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
            titles = [page.title for page in book.worksheets]
            pages = {}
            for page in book.worksheets:
                if sheet is None or sheet.casefold() == page.title.casefold():
                    page.reset_dimensions()  # Many programs record a wrong size.
                    pages[page.title] = _sheet_cells(path, page.iter_rows(values_only=True))
    except (zipfile.BadZipFile, KeyError, ParseError):
        raise ValueError(
            f"{path.name} is damaged, locked or not a workbook. Save it again as xlsx."
        ) from None
    filled = {title: int((cells.to_numpy() != "").sum()) for title, cells in pages.items()}
    # Beside a much larger sheet, a small one holds notes.
    tables = [title for title in pages if 2 * filled[title] >= max(filled.values())]
    if len(tables) != 1:
        raise ValueError(f"{path.name} has the sheets {', '.join(map(repr, titles))}. Name one as the sheet.")
    return Grid(pages[tables[0]], [], None, f"the sheet {tables[0]!r}")


def _sheet_cells(path: Path, rows: Iterable[tuple[object, ...]]) -> pd.DataFrame:
    kept, width = {}, 0
    for number, row in enumerate(rows, 1):
        if cells := {column: text for column, value in enumerate(row) if (text := _as_text(value))}:
            kept[number], width = cells, max(width, max(cells) + 1)
            _check_limit(path, width, MAX_COLUMNS, "columns")
            _check_limit(path, width * len(kept), MAX_CELLS, "cells")
    padded = [[cells.get(column, "") for column in range(width)] for cells in kept.values()]
    return pd.DataFrame(padded, index=list(kept), dtype=object)


def _as_text(value: object) -> str:
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value).strip()
