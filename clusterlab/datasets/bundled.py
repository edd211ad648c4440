"""Real data that comes with clusterlab or scikit-learn, and so needs no network."""

from pathlib import Path

import numpy as np
import pandas as pd
lazy import sklearn.datasets  # Slow to import, and the generated shapes do without it.

from .dataset import Dataset

PENGUINS_CSV = Path(__file__).with_name("penguins.csv")

# Our name: scikit-learn's name, and who made the data.
BUNDLED = {
    "iris": ("iris", "Anderson (1935) and Fisher (1936)"),
    "wine": ("wine", "Forina et al.; UCI Machine Learning Repository"),
    "wdbc": ("breast_cancer", "Wolberg, Street and Mangasarian (1995); UCI Machine Learning Repository"),
    "digits": ("digits", "Alpaydin and Kaynak (1998); UCI Machine Learning Repository"),
}


def load_bundled(name: str) -> Dataset:
    source, credit = BUNDLED[name]
    data = getattr(sklearn.datasets, f"load_{source}")()
    return Dataset(
        name,
        np.ascontiguousarray(data.data),
        data.target,
        [str(feature) for feature in data.feature_names],
        [str(target) for target in data.target_names],
        image_shape=(8, 8) if name == "digits" else None,
        credit=credit,
    )


def load_penguins() -> Dataset:
    """Four measurements of 344 penguins. Two birds were not measured, and get the medians."""
    birds = pd.read_csv(PENGUINS_CSV)
    sizes = birds[["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]]
    y, species = pd.factorize(birds.species, sort=True)
    return Dataset(
        "penguins",
        np.array(sizes.fillna(sizes.median()), order="C"),
        y,
        list(sizes.columns),
        list(species),
        credit="Gorman, Williams and Fraser (2014), Palmer Station LTER; Horst, Hill and Gorman (2020). CC0",
        table=birds,
    )
