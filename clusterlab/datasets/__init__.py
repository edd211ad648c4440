"""Data to cluster: bundled tables, generated shapes, downloads on request, and your own files."""

from .catalog import load, names
from .dataset import Dataset

__all__ = ["Dataset", "load", "names"]
