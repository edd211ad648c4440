"""Whatever a user brings, as one kind of data: a file, a folder, a frame, an array, pictures or texts."""

import hashlib
from dataclasses import replace
from itertools import count
from os import PathLike
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ... import datasets
from ...datasets.table_data import TableData
from ...datasets.tables import Names, choose_columns, fingerprint, open_table, suggested
from ...files.atomic import write_atomically
from ..frame.stage import as_dataset
from .pictures import Album, album_of_arrays, album_of_files, album_of_folder, is_picture


def take_in(source: Any, y: Any, label: str | int | None, columns: Names | None, reading: dict) -> TableData:
    """The data with its measurements standardised. `reading` holds options of `from_table`."""
    name, texts = None, False
    if isinstance(source, str) and source == "penguins":
        source, label = datasets.PENGUINS_CSV, label or "species"
        columns = datasets.load("penguins").feature_names if columns is None else columns
    elif isinstance(source, str) and source in datasets.names():
        source = datasets.load(source)
    if isinstance(source, pd.Series):
        source = source.fillna("").tolist()

    if isinstance(source, TableData):
        return _with_truth(source if columns is None else with_columns(source, columns), y).standardized()
    if isinstance(source, datasets.Dataset):
        name, y = source.name, _true_classes(source) if y is None else y
        if source.image_shape:
            source = source.X.reshape(-1, *source.image_shape)
        elif sparse.issparse(source.X) and source.table is not None:
            source = source.table.text.tolist()
        else:
            columns = source.feature_names if columns is None else columns
            source = pd.DataFrame(as_dataset(source).X, columns=source.feature_names)

    if isinstance(source, str | PathLike):
        if Path(source).expanduser().is_dir():
            return _with_truth(album_of_folder(Path(source).expanduser()), y)
    elif isinstance(source, list | tuple) and source and all(map(is_picture, source)):
        return _with_truth(album_of_files(source), y)
    elif isinstance(source, list | tuple) and source and all(isinstance(text, str) for text in source):
        source, texts = pd.DataFrame({"text": source}), True
    elif not isinstance(source, pd.DataFrame):
        if np.ndim(source) > 2:
            return _with_truth(album_of_arrays(np.asarray(source), name or "pictures"), y)
        points = as_dataset(source)
        source = pd.DataFrame(points.X, columns=points.feature_names)
        columns = points.feature_names if columns is None else columns

    table, found = open_table(source, **({"categorical": "text"} if texts else reading))
    if texts:
        found = [replace(found[0], kind="text")]
    # A column that cannot be read is shown with its problem, and must not keep the others out.
    flawed = [column.name for column in found if column.problem]
    spare = flawed if columns is None and set(suggested(found, set())) - set(flawed) else []
    data = choose_columns(table, found, label, columns, ignore=spare)
    return _with_truth(replace(data, name=name or data.name), y).standardized()


def with_columns(data: TableData, columns: Names) -> TableData:
    chosen = choose_columns(data.source, data.columns, data.label, columns)
    return replace(chosen, name=data.name, y=data.y, class_names=data.class_names).standardized()


def _true_classes(data: datasets.Dataset) -> Any:
    if data.y is None or not data.class_names or (data.y < 0).any():
        return data.y
    return np.array(data.class_names)[data.y]


def _with_truth(data: TableData, y: Any) -> TableData:
    if y is None:
        return data
    known = as_dataset(data, y)
    return replace(data, y=known.y, class_names=known.class_names)


def identity(data: TableData) -> str:
    """The same for the same rows, whichever columns are chosen."""
    if isinstance(data, Album):
        return hashlib.sha256(data.X.astype("<f4").tobytes()).hexdigest()
    return fingerprint(data.columns)


def keep_upload(name: str, content: bytes) -> Path:
    """Store an uploaded file in the folder "uploads". Another file of that name is left alone."""
    given = PureWindowsPath(name)  # Splits at either kind of slash, so that only a bare name is left.
    Path("uploads").mkdir(exist_ok=True)
    for number in count(1):
        path = Path("uploads", given.stem + f" ({number})" * (number > 1) + given.suffix)
        if not path.exists():
            write_atomically(path, content)
        if path.is_file() and path.read_bytes() == content:
            break
    return path
