"""What a reproduction hands back: our results beside the source's claims, as text and as a page."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from typing import Any, NamedTuple

import pandas as pd

from ..metrics.intervals import summarize

Run = Callable[..., pd.DataFrame]

STYLE = """body { font: 16px/1.5 system-ui, sans-serif; max-width: 70em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse }
th, td { padding: .25em .8em; text-align: left; border-bottom: 1px solid #ccc }"""


class Claim(NamedTuple):
    what: str
    claimed: str
    measured: str


@dataclass(frozen=True, eq=False)
class Report:
    """`protocol` states the sampler and the settings. `results` holds every run, from `experiments.run`."""

    title: str
    source: str
    protocol: str
    claims: list[Claim]
    results: pd.DataFrame
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    figures: list[Any] = field(default_factory=list)

    def failures(self) -> pd.DataFrame:
        failed = self.results[(self.results["error"] != "") & (self.results["scope"] == "all")]
        return failed.groupby(["dataset", "method", "error"]).size().reset_index(name="runs")

    def _tables(self) -> dict[str, pd.DataFrame]:
        failures = self.failures()
        return self.tables | ({"Failed runs": failures} if len(failures) else {})

    def text(self) -> str:
        claims = [
            f"{what}\n  source: {claimed}\n  ours:   {measured}" for what, claimed, measured in self.claims
        ]
        tables = [f"{title}\n{table.to_string(index=False)}" for title, table in self._tables().items()]
        heading = [
            self.title,
            textwrap.fill(f"Source: {self.source}", 100),
            textwrap.fill(self.protocol, 100),
        ]
        return "\n\n".join(heading + tables + claims)

    def html(self) -> str:
        """One page that works offline."""
        claims = pd.DataFrame(self.claims, columns=["Claim", "The source", "Ours"])
        parts = [
            f'<!doctype html><html lang="en"><meta charset="utf-8"><title>{escape(self.title)}</title>',
            f"<style>{STYLE}</style><h1>{escape(self.title)}</h1>",
            f"<p>Source: {escape(self.source)}</p><p>{escape(self.protocol)}</p>",
            claims.to_html(index=False, border=0),
        ]
        for number, figure in enumerate(self.figures):
            parts.append(figure.to_html(full_html=False, include_plotlyjs=number == 0))
        for title, table in self._tables().items():
            parts.append(f"<h2>{escape(title)}</h2>{table.to_html(index=False, border=0)}")
        return "\n".join(parts)


def mean_table(results: pd.DataFrame, score: str = "nmi", scope: str = "all") -> pd.DataFrame:
    """Means to three decimals: a row for each data set and method, and a column for each pair count."""
    means = summarize(results, score, scope, by=["dataset", "method", "count"])
    means["mean"] = means["mean"].map("{:.3f}".format).replace("nan", "-")
    table = means.pivot_table(
        "mean", ["dataset", "method"], "count", aggfunc="first", fill_value="-", sort=False
    )
    return table.rename_axis(columns=None).reset_index()
