"""Agglomerative clustering under a linkage that a student has written."""

from collections.abc import Callable, Generator
from numbers import Real

import numpy as np

from ..arrays import Floats
from ..validation import check_size
from .frame.student import call_student

Linkage = Callable[[Floats, Floats], float]
MAX_STUDENT_POINTS = 300


def link_by_function(X: Floats, function: Linkage) -> Generator[str, None, Floats]:
    """The linkage matrix under any rule. With no update formula, each new cluster is measured afresh."""
    n = len(X)
    check_size("A linkage of your own", n, MAX_STUDENT_POINTS, "one of the library's")
    members, merges = [X[[row]] for row in range(n)], np.empty((n - 1, 4))
    gaps, living = np.full((2 * n, 2 * n), np.inf), list[int]()
    for cluster in range(2 * n - 1):
        if cluster >= n:
            a, b = np.divmod(gaps.argmin(), 2 * n)
            members.append(np.vstack([members[a], members[b]]))
            merges[cluster - n] = a, b, gaps[a, b], len(members[-1])
            gaps[[a, b], :] = gaps[:, [a, b]] = np.inf
            living = [other for other in living if other not in (a, b)]
        for other in living:
            gap = call_student(function, members[other], members[cluster])
            if not (isinstance(gap, Real) and 0 <= float(gap) < np.inf):
                raise ValueError(f"Your function must return one number from 0 up, not {gap!r:.60}.")
            gaps[other, cluster] = gap
        living.append(cluster)
        yield f"Running your function: cluster {cluster + 1} of {2 * n - 1}"
    return merges
