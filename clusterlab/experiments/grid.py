"""Plan a grid of runs, fit those that are not yet stored, and score them all."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import joblib
import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from ..arrays import Ints
from ..constraints import Constraints, check_constraints
from ..datasets import Dataset, load
from ..validation import FUNCTION, between, one_of, whole
from . import trial
from .fingerprint import fingerprint
from .knowledge import sample_seeds, seeds_worth
from .store import Outcome, Store, default_path
from .trial import Split

Sampler = str | Callable[[Dataset, int, int], Constraints]


class _Cell(NamedTuple):
    key: str
    columns: dict[str, Any]
    model: Any
    split: Split
    pairs: Constraints
    told: dict[str, Any]


def run(
    methods: Any,
    datasets: Any,
    counts: Any = (0,),
    repeats: int = 10,
    *,
    sampler: Sampler = "uniform",
    wrong: float = 0.0,
    n_seeds: int | Callable[[int], int] = seeds_worth,
    holdout: float = 0.0,
    store: str | os.PathLike[str] | bool = True,
    random_state: int = 0,
    n_jobs: int | None = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Fit every method on every data set with each number of pairs in `counts`, `repeats` times over.

    `methods` is a list, or a dict by name. Each is an estimator, used as it is; a class, or an estimator
    with `n_clusters=None`, which is given the number of classes; or a function from a `Dataset` to one.
    `datasets` is a list or dict of names, `Dataset`s or (train, test) tuples of them. `holdout` splits off
    that share of each class afresh in every repeat, where no test set is given.

    Within a repeat all methods get the same draw. `sampler` is "uniform", "balanced" or a function of
    (data, count, random_state) that returns `Constraints`; the share `wrong` of its answers is flipped.
    A method that takes seeds gets `n_seeds`: by default the fewest that imply `count` pairs.

    The table has a row for each run and `scope`: "all" points, the "untouched" ones that no pair or seed
    mentions, and the "held-out" ones, which need `predict`. A run that raises has no scores, and its
    message under `error`. Finished runs go to the file `store` (True: in your cache folder; False: nowhere)
    and are reused while the data, knowledge, settings and code stay the same. Runs go through joblib.
    """
    (one_of("uniform", "balanced") | FUNCTION).check("sampler", sampler)
    (whole(0) | FUNCTION).check("n_seeds", n_seeds)
    whole(1).check("repeats", repeats)
    whole(0).check("random_state", random_state)
    between(0, 1).check("wrong", wrong)
    between(0, 0.9).check("holdout", holdout)
    counts = list(dict.fromkeys(np.ravel(list(counts) if np.iterable(counts) else counts).tolist()))
    for count in counts or [None]:
        whole(0).check("Each of counts", count)

    methods = _by_name("methods", methods, _method_name)
    sources = {name: _as_split(data) for name, data in _by_name("datasets", datasets, _data_name).items()}
    cells: list[_Cell] = []
    for name, source in sources.items():
        for repeat in range(repeats):
            # A draw depends on its own repeat and count alone, so a wider grid reuses a narrower one.
            split = _hold_out(source, holdout, _seed(random_state, repeat, 0))
            columns = {"dataset": name, "repeat": repeat}
            cells += _plan(methods, split, counts, sampler, wrong, n_seeds, (random_state, repeat), columns)

    path = default_path() if store is True else Path(store).expanduser() if store else None
    with closing(Store(path)) as stored:
        outcomes = _fit_all(cells, stored, n_jobs, progress)
    return pd.DataFrame(
        cell.columns | row
        for cell in cells
        for row in trial.score(outcomes[cell.key], cell.split, cell.pairs, cell.told)
    )


def _seed(*path: int) -> int:
    return int(np.random.SeedSequence(path).generate_state(1)[0] >> 1)


def _plan(
    methods: dict[str, Any],
    split: Split,
    counts: list[int],
    sampler: Sampler,
    wrong: float,
    n_seeds: int | Callable[[int], int],
    origin: tuple[int, int],
    columns: dict[str, Any],
) -> Iterator[_Cell]:
    """The cells of one repeat on one data set."""
    data, y = split.train, np.asarray(split.train.y)
    models = {name: trial.prepare(method, data, _seed(*origin, 1)) for name, method in methods.items()}
    digests = {name: fingerprint(model) for name, model in models.items()}
    settings = {"sampler": getattr(sampler, "__name__", str(sampler)), "wrong": wrong}

    @cache
    def seeds(count: int) -> Ints:
        amount = n_seeds(count) if callable(n_seeds) else n_seeds
        draw = _seed(*origin, 3, count)
        return sample_seeds(y, amount, balanced=sampler == "balanced", wrong=wrong, random_state=draw)

    for count in counts:
        pairs = _draw_pairs(data, count, sampler, wrong, _seed(*origin, 2, count))
        for name, model in models.items():
            told: dict[str, Any] = {"constraints": pairs} if trial.takes(model, "constraints") else {}
            if trial.takes(model, "seeds"):
                told["seeds"] = seeds(count)
            key = joblib.hash([digests[name], split.digest, joblib.hash(told), origin])
            yield _Cell(
                key, {"method": name, **columns, "count": count, **settings}, model, split, pairs, told
            )


def _draw_pairs(data: Dataset, count: int, sampler: Sampler, wrong: float, seed: int) -> Constraints:
    y = np.asarray(data.y)
    if isinstance(sampler, str):
        return Constraints.sample(y, count, balanced=sampler == "balanced", wrong=wrong, random_state=seed)
    pairs = check_constraints(sampler(data, count, seed), len(y))
    lies = np.random.default_rng([seed, 1]).permutation(len(pairs)) < round(wrong * len(pairs))
    return Constraints.from_arrays(pairs.pairs, pairs.must ^ lies, pairs.weights)


def _fit_all(cells: list[_Cell], store: Store, n_jobs: int | None, progress: bool) -> dict[str, Outcome]:
    """Only this process writes to the store, so the workers need no shared disk."""
    distinct = {cell.key: cell for cell in cells}  # A method that takes no pairs runs once for all counts.
    outcomes = {key: outcome for key in distinct if (outcome := store.get(key))}
    tasks = [
        joblib.delayed(trial.fit)(key, cell.model, *cell.split.points, cell.told)
        for key, cell in distinct.items()
        if key not in outcomes
    ]
    with tqdm(
        total=len(distinct), initial=len(outcomes), unit="run", leave=False, disable=not progress
    ) as bar:
        for key, outcome in joblib.Parallel(n_jobs, return_as="generator_unordered")(tasks):
            outcomes[key] = outcome
            if not outcome.error:  # A failure may have been bad luck, such as a full memory. Try it again.
                store.put(key, outcome)
            bar.update()
    return outcomes


def _by_name(what: str, given: Any, name_of: Callable[[Any], str]) -> dict[str, Any]:
    if isinstance(given, Mapping):
        named = [(str(name), item) for name, item in given.items()]
    else:
        if what == "datasets" and isinstance(given, tuple):
            raise ValueError("Put data sets in a list: [first, second], or [(train, test)] for one split.")
        named = [(name_of(item), item) for item in (given if isinstance(given, list | tuple) else [given])]
    if not named:
        raise ValueError(f"{what} is empty. Give at least one.")
    if len(dict(named)) < len(named):
        raise ValueError(f"Two of the {what} have the same name. Pass a dict that names each.")
    return dict(named)


def _method_name(method: Any) -> str:
    return getattr(method, "__name__", type(method).__name__)


def _data_name(data: Any) -> str:
    first = data[0] if isinstance(data, tuple) and data else data
    return first if isinstance(first, str) else getattr(first, "name", "")


def _as_split(given: Any) -> Split:
    parts = [
        load(part) if isinstance(part, str) else part
        for part in (given if isinstance(given, tuple) else [given])
    ]
    if len(parts) not in (1, 2) or not all(isinstance(part, Dataset) for part in parts):
        raise ValueError(
            "Each data set must be a name, a cl.datasets.Dataset or a (train, test) tuple of them."
        )
    for part in parts:
        if np.asarray(part.y).shape != part.X.shape[:1]:
            raise ValueError(f"{part.name!r} needs a true label for each point, to draw pairs and to score.")
    if parts[0].X.shape[1:] != parts[-1].X.shape[1:]:
        raise ValueError(f"{parts[0].name!r} and its test set {parts[-1].name!r} need the same features.")
    return Split(*parts)


def _hold_out(source: Split, share: float, seed: int) -> Split:
    if not share or source.test is not None:
        return source
    data, y = source.train, np.asarray(source.train.y)
    rows = np.random.default_rng(seed).permutation(len(y))
    held = np.zeros(len(y), dtype=bool)
    for label in np.unique(y):
        members = rows[y[rows] == label]
        held[members[: min(round(share * len(members)), len(members) - 1)]] = True
    if not held.any():
        raise ValueError(f"holdout={share} leaves out no point of {data.name!r}. Raise it.")
    return Split(*(replace(data, X=data.X[part], y=y[part]) for part in (~held, held)))
