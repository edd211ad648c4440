"""Ways to choose the next question.

A strategy lists pairs, the most useful first, and the interview asks the first one that is still open. It
keeps no state of its own, so undoing an answer or resuming from saved ones needs no care.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from ...arrays import Floats, Ints
from ...constraints import Constraints
from .survey import Survey

Pair = tuple[int, int]


class Situation(NamedTuple):
    """What a strategy may go by. Rows count within the survey."""

    survey: Survey
    pairs: Constraints
    asked: list[Pair]  # In order, each with the row in question first.
    unclear: Ints  # The rows in question that got "don't know".
    probabilities: Callable[[], Floats]  # Calling it refits the model.
    rng: np.random.Generator


def at_random(situation: Situation) -> Iterator[Pair]:
    """Uniform pairs, and in the end all of them, so that the last open question is found."""
    n = len(situation.survey.points)
    yield from situation.rng.integers(n, size=(1000, 2)).tolist()
    yield from combinations(range(n), 2)


def by_neighborhoods(situation: Situation, farthest_always: bool) -> Iterator[Pair]:
    """Place one row after another among neighbourhoods: groups known to lie in different clusters.

    Explore-Consolidate (Basu, Banerjee and Mooney, 2004) takes the row farthest from all placed ones until
    there are k neighbourhoods, and random rows after that. MinMax (Mallapragada, Jin and Jain, 2008) always
    takes the farthest.
    """
    points, k = situation.survey.points, situation.survey.n_clusters
    groups = situation.pairs.groups(len(points))
    apart = {frozenset(ends) for ends in situation.pairs.separated_groups(len(points)).tolist()}
    mentioned = [row for pair in situation.asked for row in pair[::-1]]
    mentioned = mentioned or [int(situation.rng.integers(len(points)))]
    heads: list[int] = []  # The first member of each neighbourhood.
    for row in mentioned:
        if len(heads) < k and all(frozenset(groups[[row, head]]) in apart for head in heads):
            heads.append(int(row))
    centers = np.array([points[groups == groups[head]].mean(axis=0) for head in heads])

    if farthest_always or len(heads) < k:
        order = np.argsort(-cdist(points, points[np.unique(mentioned)]).min(axis=1), kind="stable")
    else:
        order = situation.rng.permutation(len(points))
    for row in [mentioned[-1], *order]:  # A half-placed row is finished first.
        if row in situation.unclear or groups[row] in groups[heads]:
            continue
        nearest_first = [heads[c] for c in np.argsort(cdist(points[[row]], centers)[0])]
        possible = [head for head in nearest_first if frozenset(groups[[row, head]]) not in apart]
        if len(possible) > 1 or len(heads) < k:  # Otherwise the last one follows without asking.
            yield from ((int(row), head) for head in possible)


def by_uncertainty(situation: Situation) -> Iterator[Pair]:
    """Set a doubtful row that has many like it beside a clear example of its likeliest cluster."""
    survey, p = situation.survey, situation.probabilities()
    features = survey.features.graph
    typical = np.maximum(features @ (features.T @ p.astype(np.float32)), 0)
    groups = situation.pairs.groups(len(p))
    examples = (p**32 * typical * np.bincount(groups)[groups, None]).argmax(axis=0)
    # Early on the model can be sure and wrong, and join two clusters. So a row is doubtful too unless it
    # resembles its cluster's example, or a row known to belong with that.
    labels, vouched = p.argmax(axis=1), np.zeros(len(p))
    for cluster, example in enumerate(examples):
        members, known = labels == cluster, groups == groups[example]
        vouched[members] = (features[members] @ features[known].T).max(axis=1).clip(0, 1)
    curiosity = 0.5 * max(0, 1 - (len(situation.pairs) / (10 * survey.n_clusters)) ** 2)
    doubt = 1 - p.max(axis=1) + curiosity * (1 - vouched)
    worth = doubt * np.maximum(features @ (features.T @ doubt.astype(np.float32)), 0)  # Times its kin's.
    worth[situation.unclear] = -1
    for row in np.argsort(-worth, kind="stable"):
        for cluster in np.argsort(-p[row])[:2]:
            yield int(row), int(examples[cluster])


STRATEGIES: dict[str, Callable[[Situation], Iterator[Pair]]] = {
    "uncertainty": by_uncertainty,
    "random": at_random,
    "explore": partial(by_neighborhoods, farthest_always=False),
    "minmax": partial(by_neighborhoods, farthest_always=True),
}
