"""Time clusterlab beside a peer in the same run, and print each figure with its target."""

import os
import statistics
import time
from pathlib import Path


def seconds(*functions, repeats=5):
    """The median time of each function. They take turns, so that drift hits all alike."""
    times = [[] for _ in functions]
    for _ in range(repeats + 1):
        for function, record in zip(functions, times, strict=True):
            start = time.perf_counter()
            function()
            record.append(time.perf_counter() - start)
    return [statistics.median(record[1:]) for record in times]  # The first round compiles and warms up.


def report(what, measured, target="", met=None):
    """Print one row of a Markdown table."""
    verdict = {True: "met", False: "MISSED", None: ""}[None if met is None else bool(met)]
    print(f"| {what} | {measured} | {target} | {verdict} |", flush=True)


def report_speedup(what, ours, peer, at_least=None):
    measured = f"{ours * 1000:,.1f} ms against {peer * 1000:,.1f} ms: {peer / ours:,.1f}x"
    if at_least is None:
        report(what, measured)
    else:
        report(what, measured, f"{at_least:.3g}x", peer / ours >= at_least)


def outside_data():
    if "CLUSTERLAB_DATA" not in os.environ:
        raise SystemExit("Set CLUSTERLAB_DATA to a folder of the public data sets (docs/data.md).")
    return Path(os.environ["CLUSTERLAB_DATA"])
