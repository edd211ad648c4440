"""Several methods on the same draws of pairs, as mean curves."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
lazy import pandas as pd
lazy from plotly.graph_objects import Figure

lazy from ..metrics.intervals import summarize
lazy from ..plots import figure
lazy from ..plots.curves import banded_curves


class Race:
    """Keeps every score, so that a method which joins later costs only its own runs."""

    def __init__(self) -> None:
        self.scores: dict[tuple[str, int, int], float] = {}  # By method, draw and number of pairs.

    def run(
        self, draw: int, runners: Mapping[str, Callable[[int], float]], counts: Sequence[int]
    ) -> Iterator[None]:
        """Pauses before each run. A runner gives its score on the first so many pairs of this draw."""
        for name, runner in runners.items():
            for count in counts:
                if (name, draw, count) not in self.scores:
                    yield None
                    try:
                        score = runner(count)
                    except Exception:  # A gap in its curve. Choosing the method shows the error.
                        score = np.nan
                    self.scores[name, draw, count] = score

    def chart(self, names: Sequence[str], x: str, score_name: str) -> Figure:
        """Means with their 95% intervals. A curve stops where half the draws have no answer."""
        rows = [(*run, score) for run, score in self.scores.items() if run[0] in names]
        runs = pd.DataFrame(rows, columns=["curve", "draw", "count", "score"]).assign(scope="all", error="")
        answered = runs["score"].notna().groupby([runs["curve"], runs["count"]]).transform("mean")
        runs["score"] = runs["score"].where(answered > 0.5)
        curves = banded_curves(summarize(runs, "score", by=["curve", "count"]), "count", names, size=5)
        y = f"mean {score_name} of {runs['draw'].nunique()} draws"
        return figure(*curves, x=x, y=y, showlegend=True)
