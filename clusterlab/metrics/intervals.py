"""The mean of repeated runs, and how far to trust it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from ..validation import one_of

SCOPES = ("all", "untouched", "held-out")


def summarize(
    results: pd.DataFrame,
    score: str = "nmi",
    scope: str = "all",
    by: Sequence[str] = ("dataset", "method", "sampler", "wrong", "count"),
) -> pd.DataFrame:
    """The mean of one score of `experiments.run`, from `low` to `high` its 95% Student's t interval.

    `runs` counts the runs behind each mean, and `failed` those that raised. One run has no interval.
    """
    one_of(*SCOPES).check("scope", scope)
    one_of(*results.select_dtypes("number").columns).check("score", score)
    rows = results[results["scope"] == scope]
    if rows.empty:
        raise ValueError(f"These results have no {scope!r} scores. Pass holdout=0.2 to experiments.run.")
    groups = rows.assign(failed=rows["error"] != "").groupby(list(by), sort=False)
    table = groups.agg(
        mean=(score, "mean"), error=(score, "sem"), runs=(score, "count"), failed=("failed", "sum")
    )
    margin = table.pop("error") * stdtrit(np.maximum(table["runs"] - 1, 1), 0.975)
    table.insert(1, "low", table["mean"] - margin)
    table.insert(2, "high", table["mean"] + margin)
    return table.reset_index()
