"""Live labs for Jupyter. Each takes X and y, a data set or its name, or nothing at all."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
