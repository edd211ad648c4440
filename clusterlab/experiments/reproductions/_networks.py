"""The protocol of Śmieja et al.: S3C2 and three baselines by number of pairs, scored on a test split."""

import pandas as pd

from ...datasets import load
from ...metrics.intervals import summarize
from ...plots.curves import mean_curves
from ...plots.style import log_axis
from ...words import counted
from ..report import Claim, Report, Run, mean_table
lazy from ...neural.dcpr import DCPR
lazy from ...neural.dgraph import DGraph
lazy from ...neural.idec import IDEC
lazy from ...neural.s3c2 import S3C2

PAPER = "Śmieja, Struski and Figueiredo, Neural Networks 127, 2020"
NO_FIGURES = "the authors' code runs this comparison; we have none of their figures to quote"
COUNTS, REPEATS = [100, 200, 500, 1000, 2000, 5000], 5
QUICK_COUNTS = [200, 1000, 5000]


def compare(
    run: Run, quick: bool, name: str, source: str, claimed: str, note: str = "", holdout: float = 0
) -> Report:
    """`holdout` is for a data set with no test split of its own."""

    def quiet(method: type) -> object:
        return method(n_clusters=None, verbose=False)

    counts, repeats = (QUICK_COUNTS, 1) if quick else (COUNTS, REPEATS)
    data = load(name) if holdout else (load(name, split="train"), load(name, split="test"))
    methods = [quiet(method) for method in (S3C2, DGraph, DCPR, IDEC)]
    results = run(methods, {name: data}, counts, repeats, sampler="balanced", holdout=holdout)
    sizes = results.groupby("scope")["points"].first()
    curves = mean_curves(results, ["nmi", "ari", "rand"], "held-out", title=f"{name}: the test split")
    return Report(
        title=f"S3C2 and its baselines on {name}",
        source=source,
        protocol=(
            f"All methods get the same balanced pairs (half must-link), {counted(repeats, 'draw')} a count. "
            f"Trained on {sizes['all']:,} points and scored on {sizes['held-out']:,} others. All methods "
            f"have clusterlab's defaults, which are smaller and faster than the published settings. {note}"
        ).strip(),
        claims=[Claim("S3C2 against d-graph, DCPR and IDEC", claimed, _ranking(results))],
        results=results,
        tables={
            f"{title}, test split": mean_table(results, score, "held-out")
            for score, title in [("nmi", "NMI"), ("ari", "ARI"), ("rand", "Rand index")]
        },
        figures=[curves.update_xaxes(log_axis(counts))],
    )


def _ranking(results: pd.DataFrame) -> str:
    means = summarize(results, "nmi", "held-out", by=["count", "method"]).dropna(subset="mean")
    lines = []
    for count, rows in means.groupby("count"):
        nmi = rows.set_index("method")["mean"]
        if "S3C2" in nmi and len(nmi) > 1:
            rival = nmi.drop("S3C2").idxmax()
            lines.append(f"{count:,} pairs: S3C2 {nmi['S3C2']:.3f}, {rival} {nmi[rival]:.3f}")
    return "mean NMI beside the best baseline. " + "; ".join(lines)
