"""Several methods side by side on one data set."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone
lazy from plotly.graph_objects import Figure

from ..classic.chameleon import Chameleon
from ..classic.dbscan import DBSCAN
from ..classic.hac import HAC
from ..classic.kmeans import KMeans
from ..classic.mixture import GaussianMixture
from ..classic.njw import NJW
from ..datasets import Dataset
from .dbscan_ranges import epsilon_range
from .examples import drawn_or_iris
from .frame import Frame, Gesture, Lab, Tool
from .frame.film import in_words
lazy from ..plots import lines

BLANK_PAGE = Dataset("draw your own", np.array([[-3.0, -3], [3, 3]]), np.array([-1, -1]), ["x", "y"])
PAGE = (-3.3, 3.3, -3.3, 3.3)


class CompareLab(Lab):
    """Run `methods`, a list or dict of estimators, on the same points. The slider is their `n_clusters`."""

    title = "Compare"
    slider_name = "k"
    examples = (
        "moons",
        "blobs",
        "stripes",
        "unequal",
        "densities",
        "smiley",
        "spirals",
        "iris",
        BLANK_PAGE.name,
    )

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        methods: Mapping[str, Any] | Sequence[Any] | None = None,
        **options: Any,
    ) -> None:
        if methods is not None and not isinstance(methods, Mapping):
            names = [type(method).__name__ for method in methods]
            names = names if len(set(names)) == len(names) else list(map(repr, methods))
            methods = dict(zip(names, methods, strict=True))
        self.chosen = methods
        self._fitted_on: Dataset | None = None
        # By a method's name and its k, if it takes one: the settings of its last fit, and the result.
        self._fits: dict[tuple[str, int | None], tuple[dict[str, int], Frame]] = {}
        super().__init__(X, y, **options)

    def example(self, name: str) -> Dataset:
        return BLANK_PAGE if name == BLANK_PAGE.name else drawn_or_iris(name, 300)

    def tools(self) -> list[Tool]:
        return [replace(super().tools()[0], use=self._draw, hint="Drag in the first panel to add points.")]

    def _draw(self, gesture: Gesture) -> None:
        if self.data is BLANK_PAGE:
            self.edit(replace(BLANK_PAGE, X=gesture.xy, y=np.zeros(len(gesture.xy), dtype=int)))
        else:
            self.brush(gesture)

    def prepare(self) -> Sequence[int]:
        if self._fitted_on is not self.data:
            self._fitted_on, self._fits = self.data, {}
        self.methods = self.chosen or {
            "k-means": KMeans(),
            "Gaussian mixture": GaussianMixture(),
            "HAC, single link": HAC(linkage="single"),
            "DBSCAN": DBSCAN(epsilon_range(self.X, 2)[1]),
            "Chameleon": Chameleon(),
            "spectral (NJW)": NJW(),
        }
        return range(1, max(8, self.data.n_classes) + 1)

    def opening_stop(self) -> int:
        return (self.data.n_classes or 3) - 1

    def frames(self, order: Iterator[int]) -> Iterator[tuple[int, Frame] | str]:
        for stop in order:
            panels = []
            for name, method in self.methods.items():
                panels.append(self._panel(name, method, self.stops[stop]))
                yield f"Fitting {name}"
            first, *others = panels
            failures = [panel.caption for panel in panels if panel.caption]
            caption = failures[0] if failures else "Methods that find their own number of clusters ignore k."
            if self.data is BLANK_PAGE:
                caption = "Drag in the first panel to draw. Each stroke is a class of its own."
            models = {name: panel.model for name, panel in zip(self.methods, panels, strict=True)}
            facts = [f"first panel: {next(iter(self.methods))}"]
            yield stop, replace(first, caption=caption, facts=facts, beside=others, model=models)

    def _panel(self, name: str, method: Any, k: int) -> Frame:
        """A method is fitted again only when something that it depends on has changed."""
        if self.data is BLANK_PAGE:
            return Frame(np.zeros(0, dtype=int), title=name, extent=PAGE)
        offered = {"n_clusters": k, "random_state": self.seed}
        settings = {key: offered[key] for key in offered.keys() & method.get_params()}
        key = name, settings.get("n_clusters")
        if key not in self._fits or self._fits[key][0] != settings:
            self._fits[key] = settings, self._fit(name, clone(method).set_params(**settings))
        # A drawing keeps its page, so that the picture does not jump after each stroke.
        return replace(self._fits[key][1], extent=PAGE if self.data.name == BLANK_PAGE.name else None)

    def _fit(self, name: str, model: Any) -> Frame:
        try:
            labels = model.fit_predict(self.X)
        except ValueError as error:
            return replace(self.film.blank(), title=name, caption=f"{name}: {in_words(error)}")
        score = self.stage.score(labels)
        note = "" if np.isnan(score) else f"{score:.2f}"
        return Frame(labels, title=name, note=note, score=(self.stage.score_name, score), model=model)

    def chart(self) -> Figure:
        scores = np.full((len(self.methods), len(self.stops)), np.nan)
        for stop, frame in self.film.frames.items():
            for method, panel in enumerate([frame, *frame.beside]):
                scores[method, stop] = panel.score[1] if panel.score else np.nan
        series = dict(zip(self.methods, scores, strict=True))
        return lines(list(self.stops), series, x="k", y=self.stage.score_name, legend_font_size=11)


compare = CompareLab
