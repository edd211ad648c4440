"""The ways in which a method with hard constraints can come back without a clustering."""

from ..arrays import Floats, Ints


class ImpossibleError(ValueError):
    """It is proven that no clustering obeys the constraints. `points` are the rows to blame, if any."""

    def __init__(self, message: str, points: list[int] | None = None) -> None:
        super().__init__(message)
        self.points = points or []


class GaveUpError(ValueError):
    """The search found no clustering that obeys the constraints, though there may be one."""


class DeadEndError(GaveUpError):
    """The greedy pass reached `point` and found every cluster closed to it.

    `labels` is the pass so far, with -1 for the points not yet placed, and `centers` its centres.
    `blockers` holds the cannot-link pairs that close the clusters, one for each.
    """

    def __init__(self, point: int, labels: Ints, centers: Floats, blockers: Ints) -> None:
        super().__init__(point, labels, centers, blockers)
        self.point, self.labels, self.centers, self.blockers = point, labels, centers, blockers

    @property
    def summary(self) -> str:
        return f"Dead end: every cluster holds a point that cannot link with point {self.point}."

    def __str__(self) -> str:
        return f"{self.summary} The greedy pass never takes a choice back; algorithm='search' does."
