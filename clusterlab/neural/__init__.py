"""Neural networks. This is the only package that imports torch."""
