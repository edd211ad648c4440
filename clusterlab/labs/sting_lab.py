"""STING's search through its pyramid, level by level, for a query that the user types."""

import html
from collections.abc import Generator, Iterable, Mapping, Sequence
from math import inf
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
lazy from plotly.graph_objects import Figure

from .. import palette
from ..arrays import NOISE, Bools
from ..classic.sting import STING, QueryError
from ..classic.sting.search import KEPT, PRUNED, in_figures
from ..plots.grids import cell_map
from ..projection import View
from ..steps import Step
from ..validation import between
from ..words import counted
from .frame import Frame, Lines, Mark, StepsLab, boxes, checkbox, choice, slider
from .frame.controls import options_for
lazy from ..plots import heatmap

_DENSE = "from houses where density in (100, ∞)"
QUERIES = {
    "dear districts": f"select region {_DENSE} and price range (400000, ∞) with percent (0.7, 1)",
    "dense districts": f"select region {_DENSE} and area (2, ∞)",
    "age of cheap houses": f"select range(age), mean(age) {_DENSE} and price range (0, 250000) "
    "with percent (0.7, 1) and location south",
    "a close call": f"select region {_DENSE} and price range (480000, ∞) with percent (0.7, 1) "
    "and with confidence 0.9",
}


class STINGLab(StepsLab):
    """Type a query, and step down the levels. The first two columns of X are the position.

    The locations "north", "south", "east" and "west" are the halves of the map. `locations` adds more.
    """

    title = "STING"
    examples = ("houses",)
    legend = (("■", "#0072b2", "kept"), ("□", "bad", "pruned here"), ("•", "muted", "point"))
    seeded = False
    unlisted = ("heat map",)

    def __init__(
        self,
        X: Any = None,
        y: Any = None,
        *,
        query: str | None = None,
        n_levels: int = 6,
        locations: Mapping[str, Sequence[float]] | None = None,
        **options: Any,
    ) -> None:
        between(1, 8).check("n_levels", n_levels)  # Smaller cells could not be seen.
        self._given_query, self._locations = query, dict(locations or {})
        self.n_levels, self.shown = slider("levels", range(2, 8), n_levels), choice("heat map", ["density"])
        self.verify = checkbox("verify shares")
        # The box sends its text when it loses the focus, which a click on the button brings about.
        self.query = widgets.Textarea(description="query", rows=2, continuous_update=False)
        self.query.style.description_width, self.query.layout.flex = "initial", "1 1 60%"
        self.query.layout.order = "1"
        run = widgets.Button(description="Run", layout={"width": "auto", "order": "1"})
        self.mistake = widgets.HTML()
        below = widgets.Box([self.mistake], layout={"flex": "1 1 100%", "order": "1"})
        if X is None:
            options.setdefault("presets", {name: {"query": text} for name, text in QUERIES.items()})
        options["hide"] = ["view", *options.get("hide", ())]
        super().__init__(
            X, y, own_controls=[self.n_levels, self.shown, self.verify, self.query, run, below], **options
        )

    @property
    def view(self) -> View:
        return self._map

    def fit_controls(self) -> None:
        names = self.data.feature_names
        if len(names) < 2:
            raise ValueError("STING needs a map: give X at least two columns, with the position first.")
        self._map = View(np.zeros(len(names)), np.eye(len(names), 2), (names[0], names[1]))
        self.shown.options = options_for(["density", *(f"mean {name}" for name in names[2:])])
        self.shown.index = int(len(names) > 2)
        mean_density = len(self.X) / (np.ptp(self.X[:, :2], axis=0).prod() or 1)
        dense = f"select region from map where density in ({mean_density:.2g}, ∞)"
        self.query.value = self._given_query or (
            QUERIES["dear districts"] if self.data.name == "houses" else dense
        )

    def prepare(self) -> Generator[str, None, Sequence[int]]:
        return [1 + stop for stop in (yield from super().prepare())]  # So that step 3 shows level 3.

    def opening_stop(self) -> int:
        return len(self.stops) - 1

    def run(self) -> Iterable[Step]:
        x, y = (self.xy.min(axis=0) + self.xy.max(axis=0)) / 2
        halves = {"north": (-inf, y, inf, inf), "south": (-inf, -inf, inf, y)}
        halves |= {"east": (x, -inf, inf, inf), "west": (-inf, -inf, x, inf)}
        table = pd.DataFrame(self.X, columns=self.data.feature_names)
        self.estimator = STING(self.n_levels.value, locations=halves | self._locations).fit(table)
        self.mistake.value = ""
        try:
            self.answer = self.estimator.query(self.query.value, verify=table if self.verify.value else None)
        except QueryError as error:
            self.mistake.value = _marked(error)
            raise ValueError(error.problem) from None
        return self.estimator.replay(self.answer)

    def frame(self, stop: int) -> Frame:
        step, depth = self.steps[stop], min(stop, len(self.steps) - 2)
        verdict, caption, marks = step.extras["verdict"], step.caption, list[Mark]()
        if "grid" in step.extras:
            caption += "".join(f" {key} = {in_figures(value)}." for key, value in self.answer.values.items())
            colors = np.where(self.answer.grid < 0, NOISE, self.answer.grid % len(palette.LIGHT))
            marks += [self._cells(colors == c, cluster=c, fill=0.7) for c in range(colors.max() + 1)]
        else:
            marks.append(self._cells(verdict == PRUNED, color="bad", opacity=0.6))
            marks.append(self._cells(verdict == KEPT, cluster=0, fill=0.4))
        examined = sum(np.count_nonzero(level) for level in self.answer.verdicts[: depth + 1])
        n_cells = sum(level.size for level in self.answer.verdicts)
        facts = [f"{examined:,} of {n_cells:,} cells examined"]
        if "grid" in step.extras:
            n_regions, n_leaves = len(self.answer.regions), np.sum(self.answer.grid != NOISE)
            facts += [f"{n_leaves:,} {'leaf' if n_leaves == 1 else 'leaves'}"]
            facts += [counted(n_regions, "region")]
        # Only a query about density alone is a clustering that a score could judge.
        scored = "grid" in step.extras and self.X.shape[1] == 2
        return Frame(
            step.labels,
            caption,
            facts=facts,
            score=None if scored else ("", np.nan),
            faint=np.ones(len(self.X), dtype=bool),  # The search sees only cells.
            marks=marks,
            cursors={},
            traces={0: self._heat(depth)},
            model=self.estimator,
        )

    def _cells(self, chosen: Bools, **style: Any) -> Lines:
        x, y = (edges[:: (len(edges) - 1) // len(chosen)] for edges in self.estimator.edges_)
        i, j = np.nonzero(chosen)
        return boxes(np.column_stack([x[i], x[i + 1], y[j], y[j + 1]]), width=1, above=True, **style)

    def _heat(self, depth: int) -> dict[str, Any]:
        attribute = self.shown.value.removeprefix("mean ") if self.shown.index else None
        return cell_map(self.estimator, depth, attribute)

    def chart(self) -> Figure:
        leaves, (across, up) = self._heat(-1), self.view.names
        plot = heatmap(leaves["z"], leaves["x"], leaves["y"], x=across, y=up, name=self.shown.value)
        plot.update_traces(
            zmin=np.nanmin(leaves["z"]), zmax=np.nanmax(leaves["z"]), colorbar_title_side="right"
        )
        return plot.update_xaxes(constrain="domain").update_yaxes(scaleanchor="x", constrain="domain")


def _marked(error: QueryError) -> str:
    """The query as HTML, with the mistake highlighted."""
    start, end = error.position, error.position + error.length
    before, spot, after = map(
        html.escape, (error.text[:start], error.text[start:end] or " ", error.text[end:])
    )
    return f'<code style="white-space: pre-wrap; line-height: 1.4">{before}<mark>{spot}</mark>{after}</code>'


sting = STINGLab
