"""From a text file or a workbook to a grid of cells, each still the text that was typed."""

import csv
import io
import zipfile
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

import numpy as np
import pandas as pd
lazy import chardet
lazy import openpyxl

from ..arrays import Ints
from .cells import BLANKS, SHORT, Cells, as_cells
from .separator import find_separator

MAX_BYTES = 500_000_000
MAX_CELLS = 30_000_000
MAX_COLUMNS = 5_000
MAX_WORKBOOK_BYTES = 200_000_000  # Once unzipped: about four million cells.
HEAD_ROWS = 200
SPARE_ROOM = 8
OTHER_FORMATS = {".xls", ".xlsb", ".ods", ".numbers", ".pdf", ".docx", ".json", ".parquet", ".zip", ".gz"}
# What spreadsheets write: Unicode, or the code page of a Windows installation.
ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *(f"cp{page}" for page in (874, 932, 949, *range(1250, 1259))),
    *("gb18030", "big5"),
]


@dataclass(frozen=True)
class Grid:
    """The cells of a file: its `top` rows as strings, and the `rest` by column.

    `rows` numbers them all as a spreadsheet does. `widths` counts the cells in each top row of a text file.
    """

    top: np.ndarray
    rest: list[Cells]
    rows: Ints
    widths: list[int]
    separator: str | None
    origin: str

    def columns(self, start: int) -> list[Cells]:
        """Every column, from the top row at the position `start` down."""
        pairs = zip(self.top[start:].T, self.rest, strict=True)
        return [np.concatenate([as_cells(upper), lower]) for upper, lower in pairs]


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
    except UnicodeError, LookupError:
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
    with path.open("rb") as file:
        # Lines of plain digits say nothing about the encoding, and would drown the few that do.
        telling = b"".join(islice((line for line in file if not line.isascii() or 0 in line), 1000))
    encoding = chardet.detect(telling, include_encodings=ENCODINGS, prefer_superset=True)["encoding"]
    if encoding is None:
        raise ValueError(f"{path.name} does not look like text. Save it as CSV UTF-8 or as xlsx.")
    return encoding


def _read_text(path: Path, encoding: str, separator: str | None) -> Grid:
    content = path.read_text(encoding).removeprefix("\ufeff").encode()
    if (zero := content.find(0)) >= 0:  # pandas would cut the cell short there.
        line = content.count(b"\n", 0, zero) + 1
        raise ValueError(f"Line {line} of {path.name} has a zero byte. Save it again as CSV UTF-8.")
    if separator is None:
        separator = find_separator([line.decode() for line in islice(io.BytesIO(content), HEAD_ROWS)])
    elif len(separator) != 1:
        raise ValueError(f"The separator must be one character, such as ';', not {separator!r}.")
    lines = map(bytes.decode, io.BytesIO(content))
    head = list(islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), HEAD_ROWS))
    widths = [len(row) for row in head]
    width = max([1, *widths])
    _check_limit(path, width, MAX_COLUMNS, "columns")
    _check_limit(path, width * content.count(b"\n"), MAX_CELLS, "cells")
    top = np.array([row + [""] * (width - len(row)) for row in head], object).reshape(-1, width)
    top[np.isin(top, BLANKS)] = ""
    rest = _read_below(top, content, separator)
    rows = np.arange(len(top) + len(rest[0])) + 1
    return Grid(top, rest, rows, widths, separator, f"{encoding} text with the separator {separator!r}")


def _read_below(top: np.ndarray, content: bytes, separator: str) -> list[Cells]:
    """The columns below the `top` rows, whose lower half suggests how much room a cell needs."""
    if not separator.isascii():  # pandas' C parser knows only separators of one byte.
        rows = csv.reader(io.StringIO(content.decode()), delimiter=separator, skipinitialspace=True)
        csv.writer(rewritten := io.StringIO()).writerows(rows)
        content, separator = rewritten.getvalue().encode(), ","

    def read(**options: Any) -> dict[int, Cells]:
        table = pd.read_csv(
            io.BytesIO(content),
            sep=separator,
            names=range(top.shape[1]),
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            **options,
        )
        return {column: cells.to_numpy()[len(top) :] for column, cells in table.items()}

    longest = [max((len(text.encode()) for text in texts), default=0) for texts in top[len(top) // 2 :].T]
    rooms = [length + SPARE_ROOM if length < SHORT else 1 for length in longest]
    columns = read(dtype={column: f"S{room}" for column, room in enumerate(rooms)})
    needed = [int(np.strings.str_len(cells).max(initial=0)) for cells in columns.values()]
    # A cell that fills its room may have been cut short.
    long = [column for column, room in enumerate(rooms) if needed[column] == room]
    columns = {column: cells.astype(f"S{needed[column] or 1}") for column, cells in columns.items()}
    if long:
        columns |= read(usecols=long, converters=dict.fromkeys(long, str.encode))
    return list(columns.values())


def _read_workbook(path: Path, sheet: str | None) -> Grid:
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
    except zipfile.BadZipFile, KeyError, ParseError:
        raise ValueError(
            f"{path.name} is damaged, locked or not a workbook. Save it again as xlsx."
        ) from None
    filled = {title: int((cells.to_numpy() != "").sum()) for title, cells in pages.items()}
    # Beside a much larger sheet, a small one holds notes.
    tables = [title for title in pages if 2 * filled[title] >= max(filled.values())]
    if len(tables) != 1:
        raise ValueError(f"{path.name} has the sheets {', '.join(map(repr, titles))}. Name one as the sheet.")
    cells = pages[tables[0]]
    nothing_more = [as_cells([])] * cells.shape[1]
    return Grid(cells.to_numpy(), nothing_more, cells.index.to_numpy(), [], None, f"the sheet {tables[0]!r}")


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
