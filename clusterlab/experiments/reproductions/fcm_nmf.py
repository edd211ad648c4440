"""Tao et al.: FCM-NMF with pairs on wine and wdbc, beside PMF, SS-NMF and CCSR."""

from functools import partial
from itertools import product

import pandas as pd

from ...constrained.factorisation.ccsr import CCSR
from ...constrained.factorisation.fcm_nmf import FCMNMF
from ...constrained.factorisation.nmf import ConstrainedNMF
from ...constrained.factorisation.pmf import PMF
from ...constrained.factorisation.ssnmf import SSNMF
from ...datasets import Dataset
from ...metrics.intervals import summarize
from ...plots.curves import mean_curves, mean_map
from ..report import Claim, Report, Run, mean_table

# From the article: its best accuracy, and the alpha and beta at which it reports a local best.
ACCURACY = {"wine": 0.931, "wdbc": 0.9586}
WEIGHTS = {"wine": (0.8, 0.9), "wdbc": (0.7, 0.5)}
# The article's pair counts are not known. These are where we read our result.
READ_AT = {"wine": 200, "wdbc": 1000}
SWEEP_COUNT = 200


def _weighted(alpha: float, beta: float, data: Dataset) -> FCMNMF:
    return FCMNMF(data.n_classes, alpha=alpha, beta=beta)


def reproduce(run: Run, quick: bool) -> Report:
    repeats = 3 if quick else 20
    counts = [0, 200, 1000] if quick else [0, 25, 50, 100, 200, 300, 500, 1000]
    weights = [0.1, 0.5, 0.9] if quick else [0.1, 0.3, 0.5, 0.7, 0.9]
    methods = {"FCMNMF": lambda data: _weighted(*WEIGHTS[data.name], data)} | {
        method.__name__: method for method in (ConstrainedNMF, PMF, SSNMF, CCSR)
    }
    curves = run(methods, list(ACCURACY), counts, repeats)
    sweep = pd.concat(
        run({"FCMNMF": partial(_weighted, alpha, beta)}, list(ACCURACY), SWEEP_COUNT, repeats).assign(
            alpha=alpha, beta=beta
        )
        for alpha, beta in product(weights, weights)
    )
    scores = mean_curves(curves, ["accuracy", "nmi", "pair_f1"], title="Scores on all points")
    for row, claimed in enumerate(ACCURACY.values(), 1):
        label = {"text": "the article's best", "textposition": "end", "yanchor": "top", "font": {"size": 11}}
        scores.add_hline(claimed, row=row, col=1, line={"dash": "dot", "width": 1}, label=label)
    return Report(
        title="FCM-NMF with pairs on wine and wdbc",
        source="Tao Xingliu, Yu Lu and Wang Xiaoying, Army Engineering University, Nanjing.",
        protocol=(
            f"Means of {repeats} draws of uniform random pairs, on the raw columns. FCMNMF has the article's "
            "alpha and beta; all else is at its default. Accuracy is by the best matching of clusters to "
            "classes. The article's may be the Rand index, so both are given. Untouched points are those in "
            "no pair: with many pairs few are left, and a dash means fewer than two."
        ),
        claims=[claim for name in ACCURACY for claim in _claims(name, curves, sweep)],
        results=pd.concat([curves, sweep], ignore_index=True),
        tables={
            "Accuracy, all points": mean_table(curves, "accuracy"),
            "Accuracy, untouched points": mean_table(curves, "accuracy", "untouched"),
            "Rand index, all points": mean_table(curves, "rand"),
        },
        figures=[
            scores,
            mean_curves(
                curves, "accuracy", ["all", "untouched"], title="Accuracy where no pair gives it away"
            ),
            mean_map(sweep, "alpha", "beta", "accuracy", title=f"FCMNMF with {SWEEP_COUNT} uniform pairs"),
        ],
    )


def _claims(name: str, curves: pd.DataFrame, sweep: pd.DataFrame) -> list[Claim]:
    def means(score: str, count: int, scope: str = "all") -> pd.Series:
        rows = curves[(curves["dataset"] == name) & (curves["count"] == count)]
        return summarize(rows, score, scope, by=["method"]).set_index("method")["mean"]

    count = READ_AT[name]
    accuracy = means("accuracy", count)
    ranking = ", ".join(
        f"{method} {value:.3f}" for method, value in accuracy.sort_values(ascending=False).items()
    )
    surface = summarize(sweep[sweep["dataset"] == name], "accuracy", by=["alpha", "beta"]).sort_values("mean")
    worst, best = surface.iloc[0], surface.iloc[-1]
    return [
        Claim(
            f"{name}: accuracy of FCMNMF",
            f"{ACCURACY[name]:.4f} at best, well above FCM-NMF without pairs",
            f"{accuracy['FCMNMF']:.4f} with {count:,} pairs (Rand {means('rand', count)['FCMNMF']:.4f}; "
            f"untouched points {means('accuracy', count, 'untouched')['FCMNMF']:.4f}); "
            f"{means('accuracy', 0)['FCMNMF']:.4f} without",
        ),
        Claim(
            f"{name}: the weights",
            "they matter; a local best at alpha {}, beta {}".format(*WEIGHTS[name]),
            f"from {worst['mean']:.3f} at alpha {worst['alpha']}, beta {worst['beta']} to "
            f"{best['mean']:.3f} at alpha {best['alpha']}, beta {best['beta']} ({SWEEP_COUNT} pairs)",
        ),
        Claim(
            f"{name}: the baselines",
            "PMF trails; "
            + ("SS-NMF is strong, CCSR weak" if name == "wine" else "CCSR is strong, SS-NMF weak"),
            f"{ranking} ({count:,} pairs)",
        ),
    ]
