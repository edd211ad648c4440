"""Dudarin et al.: hints that correct DEC, on unit vectors, noisy Iris and news stories."""

from collections.abc import Iterator
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.optimize import linear_sum_assignment
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize
from tqdm.auto import trange

from ... import metrics
from ...arrays import Bools, Floats, Ints
from ...datasets import Dataset, load
from ...metrics.intervals import summarize
from ...plots.curves import mean_curves
from ..report import Claim, Report, Run, mean_table
lazy from ...neural.dec import DEC  # Listing the reproductions must not need torch.

Rows = Iterator[dict[str, Any]]
RULES = ("target", "gradient")
TOPICS = ("earn", "acq", "crude", "trade")  # The four largest in R8.
NEWS = ("TF-IDF", "20 SVD components")
TOY_CLAIMS = {
    "include": "the point's whole group follows, and the rest largely stays",
    "exclude": "the point's group leaves too, more slowly",
    "swap": "the two groups trade places",
    "high noise": "the corrected points move, and well-placed ones stay",
}
TOY_SCORES = {"obeyed": "hints obeyed", "followed": "kin that followed", "stayed": "others that stayed"}


def reproduce(run: Run, quick: bool) -> Report:
    # `run` deals in pairs drawn beforehand. A hint depends on the last result, so the loop is written here.
    repeats, stories = 2 if quick else 10, load("reuters")
    rows = []
    for seed in trange(repeats, desc="Seeds", leave=False, disable=None):
        for experiment in (_unit_vectors(seed), _iris(seed), _news(stories, seed)):
            rows += [{"repeat": seed, "scope": "all", **row} for row in experiment]
    results = pd.DataFrame(rows).assign(sampler="random hint", wrong=0.0, error="")
    toy, iris, news = (results[results["dataset"].isin(names)] for names in (TOY_CLAIMS, ["iris"], NEWS))
    toy_means = toy.groupby(["dataset", "method"], sort=False)[list(TOY_SCORES)].mean().round(3)
    curves = mean_curves(news, "purity", ["all", "untouched"], title="News stories")
    return Report(
        title="Feedback on DEC",
        source="Dudarin, Tronin and Yarushkina, Ulyanovsk State Technical University.",
        protocol=(
            f"Means of {repeats} seeds, with DEC at its defaults. The rule 'gradient' is our reconstruction "
            "of the article's, and 'target' is our default. Unit vectors: the first row whose group shares "
            "its cluster gets the hint, and a swap adds the first row of the other cluster; under high "
            "noise, two random strays join their group's majority, and their kin are the other strays. "
            "Iris: two random misplaced flowers swap, or one moves if no two can. News: 32 stories from "
            "each of R8's four largest topics stand in for RCV1, as TF-IDF rows and, beyond the article, "
            "reduced by SVD. Each of two rounds places five random misplaced stories. Misplaced means by "
            "the best matching of clusters to classes. Untouched points got no hint. ± is a 95% interval."
        ),
        claims=[
            *(_toy_claim(test, toy_means.loc[test]) for test in TOY_CLAIMS),
            Claim("Iris: accuracy", "0.952, and 0.983 after one swap, in one run", _rise(iris, "accuracy")),
            Claim(
                "News: purity",
                "0.25 to 0.50, and 0.75 to 0.85 after 5 to 10 hints",
                _rise(news[news["dataset"] == NEWS[0]], "purity"),
            ),
        ],
        results=results,
        tables={
            "Unit vectors": toy_means.rename(columns=TOY_SCORES).reset_index(),
            "Iris: accuracy before and after": mean_table(iris, "accuracy"),
            "News: purity by hints, all stories": mean_table(news, "purity"),
            "News: purity by hints, untouched stories": mean_table(news, "purity", "untouched"),
        },
        figures=[curves.update_xaxes(title="hints")],
    )


def _fitted(X: Floats, n_clusters: int, seed: int) -> DEC:
    return DEC(n_clusters, verbose=False, random_state=seed).fit(X)


def _unit_vectors(seed: int) -> Rows:
    rng, groups = np.random.default_rng(seed), np.arange(400) % 4
    X = np.eye(4)[groups] + rng.uniform(0, 0.1, (400, 4))
    start = _fitted(X, 2, seed)
    cluster = start.labels_
    mover = next(row for row in range(4) if (cluster[:4] == cluster[row]).sum() > 1)
    other = int(np.flatnonzero(cluster != cluster[mover])[0])
    for test, second in {"include": cluster[other], "exclude": cluster[mover], "swap": other}.items():
        kin = np.isin(groups, groups[[mover, other]] if test == "swap" else mover)
        yield from _toy_rows(test, start, X, kin, {test: [(mover, second)]})

    X = np.eye(4)[groups] + rng.uniform(0, 1, (400, 4))
    start = _fitted(X, 2, seed)
    home = np.array([np.bincount(start.labels_[groups == group]).argmax() for group in range(4)])[groups]
    strays = start.labels_ != home
    if strays.any():
        yield from _toy_rows("high noise", start, X, strays, {"include": _corrections(strays, home, 2, rng)})


def _toy_rows(test: str, start: DEC, X: Floats, kin: Bools, hints: dict[str, Any]) -> Rows:
    for rule in RULES:
        model = copy(start).feedback(X, rule=rule, **hints)
        moved, hinted = model.labels_ != start.labels_, model.hints_.any(axis=1)
        shares = [moved[hinted], moved[kin & ~hinted], ~moved[~kin]]
        scores = {name: pd.Series(share).mean() for name, share in zip(TOY_SCORES, shares, strict=True)}
        yield {"dataset": test, "method": rule, "count": hinted.sum(), **scores}


def _iris(seed: int) -> Rows:
    rng, iris = np.random.default_rng(seed), load("iris")
    X, y = np.tile(iris.X, (4, 1)) + rng.uniform(0, 0.1, (600, 4)), np.tile(np.asarray(iris.y), 4)
    start = _fitted(X, 3, seed)
    labels, home = start.labels_, _homes(y, start.labels_)
    wrong = rng.permutation(np.flatnonzero(labels != home))
    swaps = ((i, j) for i in wrong for j in wrong if labels[i] == home[j] and labels[j] == home[i])
    include = [(row, home[row]) for row in next(swaps, wrong[:1])]
    for rule in RULES:
        after = copy(start).feedback(X, include=include, rule=rule) if include else start
        for count, model in [(0, start), (2, after)]:
            yield from _scores("iris", rule, count, y, model)


def _news(stories: Dataset, seed: int) -> Rows:
    rng, y = np.random.default_rng(seed), np.arange(128) // 32
    topics = [np.flatnonzero(stories.y == stories.class_names.index(topic)) for topic in TOPICS]
    words = stories.X[np.concatenate([rng.choice(rows, 32, replace=False) for rows in topics])]
    themes = normalize(TruncatedSVD(20, random_state=seed).fit_transform(words))
    for name, X in zip(NEWS, [words, themes], strict=True):
        start = _fitted(X, 4, seed)
        home = _homes(y, start.labels_)
        for rule in RULES:
            model, rng = copy(start), np.random.default_rng(seed)
            for count in (0, 5, 10):
                if count and (include := _corrections(model.labels_ != home, home, 5, rng)):
                    model.feedback(X, include=include, rule=rule)
                yield from _scores(name, rule, count, y, model)


def _homes(y: Ints, labels: Ints) -> Ints:
    """For each point, the cluster that is matched to its class."""
    overlaps = np.zeros((y.max() + 1, y.max() + 1))
    np.add.at(overlaps, (y, labels), 1)
    return linear_sum_assignment(overlaps, maximize=True)[1][y]


def _corrections(misplaced: Bools, home: Ints, count: int, rng: Generator) -> list[tuple[int, int]]:
    return [(int(row), int(home[row])) for row in rng.permutation(np.flatnonzero(misplaced))[:count]]


def _scores(dataset: str, rule: str, count: int, y: Ints, model: DEC) -> Rows:
    for scope, rows in {"all": np.full(len(y), True), "untouched": ~model.hints_.any(axis=1)}.items():
        scores = metrics.scores(y[rows], model.labels_[rows])
        yield {"dataset": dataset, "method": rule, "count": count, "scope": scope, **scores}


def _toy_claim(test: str, means: pd.DataFrame) -> Claim:
    measured = [
        f"{rule}: " + ", ".join(f"{value:.0%} {name}" for name, value in means.loc[rule].items())
        for rule in RULES
    ]
    return Claim(f"Unit vectors: {test}", TOY_CLAIMS[test], "; ".join(measured))


def _rise(results: pd.DataFrame, score: str) -> str:
    table = summarize(results, score, by=["method", "count"])
    return "; ".join(
        f"{rule}: " + " to ".join(f"{r.mean:.3f} (±{r.high - r.mean:.3f})" for r in rows.itertuples())
        for rule, rows in table.groupby("method", sort=False)
    )
