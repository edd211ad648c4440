"""The textbook COP-k-Means (Wagstaff, Cardie, Rogers and Schrödl, ICML 2001), on super-instances."""

from collections.abc import Generator

import numpy as np

from ..arrays import Floats, Ints
from ..classic.lloyd import Solution, lloyd
from ..steps import Step
from .errors import DeadEndError
from .super_instances import SuperInstances
from .table_rule import TableRule


class GreedyPass(TableRule):
    """In row order, each group takes the nearest centre that none of its cannot-link partners has taken."""

    def __init__(self, groups: SuperInstances) -> None:
        super().__init__(groups.X, groups.weights)
        self.groups, self.links = groups, groups.links
        self.bans = np.full(len(self.links.pairs), np.inf)

    def assign(self, centers: Floats, labels: Ints) -> int:
        before = labels.copy()
        labels[:] = -1
        self.links.sweep(self.distances(centers), self.bans, labels, np.arange(len(labels)))
        clashes = self.links.pairs[self.links.together(labels)]
        if len(clashes):  # The later end of a clash had no open cluster. The pass ends at the first such.
            stuck = int(clashes.max(axis=1).min())
            labels[stuck:] = -1
            raise self._dead_end(stuck, centers, labels)
        return int(np.count_nonzero(labels != before))

    def _dead_end(self, stuck: int, centers: Floats, labels: Ints) -> DeadEndError:
        group_of = self.groups.group_of
        blockers = self.groups.cannot_links(np.array([stuck]), np.arange(stuck))
        closed = labels[group_of[blockers]].max(axis=1)
        blockers = blockers[np.unique(closed, return_index=True)[1]]
        point = int(blockers[group_of[blockers] == stuck][0])
        return DeadEndError(point, labels[group_of], centers, blockers)


def textbook_run(
    groups: SuperInstances, centers: Floats, max_iter: int, watch: bool
) -> Generator[Step, None, Solution]:
    """Lloyd's loop with the greedy pass. A watcher sees a dead end as a last step, before it is raised."""
    try:
        return (yield from lloyd(GreedyPass(groups), centers, max_iter, watch))
    except DeadEndError as end:
        if watch:
            labels = np.empty(len(groups), dtype=np.int64)
            labels[groups.group_of] = end.labels
            extras = {
                "centers": end.centers,
                "phase": "dead end",
                "stuck": end.point,
                "blockers": end.blockers,
            }
            yield Step(labels, end.summary, None, extras)
        raise
