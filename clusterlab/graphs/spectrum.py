"""The leading eigenvectors of a weighted graph, which vary slowly along its heavy edges.

They are found by subspace iteration (Saad, "Numerical methods for large eigenvalue problems", 2011). Clear
clusters give eigenvalues that are equal or nearly so. A whole block of vectors finds them all, where
SciPy's `eigsh`, which grows one vector, can skip some or fail to converge.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.polynomial.chebyshev import chebpts1
from scipy import linalg, sparse
from scipy.sparse import csgraph
from scipy.sparse.linalg import splu

from ..arrays import Floats

MAX_DENSE = 120
# Enough unless many eigenvalues all but tie with the last one wanted, and then any mix of them will serve.
MAX_ROUNDS = 30
# Added to every eigenvalue of the Laplacian, so that it has an inverse.
SHIFT = 1e-10


class Spectrum(NamedTuple):
    """`values` fall from 1. Column j of `vectors` has length 1 and belongs to `values[j]`."""

    values: Floats
    vectors: Floats


def leading_eigenvectors(graph: sparse.csr_array, count: int, tol: float | Floats = 1e-4) -> Spectrum:
    """The `count` largest eigenvalues of D^-½ W D^-½ (or all), with their eigenvectors.

    W is the graph and D the diagonal of its row sums. The normalised Laplacian has the same vectors, with
    the eigenvalues `1 - values`. Each connected piece, even a lone point, has the eigenvalue 1 and a
    vector that is zero elsewhere. Those come first, the largest piece first. A larger `tol` is faster; it
    may be an array with one for each vector.
    """
    n = graph.shape[0]
    count = min(count, n)
    graph, degrees = _normalized(graph)
    n_pieces, piece = csgraph.connected_components(graph, connection="strong")
    largest_first = np.argsort(-np.bincount(piece), kind="stable")[:count]
    known = (piece[:, None] == largest_first) * np.sqrt(degrees)[:, None]
    known /= np.linalg.norm(known, axis=0)
    if count <= n_pieces:
        return Spectrum(np.ones(count), known)

    wanted = count - n_pieces
    if n <= max(MAX_DENSE, 5 * count):
        # The Laplacian's eigenvalues end at 2, so this lifts the known vectors out of the way.
        lifted = np.eye(n) - graph.toarray() + 3 * known @ known.T
        values, vectors = linalg.eigh(lifted, subset_by_index=(0, wanted - 1), driver="evx")
    else:
        laplacian = sparse.eye_array(n, format="csr") * (1 + SHIFT) - graph
        sharpen = _inverse(laplacian, known) if _is_thin(graph) else partial(_polynomial, laplacian)
        values, vectors = _iterate(laplacian, sharpen, known, np.resize(tol, count)[n_pieces:])
        values -= SHIFT
    vectors = vectors * np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(wanted)])
    return Spectrum(np.concatenate([np.ones(n_pieces), 1 - values.clip(0, 2)]), np.hstack([known, vectors]))


def _normalized(graph: sparse.csr_array) -> tuple[sparse.csr_array, Floats]:
    """D^-½ W D^-½ and the degrees. Lone points get a loop, so that no degree is zero."""
    graph = sparse.csr_array(graph, dtype=np.float64, copy=True)
    graph.eliminate_zeros()
    if not np.diff(graph.indptr).all():
        graph = graph + sparse.diags_array((np.diff(graph.indptr) == 0).astype(float))
    degrees = graph @ np.ones(graph.shape[0])
    scale = degrees**-0.5
    graph.data *= np.repeat(scale, np.diff(graph.indptr)) * scale[graph.indices]
    return graph, degrees


# Takes a block of vectors, and the estimates of their eigenvalues from each round so far.
Sharpen = Callable[[Floats, list[Floats]], Floats]


def _without(known: Floats, block: Floats) -> Floats:
    return block - known @ (known.T @ block)


def _iterate(
    laplacian: sparse.csr_array, sharpen: Sharpen, known: Floats, tols: Floats
) -> tuple[Floats, Floats]:
    """Boost the smooth part of a block of vectors, solve the small problem within the block, and repeat."""
    wanted, spare = len(tols), max(8, len(tols) // 3)
    block: Floats = np.random.default_rng(0).standard_normal((len(known), wanted + spare))
    estimates: list[Floats] = []
    for _ in range(MAX_ROUNDS):
        block = linalg.qr(
            _without(known, sharpen(_without(known, block), estimates)), mode="economic", check_finite=False
        )[0]
        image = laplacian @ block
        values, rotation = np.linalg.eigh(block.T @ image)
        block = block @ rotation
        estimates.append(values)
        errors = image @ rotation[:, :wanted] - block[:, :wanted] * values[:wanted]
        if np.all(np.linalg.norm(errors, axis=0) <= tols * values[-1] + 1e-11):
            break
    return values[:wanted], block[:, :wanted]


def _is_thin(graph: sparse.csr_array) -> bool:
    """Whether the graph spreads like a curve or a surface, judged by how far six hops reach.

    In the plane they reach at most 6² times as many points as one hop. Factorising such a graph is cheap.
    Any other would fill the memory, but has no need of it, since there a few hops reach everywhere.
    """
    n = graph.shape[0]
    most_reached = 40 * graph.nnz / n
    if n <= max(500, most_reached):
        return True
    starts = np.linspace(0, n - 1, 24).astype(int)
    reached = np.isfinite(csgraph.dijkstra(graph, indices=starts, unweighted=True, limit=6))
    return bool(reached.sum(axis=1).mean() <= most_reached)


def _inverse(laplacian: sparse.csr_array, known: Floats) -> Sharpen:
    """Solving with the Laplacian divides each eigenvector's share by its eigenvalue."""
    # These settings suit a symmetric matrix that needs no pivots and has few entries in a row.
    settings = {"diag_pivot_thresh": 0, "relax": 2, "panel_size": 2, "options": {"SymmetricMode": True}}
    factors = splu(laplacian.T, "MMD_AT_PLUS_A", **settings)

    def sharpen(block: Floats, estimates: list[Floats]) -> Floats:
        if len(estimates) < 2:
            return factors.solve(block)
        # By now the estimates are good enough to aim a Chebyshev polynomial of the inverse, root by root.
        lowest, highest = estimates[-1][[0, -1]]
        degree = int(np.clip(20 / np.log(4 * highest / lowest), 1, 3))  # Steeper would drown the rest.
        for root in (1 + chebpts1(degree)) / (2 * highest):
            block = _without(known, factors.solve(block) - root * block)
        return block

    return sharpen


def _polynomial(laplacian: sparse.csr_array, block: Floats, estimates: list[Floats]) -> Floats:
    """A Chebyshev polynomial of the Laplacian: small from the highest estimate to 2, and steep below."""
    highest = float(np.clip(estimates[-1][-1], 1e-4, 1.9)) if estimates else 0.5
    middle, radius = (2 + highest) / 2, (2 - highest) / 2
    doubled = (middle * sparse.eye_array(len(block), format="csr") - laplacian) * (2 / radius)
    degree = min(100, int(14 / np.arccosh(middle / radius)))  # Steeper than e^14 would drown the rest.
    previous, block = block, doubled @ block / 2
    for _ in range(degree - 1):
        previous, block = block, np.subtract(doubled @ block, previous, out=previous)
    return block
