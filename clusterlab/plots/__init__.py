"""Plotly figures of results and steps. Nothing here is a widget."""

lazy from .basic import heatmap as heatmap
lazy from .basic import images as images
lazy from .basic import lines as lines
lazy from .curves import mean_curves as mean_curves
lazy from .curves import mean_map as mean_map
lazy from .graphs import graph as graph
lazy from .grids import pyramid as pyramid
lazy from .points import panels as panels
lazy from .points import scatter as scatter
lazy from .points import snapshots as snapshots
lazy from .style import figure as figure
lazy from .style import log_axis as log_axis
lazy from .style import subplots as subplots
lazy from .trees import dendrogram as dendrogram
lazy from .twins import siamese as siamese
lazy from .wiring import neurons as neurons

__all__ = [name for name in dir() if not name.startswith("_")]
