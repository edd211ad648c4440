"""The NumPy classifiers beside scikit-learn's, and the quality of DEC and IDEC.

Both sides train on all 1,797 digits, standardised, for the same number of passes, with no early stop: the
perceptrons for 100, and the MLPs (32 ReLU units, Adam at 0.02, batches of 200) for 100. DEC and IDEC have
their defaults and the raw digits; NMI is the mean of seeds 0 to 2, on all points, with 500 uniform pairs.
"""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Perceptron
from sklearn.neural_network import MLPClassifier

import clusterlab as cl

from .harness import report, report_speedup, seconds


def classifiers():
    digits = cl.datasets.load("digits").standardized()
    peer_mlp = MLPClassifier((32,), alpha=0, learning_rate_init=0.02, max_iter=100, n_iter_no_change=100)
    for name, ours, peer in [
        ("Perceptron", cl.Perceptron(max_iter=100), Perceptron(max_iter=100, tol=None)),
        ("MLP", cl.MLP(max_iter=100, tol=None), peer_mlp),
    ]:
        times = seconds(*(lambda model=model: model.fit(digits.X, digits.y) for model in (ours, peer)))
        report_speedup(f"{name} on digits, against scikit-learn", *times)


def embedded_clustering():
    digits = cl.datasets.load("digits")
    for method, count in [(cl.KMeans, 0), (cl.DEC, 0), (cl.IDEC, 0), (cl.IDEC, 500)]:
        scores = []
        for seed in range(3):
            given = (
                {"constraints": cl.Constraints.sample(digits.y, count, random_state=seed)} if count else {}
            )
            labels = method(10, random_state=seed).fit_predict(digits.X, **given)
            scores.append(cl.metrics.nmi(digits.y, labels))
        report(f"{method.__name__} on digits, {count} pairs", f"NMI {np.mean(scores):.3f}")


if __name__ == "__main__":
    warnings.simplefilter("ignore", ConvergenceWarning)
    classifiers()
    embedded_clustering()
