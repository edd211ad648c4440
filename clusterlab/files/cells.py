"""A column of text as one NumPy array of UTF-8 bytes, since a million Python strings are slow and large."""

import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..arrays import Bools, Ints

type Cells = np.ndarray
SHORT = 64  # Up to this many bytes, all cells get the same room. Beyond, the array holds `bytes` objects.
BLANKS = ["", "\t", "\xa0"]  # What looks empty. The reader has dropped plain spaces already.


def as_cells(texts: Iterable[str]) -> Cells:
    encoded = [text.encode(errors="surrogatepass") for text in texts]
    return np.array(encoded, bytes if max(map(len, encoded), default=0) <= SHORT else object)


def as_texts(cells: Cells) -> list[str]:
    return [cell.decode(errors="surrogatepass") for cell in cells.tolist()]


def is_filled(cells: Cells) -> Bools:
    # The first four bytes tell, and as one integer they are compared much faster.
    starts, blanks = (some.astype("S4").view(np.uint32) for some in (cells, as_cells(BLANKS)))
    return ~np.isin(starts, blanks, kind="sort")


def distinct(cells: Cells) -> tuple[Ints, list[str]]:
    """The different texts, so that each is looked at only once, and before them which one each cell has."""
    if cells.dtype == object:
        codes, found = pd.factorize(cells)
        return codes, as_texts(found)
    # Eight bytes make one integer. Number the cells by their first eight, then refine that by the next.
    n_parts = -(-cells.itemsize // 8)
    first, *others = cells.astype(f"S{8 * n_parts}", copy=False).view(np.uint64).reshape(-1, n_parts).T
    codes, found = pd.factorize(first)
    for part in others:
        part_codes, values = pd.factorize(part)
        codes, found = pd.factorize(codes * len(values) + part_codes)
    examples = np.empty(len(found), np.int64)
    examples[codes] = np.arange(len(cells))
    return codes, as_texts(cells[examples])


def tidy(text: str) -> str:
    """A text without the differences that nobody means: letter case, stray spaces and lookalike signs."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
