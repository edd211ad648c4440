"""Śmieja et al.: S3C2 on Fashion-MNIST with 100 to 5,000 pairs, beside d-graph, DCPR and IDEC."""

from ..report import Report, Run
from ._networks import NO_FIGURES, PAPER, compare


def reproduce(run: Run, quick: bool) -> Report:
    return compare(run, quick, "fashion-mnist", f"{PAPER}.", NO_FIGURES)
