"""From a column to the numbers that a method measures distances in."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from .columns import MAX_CATEGORIES, Column

TEXT_TOPICS = 50


@dataclass(frozen=True)
class Features:
    """`has_unit` marks measurements, which need scaling before they can be compared with each other."""

    X: Floats
    names: list[str]
    has_unit: bool
    in_words: str


def width(column: Column) -> int:
    """At most how many features a column becomes."""
    if column.kind == "category":
        return min(len(pd.unique(column.values)), MAX_CATEGORIES)
    return TEXT_TOPICS if column.kind == "text" else 1


def encode(column: Column) -> Features:
    if column.problem:
        raise ValueError(column.problem)
    if column.n_missing == len(column.values):
        raise ValueError(f"The column {column.name!r} is empty. Leave it out.")
    return {"number": _number, "date": _date, "category": _category, "text": _text}[column.kind](column)


def days(column: Column) -> Floats:
    """A column of dates as days since 1970."""
    cells = pd.Series(column.values, dtype=object).str.upper()
    dates = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    if (unread := dates.isna() & cells.notna()).any():
        raise ValueError(
            f"In the column {column.name!r}, the date {cells[unread].iloc[0]!r} may be day first or month "
            "first. Write dates as 2024-01-31."
        )
    return ((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(float)


def _measurement(column: Column, values: Floats, what: str) -> Features:
    median = np.nanmedian(values)
    filled = f"; {column.n_missing:,} missing, filled with the median, {median:g}" if column.n_missing else ""
    return Features(np.where(np.isnan(values), median, values)[:, None], [column.name], True, what + filled)


def _number(column: Column) -> Features:
    return _measurement(column, column.values, f"numbers {column.remark}".strip())


def _date(column: Column) -> Features:
    return _measurement(column, days(column), "dates, counted in days")


def _category(column: Column) -> Features:
    values = pd.Series(column.values, dtype=object)
    counts = values.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    kept = pd.Index(sorted(counts.index[:MAX_CATEGORIES]), dtype=object)
    X = (kept.get_indexer(values)[:, None] == np.arange(len(kept))).astype(float)
    missing = values.isna().to_numpy()
    X[missing] = X[~missing].mean(axis=0)  # Leaning to no category more than the other rows do.
    examples = ", ".join(name[:20] for name in kept[:4]) + ", ..." * (len(kept) > 4)
    in_words = f"{len(kept)} categories ({examples}), one 0/1 feature each"
    if column.remark:
        in_words += f"; {column.remark}"
    if len(counts) > len(kept):
        in_words += f"; {len(counts) - len(kept):,} rarer ones get 0 in all"
    if missing.any():
        in_words += f"; {missing.sum():,} missing, filled with each category's share"
    return Features(X, [f"{column.name}={name}" for name in kept], False, in_words)


def _text(column: Column) -> Features:
    from sklearn.decomposition import TruncatedSVD
    from sklearn.preprocessing import normalize

    weights, words = column.word_weights
    if len(words) <= TEXT_TOPICS:
        X, names = weights.toarray(), [f"{column.name}: {word}" for word in words]
    else:
        X = normalize(TruncatedSVD(min(TEXT_TOPICS, weights.shape[0]), random_state=0).fit_transform(weights))
        names = [f"{column.name}: topic {i + 1}" for i in range(X.shape[1])]
    return Features(X, names, False, f"texts; TF-IDF of {len(words):,} words, as {len(names)} features")
