"""From a column to the numbers that a method measures distances in."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
lazy from sklearn.decomposition import TruncatedSVD
lazy from sklearn.preprocessing import normalize

from ..arrays import Floats
from .column import MAX_CATEGORIES, Column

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
        return min(len(column.words), MAX_CATEGORIES)
    return TEXT_TOPICS if column.kind == "text" else 1


def encode(column: Column) -> Features:
    if column.problem:
        raise ValueError(column.problem)
    if column.missing.all():
        raise ValueError(f"The column {column.name!r} is empty. Leave it out.")
    return {"number": _number, "date": _date, "category": _category, "text": _text}[column.kind](column)


def _measurement(column: Column, values: Floats, in_words: str) -> Features:
    if column.missing.any():
        median = np.nanmedian(values)
        values = np.where(column.missing, median, values)
        in_words += f"; {column.missing.sum():,} missing, filled with the median, {median:g}"
    return Features(values[:, None], [column.name], True, in_words)


def _number(column: Column) -> Features:
    return _measurement(column, column.values, f"numbers {column.remark}".strip())


def _date(column: Column) -> Features:
    texts = pd.Series(column.words, dtype=object).str.upper()
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
    if dates.isna().any():
        raise ValueError(
            f"In the column {column.name!r}, the date {texts[dates.isna()].iloc[0]!r} may be day first or "
            "month first. Write dates as 2024-01-31."
        )
    days = (dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)
    return _measurement(column, column.by_row(days, np.nan), "dates, counted in days")


def _category(column: Column) -> Features:
    missing = column.missing
    counts = pd.Series(np.bincount(column.values[~missing].astype(np.int64)), pd.Index(column.words, object))
    kept = sorted(counts.sort_index().sort_values(ascending=False, kind="stable").index[:MAX_CATEGORIES])
    shares = counts[kept] / counts.sum()  # A gap leans to no category more than the other rows do.
    X = column.by_row(counts.index.to_numpy()[:, None] == np.array(kept, object), shares)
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
    weights, words = column.word_weights
    if len(words) <= TEXT_TOPICS:
        X, names = weights.toarray(), [f"{column.name}: {word}" for word in words]
    else:
        X = normalize(TruncatedSVD(min(TEXT_TOPICS, weights.shape[0]), random_state=0).fit_transform(weights))
        names = [f"{column.name}: topic {i + 1}" for i in range(X.shape[1])]
    return Features(X, names, False, f"texts; TF-IDF of {len(words):,} words, as {len(names)} features")
