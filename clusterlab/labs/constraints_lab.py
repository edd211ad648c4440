"""Methods with pairs, as the pairs grow in number."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
lazy from plotly.graph_objects import Figure

from ..constrained.errors import DeadEndError, ImpossibleError
from ..constraints import Constraints, ContradictionError
from ..datasets import Dataset, load
from ..validation import between, one_of, whole
from .frame import Dots, Frame, Lines, checkbox, choice, links, slider
from .pair_methods import METHODS, by_name, fitter, is_several
from .pairs_lab import PairsLab
from .race import Race

STOPS = 21
USUAL_RIVALS = ("COP-k-Means", "PCK-Means", "CVQE")


class ConstraintsLab(PairsLab):
    """Drag the number of pairs, or click two points to add one.

    The pairs are prefixes of one sample of `max_constraints`, in which the share `wrong` of the answers is
    flipped, or of the given `constraints`. `method` is a name in the lab's menu, a class (run with one
    start), an estimator (run as it is), or your own function(X, k, must_link, cannot_link) that returns
    labels. A list or dict of methods makes a race: the chart shows each one's mean over `draws` samples.
    """

    title = "Constraints"
    slider_name = "constraints"
    examples = ("moons", "iris", "unequal", "stripes")

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        method: Any = "COP-k-Means",
        wrong: float = 0.0,
        draws: int = 5,
        max_constraints: int | None = None,
        **options: Any,
    ) -> None:
        between(0, 1).check("wrong", wrong)
        whole(1).check("draws", draws)
        (whole(1) | one_of(None)).check("max_constraints", max_constraints)
        self.max_constraints, self.draws = max_constraints, draws
        given = by_name(method)
        self.methods = given if is_several(method) else {**METHODS, **given}
        self._rivals = list(given if is_several(method) else USUAL_RIVALS)
        self.method = choice("method", self.methods, next(iter(given)))
        self.wrong = slider("wrong answers", [0.0, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3], float(wrong))
        self.race = checkbox("race", is_several(method))
        self._race = Race()
        self._conditions: tuple[Any, ...] = ()  # Those under which the race was run.
        super().__init__(X, y, own_controls=[self.wrong, self.method, self.race], **options)
        self.slider.layout.min_width, self.wrong.layout.min_width = "27em", "19em"

    def example(self, name: str) -> Dataset:
        return load(name) if name == "iris" else load(name, n_samples=120)

    def fit_controls(self) -> None:
        self.wrong.disabled = self.y is None or self._given is not None

    def prepare(self) -> Sequence[int]:
        self.sample = self._draw(0)
        self._fit = fitter(self.methods[self.method.value], self.X, self.n_clusters, self.seed)
        conditions = self.stage, self.clicked, self.seed, self.wrong.value
        if conditions != self._conditions:  # A look at another method keeps the race.
            self._conditions, self._race = conditions, Race()
        return np.unique(np.linspace(0, len(self.sample), STOPS).round().astype(int)).tolist()

    def _draw(self, number: int) -> Constraints:
        most = self.max_constraints or min(20 * -(-len(self.X) // 10), 2000)
        return self.supply(most, self.wrong.value, number)

    def opening_stop(self) -> int:
        return len(self.stops) // 10

    def frame(self, stop: int) -> Frame:
        pairs = self.sample[: self.stops[stop]] + self.clicked
        try:
            labels, model = self._fit(pairs)
        except (ContradictionError, ImpossibleError, DeadEndError) as error:
            return self._failure(pairs, error)
        caption = (
            f"{pairs.must.sum()} must-links and {np.sum(~pairs.must)} cannot-links touch "
            f"{pairs.touched(len(self.X)).sum():,} of the {len(self.X):,} points."
        )
        if self.y is not None and (wrong := pairs.broken(self.y)).any():
            kept = np.sum(wrong & ~pairs.broken(labels))
            caption += f" Wrong answers: {wrong.sum()}, of which the clusters obey {kept}."
        return Frame(
            labels,
            caption,
            facts=[f"{len(self.clicked)} clicked"] * bool(self.clicked)
            + [f"{pairs.violations(labels)} broken"],
            marks=self.link_marks(pairs, labels),
            model=model,
            constraints=pairs,
        )

    def frames(self, order: Iterator[int]) -> Iterator[tuple[int, Frame] | str]:
        yield from super().frames(order)
        for draw in range(self.draws if self.race.value else 0):
            sample = self._draw(draw)
            runners = {name: self._runner(name, sample, draw) for name in self.racers}
            for _ in self._race.run(draw, runners, self.stops[::2]):
                yield f"Racing: draw {draw + 1} of {self.draws}"

    def _runner(self, name: str, sample: Constraints, draw: int) -> Callable[[int], float]:
        fit = fitter(self.methods[name], self.X, self.n_clusters, self.seed + draw)
        return lambda count: self.stage.score(fit(sample[:count] + self.clicked)[0])

    @property
    def racers(self) -> list[str]:
        return list(dict.fromkeys([*self._rivals, self.method.value]))

    def chart(self) -> Figure:
        if not (self.race.value and self._race.scores):
            return super().chart()
        chart = self._race.chart(self.racers, self.slider_name, self.stage.score_name)
        return chart if self.y is None else chart.update_yaxes(range=[-0.02, 1.02])

    def _failure(
        self, pairs: Constraints, error: ContradictionError | ImpossibleError | DeadEndError
    ) -> Frame:
        """Show where the trouble lies."""
        frame = self.film.blank(error)
        marks, alarm = self.link_marks(pairs, None), dict[str, Any](color="bad", width=2.5, above=True)
        if isinstance(error, DeadEndError):
            frame.labels, frame.faint, culprits = error.labels, error.labels < 0, [error.point]
            marks.append(links(self.xy, np.reshape(error.blockers, (-1, 2)), dashed=True, **alarm))
        elif isinstance(error, ContradictionError):
            culprits = error.chain
            marks += [
                Lines(self.xy[culprits], **alarm),
                Lines(self.xy[[culprits[0], culprits[-1]]], dashed=True, **alarm),
            ]
        else:
            culprits = error.points
        frame.marks = [*marks, Dots(self.xy[culprits], style="ring", color="bad")]
        frame.constraints = pairs
        return frame


constraints = ConstraintsLab
