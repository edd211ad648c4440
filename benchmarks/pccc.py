"""COPKMeans, with defaults and seed 0, on the 206 instances of Baumann and Hochbaum (arXiv 2212.14437).

    python -m benchmarks.pccc             about two minutes; needs CLUSTERLAB_DATA
    python -m benchmarks.pccc bounds      also a lower bound wherever the published inertia is missed

Published inertias are rounded to one decimal, so they get a slack of 0.05. On the 150 instances of
collection COL2 many of them lie below what any clustering that keeps the must-links can reach, and they fit
the cannot-links alone. So that collection is run both ways.
"""

import sys
import time

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

import clusterlab as cl
from clusterlab.constrained.super_instances import SuperInstances

from .harness import outside_data, report

SLACK = 0.05


def instances():
    folder = outside_data() / "pccc"
    for name, rows in pd.read_csv(folder / "instances.csv").groupby("dataset", sort=False):
        X = pd.read_csv(folder / f"{name}.csv").drop(columns="label").to_numpy()
        table = pd.read_csv(folder / f"{name}.constraints.csv.gz")
        for row in rows.itertuples():
            level = table[table.percent == row.percent]
            yield row, X, cl.Constraints.from_arrays(level[["i", "j"]], level.kind.str.lower().str[0] == "m")


def lower_bound(X, pairs, k, enough):
    """No clustering of these points in the plane that keeps the must-links has a lower inertia.

    Whatever prices p the groups are given, group g costs at least p[g] − max(0, p[g] − its cost at its
    centre). Summed, that is Σp less k times the most that one centre can collect. A centre lies in some cell
    of a grid, and no nearer to a group than that cell's edge. Good prices come from a coarse, smoothed form.
    """
    groups = SuperInstances(X, pairs)
    if groups.scatter > enough:
        return groups.scatter
    edges = np.linspace(groups.X.min(axis=0), groups.X.max(axis=0), 801)[:, :, None]
    gaps = np.maximum(np.maximum(edges[:-1] - groups.X.T, groups.X.T - edges[1:]), 0) ** 2 * groups.weights
    across, down = gaps[:, 0], gaps[:, 1]
    coarse = (across[8::16, None] + down[None, 8::16]).reshape(-1, len(groups))
    softness = (enough - groups.scatter) / k / 50

    def loss(prices):
        takings = np.maximum(prices - coarse, 0).sum(axis=1) / softness
        return k * softness * logsumexp(takings) - prices.sum(), k * softmax(takings) @ (prices > coarse) - 1

    prices = minimize(loss, np.zeros(len(groups)), jac=True, method="L-BFGS-B", options={"maxfun": 150}).x
    most = max(np.maximum(prices - row - down, 0).sum(axis=1).max() for row in across)
    return groups.scatter + max(prices.sum() - k * most, 0)


def solve(row, X, pairs):
    start = time.perf_counter()
    model = cl.COPKMeans(row.k, random_state=0).fit(X, constraints=pairs)
    return {
        "seconds": time.perf_counter() - start,
        "broken": pairs.violations(model.labels_),
        "reached": model.inertia_ <= row.pccc_min_inertia + SLACK,
        "ratio": model.inertia_ / row.pccc_min_inertia,
        "collection": row.collection,
    }


def main(with_bounds):
    whole, cannot_only, out_of_reach = [], [], 0
    for row, X, pairs in instances():
        if not whole:
            solve(row, X, pairs)  # Compile.
        whole.append(solve(row, X, pairs))
        if row.collection == "COL2":
            cannot_only.append(solve(row, X, pairs[~pairs.must]))
        if not whole[-1]["reached"] and row.d == 2:
            goal = row.pccc_min_inertia + SLACK
            bound = lower_bound(X, pairs, row.k, goal) if with_bounds else SuperInstances(X, pairs).scatter
            out_of_reach += bound > goal
    whole, cannot_only = pd.DataFrame(whole), pd.DataFrame(cannot_only)

    def tally(runs):
        ratio = np.exp(np.log(runs.ratio).mean())
        return (
            f"{runs.reached.sum()} of {len(runs)}; inertia {ratio:.3f} times the published (geometric mean)"
        )

    report("Pairs broken", whole.broken.sum(), "0", whole.broken.sum() == 0)
    times = f"mean {whole.seconds.mean():.2f} s, most {whole.seconds.max():.2f} s"
    report("Time for an instance", times, "5 s", whole.seconds.max() <= 5)
    report("Published inertia reached", tally(whole), "85%", whole.reached.mean() >= 0.85)
    proof = "a Lagrangian bound" if with_bounds else "the scatter inside must-link groups"
    report(f"Published inertia out of reach, by {proof}", f"{out_of_reach} of {len(whole)}")
    report("COL1 and COL3", tally(whole[whole.collection != "COL2"]))
    report("COL2", tally(whole[whole.collection == "COL2"]))
    report("COL2, cannot-links alone", tally(cannot_only))


if __name__ == "__main__":
    main(with_bounds=sys.argv[1:] == ["bounds"])
