"""Śmieja et al.: S3C2 on letter recognition with 100 to 5,000 pairs, beside d-graph, DCPR and IDEC."""

from ..report import Report, Run
from ._networks import NO_FIGURES, PAPER, compare


def reproduce(run: Run, quick: bool) -> Report:
    note = "Each draw holds out a fresh quarter of every letter."
    return compare(run, quick, "letter", f"{PAPER}.", NO_FIGURES, note, holdout=0.25)
