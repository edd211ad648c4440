"""Example data of the size that suits a lab."""

from typing import Any

from ..datasets import Dataset, load


def drawn_or_iris(name: str, n_samples: int, **options: Any) -> Dataset:
    """So many points of a generated shape. The irises are real, and come as they are."""
    return load(name) if name == "iris" else load(name, n_samples=n_samples, **options)
