"""Graphs on points, shared by the density, spectral and seeded methods."""

from .cuts import Cut, bisect, subgraph
from .neighbors import close_pairs, nearest_neighbors
from .pixels import pixel_graph
from .spanning_tree import SpanningTree, spanning_tree
from .spectrum import Spectrum, leading_eigenvectors
from .weighted import listed_edges, neighbor_graph, weigh_neighbors

__all__ = [
    "Cut",
    "SpanningTree",
    "Spectrum",
    "bisect",
    "close_pairs",
    "leading_eigenvectors",
    "listed_edges",
    "nearest_neighbors",
    "neighbor_graph",
    "pixel_graph",
    "spanning_tree",
    "subgraph",
    "weigh_neighbors",
]
