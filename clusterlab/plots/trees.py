"""Dendrograms."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy.cluster.hierarchy import leaves_list

from .. import palette
from ..arrays import Floats, Ints, ranks
from ..classic.hac import cut_tree
from ..projection import with_gaps
from .style import figure, plain

MAX_LEAVES = 100


def dendrogram(
    model: Any, n_clusters: int | None = None, *, names: Sequence[str] | None = None, title: str = ""
) -> go.Figure:
    """The tree of a fitted HAC, cut into `n_clusters` (by default its own) and coloured like `scatter`.

    `names` go under the leaves. Of more than 100 points, only the last 99 merges are drawn.
    """
    labels = model.labels_ if n_clusters is None else model.cut(n_clusters)
    if names is not None and len(names) != len(labels):
        raise ValueError(f"There are {len(labels)} points but {len(names)} names.")
    tree = Dendrogram(model.linkage_matrix_)
    plot = tree.figure(labels, title=title)
    if labels.max() > 0:
        plot.add_hline(tree.cut_height(labels.max() + 1), line={"dash": "dot", "width": 1.5})
    if names is not None and len(labels) <= MAX_LEAVES:
        text = [plain(name) for name in np.asarray(names)[tree.rows[: len(labels)]]]
        plot.update_xaxes(showticklabels=True, tickvals=tree.x[: len(labels)], ticktext=text, title="")
    return plot


class Dendrogram:
    """The layout of the top of a linkage matrix. Each node owns the branch from itself up to its parent."""

    def __init__(self, tree: Floats) -> None:
        self.tree, n = tree, len(tree) + 1
        self.n_leaves = min(n, MAX_LEAVES)
        children, first_shown = tree[:, :2].astype(int), 2 * n - self.n_leaves
        row = list(range(n))  # One point under each node.
        for left in children[:, 0]:
            row.append(row[left])
        shown = children[n - self.n_leaves :]
        leaves = np.sort(shown[shown < first_shown]) if n > 1 else np.array([0])
        place = np.argsort(leaves_list(tree)) if n > 1 else np.array([0])

        x, y = np.zeros(2 * n - 1), np.concatenate([np.zeros(first_shown), tree[n - self.n_leaves :, 2]])
        x[leaves] = ranks(place[np.take(row, leaves)])
        parent = np.full(2 * n - 1, 2 * n - 2)
        for node, pair in enumerate(shown, first_shown):
            x[node], parent[pair] = x[pair].mean(), node
        self.nodes = np.concatenate([leaves, np.arange(first_shown, 2 * n - 1)])
        self.rows, self.x, self.y = np.take(row, self.nodes), x[self.nodes], y[self.nodes]
        up = parent[self.nodes]
        self.branches = np.array([[self.x, self.y], [self.x, y[up]], [x[up], y[up]]]).transpose(2, 0, 1)

    def cut_height(self, n_clusters: int) -> float:
        """Halfway between the last merge made and the next."""
        heights = np.concatenate([[0], self.tree[:, 2], [1.06 * self.tree[:, 2].max(initial=0)]])
        return float(heights[len(heights) - 1 - n_clusters :][:2].mean())

    def lines(self, labels: Ints) -> list[dict[str, Floats]]:
        """The branches of each colour in the palette, for the labels of a cut. They end at the cut."""
        k = labels.max() + 1
        made = self.nodes < 2 * len(labels) - k
        branches, cut = self.branches.copy(), self.cut_height(k)
        crossing = made & ~np.isin(self.nodes, self.tree[: len(labels) - k, :2])
        branches[crossing, 1:] = np.column_stack([self.x, np.full(len(self.x), cut)])[crossing, None]
        colors = np.where(made, labels[self.rows] % len(palette.LIGHT), -1)
        paths = [with_gaps(branches[colors == color]) for color in range(len(palette.LIGHT))]
        return [{"x": path[:, 0], "y": path[:, 1]} for path in paths]

    def figure(self, labels: Ints | None = None, title: str = "") -> go.Figure:
        """The traces of `lines` come first, so that they take the palette's colours, over the whole tree."""
        colored = self.lines(cut_tree(self.tree, 1) if labels is None else labels)
        x, y = with_gaps(self.branches).T
        grey = {"x": x, "y": y, "line": {"color": palette.INKS["muted"][0], "width": 1}, "zorder": -1}
        traces = [go.Scatter(mode="lines", hoverinfo="y", **trace) for trace in [*colored, grey]]
        leaves = "points" if self.n_leaves > len(self.tree) else f"the last {self.n_leaves} clusters"
        plot = figure(*traces, x=leaves, y="merge height", title=title, showlegend=False)
        top = 1.1 * self.y.max() or 1
        plot.update_xaxes(showticklabels=False, showgrid=False, range=[-1, self.n_leaves])
        return plot.update_yaxes(range=[0, top])
