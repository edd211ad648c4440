"""Plant seeds by clicking, and see what each seed method grows from them."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets
import numpy as np

from ..arrays import NOISE, Ints
from ..constrained.seeded.kmeans import SeededKMeans
from ..constrained.seeded.mcssgc import MCSSGC
from ..constrained.seeded.ssdbscan import SSDBSCAN
from ..constrained.seeded.ssgc import SSGC
from ..constraints import Constraints
from ..datasets import Dataset, load
from ..experiments.knowledge import sample_seeds
from ..metrics import nmi
from ..steps import Step
from ..validation import check_seeds
from .frame import Dots, Frame, Gesture, Mark, StepsLab, Tool, choice, links, slider
from .frame.controls import options_for
from .pairs_lab import PairsLab

METHODS = ["seeded k-means", "pinned k-means", "SSDBSCAN", "SSGC", "MCSSGC"]
MAX_SEEDS = 30
MAX_DRAWN_EDGES = 3000


class PlantingLab(PairsLab):
    """Its seeds are the given `seeds`, or else a sample from the true labels, and those clicked."""

    match_colors = False
    examples = ("stripes", "smiley", "densities", "blobs", "moons", "iris")
    legend = (("⬤", "ink", "seed"), ("◯", "bad", "wrong seed"))  # type: ignore[assignment]

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        method: str = "SSDBSCAN",
        seeds: Any = None,
        more_controls: Sequence[widgets.Widget] = (),
        **options: Any,
    ) -> None:
        given = options.get("constraints")
        self.method = choice("method", METHODS, "MCSSGC" if given else method)
        self._given_seeds = None if seeds is None else np.asarray(seeds)
        super().__init__(X, y, own_controls=[self.method, *more_controls], **options)

    def example(self, name: str) -> Dataset:
        return load(name) if name == "iris" else load(name, n_samples=300)

    def fit_controls(self) -> None:
        if self._given_seeds is not None:
            check_seeds(self._given_seeds, len(self.X))

    @property
    def seeds(self) -> Ints:
        """The seeds on screen: a class for each row, or -1."""
        raise NotImplementedError

    def on_offer(self) -> int:
        if self._given_seeds is not None:
            return int(np.sum(self._given_seeds != NOISE))
        return 0 if self.y is None else min(int(np.sum(self.y != NOISE)), max(MAX_SEEDS, 3 * self.n_clusters))

    def planted(self, count: int) -> Ints:
        """The first `count` seeds on offer, and then the clicks."""
        seeds, count = np.full(len(self.X), NOISE), min(count, self.on_offer())
        if self._given_seeds is not None:
            rows = np.flatnonzero(self._given_seeds != NOISE)[:count]
            seeds[rows] = self._given_seeds[rows]
        elif self.y is not None:
            seeds = sample_seeds(self.y, count, balanced=True, random_state=self.seed)
        for row, label in self.edits.get("planted", {}).items():
            seeds[row] = label
        return seeds

    def task(self, seeds: Ints) -> tuple[Any, dict[str, Any]]:
        """The chosen estimator, and what to tell it."""
        if self.method.value == "MCSSGC":
            return MCSSGC(), {"seeds": seeds, "constraints": (self._given or Constraints()) + self.clicked}
        if self.method.value.endswith("k-means"):
            k, pinned = max(self.n_clusters, seeds.max() + 1), self.method.value == "pinned k-means"
            return SeededKMeans(int(k), pinned=pinned, random_state=self.seed), {"seeds": seeds}
        return SSDBSCAN() if self.method.value == "SSDBSCAN" else SSGC(), {"seeds": seeds}

    def tools(self) -> list[Tool]:
        return [
            Tool("Plant", "click", self._plant, "Click a point; again for another class."),
            Tool("Uproot", "click", partial(self._set, NOISE), "Click a seed to remove it."),
            *super().tools(),
        ]

    def _plant(self, gesture: Gesture) -> None:
        """A new seed takes its true class, or where that is unknown the class of the last click."""
        for row in gesture.rows:
            if (label := self.seeds[row]) != NOISE:
                self._set((label + 1) % max(self.n_clusters, label + 1), gesture)
            elif self.y is not None and self.y[row] != NOISE:
                self._set(self.y[row], gesture)
            else:
                self._set(self.edits.get("last_class", 0), gesture)

    def _set(self, label: int, gesture: Gesture) -> None:
        for row in gesture.rows:
            last = self.edits.get("last_class", 0) if label == NOISE else int(label)
            self.edit(planted=self.edits.get("planted", {}) | {row: int(label)}, last_class=last)

    def _link_up(self, must: bool, gesture: Gesture) -> None:
        """Only one of the methods takes pairs."""
        with self.changing():
            self.method.value = "MCSSGC"
            super()._link_up(must, gesture)

    def knowledge_marks(self, told: dict[str, Any], labels: Ints | None) -> list[Mark]:
        seeds = told["seeds"]
        rows = np.flatnonzero(seeds != NOISE)
        wrong = rows[:0] if self.y is None else rows[seeds[rows] != self.y[rows]]
        pairs = self.link_marks(told["constraints"], labels) if "constraints" in told else []
        return [*pairs, Dots(self.xy[rows], seeds[rows]), Dots(self.xy[wrong], style="ring", color="bad")]


class SeedsLab(PlantingLab):
    """Drag the number of seeds, or click a point to plant one. `.seeds` hands them back.

    `method` is "seeded k-means", "pinned k-means", "SSDBSCAN", "SSGC" or "MCSSGC".
    """

    title = "Seeds"
    slider_name = "seeds"

    @property
    def seeds(self) -> Ints:
        return self.planted(self.slider.value)

    def prepare(self) -> Sequence[int]:
        return np.unique(np.linspace(0, self.on_offer(), MAX_SEEDS + 1).round().astype(int)).tolist()

    def opening_stop(self) -> int:
        last = len(self.stops) - 1
        return last if self._given_seeds is not None else min(self.n_clusters, last)

    def frame(self, stop: int) -> Frame:
        seeds = self.planted(self.stops[stop])
        model, told = self.task(seeds)
        try:
            labels = model.fit_predict(self.X, **told)
        except ValueError as error:  # Keep the seeds and pairs in sight, so that the user can mend them.
            frame = self.film.blank(error)
            frame.marks = self.knowledge_marks(told, None)
            return frame
        free, classes = seeds == NOISE, len(set(seeds) - {NOISE})
        caption = f"{np.sum(~free)} seeds name {classes} of the {max(self.n_clusters, classes)} classes."
        if self.y is not None and free.sum() > 1:
            caption += f" On the other points NMI is {nmi(self.y[free], labels[free]):.3f}."
        if hasattr(model, "threshold_"):
            caption += f" The graph is cut at θ = {model.threshold_}."
        marks = self.knowledge_marks(told, labels)
        return Frame(labels, caption, marks=marks, model=model, constraints=told.get("constraints"))


class SeedStepsLab(PlantingLab, StepsLab):
    """Step through a seed method, with the tree or graph along which its labels travel."""

    title = "Seeds, step by step"
    objective_name = "SSE"

    def __init__(self, X: Any = None, y: Any = None, **options: Any) -> None:
        self.count = slider("seeds", range(MAX_SEEDS + 1))
        super().__init__(X, y, more_controls=[self.count], **options)

    def fit_controls(self) -> None:
        super().fit_controls()
        wanted = self.n_clusters if self._given_seeds is None else self.on_offer()
        self.count.options = options_for(range(max(self.on_offer(), 1) + 1))
        self.count.value = min(wanted, self.on_offer())

    @property
    def seeds(self) -> Ints:
        return self.planted(self.count.value)

    def run(self) -> Iterable[Step]:
        self.estimator, self.told = self.task(self.seeds)
        return self.estimator.steps(self.X, **self.told)

    def draw(self, step: Step) -> Frame:
        done = step.extras["phase"] == "done"
        marks = self.knowledge_marks(self.told, step.labels if done else None)
        if "edges" in step.extras:
            marks.insert(0, links(self.xy, step.extras["edges"][:MAX_DRAWN_EDGES], color="muted", width=1))
        if "centers" in step.extras:
            marks.append(Dots(self.view.project(step.extras["centers"]), style="ring"))
        waiting = step.labels == NOISE
        return Frame(
            step.labels,
            step.caption,
            marks=marks,
            faint=None if done else waiting,
            facts=None if done else [f"{np.mean(~waiting):.0%} labelled"],
            constraints=self.told.get("constraints"),
        )


seeds = SeedsLab
seed_steps = SeedStepsLab
