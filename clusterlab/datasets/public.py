"""Public tables, shapes and texts. A download is stored in the layout of a CLUSTERLAB_DATA folder."""

import gzip
import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
lazy from sklearn.datasets import fetch_california_housing, fetch_openml
lazy from sklearn.feature_extraction.text import TfidfVectorizer

from ..validation import one_of, whole
from . import store
from .dataset import Dataset

SUITE_ADDRESS = "https://raw.githubusercontent.com/gagolews/clustering-data-v1/v1.1.0/"
R8_ADDRESS = "https://raw.githubusercontent.com/yao8839836/text_gcn/master/data/R8/"
CALIFORNIA_COLUMNS = [
    "longitude",
    "latitude",
    "housing_median_age",
    "total_rooms",
    "population",
    "households",
    "median_income",
    "median_house_value",
]


@dataclass(frozen=True)
class Source:
    file: str
    n_rows: int
    credit: str
    fetch: Callable[[], pd.DataFrame] | None = None

    def read(self) -> pd.DataFrame:
        path = store.locate(self.file, self._fetch_csv if self.fetch else None)
        table = pd.read_csv(path)
        if len(table) != self.n_rows:
            raise ValueError(
                f"{path} has {len(table):,} rows, not {self.n_rows:,}. Delete it and load the data again."
            )
        return table

    def _fetch_csv(self) -> bytes:
        assert self.fetch is not None
        table = self.fetch()
        if len(table) != self.n_rows:
            raise ValueError(f"{len(table):,} rows came, not {self.n_rows:,}")
        return table.to_csv(index=False).encode()


def _labelled(X: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    return pd.DataFrame(X, columns=[f"x{i + 1}" for i in range(X.shape[1])]).assign(label=y)


def _from_suite(stem: str) -> pd.DataFrame:
    X, y = (
        np.loadtxt(io.BytesIO(gzip.decompress(store.download(f"{SUITE_ADDRESS}{stem}.{part}.gz"))), ndmin=2)
        for part in ("data", "labels0")
    )
    return _labelled(X, y.ravel().astype(int) - 1)  # The suite counts classes from 1, and its noise is 0.


def _from_openml(data_id: int) -> pd.DataFrame:
    X, y = fetch_openml(data_id=data_id, return_X_y=True, as_frame=False, cache=False)
    return _labelled(X, np.unique(y, return_inverse=True)[1])


def _fetch_reuters() -> pd.DataFrame:
    stories = [
        [split, *line.split("\t", 1)]
        for split in ("train", "test")
        for line in store.download(f"{R8_ADDRESS}{split}.txt").decode().splitlines()
    ]
    return pd.DataFrame(stories, columns=["split", "label", "text"])


def _fetch_california() -> pd.DataFrame:
    # scikit-learn divides the census counts by the number of households, and the value by 100,000.
    blocks = fetch_california_housing(as_frame=True).frame
    households = (blocks.Population / blocks.AveOccup).round()
    rooms, value = (blocks.AveRooms * households).round(), (blocks.MedHouseVal * 100_000).round()
    columns = [blocks.Longitude, blocks.Latitude, blocks.HouseAge, rooms, blocks.Population, households]
    return pd.concat([*columns, blocks.MedInc, value], axis=1, keys=CALIFORNIA_COLUMNS)


def _shape(name: str, n_rows: int, authors: str) -> Source:
    stem = f"other/{name}" if name.startswith("chameleon") else name.replace("_", "/")
    credit = f"{authors}; from Gagolewski's benchmark suite (2022)"
    return Source(f"shapes/{name}.csv", n_rows, credit, partial(_from_suite, stem))


UCI = "UCI Machine Learning Repository"
CHAMELEON_ROWS = {"t4_8k": 8000, "t5_8k": 8000, "t7_10k": 10_000, "t8_8k": 8000}
FCPS_ROWS = {"chainlink": 1000, "lsun": 400, "target": 770}
SIPU = {
    "aggregation": (788, "Gionis, Mannila and Tsaparas (2007)"),
    "compound": (399, "Zahn (1971)"),
    "flame": (240, "Fu and Medico (2007)"),
    "jain": (373, "Jain and Law (2005)"),
    "pathbased": (300, "Chang and Yeung (2008)"),
    "r15": (600, "Veenman, Reinders and Backer (2002)"),
    "spiral": (312, "Chang and Yeung (2008)"),
}
SHAPE_SETS = {
    **{
        f"chameleon_{name}": (n_rows, "Karypis, Han and Kumar (1999), labelled by Cena and Gagolewski")
        for name, n_rows in CHAMELEON_ROWS.items()
    },
    **{f"fcps_{name}": (n_rows, "Ultsch (2005)") for name, n_rows in FCPS_ROWS.items()},
    **{f"sipu_{name}": entry for name, entry in SIPU.items()},
}
LABELLED = {
    "letter": Source("uci/letter.csv", 20_000, f"Slate; {UCI}", partial(_from_openml, 6)),
    "pendigits": Source(
        "uci/pendigits.csv", 10_992, f"Alpaydin and Alimoglu; {UCI}", partial(_from_openml, 32)
    ),
    "seeds": Source("uci/seeds.csv", 210, f"Charytanowicz et al.; {UCI}"),
    "ionosphere": Source("uci/ionosphere.csv", 351, f"Sigillito et al.; {UCI}"),
    **{name: _shape(name, *entry) for name, entry in SHAPE_SETS.items()},
}
REUTERS = Source(
    "text/reuters21578_r8.csv",
    7674,
    "Reuters-21578 by Lewis; the subset R8 by Cardoso-Cachopo",
    _fetch_reuters,
)
CALIFORNIA = Source("california/housing.csv", 20_640, "Pace and Barry (1997)", _fetch_california)


def load_labelled(name: str) -> Dataset:
    table = LABELLED[name].read()
    y = table.pop("label").to_numpy(np.int64, copy=True)
    classes = [chr(ord("A") + c) if name == "letter" else str(c) for c in range(y.max() + 1)]
    X = np.array(table, dtype=float, order="C")
    return Dataset(name, X, y, list(table.columns), classes, credit=LABELLED[name].credit)


def load_reuters(split: str = "train", n_features: int = 2000) -> Dataset:
    """Sparse TF-IDF rows. The words and their weights come from the training stories alone."""
    one_of("train", "test", "all").check("split", split)
    whole(1).check("n_features", n_features)
    stories = REUTERS.read()
    topics = pd.Index(sorted(stories.label.unique()))
    words = TfidfVectorizer(max_features=n_features, stop_words="english", sublinear_tf=True)
    words.fit(stories.text[stories.split == "train"])
    if split != "all":
        stories = stories[stories.split == split].reset_index(drop=True)
    return Dataset(
        "reuters",
        words.transform(stories.text),
        topics.get_indexer(stories.label),
        list(words.get_feature_names_out()),
        list(topics),
        credit=REUTERS.credit,
        table=stories,
    )


def load_california() -> Dataset:
    """Census blocks, without classes. The count of bedrooms is left out, as some copies have gaps in it."""
    blocks = CALIFORNIA.read()[CALIFORNIA_COLUMNS]
    X = np.array(blocks, dtype=float, order="C")
    return Dataset("california", X, None, list(blocks.columns), credit=CALIFORNIA.credit, table=blocks)
