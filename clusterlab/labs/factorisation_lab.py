"""A factorisation with pairs, round by round: the points on one side and their codes on the other."""

from collections.abc import Generator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..constrained.factorisation.fcm_nmf import FCMNMF
from ..constrained.factorisation.nmf import ConstrainedNMF
from ..datasets import Dataset, load
from ..metrics import nmi
from ..steps import Step
from .frame import Dots, Frame, Lines, Mark, Text, choice, slider
from .pairs_lab import PairsLab

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

METHODS = {"FCM-NMF": FCMNMF, "NMF": ConstrainedNMF}
COUNTS = [0, 10, 25, 50, 100, 150, 200, 300, 500, 1000]
WEIGHTS = [0.0, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 1.0, 2.0]
SHOWN_ROUNDS = {0, *np.geomspace(1, 300, 45).round().astype(int).tolist()}  # Early rounds change the most.


class FactorisationLab(PairsLab):
    """Step through FCM-NMF or constrained NMF. Set the number of pairs and their weights, or click pairs."""

    title = "Factorisation"
    slider_name = "round"
    examples = ("wine", "wdbc", "iris", "moons")
    legend = (*PairsLab.legend, ("⬤", "ink", "fuzzy centre"))  # type: ignore[assignment]

    def __init__(self, X: Any = None, y: Any = None, **options: Any) -> None:
        given = options.get("constraints")
        self.method = choice("method", METHODS)
        counts = COUNTS if given is None else [count for count in COUNTS if count < len(given)]
        self.count = slider("pairs", counts, 100 if given is None else len(given))
        self.alpha, self.beta = slider("alpha", WEIGHTS, 0.8), slider("beta", WEIGHTS, 0.9)
        self.init = choice("start", ["k-means", "random"])
        super().__init__(
            X, y, own_controls=[self.method, self.count, self.alpha, self.beta, self.init], **options
        )

    def example(self, name: str) -> Dataset:
        return load(name, n_samples=200) if name == "moons" else load(name).standardized()

    def prepare(self) -> Generator[str, None, Sequence[int]]:
        self.pairs = self.supply(max(COUNTS))[: self.count.value] + self.clicked
        self.estimator = METHODS[self.method.value](
            self.n_clusters,
            alpha=self.alpha.value,
            beta=self.beta.value,
            init=self.init.value,
            random_state=self.seed,
        )
        self.steps: dict[int, Step] = {}
        for number, step in enumerate(self.estimator.steps(self.X, constraints=self.pairs)):
            if number in SHOWN_ROUNDS:
                self.steps[number] = step
            yield f"Running: round {number}"
        self.steps[number] = step
        return list(self.steps)

    def opening_stop(self) -> int:
        return 1  # At the start all the codes of a cluster are equal, and hide under its centre.

    def keep_place(self) -> Any:
        """Whoever was looking at the result wants the new result, however many rounds it takes."""
        return np.inf if 0 < self.slider.index == len(self.stops) - 1 else self.slider.value

    def frame(self, stop: int) -> Frame:
        step = self.steps[self.stops[stop]]
        free = ~self.pairs.touched(len(self.X))
        caption = step.caption
        if self.y is not None and 1 < free.sum() < len(free):
            caption += (
                f" On the {free.sum()} untouched points NMI is {nmi(self.y[free], step.labels[free]):.3f}."
            )
        return Frame(
            step.labels,
            caption,
            facts=[f"J {step.objective:.4g}"],
            title="the points",
            marks=self.link_marks(self.pairs, step.labels),
            beside=[self._codes(step)],
            model=self.estimator,
            constraints=self.pairs,
        )

    def _codes(self, step: Step) -> Frame:
        """Each part pulls a point along its own spoke, by the point's amount of it."""
        k = self.n_clusters
        angles = np.pi / 2 * np.arange(k) if k <= 2 else np.pi / 2 + 2 * np.pi / k * np.arange(k)
        spokes = np.column_stack([np.cos(angles), np.sin(angles)])
        captions = spokes * [0.9, 1] + np.where(spokes[:, 1:] > 0.1, [0, 0.25], [0, -0.25])
        marks: list[Mark] = [Lines([[0, 0], tip], color="muted", width=1) for tip in spokes]
        marks += [Text(place, f"part {part}", "muted") for part, place in enumerate(captions)]
        if "code_centers" in step.extras:
            marks.append(Dots(step.extras["code_centers"] @ spokes, np.arange(k)))
        (left, bottom), (right, top) = spokes.min(axis=0) - 0.35, spokes.max(axis=0) + 0.35
        return Frame(
            step.labels,
            title="their codes",
            points=step.extras["codes"] @ spokes,
            axes=("amount of part 0", "amount of part 1") if k == 2 else ("", ""),
            extent=(left, right, bottom, top),
            marks=marks,
        )

    def chart(self) -> "Figure":
        """The objective above the score."""
        from ..plots import subplots

        score = super().chart()
        both = subplots(2, 1, shared_xaxes=True, vertical_spacing=0.08)
        objectives = [step.objective for step in self.steps.values()]
        both.add_scatter(x=list(self.steps), y=objectives, name="J", mode="lines", row=1, col=1)
        both.add_trace(score.data[0].update(mode="lines"), row=2, col=1)
        return both.update_layout(
            showlegend=False,
            yaxis_title="objective J",
            yaxis2_title=score.layout.yaxis.title.text,
            xaxis2_title="round",
        )


factorisation = FactorisationLab
