"""Plotly figures of results and steps. Nothing here is a widget."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
