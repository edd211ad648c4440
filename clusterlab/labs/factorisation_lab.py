"""A factorisation with pairs, round by round: the points on one side and their codes on the other."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
lazy from plotly.graph_objects import Figure

from ..constrained.factorisation.fcm_nmf import FCMNMF
from ..constrained.factorisation.nmf import ConstrainedNMF
from ..datasets import Dataset, load
from ..metrics import nmi
from ..steps import Step
from .frame import Dots, Frame, Lines, Mark, StepsLab, Text, choice, slider
from .pairs_lab import PairsLab

METHODS = {"FCM-NMF": FCMNMF, "NMF": ConstrainedNMF}
COUNTS = [0, 10, 25, 50, 100, 150, 200, 300, 500, 1000]
WEIGHTS = [0.0, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 1.0, 2.0]
SHOWN_ROUNDS = {0, *np.geomspace(1, 300, 45).round().astype(int).tolist()}  # Early rounds change the most.


class FactorisationLab(PairsLab, StepsLab):
    """Step through FCM-NMF or constrained NMF. Set the number of pairs and their weights, or click pairs."""

    title = "Factorisation"
    slider_name = "round"
    objective_name = "objective J"
    unlisted = ("start",)
    examples = ("wine", "wdbc", "iris", "moons")
    legend = (*PairsLab.legend, ("⬤", "ink", "centre"))  # type: ignore[assignment]

    def __init__(self, X: Any = None, y: Any = None, **options: Any) -> None:
        given = options.get("constraints")
        self.method = choice("method", METHODS)
        counts = COUNTS if given is None else [count for count in COUNTS if count < len(given)]
        self.count = slider("pairs", counts, 100 if given is None else len(given))
        self.alpha, self.beta = slider("alpha", WEIGHTS, 0.8), slider("beta", WEIGHTS, 0.9)
        self.init = choice("start", ["random", "k-means"])
        super().__init__(
            X, y, own_controls=[self.method, self.count, self.alpha, self.beta, self.init], **options
        )

    def example(self, name: str) -> Dataset:
        return load(name, n_samples=200) if name == "moons" else load(name).standardized()

    def run(self) -> Iterator[Step]:
        self.pairs = self.supply(max(COUNTS))[: self.count.value] + self.clicked
        self.estimator = METHODS[self.method.value](
            self.n_clusters,
            alpha=self.alpha.value,
            beta=self.beta.value,
            init=self.init.value,
            random_state=self.seed,
        )
        return self.estimator.steps(self.X, constraints=self.pairs)

    def prepare(self) -> Generator[str, None, Sequence[int]]:
        """Only some of the rounds are kept, since each holds all the codes."""
        kept = {}
        for number, step in enumerate(self.run()):
            if number in SHOWN_ROUNDS:
                kept[number] = step
            yield f"Running: round {number}"
        kept[number] = step
        self.steps = list(kept.values())
        return list(kept)

    def frame(self, stop: int) -> Frame:
        return replace(super().frame(stop), cursors={"x": stop})

    def draw(self, step: Step) -> Frame:
        untouched, note = ~self.pairs.touched(len(self.X)), ""
        if self.y is not None and 1 < untouched.sum() < len(untouched):
            note = f"NMI {nmi(self.y[untouched], step.labels[untouched]):.3f}"
        return Frame(
            step.labels,
            step.caption,
            facts=[f"J {step.objective:.4g}"],
            title=f"{untouched.sum():,} untouched points",
            note=note,
            marks=self.link_marks(self.pairs, step.labels),
            beside=[self._codes(step)],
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
            title="the codes",
            points=step.extras["codes"] @ spokes,
            axes=("amount of part 0", "amount of part 1"),
            small=k != 2,  # Only two spokes can be axes.
            extent=(left, right, bottom, top),
            marks=marks,
        )

    def chart(self) -> Figure:
        """The rounds are spaced as on the slider."""
        places, every = np.arange(len(self.stops)), 1 + len(self.stops) // 6
        chart = super().chart().update_traces(x=places, text=self.stops, hovertemplate="round %{text}: %{y}")
        return chart.update_xaxes(tickvals=places[::every], ticktext=self.stops[::every])


factorisation = FactorisationLab
