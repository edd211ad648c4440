"""Graphs on points, shared by the density, spectral and seeded methods."""

from .neighbors import close_pairs, nearest_neighbors
from .spanning_tree import SpanningTree, spanning_tree

__all__ = ["SpanningTree", "close_pairs", "nearest_neighbors", "spanning_tree"]
