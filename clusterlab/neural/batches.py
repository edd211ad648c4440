"""Drawing the rows and the pairs for one step of training."""

import math
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..arrays import Ints
from ..constraints import Constraints
from .backend import Tensor, torch


def batches(n_items: int, size: int, rng: np.random.Generator) -> Iterator[Ints]:
    """Row numbers without end. Each epoch shuffles all items into ceil(n_items / size) even batches."""
    parts = np.array_split(np.arange(n_items), max(1, math.ceil(n_items / size)))
    bounds = np.cumsum([0, *map(len, parts)]).tolist()
    while True:
        shuffled = rng.permutation(n_items)
        for start, end in pairwise(bounds):
            yield shuffled[start:end]


def take(values: Tensor, rows: Ints) -> Tensor:
    """`values[rows]`, at a fraction of the cost of torch's general indexing."""
    return values.index_select(0, torch.from_numpy(rows).to(values.device))


def flags_and_weights(pairs: Constraints, device: torch.device) -> tuple[Tensor, Tensor]:
    """For each pair, 1 if it is a must-link, and its weight, scaled so that the mean weight is 1."""
    must = torch.tensor(pairs.must, dtype=torch.float32, device=device)
    return must, torch.tensor(pairs.weights * len(pairs) / (pairs.weights.sum() or 1)).to(must)
