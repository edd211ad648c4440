"""Finished runs, kept in one SQLite file. Each is a transaction, so a kill loses only what was running."""

import io
import sqlite3
from pathlib import Path
from typing import NamedTuple

import numpy as np
import platformdirs

from ..arrays import Ints

APPLICATION = int.from_bytes(b"clab")
VERSION = 1


class Outcome(NamedTuple):
    """What one fit gave. `predicted` is for the held-out points, and empty if there is no prediction."""

    labels: Ints
    predicted: Ints
    seconds: float
    error: str = ""


def default_path() -> Path:
    return platformdirs.user_cache_path("clusterlab", appauthor=False) / "runs.sqlite"


class Store:
    """Outcomes by key. With no path they last only until `close`."""

    def __init__(self, path: Path | None) -> None:
        try:
            if path is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
            self.database = sqlite3.connect(path or ":memory:", timeout=60)
            try:
                self._prepare()
            except sqlite3.Error:
                self.close()
                raise
        except (OSError, sqlite3.Error) as error:
            raise ValueError(
                f"Runs cannot be stored in {path}: {error}. Name a new file, or pass store=False."
            ) from error

    def _prepare(self) -> None:
        with self.database as database:
            database.execute("BEGIN IMMEDIATE")
            if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                database.execute(f"PRAGMA application_id = {APPLICATION}")
                database.execute(f"PRAGMA user_version = {VERSION}")
                database.execute("CREATE TABLE runs (key TEXT PRIMARY KEY, arrays BLOB, seconds REAL)")
            marks = database.execute("SELECT * FROM pragma_application_id, pragma_user_version").fetchone()
        if marks != (APPLICATION, VERSION):
            raise sqlite3.DatabaseError(f"it is not a clusterlab store of version {VERSION}")

    def get(self, key: str) -> Outcome | None:
        row = self.database.execute("SELECT arrays, seconds FROM runs WHERE key = ?", (key,)).fetchone()
        if row is None:
            return None
        with np.load(io.BytesIO(row[0]), allow_pickle=False) as arrays:
            return Outcome(arrays["labels"], arrays["predicted"], row[1])

    def put(self, key: str, outcome: Outcome) -> None:
        arrays = io.BytesIO()
        np.savez_compressed(arrays, labels=outcome.labels, predicted=outcome.predicted)
        with self.database as database:
            database.execute("REPLACE INTO runs VALUES (?, ?, ?)", (key, arrays.getvalue(), outcome.seconds))

    def close(self) -> None:
        self.database.close()
