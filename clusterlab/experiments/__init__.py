"""Grids of runs: methods x data sets x pair counts x repeats, scored into one tidy table."""

from ..metrics.intervals import summarize
from .grid import run
from .knowledge import sample_seeds

__all__ = ["run", "sample_seeds", "summarize"]
