"""Each must-link group as one heavy point, so that no must-link can break."""

from dataclasses import replace

import numpy as np

from ..arrays import Floats, Ints
from ..classic.centers import cluster_means, own_distances
from ..constraints import Constraints
from ..steps import Step
from .links import Links


class SuperInstances:
    """Group g sits at the mean `X[g]` of its `weights[g]` members. Row i belongs to group `group_of[i]`.

    The SSE of the rows is the weighted SSE of the groups plus `scatter`, the SSE inside the groups.
    `links` holds the cannot-links between groups.
    """

    def __init__(self, X: Floats, pairs: Constraints) -> None:
        self.pairs = pairs
        self.group_of = pairs.groups(len(X))
        apart = pairs.separated_groups(len(X))
        if (apart[:, 0] == apart[:, 1]).any():
            pairs.check_consistent()
        count = int(self.group_of.max()) + 1
        self.X, self.weights = cluster_means(X, np.ones(len(X)), self.group_of, count)
        self.scatter = float(own_distances(X, self.X, self.group_of).sum())
        self.links = Links(apart, count)

    def __len__(self) -> int:
        return len(self.X)

    def cannot_links(self, groups: Ints, others: Ints) -> Ints:
        """For each of `groups` and each of `others` that it must avoid, one of the user's pairs to blame."""
        ends = self.group_of[self.pairs.cannot_link]
        chosen = np.flatnonzero((np.isin(ends, groups) & np.isin(ends[:, ::-1], others)).any(axis=1))
        first = np.unique(np.sort(ends[chosen], axis=1), axis=0, return_index=True)[1]
        return self.pairs.cannot_link[chosen[first]]

    def for_rows(self, step: Step) -> Step:
        """A step about groups, told about their members."""
        objective = None if step.objective is None else step.objective + self.scatter
        return replace(step, labels=step.labels[self.group_of], objective=objective)
