"""Group small pieces of the neighbour graph into clusters, by simulated annealing.

A few pairs say little about single points, but much about a few dozen pieces. A grouping's energy is

    CUT_WEIGHT · k · log(normalised cut) − log(likelihood of the answers),

so the graph decides while answers are few, and the answers once they are many.
"""

import numpy as np
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from ...arrays import Floats, Ints
from ...constraints import Constraints
from ...jit import kernel

CUT_WEIGHT = 3.0
IMPURITY = 0.1  # How often an answer goes against even the best grouping, because pieces are not pure.
N_RUNS = 3


class Pieces:
    """Row i lies in piece `of_row[i]`. `edges[a, b]` is the share of the graph's weight between a and b."""

    def __init__(self, of_row: Ints, node_of: Ints, graph: sparse.csr_array) -> None:
        self.of_row = np.unique(of_row, return_inverse=True)[1]
        self.count = int(self.of_row.max()) + 1
        self.n_nodes = graph.shape[0]
        of_node = np.empty(self.n_nodes, dtype=np.int64)
        of_node[node_of] = self.of_row
        links = graph.tocoo()
        self.edges = _tally(of_node[links.row], of_node[links.col], links.data, self.count) / links.data.sum()

    def toll(self, n_clusters: int) -> float:
        """Added to every cluster's cut. Without it a few stray points would make a perfect cluster."""
        return 0.005 / n_clusters + 0.25 / self.n_nodes

    def normalized_cut(self, groups: Ints, n_clusters: int) -> float:
        members = np.eye(n_clusters)[groups]
        between = members.T @ self.edges @ members
        volumes, toll = between.sum(axis=1), self.toll(n_clusters)
        return float(np.sum((volumes - between.diagonal() + toll) / (volumes + toll)))


def group_pieces(
    cuttings: list[Pieces], pairs: Constraints, n_clusters: int, error: float, rng: np.random.Generator
) -> Floats:
    """Each row's share in each cluster: a vote among the good groupings of several cuttings."""
    # What each answer adds to the log-likelihood when its ends share a cluster.
    missed, stray = IMPURITY + error, IMPURITY / max(n_clusters - 1, 1) + error
    rewards = pairs.weights * np.where(pairs.must, np.log((1 - missed) / stray), np.log(missed / (1 - stray)))
    weight = CUT_WEIGHT * n_clusters
    cooling = np.geomspace(1, 0.02, min(20 * n_clusters, 300))
    luck = rng.gumbel(size=(1000, n_clusters))  # The lowest energy less such luck is a Boltzmann draw.
    energies, groupings = [], []
    for pieces in cuttings:
        first, second = pieces.of_row[pairs.pairs.T]
        affinity = _tally(first, second, rewards, pieces.count)
        affinity += affinity.T
        temperatures = (CUT_WEIGHT + np.abs(affinity).sum() / pieces.count / n_clusters) * cooling
        temperatures[-3:] = 0
        for _ in range(N_RUNS if pieces.count > n_clusters else 1):
            groups = rng.permutation(pieces.count) % n_clusters
            if pieces.count > n_clusters:
                draws = rng.integers(len(luck), size=(len(cooling), pieces.count))
                toll = pieces.toll(n_clusters)
                _anneal(groups, pieces.edges, affinity, toll, weight, temperatures, luck, draws)
            cut = weight * np.log(pieces.normalized_cut(groups, n_clusters))
            energies.append(cut - rewards[groups[first] == groups[second]].sum())
            groupings.append((pieces, groups))

    # The lowest energy is partly luck, the more so with many pairs, so near misses get a vote too.
    votes = np.exp((min(energies) - np.array(energies)) / (4 + np.sqrt(len(pairs)) / 2))
    labelings = [groups[pieces.of_row] for pieces, groups in groupings]
    best = labelings[votes.argmax()]
    shares = np.zeros((len(best), n_clusters))
    row_starts = np.arange(len(best)) * n_clusters
    for labels, vote in zip(labelings, votes / votes.sum(), strict=True):
        shares.ravel()[row_starts + matching(labels, best, n_clusters)[labels]] += vote
    return shares


def matching(labels: Ints, model: Ints, n_clusters: int) -> Ints:
    """A new number for each cluster of `labels`, so that they agree with `model` as often as possible."""
    return linear_sum_assignment(_tally(labels, model, None, n_clusters), maximize=True)[1]


def _tally(rows: Ints, columns: Ints, weights: Floats | None, size: int) -> Floats:
    return np.bincount(rows * size + columns, weights, size * size).reshape(size, size).astype(float)


@kernel
def _anneal(
    groups: Ints,
    edges: Floats,
    affinity: Floats,
    toll: float,
    weight: float,
    temperatures: Floats,
    luck: Floats,
    draws: Ints,
) -> None:
    """Lift each piece out, and drop it where the energy is lowest, give or take some luck that fades."""
    n_pieces, k = len(groups), luck.shape[1]
    size, volume, inside = np.zeros(n_pieces), np.zeros(k), np.zeros(k)
    # The edges and rewards between each cluster and each piece. A piece's own do not count.
    touching, reward = np.zeros((k, n_pieces)), np.zeros((k, n_pieces))

    def tell_others(piece: int, cluster: int, sign: float) -> None:
        for other in range(n_pieces):
            if other != piece:
                touching[cluster, other] += sign * edges[piece, other]
                reward[cluster, other] += sign * affinity[piece, other]

    def drop(piece: int, cluster: int, sign: float) -> None:
        volume[cluster] += sign * size[piece]
        inside[cluster] += sign * (2 * touching[cluster, piece] + edges[piece, piece])

    for piece in range(n_pieces):
        for other in range(n_pieces):
            size[piece] += edges[piece, other]
        drop(piece, groups[piece], 1.0)
        tell_others(piece, groups[piece], 1.0)
    for sweep in range(len(temperatures)):
        for piece in range(n_pieces):
            old, cut, lowest = groups[piece], 0.0, np.inf
            drop(piece, old, -1.0)
            for c in range(k):
                cut += 1 - inside[c] / (volume[c] + toll)
            for c in range(k):
                grown = inside[c] + 2 * touching[c, piece] + edges[piece, piece]
                change = inside[c] / (volume[c] + toll) - grown / (volume[c] + size[piece] + toll)
                energy = weight * np.log(cut + change) - reward[c, piece]
                energy -= temperatures[sweep] * luck[draws[sweep, piece], c]
                if energy < lowest:
                    groups[piece], lowest = c, energy
            drop(piece, groups[piece], 1.0)
            if groups[piece] != old:
                tell_others(piece, old, -1.0)
                tell_others(piece, groups[piece], 1.0)
