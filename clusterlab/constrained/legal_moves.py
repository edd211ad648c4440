"""COP-k-Means's assignment as a local search that never leaves the legal clusterings."""

import numpy as np

from ..arrays import Floats, Ints
from ..jit import kernel
from .coloring import legal_labels
from .super_instances import SuperInstances
from .table_rule import TableRule


class LegalMoves(TableRule):
    """Start from a legal clustering, and make only moves that keep it legal and lower the SSE."""

    def __init__(self, groups: SuperInstances, rng: np.random.Generator) -> None:
        super().__init__(groups.X, groups.weights)
        self.groups, self.links, self.rng = groups, groups.links, rng
        self.bans = np.full(len(self.links.pairs), np.inf)
        self.everyone = np.arange(len(groups))

    def costs(self, centers: Floats) -> Floats:
        """What each group would add to the SSE in each cluster."""
        return self.distances(centers) * self.weights[:, None]

    def assign(self, centers: Floats, labels: Ints) -> int:
        before = labels.copy()
        self.descend(self.costs(centers), labels)
        # Groups can share a mean, and then the centre of an empty cluster may never win one by itself.
        for empty in np.flatnonzero(np.bincount(labels, minlength=len(centers)) == 0):
            if np.array_equal(labels, before):
                labels[np.argmax(np.bincount(labels)[labels] > 1)] = empty
        return int(np.count_nonzero(labels != before))

    def descend(self, costs: Floats, labels: Ints) -> None:
        """Move single groups, and then whole chains, to cheaper clusters."""
        if labels[0] < 0:
            labels[:] = legal_labels(self.groups, costs, self.rng)
        self.links.sweep(costs, self.bans, labels, self.everyone)
        marks = np.zeros(costs.shape, dtype=np.int32)
        _swap_chains(costs, labels, self.links.starts, self.links.partners, marks, np.empty_like(labels))


@kernel
def _swap_chains(costs: Floats, labels: Ints, starts: Ints, partners: Ints, marks: Ints, chain: Ints) -> None:
    """Let a group into a cluster that is closed to it, by sending its partners there the other way.

    Their partners must then cross as well, and so on: a Kempe chain. Swapping a whole chain breaks nothing.
    `marks[g, c]` numbers the last chain that would have taken group g to cluster c, so none is tried twice.
    """
    mark = 0
    for first in range(len(labels)):
        if starts[first] == starts[first + 1]:
            continue
        for there in range(costs.shape[1]):
            here = labels[first]
            if costs[first, there] >= costs[first, here] or marks[first, there]:
                continue
            mark += 1
            chain[0], marks[first, there] = first, mark
            length, done, gain = 1, 0, 0.0
            while done < length:
                group = chain[done]
                own, other = labels[group], here + there - labels[group]
                gain += costs[group, own] - costs[group, other]
                for link in range(starts[group], starts[group + 1]):
                    partner = partners[link]
                    if labels[partner] == other and marks[partner, own] != mark:
                        chain[length], marks[partner, own] = partner, mark
                        length += 1
                done += 1
            if gain > 0:
                for place in range(length):
                    labels[chain[place]] = here + there - labels[chain[place]]
