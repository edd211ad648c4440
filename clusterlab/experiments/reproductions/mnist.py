"""Do's thesis: S3C2 on MNIST with 100 to 5,000 pairs, beside d-graph, DCPR and IDEC."""

from ..report import Claim, Report, Run
from ._networks import PAPER, compare


def reproduce(run: Run, quick: bool) -> Report:
    source = f"Do Van Viet, master's thesis, Vietnam National University, Hanoi, 2020; {PAPER}."
    report = compare(run, quick, "mnist", source, "S3C2 has the highest NMI from 500 pairs on")
    ours = report.results[report.results["method"] == "S3C2"]
    took = f"{ours['seconds'].mean():.1f} s a run on this machine"
    report.claims.append(Claim("Time of S3C2", "412 s a run, on a Core i5-8265U", took))
    return report
