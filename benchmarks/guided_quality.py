"""How well GuidedClustering clusters, with its defaults. Nothing here is timed.

    python -m benchmarks.guided_quality PART [PART ...] [--draws N]

PART is tables, iris, wrong, mnist, fashion, mnist-flat, fashion-flat or questions; each takes minutes.
Draw d takes its uniform pairs with seed d. Except in `questions`, a data set is surveyed once, with seed 0,
and refitted to each draw. Pictures are fitted on the training split and scored on the test split.
"""

import argparse
from functools import cache, partial

import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD
from sklearn.preprocessing import normalize

import clusterlab as cl

from .harness import outside_data, report

TABLES = ["iris", "wine", "wdbc", "seeds", "ionosphere", "digits", "pendigits", "letter", "reuters"]


def all_names():
    return TABLES + sorted(path.stem for path in (outside_data() / "shapes").glob("*.csv"))


@cache
def surveyed(name):
    """The data, a model to refit, and its ARI with no pairs."""
    data = cl.datasets.load(name, **({"split": "all"} if name == "reuters" else {}))
    model = cl.GuidedClustering(data.n_classes, random_state=0).fit(data.X)
    return data, model, cl.metrics.ari(data.y, model.labels_)


def half_n_pairs(data, draw, wrong=0.0):
    return cl.Constraints.sample(data.y, min(len(data.y) // 2, 2000), wrong=wrong, random_state=draw)


@cache
def guided_ari(name, draw):
    data, model, _ = surveyed(name)
    return cl.metrics.ari(data.y, model.refit(half_n_pairs(data, draw)).labels_)


def tables(draws=10):
    print("| ARI | no pairs | GuidedClustering | PCKMeans | MPCKMeans | k-means |")
    rows = []
    for name in all_names():
        data, _, unguided = surveyed(name)
        if sparse.issparse(data.X):  # The peers would take minutes a draw on 2,000 dense columns.
            X = given = normalize(TruncatedSVD(100, random_state=0).fit_transform(data.X))
        else:
            X, given = data.standardized().X, data.X
        scores = []
        for draw in range(draws):
            options, pairs = {"n_clusters": data.n_classes, "random_state": draw}, half_n_pairs(data, draw)
            peers = [peer(**options).fit(X, constraints=pairs) for peer in (cl.PCKMeans, cl.MPCKMeans)]
            peers += [cl.KMeans(**options).fit(points) for points in (X, given)]
            scores.append([guided_ari(name, draw), *(cl.metrics.ari(data.y, peer.labels_) for peer in peers)])
        means = np.mean(scores, axis=0)
        rows.append([unguided, *means[:3], means[3:].max()])  # k-means gets the better of the two scalings.
        print(f"| {name} |", *(f"{score:.3f} |" for score in rows[-1]), flush=True)
    print("| mean |", *(f"{score:.3f} |" for score in np.mean(rows, axis=0)))
    _, ours, *peers, kmeans = np.transpose(rows)
    for name, peer in zip(["PCKMeans", "MPCKMeans"], peers, strict=True):
        ratio = np.mean(1 - ours) / np.mean(1 - peer)
        report(f"mean 1 - ARI over that of {name}", f"{ratio:.2f}", "at most 0.5", ratio <= 0.5)
    lead = np.min(ours - kmeans)
    report("smallest lead over k-means", f"{lead:+.3f}", "at least -0.05", lead >= -0.05)


def iris(draws=20):
    data, model, _ = surveyed("iris")
    for count, target in [(30, 0.955), (160, 0.98)]:
        samples = (cl.Constraints.sample(data.y, count, random_state=draw) for draw in range(draws))
        rand = np.mean([cl.metrics.rand(data.y, model.refit(pairs).labels_) for pairs in samples])
        report(f"Iris, Rand index, {count} pairs", f"{rand:.4f}", target, rand >= target)


def wrong(draws=10):
    print("| | ARI, no pairs | all right | 10% wrong | doubted that are wrong | wrong that are doubted |")
    rows = []
    for name in all_names():
        data, model, unguided = surveyed(name)
        scores = []
        for draw in range(draws):
            clean, pairs = guided_ari(name, draw), half_n_pairs(data, draw, wrong=0.1)
            ari = cl.metrics.ari(data.y, model.refit(pairs).labels_)
            found = model.doubted_pairs_.violations(data.y)
            precision, recall = found / max(len(model.doubted_pairs_), 1), found / pairs.violations(data.y)
            scores.append([unguided, clean, ari, precision, recall])
        rows.append(np.mean(scores, axis=0))
        print(f"| {name} |", *(f"{score:.3f} |" for score in rows[-1]), flush=True)
    unguided, clean, noisy, *_ = means = np.mean(rows, axis=0)
    print("| mean |", *(f"{score:.3f} |" for score in means))
    kept = (noisy - unguided) / (clean - unguided)
    report("share of the gain kept with 10% wrong", f"{kept:.2f}", "at least 2/3", kept >= 2 / 3)


def pictures(name, image_shape, targets, draws=5):
    train, test = (cl.datasets.load(name, split=split) for split in ("train", "test"))
    model = cl.GuidedClustering(10, image_shape=image_shape, random_state=0).fit(train.X)
    features = model._views.survey.describe(test.X)  # The half of `predict` that no refit changes.
    for count in (0, 200, 1000, 5000, 10_000):
        scores = []
        for draw in range(draws if count else 1):
            model.refit(cl.Constraints.sample(train.y, count, random_state=draw))
            scores.append(100 * cl.metrics.accuracy(test.y, model._blended(features).argmax(axis=1)))
        what = f"{name}, {'edges' if image_shape else 'flat'}, {count:,} pairs"
        met = np.mean(scores) >= targets[count] if count in targets else None
        report(what, f"{np.mean(scores):.2f} ± {np.std(scores):.2f}", targets.get(count, ""), met)


def questions(draws=10):
    print("| NMI | random, 200 | random, 70 | explore, 70 | minmax, 70 | uncertainty, 70 |")
    rows = []
    for name in ["iris", "wine", "wdbc", "digits", "pendigits"]:
        data, scores = cl.datasets.load(name), []
        for draw in range(draws):
            interview = cl.Interview(data.X, data.n_classes, random_state=draw)
            for strategy, count in [
                ("random", 200),
                *((s, 70) for s in ("random", "explore", "minmax", "uncertainty")),
            ]:
                interview.strategy = strategy
                scores.append(cl.metrics.nmi(data.y, interview.simulate(data.y, count).model.labels_))
                while interview.undo():
                    pass
        rows.append(np.reshape(scores, (draws, -1)).mean(axis=0))
        print(f"| {name} |", *(f"{score:.3f} |" for score in rows[-1]), flush=True)
    means = np.mean(rows, axis=0)
    print("| mean |", *(f"{score:.3f} |" for score in means))
    report("mean NMI, 70 chosen questions", f"{means[-1]:.3f}", f"{means[0]:.3f}", means[-1] >= means[0])


PARTS = {
    "tables": tables,
    "iris": iris,
    "wrong": wrong,
    "mnist": partial(pictures, "mnist", (28, 28), {200: 92.3, 1000: 96.2, 5000: 97.5, 10_000: 98.0}),
    "fashion": partial(pictures, "fashion-mnist", (28, 28), {1000: 73, 5000: 82, 10_000: 85}),
    "mnist-flat": partial(pictures, "mnist", None, {1000: 92.3}),
    "fashion-flat": partial(pictures, "fashion-mnist", None, {}),
    "questions": questions,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--draws", type=int)
    arguments = parser.parse_args()
    outside_data()
    for part in arguments.parts:
        PARTS[part](**({"draws": arguments.draws} if arguments.draws else {}))
