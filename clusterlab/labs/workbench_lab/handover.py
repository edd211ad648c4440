"""Export a result to a new folder: the table, the pairs, and a script that makes the same table again."""

import shutil
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import Ints
from ...constraints import Constraints
from ...datasets.table_data import TableData

SCRIPT = '''\
"""Repeat a result of clusterlab's workbench from the files beside this script."""

from pathlib import Path

import numpy as np

import clusterlab as cl

here = Path(__file__).parent
{load}
pairs = cl.Constraints.load(here / "pairs.csv")
model = cl.{model}
{fit}
{report}
'''
FIT_ALL = "labels = model.fit(X{}).labels_"
FIT_SAMPLE = """\
rows = np.load(here / "sample.npy")  # The model learns from these rows, and then labels the others.
pairs = cl.Constraints.from_arrays(rows.searchsorted(pairs.pairs), pairs.must)
labels = model.fit(X[rows]{}).predict(X)
labels[rows] = model.labels_"""
FROM_FILE = """\
data = cl.datasets.from_table(
    here / {name!r},
{options})
X = data.standardized().X"""


def new_folder(name: str) -> Path:
    return next(path for number in count(1) if not (path := Path(f"{name}-clusters-{number}")).exists())


def hand_over(
    folder: Path,
    data: TableData,
    reading: dict[str, Any] | None,
    model: Any,
    pairs: Constraints,
    labels: Ints,
    sample: Ints | None,
) -> None:
    """With the `reading` options of a file, the script starts from a copy of it; otherwise from X."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise ValueError(f"{folder} exists already. Name a new folder, or none to get a numbered one.")
    folder.mkdir(parents=True, exist_ok=True)
    file = data.source.path
    data.export(folder / ("clusters.xlsx" if file and not data.source.separator else "clusters.csv"), labels)
    pairs.save(folder / "pairs.csv")

    report = 'print("Rows in each cluster:", np.bincount(labels))'
    if file and reading is not None and file.is_file() and file.stat().st_mtime_ns == data.source.modified:
        copy = Path(shutil.copyfile(file, folder / f"input{file.suffix}"))
        options = {"label": data.label, "columns": data.used} | reading
        lines = "".join(f"    {key}={value!r},\n" for key, value in options.items() if value is not None)
        load = FROM_FILE.format(name=copy.name, options=lines)
        report = f"{report}\nprint(data.describe(labels))"
    else:
        np.save(folder / "features.npy", data.X)
        load = 'X = np.load(here / "features.npy")'
    if sample is not None:
        np.save(folder / "sample.npy", sample)
    method = type(model).__name__
    shape = getattr(model, "image_shape", None)
    settings = f"n_clusters={model.n_clusters}, random_state={model.random_state}"
    script = SCRIPT.format(
        load=load,
        model=f"{method}({settings}{f', image_shape={shape}' if shape else ''})",
        fit=(FIT_ALL if sample is None else FIT_SAMPLE).format(", constraints=pairs" * (method != "KMeans")),
        report=report,
    )
    (folder / "repeat.py").write_text(script, encoding="utf-8")
