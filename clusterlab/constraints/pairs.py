"""The `Constraints` object and what follows from its pairs."""

from collections.abc import Iterator
from os import PathLike
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.sparse import csgraph

from ..arrays import NOISE, Bools, Floats, Ints, Seed
from .sampling import sample_pairs
lazy from .pair_file import read_pairs, write_pairs
lazy from .rules import pairs_by_distance

MAX_ROW = 2**31 - 1


class ContradictionError(ValueError):
    """Must-links join the two ends of a cannot-link. `chain` lists the points from one end to the other."""

    def __init__(self, chain: list[int]) -> None:
        super().__init__(chain)
        self.chain = chain

    def __str__(self) -> str:
        return (
            f"Points {self.chain[0]} and {self.chain[-1]} cannot link, but must-links join them: "
            f"{'-'.join(map(str, self.chain))}. Remove one of these pairs, or use a soft method."
        )


class Constraints:
    """An ordered, unchangeable list of pairs of row numbers, counted from 0.

    `pairs` is an (m, 2) array with the smaller row first. `must` is True for a must-link and False for a
    cannot-link. `weights` tells soft methods how much each pair matters. A repeated pair counts once.

    >>> pairs = Constraints(must_link=[(0, 1), (1, 2)], cannot_link=[(2, 3)])
    >>> pairs.relation(0, 3), pairs.violations([0, 0, 1, 1])
    (False, 2)
    """

    pairs: Ints
    must: Bools
    weights: Floats

    def __init__(
        self, must_link: ArrayLike = (), cannot_link: ArrayLike = (), weights: ArrayLike | None = None
    ) -> None:
        """`weights` lists the must-links' weights and then the cannot-links', or is one number for all."""
        together, apart = _as_pairs(must_link), _as_pairs(cannot_link)
        must = np.arange(len(together) + len(apart)) < len(together)
        self._store(np.concatenate([together, apart]), must, weights)

    @classmethod
    def from_arrays(cls, pairs: ArrayLike, must: ArrayLike, weights: ArrayLike | None = None) -> Self:
        """Pairs in the given order, each with a flag that is True for a must-link."""
        flags = np.asarray(must)
        if not np.isin(flags, (0, 1)).all():
            raise ValueError("must takes True for a must-link and False for a cannot-link, nothing else.")
        made = cls.__new__(cls)
        made._store(_as_pairs(pairs), flags.astype(bool), weights)
        return made

    @classmethod
    def sample(
        cls,
        y: ArrayLike,
        count: int,
        *,
        balanced: bool = False,
        wrong: float = 0.0,
        random_state: Seed = None,
    ) -> Self:
        """Draw `count` different pairs and answer them from the true labels `y`, skipping noise (-1).

        Pairs are uniform, or alternate between the two kinds if `balanced`. The share `wrong` of the
        answers is flipped. Every prefix of a sample is a sample of the same sort.
        """
        return cls.from_arrays(*sample_pairs(y, count, balanced, wrong, np.random.default_rng(random_state)))

    @classmethod
    def load(cls, path: str | PathLike[str], **options: Any) -> Self:
        """Pairs from a CSV, TSV or xlsx file with the columns i, j, kind and perhaps weight.

        `header`, `encoding`, `separator` and `sheet` are worked out from the file unless they are given.
        """
        return cls.from_arrays(*read_pairs(path, **options))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the pairs as CSV. This replaces an earlier saved pair file, but no other file."""
        write_pairs(path, *self._arrays())

    @classmethod
    def from_distances(
        cls, X: ArrayLike, *, must_within: float | None = None, cannot_beyond: float | None = None
    ) -> Self:
        """Pairs by rule: must-link rows at most `must_within` apart, cannot-link those over `cannot_beyond`.

        Must-links chain, so the first rule joins the single-link clusters at that height. The second
        bounds the diameter of every cluster. Distances are Euclidean.
        """
        return cls(*pairs_by_distance(X, must_within, cannot_beyond))

    def _store(self, pairs: Ints, must: Bools, weights: ArrayLike | None) -> None:
        weights = np.asarray(1.0 if weights is None else weights, dtype=float)
        if must.shape != (len(pairs),) or weights.shape not in [(), must.shape]:
            raise ValueError(f"Each of the {len(pairs)} pairs needs exactly one kind and one weight.")
        if not np.all(np.isfinite(weights) & (weights > 0)):
            raise ValueError("Weights must be finite and above 0. Leave a pair out to ignore it.")
        keys = (pairs[:, 0] * (MAX_ROW + 1) + pairs[:, 1]) * 2 + must
        first = np.sort(np.unique(keys, return_index=True)[1])
        self.pairs, self.must = pairs[first], must[first]
        self.weights = np.broadcast_to(weights, must.shape)[first]
        for array in (self.pairs, self.must, self.weights):
            array.flags.writeable = False

    @property
    def must_link(self) -> Ints:
        return self.pairs[self.must]

    @property
    def cannot_link(self) -> Ints:
        return self.pairs[~self.must]

    @property
    def n_points(self) -> int:
        """The fewest points that these pairs can refer to."""
        return int(self.pairs.max(initial=-1)) + 1

    def __len__(self) -> int:
        return len(self.pairs)

    def __iter__(self) -> Iterator[tuple[int, int, bool]]:
        return zip(self.pairs[:, 0].tolist(), self.pairs[:, 1].tolist(), self.must.tolist(), strict=True)

    def __getitem__(self, which: Any) -> Self:
        """The pairs picked by a slice, a mask, a position or a list of positions."""
        chosen = np.atleast_1d(np.arange(len(self))[which])
        return self.from_arrays(self.pairs[chosen], self.must[chosen], self.weights[chosen])

    def __add__(self, other: Constraints) -> Self:
        return self.from_arrays(*map(np.concatenate, zip(self._arrays(), other._arrays(), strict=True)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Constraints) and all(
            map(np.array_equal, self._arrays(), other._arrays(), strict=True)
        )

    def __repr__(self) -> str:
        return f"Constraints({self.must.sum():,} must-link, {(~self.must).sum():,} cannot-link)"

    def _arrays(self) -> tuple[Ints, Bools, Floats]:
        return self.pairs, self.must, self.weights

    def broken(self, labels: ArrayLike) -> Bools:
        """For each pair, whether `labels` breaks it. A noise point shares a cluster with nobody."""
        labels = np.asarray(labels)
        check_constraints(self, len(labels))
        first, second = labels[self.pairs.T]
        return ((first == second) & (first != NOISE)) != self.must

    def violations(self, labels: ArrayLike) -> int:
        """How many pairs `labels` breaks."""
        return int(self.broken(labels).sum())

    def touched(self, n_points: int) -> Bools:
        """For each point, whether any pair mentions it."""
        check_constraints(self, n_points)
        return np.bincount(self.pairs.ravel(), minlength=n_points) > 0

    def groups(self, n_points: int | None = None) -> Ints:
        """A group number for each point. Points share a group when a chain of must-links joins them."""
        n_points = self.n_points if n_points is None else n_points
        return joined_groups(check_constraints(self, n_points).must_link, n_points)

    def separated_groups(self, n_points: int | None = None) -> Ints:
        """The pairs of `groups` that a cannot-link keeps apart. They entail every other cannot-link."""
        ends = np.sort(self.groups(n_points)[self.cannot_link], axis=1)
        keys = np.unique(ends[:, 0] * (MAX_ROW + 1) + ends[:, 1])
        return np.column_stack(np.divmod(keys, MAX_ROW + 1))

    def relation(self, i: int, j: int) -> bool | None:
        """True if the pairs entail that i and j are together, False if apart, None if neither."""
        groups = self.groups(max(self.n_points, i + 1, j + 1))
        if groups[i] == groups[j]:
            return True
        ends = np.sort(groups[self.cannot_link], axis=1)
        return False if (ends == np.sort(groups[[i, j]])).all(axis=1).any() else None

    def contradiction(self) -> list[int] | None:
        """A shortest chain of must-links between the ends of the first contradicted cannot-link, if any."""
        ends = self.groups()[self.cannot_link]
        clashes = self.cannot_link[ends[:, 0] == ends[:, 1]]
        if not len(clashes):
            return None
        start, end = clashes[0].tolist()
        graph = _graph(self.must_link, self.n_points)
        toward_end = csgraph.breadth_first_order(graph, end, directed=False)[1]
        chain = [start]
        while chain[-1] != end:
            chain.append(int(toward_end[chain[-1]]))
        return chain

    def check_consistent(self) -> None:
        """Raise `ContradictionError` if the pairs contradict each other."""
        if chain := self.contradiction():
            raise ContradictionError(chain)


def joined_groups(links: Ints, n_points: int) -> Ints:
    """A group number for each point, shared by those that a chain of `links` joins."""
    return csgraph.connected_components(_graph(links, n_points), directed=False)[1].astype(np.int64)


def _graph(links: Ints, n_points: int) -> sparse.csr_array:
    return sparse.csr_array(
        (np.ones(len(links)), tuple(links.astype(np.int32).T)), shape=(n_points, n_points)
    )


def check_constraints(constraints: Constraints | None, n_points: int) -> Constraints:
    """The given pairs, or none, once it is certain that they fit a data set of `n_points` rows."""
    if constraints is None:
        return Constraints()
    if not isinstance(constraints, Constraints):
        raise ValueError("Pass the pairs as cl.Constraints(must_link=[(0, 1)], cannot_link=[(0, 2)]).")
    if constraints.n_points > n_points:
        raise ValueError(
            f"A pair mentions row {constraints.n_points - 1}, but the rows run from 0 to {n_points - 1}."
        )
    return constraints


def _as_pairs(given: Any) -> Ints:
    try:
        pairs = np.asarray(given if hasattr(given, "__array__") else list(given))
    except TypeError, ValueError:
        pairs = np.array(None)
    if pairs.size == 0:
        return np.empty((0, 2), dtype=np.int64)
    if pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.dtype.kind not in "iuf":
        raise ValueError("Give pairs as a list of two row numbers each, such as [(0, 1), (4, 7)].")
    valid = (pairs >= 0) & (pairs <= MAX_ROW) & (pairs == pairs.round())
    if not valid.all():
        first = pairs[valid.all(axis=1).argmin()].tolist()
        raise ValueError(f"The pair {first} must hold whole row numbers, from 0 up.")
    i, j = pairs.astype(np.int64).T
    if len(loops := i[i == j]):
        raise ValueError(f"Row {loops[0]} is paired with itself. Remove that pair.")
    return np.column_stack([np.minimum(i, j), np.maximum(i, j)])
