"""Śmieja et al.: S3C2 on Reuters R8 with 100 to 5,000 pairs, beside d-graph, DCPR and IDEC."""

from ..report import Report, Run
from ._networks import NO_FIGURES, PAPER, compare


def reproduce(run: Run, quick: bool) -> Report:
    note = "The paper used REUTERS-10k, with 4 topics. R8 is another corpus, so the scores do not compare."
    return compare(run, quick, "reuters", f"{PAPER}.", NO_FIGURES, note)
