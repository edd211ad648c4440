"""The exhaustive search for a clustering that keeps the cannot-links. It can also prove that none does."""

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..words import counted
from .errors import ImpossibleError
from .links import Links
from .super_instances import SuperInstances

SHRINK_ALLOWANCE = 20_000


def exhaust(groups: SuperInstances, costs: Floats, allowance: int) -> Ints | None:
    """Legal labels, or `ImpossibleError`, or None if `allowance` backtracks settle neither."""
    links, n_clusters = groups.links, costs.shape[1]
    search = Backtracking(links, costs, allowance)
    core, fringe = peel(links, np.ones(len(groups), dtype=bool), n_clusters)
    found = search.color(core)
    if found is None:
        return None
    if found:
        # In this order each group meets fewer placed partners than there are clusters.
        links.sweep(costs, np.full(len(links.pairs), np.inf), search.labels, fringe[::-1].copy())
        return search.labels
    culprits = search.shrink(search.involved)
    points = np.unique(groups.cannot_links(culprits, culprits)).tolist()
    named = ", ".join(map(str, points[:20])) + (f" and {len(points) - 20} more" if len(points) > 20 else "")
    raise ImpossibleError(
        f"It is impossible to keep the pairs among points {named} with {counted(n_clusters, 'cluster')}. "
        "Ask for more clusters, remove one of those pairs, or use PCKMeans if some may be wrong.",
        points,
    )


def peel(links: Links, among: Bools, n_colors: int) -> tuple[Bools, Ints]:
    """Set aside, again and again, whoever has fewer partners than there are colours: one is always free.

    Returns a mask of the core that remains, and the others in the order in which they left.
    """
    degrees = np.bincount(links.pairs[among[links.pairs].all(axis=1)].ravel(), minlength=len(among))
    core = among & (degrees >= n_colors)
    fringe = np.flatnonzero(among & ~core).tolist()
    for group in fringe:  # The list grows as we go.
        for partner in links.of(group).tolist():
            degrees[partner] -= 1
            if core[partner] and degrees[partner] < n_colors:
                core[partner] = False
                fringe.append(partner)
    return core, np.array(fringe, dtype=np.int64)


class Backtracking:
    """Exhaustive search that places the group with the fewest choices first (Brélaz's DSATUR, 1979)."""

    def __init__(self, links: Links, costs: Floats, allowance: int) -> None:
        self.links, self.preferences = links, np.argsort(costs, axis=1)
        self.allowance = allowance

    def color(self, among: Bools) -> bool | None:
        """Whether these groups can be coloured, or None when the allowance runs out.

        After True, `labels` holds the colours. After False, the groups in `involved` cannot be coloured.
        """
        n, n_colors = self.preferences.shape
        labels = self.labels = np.full(n, -1)
        self.involved = np.zeros(n, dtype=bool)
        seen = np.zeros((n, n_colors), dtype=np.int64)  # How many partners a group has in each colour.
        uses = np.zeros(n_colors, dtype=np.int64)
        urgency = np.where(among, self.links.degrees / n, -np.inf)  # Closed colours; degree breaks ties.

        def paint(group: int, color: int, sign: int) -> None:
            partners = self.links.of(group)
            seen[partners, color] += sign
            urgency[partners] += sign * (seen[partners, color] == (sign > 0))
            urgency[group] -= sign * (n_colors + 1)
            uses[color] += sign
            labels[group] = color if sign > 0 else -1

        trail: list[tuple[int, list[int]]] = []
        while urgency[group := int(urgency.argmax())] > -1e-9:
            if not seen[group].any():  # A new component: no earlier choice can matter to it.
                trail.clear()
                uses[:], self.involved[:] = 0, False
            self.involved[group] = True
            free = self.preferences[group][seen[group, self.preferences[group]] == 0]
            unused = uses[free] == 0
            options = free[~unused | (unused.cumsum() == 1)].tolist()  # Unused colours are all alike.
            while not options:
                if not trail:
                    return False
                self.allowance -= 1
                if self.allowance < 0 and n_colors > 2:
                    return None
                group, options = trail.pop()
                paint(group, labels[group], -1)
            paint(group, options[0], +1)
            trail.append((group, options[1:]))
        return True

    def shrink(self, guilty: Bools) -> Ints:
        """Drop groups from a set that cannot be coloured for as long as that stays so."""
        n_colors = self.preferences.shape[1]
        guilty = peel(self.links, guilty, n_colors)[0]
        self.allowance = SHRINK_ALLOWANCE
        for group in np.flatnonzero(guilty)[::-1]:
            if guilty[group] and self.allowance > 0:
                self.allowance -= int(guilty.sum())
                rest = guilty.copy()
                rest[group] = False
                if self.color(peel(self.links, rest, n_colors)[0]) is False:
                    guilty = peel(self.links, self.involved, n_colors)[0]
        return np.flatnonzero(guilty)
