"""An invented county of houses, 16 km a side, for queries about regions."""

import numpy as np
import pandas as pd

from ..arrays import NOISE, Floats, Seed
from ..validation import whole
from .dataset import GENERATED, Dataset

DISTRICTS = {"old town": 0.30, "estates": 0.26, "lakeside": 0.17, "hills": 0.13, "hamlet": 0.02}


def make_houses(n_samples: int = 20_000, random_state: Seed = 0) -> Dataset:
    """Position in km, price, and age in years. The classes are districts, and farms between them are -1."""
    whole(100).check("n_samples", n_samples)
    rng = np.random.default_rng(random_state)
    sizes = [int(share * n_samples) for share in DISTRICTS.values()]
    town, estates, lake, hills, hamlet = sizes
    farms = n_samples - sum(sizes)

    def ring(n: int, x: float, y: float, inner: float, outer: float) -> Floats:
        radius, angle = np.sqrt(rng.uniform(inner**2, outer**2, n)), rng.uniform(0, 2 * np.pi, n)
        return np.column_stack([x + radius * np.cos(angle), y + radius * np.sin(angle)])

    # Position, price in thousands, and age. Prices follow each of the distributions that STING knows.
    parts = [
        (ring(town, 4.5, 4.5, 0, 2.5), rng.normal(280, 45, town), rng.normal(85, 14, town)),
        (
            rng.uniform([9, 1.5], [14.5, 5], (estates, 2)),
            120 + rng.exponential(70, estates),
            rng.uniform(0, 25, estates),
        ),
        (ring(lake, 11.5, 11, 1.5, 2.75), rng.uniform(380, 760, lake), rng.uniform(5, 60, lake)),
        (ring(hills, 4.2, 10.2, 0, 1.8), rng.normal(480, 70, hills), rng.normal(40, 8, hills)),
        (ring(hamlet, 1.5, 14.5, 0, 0.5), rng.normal(650, 60, hamlet), rng.normal(130, 20, hamlet)),
        (rng.uniform(0, 16, (farms, 2)), rng.lognormal(5.4, 0.4, farms), rng.uniform(0, 150, farms)),
    ]
    position, price, age = map(np.concatenate, zip(*parts, strict=True))
    position[-2:] = [[0, 0], [16, 16]]  # Two farms mark the corners, so that cells have round sizes.
    X = np.column_stack([position, np.round(price * 1000), np.abs(age).round()])
    y = np.repeat([*range(len(sizes)), NOISE], [*sizes, farms])
    order = rng.permutation(n_samples)
    table = pd.DataFrame(X[order], columns=["east", "north", "price", "age"])
    return Dataset("houses", X[order], y[order], list(table), list(DISTRICTS), credit=GENERATED, table=table)
