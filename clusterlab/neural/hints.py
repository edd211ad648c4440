"""A person's corrections to a clustering, as Dudarin et al.'s matrix: one row a point, one column a cluster.

A cell is +1 for "this point belongs here", -1 for "it does not", and 0 where nothing was said.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..arrays import Bools, Floats, Ints


def open_clusters(hints: Ints) -> Bools:
    """For each point, the clusters that its hints leave open."""
    return np.where((hints > 0).any(axis=1, keepdims=True), hints > 0, hints == 0)


def unmet(hints: Ints, labels: Ints) -> Ints:
    """The rows whose cluster goes against a hint."""
    return np.flatnonzero(~open_clusters(hints)[np.arange(len(labels)), labels])


def add_hints(earlier: Ints, labels: Ints, include: Any, exclude: Any, swap: Any) -> Ints:
    """The matrix after one more round. Where a new hint contradicts an earlier one, the new one wins."""
    n_points, n_clusters = earlier.shape
    wanted = _read("include", include, n_points, n_clusters)
    refused = _read("exclude", exclude, n_points, n_clusters)
    for first, second in _read("swap", swap, n_points, n_points):
        if labels[first] == labels[second]:
            raise ValueError(f"Rows {first} and {second} share a cluster. Swap points of different clusters.")
        wanted += [(first, labels[second]), (second, labels[first])]
    if not wanted and not refused:
        raise ValueError("Give at least one hint, such as include=[(7, 2)] to put row 7 in cluster 2.")
    new = np.zeros_like(earlier)
    for row, cluster in refused:
        new[row, cluster] = -1
    for row, cluster in wanted:
        if new[row, cluster] < 0 or np.delete(new[row], cluster).max(initial=0) > 0:
            raise ValueError(f"The hints on row {row} contradict each other. Leave one out.")
        new[row, cluster] = 1
    if len(homeless := np.flatnonzero(~open_clusters(new).any(axis=1))):
        raise ValueError(f"Row {homeless[0]} is excluded from every cluster. Leave one open.")
    compatible = (open_clusters(earlier) & open_clusters(new)).any(axis=1, keepdims=True)
    return np.where(compatible & (new == 0), earlier, new)


def check_twins_agree(hints: Ints, X: Floats) -> None:
    """No network can put equal points into different clusters."""
    still_open: dict[bytes, tuple[int, Bools]] = {}
    rows = np.flatnonzero(hints.any(axis=1))
    for row, clusters in zip(rows.tolist(), open_clusters(hints[rows]), strict=True):
        twin, shared = still_open.setdefault((X[row] + 0.0).tobytes(), (row, clusters))
        shared &= clusters
        if not shared.any():
            raise ValueError(
                f"Rows {twin} and {row} hold the same values, so they share a cluster. Hint them alike."
            )


def _read(name: str, given: Any, n_rows: int, n_choices: int) -> list[tuple[int, int]]:
    second = "row" if name == "swap" else "cluster"
    try:
        pairs = np.array(list(given.items() if isinstance(given, Mapping) else given))
    except TypeError, ValueError:
        pairs = np.array(None)
    if pairs.size == 0:
        return []
    if pairs.shape[1:] != (2,) or pairs.dtype.kind not in "iu":
        raise ValueError(f"{name} takes a list of (row, {second}) pairs of whole numbers, such as [(7, 2)].")
    for column, (what, count) in enumerate([("row", n_rows), (second, n_choices)]):
        if len(outside := pairs[(pairs[:, column] < 0) | (pairs[:, column] >= count), column]):
            raise ValueError(f"{name} mentions {what} {outside[0]}, but they run from 0 to {count - 1}.")
    return [(first, other) for first, other in pairs.tolist()]
