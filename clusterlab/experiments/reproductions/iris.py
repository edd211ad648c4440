"""Do's thesis: S3C2 on Iris with 30 to 160 pairs, beside four methods that take seeds."""

import pandas as pd

from ...constrained.seeded.kmeans import SeededKMeans
from ...constrained.seeded.mcssgc import MCSSGC
from ...constrained.seeded.ssdbscan import SSDBSCAN
from ...constrained.seeded.ssgc import SSGC
from ...metrics.intervals import summarize
from ...plots.curves import mean_curves
from ..knowledge import seeds_worth
from ..report import Claim, Report, Run, mean_table
lazy from ...neural.s3c2 import S3C2  # Listing the reproductions must not need torch.

THESIS, DEFAULTS = "S3C2, thesis", "S3C2, defaults"
SEED_METHODS = {method.__name__: method for method in (SSGC, SSDBSCAN, SeededKMeans, MCSSGC)}


def reproduce(run: Run, quick: bool) -> Report:
    counts, repeats = ([30, 90, 160], 3) if quick else ([30, 60, 90, 120, 140, 160], 20)
    networks = {THESIS: S3C2.thesis("iris", verbose=False), DEFAULTS: S3C2(3, verbose=False)}
    results = run(networks | SEED_METHODS, ["iris"], counts, repeats, sampler="balanced")
    return Report(
        title="S3C2 on Iris",
        source="Do Van Viet, master's thesis, Vietnam National University, Hanoi, 2020.",
        protocol=(
            f"Means of {repeats} draws of balanced pairs (half must-link). The thesis does not state its "
            "sampler, its layer widths (64 here) or which flowers it scored. A seed method gets the fewest "
            f"labelled flowers that imply as many pairs, {seeds_worth(counts[0])} to "
            f"{seeds_worth(counts[-1])}; MCSSGC gets those and the pairs too. Untouched flowers are those "
            "that a method was told nothing of."
        ),
        claims=_claims(results),
        results=results,
        tables={
            f"{title}, {scope} flowers": mean_table(results, score, scope)
            for score, title in [("rand", "Rand index"), ("nmi", "NMI")]
            for scope in ("all", "untouched")
        },
        figures=[
            mean_curves(results, ["nmi", "ari", "rand"], scope, title=f"Scores on {scope} flowers")
            for scope in ("all", "untouched")
        ],
    )


def _claims(results: pd.DataFrame) -> list[Claim]:
    def span(method: str, scope: str = "all") -> str:
        means = summarize(results[results["method"] == method], "rand", scope, by=["count"])["mean"]
        return f"{means.min():.3f} to {means.max():.3f}"

    claims, times = [], []
    for method in (THESIS, DEFAULTS):
        runs = results[(results["method"] == method) & (results["scope"] == "all")]
        measured = (
            f"{span(method)} (untouched flowers: {span(method, 'untouched')}); "
            f"{(runs['rand'] == 1).sum()} of {len(runs)} runs had no wrong flower"
        )
        claimed = "above 0.996 at every count, which is less than one wrong flower a run"
        claims.append(Claim(f"Mean Rand index of {method}", claimed, measured))
        times.append(f"{method}: {runs['seconds'].mean():.2f} s a run")
    return [
        *claims,
        Claim("The seed methods", "about 0.95", "; ".join(f"{name} {span(name)}" for name in SEED_METHODS)),
        Claim("Time", "31.89 s a run, 3,827 s for 120, on a Core i5-8265U", "; ".join(times)),
    ]
