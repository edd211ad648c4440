"""Checks for the course's exercises. `chapterNN.py` describes those of chapter NN."""

from .checking import Exercise, Verdict, check, close, exercises_of, same_clusters
from .listing import source

__all__ = ["Exercise", "Verdict", "check", "close", "exercises_of", "same_clusters", "source"]
