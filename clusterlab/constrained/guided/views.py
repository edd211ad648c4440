"""The views of what a cluster is. Each learns from the pairs, and can then score any row."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from ...arrays import Floats, Ints
from ...classic.em import Mixture, log_joint
from ...constraints import Constraints
from .answers import renumbered
from .head import Head
from .mixtures import fit_mixture, telling_directions
from .pieces import Pieces, group_pieces
from .survey import Features, Survey

VIEWS = {
    "shared shape": "clusters are ellipses of one shape",
    "own shapes": "each cluster is an ellipse of its own shape",
    "graph": "clusters are joined by chains of near neighbours",
    "kernel": "smooth curved borders divide the clusters",
    "category": "clusters follow a column of categories",
}


class View(NamedTuple):
    """A fitted view: a mixture, or the weights of a softmax, on the features called `reads`."""

    reads: str
    model: Mixture | Floats

    def scores(self, features: Features, rows: Ints | slice = slice(None)) -> Floats:
        """The logarithm of each row's probability of each cluster, up to a constant."""
        table = getattr(features, self.reads)[rows]
        if isinstance(self.model, Mixture):
            return log_joint(table, self.model)
        return np.asfortranarray(table @ self.model.astype(np.float32), dtype=float)


class Views:
    """Fits the views to any pairs on one surveyed data set."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.names = [name for name in VIEWS if name != "category" or survey.category_pieces]
        # A view that is named after some features is a softmax on them. The others are mixtures.
        features = survey.features._asdict()
        self.heads = {name: Head(features[name]) for name in self.names if name in features}
        # With no pairs to go by, trust the simplest view unless it cuts twice as many edges.
        unguided = self.fit(["shared shape", "graph"], Constraints(), 0.01)
        labels = {name: view.scores(survey.features).argmax(axis=1) for name, view in unguided.items()}
        self.excess_cut = self._cut(labels["shared shape"]) / self._cut(labels["graph"])
        self.favorite = "shared shape" if self.excess_cut < 2 else "graph"
        self.unguided_labels = labels[self.favorite]

    def contenders(self, pairs: Constraints) -> list[str]:
        """Ellipses that cut across the graph sit out until there are enough pairs to vouch for them."""
        return list(self.names if self.excess_cut < 3 or self._has_many(pairs) else self.heads)

    def _has_many(self, pairs: Constraints) -> bool:
        return len(pairs) >= 10 * self.survey.n_clusters

    def fit(self, names: Collection[str], pairs: Constraints, error: float) -> dict[str, View]:
        """The named views, given that the share `error` of the answers is wrong."""
        survey, rng = self.survey, np.random.default_rng(self.survey.seed)
        rough = group_pieces(survey.pieces, pairs, survey.n_clusters, error, rng)
        views = self._mixtures(names, rough, pairs, error) if set(names) - set(self.heads) else {}
        for name, head in self.heads.items():
            if name in names:
                start = rough
                if name == "category":
                    start = group_pieces(survey.category_pieces, pairs, survey.n_clusters, error, rng)
                views[name] = View(name, head.learn(head.imitate(start), pairs, error))
        return {name: views[name] for name in names}

    def _mixtures(
        self, names: Collection[str], rough: Floats, pairs: Constraints, error: float
    ) -> dict[str, View]:
        survey, k = self.survey, self.survey.n_clusters
        rows = np.union1d(survey.sample, pairs.pairs)
        points = survey.features.plain[rows]
        local = renumbered(pairs, rows)
        starts = [np.eye(k)[survey.kmeans_labels[rows]], rough[rows]]
        if k > 1 and self._has_many(pairs):
            labels = survey.cut_up(telling_directions(survey.features.plain, pairs, k - 1), k)
            starts.append(np.eye(k)[labels[rows]])
        fits = [fit_mixture(points, survey.space.blur, start, local, error, "tied") for start in starts]
        mixture, shares, _ = max(fits, key=lambda fit: fit[2])
        views = {"shared shape": View("plain", mixture)}
        if "own shapes" in names:
            views["own shapes"] = View(
                "plain", fit_mixture(points, survey.space.blur, shares, local, error, "full")[0]
            )
        return views

    def _cut(self, labels: Ints) -> float:
        survey = self.survey
        clusters = Pieces(labels, survey.node_of, survey.graph)
        return clusters.normalized_cut(np.arange(clusters.count), survey.n_clusters)
