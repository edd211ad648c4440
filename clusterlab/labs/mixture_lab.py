"""EM fitting ellipses, and MDL choosing how many."""

from collections.abc import Iterable
from typing import Any

import numpy as np
lazy from plotly.graph_objects import Figure

from ..classic.mixture import GaussianMixture
from ..steps import Step
from ..validation import one_of
from ..words import counted
from .cluster_count import GIVEN_CLUSTERS
from .frame import Dots, Frame, Mark, StepsLab, choice, ellipse, slider
from .frame.controls import set_value
lazy from ..plots import lines


class MixtureLab(StepsLab):
    """Step through EM from a random start. With `n_clusters="mdl"`, step through merges from 12 to 1."""

    title = "Gaussian mixture"
    objective_name = "−log-likelihood"
    examples = ("densities", "stripes", "unequal", "blobs", "moons", "iris")
    legend = (("⬤", "ink", "mean"), ("◯", "ink", "one and two standard deviations"))
    match_colors = True

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        n_clusters: int | str | None = None,
        covariance_type: str = "full",
        **options: Any,
    ) -> None:
        (GIVEN_CLUSTERS | one_of("mdl")).check("n_clusters", n_clusters)
        counts = range(1, max(12, n_clusters if isinstance(n_clusters, int) else 0) + 1)
        self.count, self._given = slider("k", [*counts, "mdl"]), n_clusters
        self.covariance = choice("covariance", ["full", "diag", "tied"], covariance_type)
        super().__init__(X, y, own_controls=[self.count, self.covariance], **options)

    @property
    def by_mdl(self) -> bool:
        return self.count.value == "mdl"

    def fit_controls(self) -> None:
        if not self.by_mdl:
            set_value(self.count, self._given or int(np.clip(self.data.n_classes or 3, 2, 12)))

    def run(self) -> Iterable[Step]:
        self.estimator = GaussianMixture(
            self.count.value,
            covariance_type=self.covariance.value,
            max_clusters=12,
            init="k-means" if self.by_mdl else "random",
            random_state=self.seed,
        )
        steps = self.estimator.steps(self.X)
        return (step for step in steps if not self.by_mdl or step.extras["phase"] != "round")

    def draw(self, step: Step) -> Frame:
        centers, axes = self.view.project(step.extras["centers"]), self.view.axes
        marks: list[Mark] = [
            ellipse(center, width**2 * axes.T @ covariance @ axes, cluster=c, fill=0.07, width=3 - width)
            for c, (center, covariance) in enumerate(zip(centers, step.extras["covariances"], strict=True))
            for width in (1, 2)
        ]
        return Frame(
            step.labels,
            step.caption,
            facts=[counted(len(centers), "Gaussian")],
            marks=[*marks, Dots(centers, np.arange(len(centers)))],
            memberships=step.extras["memberships"],
            cursors={"x": len(centers)} if self.by_mdl else None,
        )

    def chart(self) -> Figure:
        if not self.by_mdl or self.film.failed:
            return super().chart()
        misfits = {len(step.extras["centers"]): step.objective for step in self.steps}
        curves = {
            "description length": list(self.estimator.mdl_.values()),
            "−ℓ alone": [*misfits.values()],
        }
        return lines(list(misfits), curves, x="Gaussians", y="cost")


mixture = MixtureLab
