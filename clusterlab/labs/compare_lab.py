"""Several methods side by side on one data set."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import clone

from ..classic.chameleon import Chameleon
from ..classic.dbscan import DBSCAN
from ..classic.hac import HAC
from ..classic.kmeans import KMeans
from ..classic.mixture import GaussianMixture
from ..classic.njw import NJW
from ..datasets import Dataset, load
from .dbscan_lab import epsilon_range
from .frame import Frame, Gesture, Lab, Tool
from .frame.film import in_words

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

BLANK_PAGE = Dataset("draw your own", np.array([[-3.0, -3], [3, 3]]), np.array([-1, -1]), ["x", "y"])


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
        super().__init__(X, y, **options)

    def example(self, name: str) -> Dataset:
        if name == BLANK_PAGE.name:
            return BLANK_PAGE
        return load(name) if name == "iris" else load(name, n_samples=300)

    def tools(self) -> list[Tool]:
        return [replace(super().tools()[0], use=self._draw, hint="Drag in the first panel to add points.")]

    def _draw(self, gesture: Gesture) -> None:
        if self.data is BLANK_PAGE:
            self.edit(replace(BLANK_PAGE, X=gesture.xy, y=np.zeros(len(gesture.xy), dtype=int)))
        else:
            self.brush(gesture)

    def prepare(self) -> Sequence[int]:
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
        # A drawing keeps its page, so that the picture does not jump after each stroke.
        extent = (-3.3, 3.3, -3.3, 3.3) if self.data.name == BLANK_PAGE.name else None
        if self.data is BLANK_PAGE:
            return Frame(np.zeros(0, dtype=int), title=name, extent=extent)
        settings = {"n_clusters": k, "random_state": self.seed}
        model = clone(method).set_params(
            **{key: settings[key] for key in settings.keys() & method.get_params()}
        )
        try:
            labels = model.fit_predict(self.X)
        except ValueError as error:
            return replace(self.film.blank(), title=name, caption=f"{name}: {in_words(error)}", extent=extent)
        score = self.stage.score_name, self.stage.score(labels)
        return Frame(labels, title=f"{name} · {score[1]:.2f}", score=score, model=model, extent=extent)

    def chart(self) -> "Figure":
        from ..plots import lines

        scores = np.full((len(self.methods), len(self.stops)), np.nan)
        for stop, frame in self.film.frames.items():
            for method, panel in enumerate([frame, *frame.beside]):
                scores[method, stop] = panel.score[1] if panel.score else np.nan
        series = dict(zip(self.methods, scores, strict=True))
        return lines(list(self.stops), series, x="k", y=self.stage.score_name, legend_font_size=11)


compare = CompareLab
