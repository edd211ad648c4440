"""Which character separates the cells. `csv.Sniffer` is misled by titles, notes and decimal commas."""

import csv
import re
from collections import Counter

from .spelling import is_number

SEPARATORS = "\t;|,"  # Of two that do equally well, the earlier is less likely to be part of a text.
# What a cell holds if the cut was wrong: a tab, or a separator against a number or a quote, as in 1,5;2,5.
BAD_CUT = re.compile(rf'\t|[\d"][{SEPARATORS}](?! )|[{SEPARATORS}][-\d"]')


def find_separator(lines: list[str]) -> str:
    lines = [line for line in lines if line.strip()]
    merits = {separator: _merit(lines, separator) for separator in SEPARATORS}
    if any(merits.values()):
        return max(merits, key=merits.__getitem__)
    # Spaces separate cells only where they stand between numbers: elsewhere they separate words.
    words = lines[-1].split() if lines else []
    return " " if sum(map(is_number, words)) >= max(2, len(words) / 2) else ","


def _merit(lines: list[str], separator: str) -> float:
    """The share of rows that it cuts into the usual number of cells. One that looks badly cut counts less."""
    rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if widths.total() < max(min(2, len(rows)), len(rows) / 4, 1):
        return 0
    usual = widths.most_common(1)[0][0]
    count = sum(0.25 if _is_badly_cut(row) else 1 for row in rows if len(row) == usual)
    return count / len(rows) * (1 - 1 / usual)  # Many cells agree by chance less often than two.


def _is_badly_cut(row: list[str]) -> bool:
    return any(BAD_CUT.search(cell.strip()) and not is_number(cell) for cell in row[:20])
