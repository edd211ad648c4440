"""Scores of repeated runs as mean curves with 95% bands, and as a map over two settings."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from .. import palette
from ..metrics.intervals import summarize
from .style import marker, plain, subplots

AT_MOST_ONE = {"nmi", "ari", "rand", "accuracy", "purity", "pair_f1", "noise"}
TITLES = {
    "nmi": "NMI",
    "ari": "ARI",
    "rand": "Rand index",
    "pair_f1": "pair F1",
    "count": "pairs",
    "wrong": "share of wrong answers",
}


def mean_curves(
    results: pd.DataFrame,
    score: str | Sequence[str] = "nmi",
    scope: str | Sequence[str] = "all",
    *,
    x: str = "count",
    title: str = "",
) -> go.Figure:
    """A curve for each method in a table from `experiments.run`, with the 95% interval of its mean.

    Each data set has a row of panels, and each score and scope a column. The subtitle states the sampler.
    """
    scores, scopes = ([given] if isinstance(given, str) else list(given) for given in (score, scope))
    panels = [(score, scope) for score in scores for scope in scopes]
    if x not in results:
        raise ValueError(f"The results have no column {x!r}. Choose from {', '.join(results.columns)}.")
    # Runs under different conditions never share a mean: each condition gets its own curve.
    curve = results["method"].astype(str)
    for setting in ("sampler", "wrong", "count"):
        if setting != x and results.groupby(["method", x])[setting].nunique().max() > 1:
            curve = curve + f", {setting} " + results[setting].astype(str)
    results = results.assign(curve=curve)
    datasets, curves = list(results["dataset"].unique()), list(curve.unique())

    names = [f"{dataset}, {scope} points" for dataset in datasets for _, scope in panels]
    figure = subplots(
        len(datasets), len(panels), names, horizontal_spacing=0.11, vertical_spacing=0.32 / len(datasets)
    )
    for column, (score, scope) in enumerate(panels, 1):
        table = summarize(results, score, scope, by=["dataset", "curve", x]).sort_values(x)
        if score in AT_MOST_ONE:
            table["high"] = table["high"].clip(upper=1)
        for dataset, rows in table.groupby("dataset"):
            traces = banded_curves(rows, x, curves)
            for trace in traces:
                if any(earlier.name == trace.name for earlier in figure.data):
                    trace.showlegend = False
            figure.add_traces(traces, datasets.index(dataset) + 1, column)
        figure.update_yaxes(title=TITLES.get(score, plain(score)), title_standoff=4, col=column)
    if len(scopes) > 1 and len(scores) == 1:
        for row in range(len(datasets)):
            figure.update_yaxes(matches=f"y{row * len(panels) + 1}" if row else "y", row=row + 1)
    figure.update_xaxes(title=TITLES.get(x, plain(x)), row=len(datasets))
    samplers = plain(" and ".join(results["sampler"].unique()))
    method = f"Mean of {results['repeat'].nunique()} {samplers} draws, with its 95% interval"
    return figure.update_layout(
        title={"text": plain(title), "subtitle": {"text": method}} if title else {"text": method},
        height=150 + 270 * len(datasets),
        margin={"t": 95 if title else 75},
        legend={"orientation": "v", "x": 1.02, "yanchor": "top"},
        hovermode="x unified",
    )


def banded_curves(summary: pd.DataFrame, x: str, curves: Sequence[str], size: float = 8) -> list[go.Scatter]:
    """From a table of `summarize` by "curve" and `x`. The bands come first, so that none tints a line."""
    drawn = [
        _band_and_mean(points, x, plain(name), curves.index(name), size)
        for name, points in summary.groupby("curve")
    ]
    return [band for band, _ in drawn] + [mean for _, mean in drawn]


def _band_and_mean(
    points: pd.DataFrame, x: str, name: str, number: int, size: float
) -> tuple[go.Scatter, go.Scatter]:
    color = palette.color(number)
    known = points.dropna(subset="low")
    band = go.Scatter(
        x=np.concatenate([known[x], known[x][::-1]]),
        y=np.concatenate([known["low"], known["high"][::-1]]),
        mode="none",
        fill="toself",
        fillcolor=color,
        opacity=0.15,
        hoverinfo="skip",
        legendgroup=name,
        showlegend=False,
    )
    mean = go.Scatter(
        x=points[x],
        y=points["mean"],
        customdata=points[["low", "high", "runs"]],
        mode="lines+markers",
        line_color=color,
        marker=marker(number, size),
        # A band needs two places to stretch between.
        error_y={"array": points["high"] - points["mean"], "visible": len(known) == 1},
        hovertemplate="%{y:.3f} (%{customdata[0]:.3f} to %{customdata[1]:.3f}, %{customdata[2]} runs)",
        name=name,
        legendgroup=name,
        legendrank=number,
        showlegend=True,
    )
    return band, mean


def mean_map(
    results: pd.DataFrame, x: str, y: str, score: str = "nmi", scope: str = "all", *, title: str = ""
) -> go.Figure:
    """The mean score over two columns of `results`, as a heat map for each data set."""
    table = summarize(results, score, scope, by=["dataset", x, y])
    datasets = list(table["dataset"].unique())
    figure = subplots(1, len(datasets), datasets)
    for column, dataset in enumerate(datasets, 1):
        means = table[table["dataset"] == dataset].pivot(index=y, columns=x, values="mean")
        heat = go.Heatmap(
            x=[plain(value) for value in means.columns],
            y=[plain(value) for value in means.index],
            z=means.to_numpy(),
            texttemplate="%{z:.3f}",
            hovertemplate="%{x}, %{y}: %{z:.3f}<extra></extra>",
            coloraxis="coloraxis",
        )
        figure.add_trace(heat, 1, column)
    figure.update_xaxes(title=plain(x), type="category").update_yaxes(title=plain(y), type="category")
    return figure.update_layout(
        title=plain(title),
        height=400,
        margin={"t": 75},
        coloraxis={"colorscale": "Viridis", "colorbar": {"title": TITLES.get(score, plain(score))}},
    )
