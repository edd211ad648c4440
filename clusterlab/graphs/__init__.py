"""Graphs on points, shared by the density, spectral and seeded methods."""

from .neighbors import close_pairs, nearest_neighbors
from .spanning_tree import SpanningTree, spanning_tree
from .spectrum import Spectrum, leading_eigenvectors
from .weighted import neighbor_graph, weigh_neighbors

__all__ = [
    "SpanningTree",
    "Spectrum",
    "close_pairs",
    "leading_eigenvectors",
    "nearest_neighbors",
    "neighbor_graph",
    "spanning_tree",
    "weigh_neighbors",
]
