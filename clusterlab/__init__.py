"""Learn, teach and use clustering, from k-means to networks that learn from pairs."""

import lazy_loader

# The names are listed in __init__.pyi and load on first use, so a broken torch stops only the networks.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
