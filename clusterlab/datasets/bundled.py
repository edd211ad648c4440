"""Real data that comes with scikit-learn, and so needs no network."""

import numpy as np

from .dataset import Dataset

# Our name: scikit-learn's name, and who made the data.
BUNDLED = {
    "iris": ("iris", "Anderson (1935) and Fisher (1936)"),
    "wine": ("wine", "Forina et al.; UCI Machine Learning Repository"),
    "wdbc": ("breast_cancer", "Wolberg, Street and Mangasarian (1995); UCI Machine Learning Repository"),
    "digits": ("digits", "Alpaydin and Kaynak (1998); UCI Machine Learning Repository"),
}


def load_bundled(name: str) -> Dataset:
    import sklearn.datasets  # Slow to import, and the generated shapes do without it.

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
