"""The workbench lab. Its slider runs over the answers so far, so it replays how they shaped the clusters."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays import NOISE, Ints
from ...constrained.guided.interview import Answer
from ...constrained.guided.strategies import STRATEGIES
from ...constraints import Constraints
from ...datasets.table_data import Report, TableData
from ...datasets.tables import Names
from ...metrics import nmi
from ...validation import one_of
from ..cluster_count import GIVEN_CLUSTERS
from ..frame import Dots, Frame, Gesture, Lab, Mark, Tool, choice, links
from ..frame.controls import options_for, values_of
from . import METHODS, handover, intake, sidebar
from .answers import AnswerFile, as_constraints
from .fitter import Fitter
from .requests import carry_out
from .sidebar import Sidebar

READING_OPTIONS = ("categorical", "decimal", "header", "encoding", "separator", "sheet")
MAX_LEARNED = 20_000
MAX_STOPS = 16
LARGE = 200_000  # With more numbers than this in X, replaying earlier answers would keep the user waiting.
MAX_DRAWN_LINKS = 100


class Workbench(Lab):
    title, slider_name, charted, savable = "Workbench", "answers", False, False
    legend = (("─", "ink", "same"), ("┄", "muted", "different"), ("━", "bad", "not kept"))
    unlisted = ("questions",)  # It changes no cluster.
    data: TableData
    sidebar: Sidebar

    def __init__(
        self,
        source: Any = None,
        y: Any = None,
        *,
        n_clusters: int | None = None,
        method: str | None = None,
        label: str | int | None = None,
        columns: Names | None = None,
        answers: str | PathLike[str] | None = None,
        **options: Any,
    ) -> None:
        GIVEN_CLUSTERS.check("n_clusters", n_clusters)
        one_of(*METHODS, None).check("method", method)
        reading = {name: options.pop(name) for name in READING_OPTIONS if name in options}
        data = self._take("penguins" if source is None else source, y, label, columns, answers, reading)
        saved = self._file.settings
        k = n_clusters or saved.get("clusters", data.n_classes if 2 <= data.n_classes <= 50 else 3)
        self._clusters = choice("clusters", sorted({*range(2, 21), k}), k)
        self._method = choice("method", METHODS, method or saved.get("method"))
        self._strategy = choice("questions", STRATEGIES)
        self.sidebar = Sidebar()
        self._fitted_for: tuple[Any, ...] = ()
        self._picked: tuple[int, int] | None = None
        self.question: tuple[int, int] | None = None
        options.setdefault("seed", saved.get("seed", 0))
        super().__init__(data, own_controls=[self._clusters, self._method, self._strategy], **options)
        self.slider.observe(self.guarded(lambda change: self._show_clusters()), "index")
        self.sidebar.on_msg(lambda _, message, buffers: self._serve(message, buffers))

    # For the user, by mouse, key or Python.

    @property
    def answers(self) -> list[Answer]:
        """(row, row, reply) in order. The reply is True, False, or None for "don't know"."""
        return list(self._file.answers)

    @property
    def labels(self) -> Ints:
        """The cluster of every row. Rows outside a sample get theirs from the model's `predict`."""
        labels = self.current.labels.copy()
        if self._fitter.sampled:
            labels = np.where(labels == NOISE, self.model.predict(self.X), labels)
        return labels

    def answer(self, together: bool | None, pair: tuple[int, int] | None = None) -> None:
        """Reply to the `question`, or about a `pair` of your own. The answer is on disk when this returns."""
        one_of(True, False, None).check("An answer", together)
        if pair is None:
            _ = self.current  # The question comes with the first frame.
            if (pair := self.question) is None:
                raise ValueError("Nothing is left to ask. Undo an answer to change it.")
        ends = Constraints([pair]).pairs[0]  # Refuses what are not two different row numbers.
        answer = (int(pair[0]), int(pair[1]), None if together is None else bool(together))
        if not self._file.fits(answer):
            raise ValueError(f"There is no row {ends[1]}: the rows run from 0 to {len(self.X) - 1}.")
        self._keep([*self._file.reload(), answer], removed=None)

    def remove(self, position: int) -> None:
        """Take back the answer at this position in `answers`."""
        if self.answers != (answers := list(self._file.reload())):
            self.refresh()
            raise ValueError("Another workbench has changed the answers. Look at them again.")
        answer = answers.pop(position := range(len(answers))[position])
        self._keep(answers, removed=(position, answer))

    def undo(self) -> None:
        """Take back the last answer, or bring back the one just removed."""
        answers = list(self._file.reload())
        if self._removed:
            answers.insert(*self._removed)
            self._keep(answers, removed=None)
        elif answers:
            i, j, _ = answers.pop()
            self._keep(answers, removed=None, ask=(i, j))

    def reset(self) -> None:
        """Put the controls back. Answers are work, and stay."""
        self.apply(
            {name: self.opening_settings[name] for name in ("clusters", "method", "questions", "seed")}
        )

    def choose_columns(self, columns: Names) -> None:
        if not columns:
            raise ValueError("Keep at least one column to cluster by.")
        super().apply({"data": intake.with_columns(self.data, columns)})

    def open(self, source: Any, y: Any = None, **options: Any) -> None:
        """Turn to other data and its answers. Takes `label`, `columns`, `answers` and reading options."""
        named = [options.pop(name, None) for name in ("label", "columns", "answers")]
        data = self._take(source, y, named[0], named[1], named[2], options)
        saved = self._file.settings
        with self.changing():
            k = saved.get("clusters", self._clusters.value)
            self._clusters.options = options_for(sorted({*values_of(self._clusters), k}))
            self._picked = None
            kept = {name: saved[name] for name in ("method", "seed") if name in saved}
            super().apply(kept | {"clusters": k, "data": data})

    def apply(self, settings: Mapping[str, Any]) -> None:
        with self.changing() if "data" in settings else nullcontext():
            if settings.get("data", self.data) is not self.data:
                self.open(settings["data"])
            super().apply({name: value for name, value in settings.items() if name != "data"})

    def describe(self) -> Report:
        """In words, what sets each cluster apart."""
        return self.data.describe(self.labels)

    def export(self, folder: str | PathLike[str] | None = None) -> Path:
        """Write the result on screen to a new folder: the table, the pairs, and Python that repeats it."""
        target = handover.new_folder(self.data.name) if folder is None else Path(folder).expanduser()
        labels, sample = self.labels, self._fitter.rows if self._fitter.sampled else None
        handover.hand_over(target, self.data, self._reading, self.model, self.constraints, labels, sample)
        return target

    # The film.

    def prepare(self) -> Generator[str, None, Sequence[int]]:
        answers, self.question = self.answers, None
        self.sidebar.columns = sidebar.columns(self.data)
        try:
            rows = self._sample()
            if self._fitted_for != (wanted := (self.data, self._clusters.value, self.seed, rows.tobytes())):
                yield "Looking at the data"
                shape = getattr(self.data, "shape", None)
                self._fitter = Fitter(self.X, rows, self._clusters.value, shape, self.seed)
                self._fitted_for = wanted
            self.question = self._picked or self._fitter.question(answers, self._strategy.value)
        finally:
            self._show_answers()
        # Strides of 1, 2, 4 and so on keep the earlier stops, whose results are known, as answers come in.
        stride = 2 ** int(np.ceil(np.log2(max(len(answers), 1) / MAX_STOPS)).clip(0))
        stops = [0] if self.X.size > LARGE else range(0, len(answers), stride)
        stops = sorted({*stops, len(answers)})
        self._fitter.keep_only({tuple(answers[:count]) for count in stops})
        return stops

    def opening_stop(self) -> int:
        return len(self.stops) - 1

    def keep_place(self) -> Any:
        return None  # Any change returns to the latest answer.

    def frames(self, order: Iterator[int]) -> Iterator[tuple[int, Frame] | str]:
        for item in super().frames(order):
            yield item
            if not isinstance(item, str) and item[0] == self.slider.index:
                self._show_clusters()

    def frame(self, stop: int) -> Frame:
        answers, method = self.answers[: self.stops[stop]], self._method.value
        labels, pairs = self._fitter.labels(method, answers), as_constraints(answers)
        broken = pairs[pairs.broken(labels)]
        marks: list[Mark] = [
            links(
                self.xy,
                pairs.cannot_link[-MAX_DRAWN_LINKS:],
                color="muted",
                dashed=True,
                width=1,
                opacity=0.6,
            ),
            links(self.xy, pairs.must_link[-MAX_DRAWN_LINKS:], width=1, opacity=0.6),
            links(self.xy, broken.pairs[-MAX_DRAWN_LINKS:], color="bad", above=True),
        ]
        if self.question and len(answers) == len(self._file.answers):
            marks.append(Dots(self.xy[list(self.question)], style="ring", color="accent"))
        facts = [f"{len(broken)} not kept"] * bool(len(broken))
        frame = Frame(labels, self._caption(answers), facts=facts, marks=marks, constraints=pairs)
        frame.model = partial(self._fitter.model, method, answers)
        if self._fitter.sampled and self.y is not None:
            frame.score = "sampled NMI", nmi(self.y[self._fitter.rows], labels[self._fitter.rows])
        return frame

    def tools(self) -> list[Tool]:
        return [Tool("Compare", "pair", self._compare, "Click two points to ask about them.")]

    def descriptions(self) -> Sequence[str]:
        return sidebar.hover_texts(self.data, self.stage.drawn)

    def _caption(self, answers: list[Answer]) -> str:
        if self._fitter.sampled:
            return (
                f"It learns from {len(self._fitter.rows):,} rows, and labels all {len(self.X):,} on export."
            )
        if self._method.value == "KMeans":
            return "KMeans takes no notice of answers. Compare it with the other methods."
        if not answers:
            return "These clusters come from the columns alone. Answer a few questions to steer them."
        if len(answers) < len(self._file.answers):
            return (
                f"The clusters as they were after {len(answers)} of your {len(self._file.answers)} answers."
            )
        return f"Every answer is saved at once in {self._file.path.name}."

    def _sample(self) -> Ints:
        """The rows to learn from: all, or else a sample with those in the picture and in answers."""
        rows = np.random.default_rng(0).permutation(len(self.X))[:MAX_LEARNED]
        answered = np.array([answer[:2] for answer in self.answers], int).ravel()
        return np.unique(np.concatenate([rows, self.stage.drawn, self.stage.scored, answered]))

    # Data and answers.

    def _take(
        self, source: Any, y: Any, label: Any, columns: Names | None, answers: Any, reading: dict[str, Any]
    ) -> TableData:
        """Read the data and attach its answers. If either fails, nothing has changed."""
        data = intake.take_in(source, y, label, columns, reading)
        identity = intake.identity(data)
        name = data.source.path.name if data.source.path else f"{data.name}-{identity[:8]}"
        file = AnswerFile(Path(answers or f"{name}.answers.json"), identity, len(data.X))
        earlier = file.settings.get("columns")
        if columns is None and earlier and set(earlier) <= set(data.table.columns) - {data.label}:
            data = intake.with_columns(data, earlier)
        self._file, self._reading = file, None if isinstance(source, TableData) else reading
        self._removed: tuple[int, Answer] | None = None
        return data

    def _keep(
        self, answers: list[Answer], removed: tuple[int, Answer] | None, ask: tuple[int, int] | None = None
    ) -> None:
        settings = {name: self.controls[name].value for name in ("clusters", "method", "seed")}
        self._file.save(answers, settings | {"columns": self.data.used})
        self._removed, self._picked = removed, ask
        self.refresh()

    def _compare(self, gesture: Gesture) -> None:
        self._picked = gesture.rows[0], gesture.rows[1]
        self.refresh()

    # The sidebar.

    def _show_answers(self) -> None:
        answers = self.answers
        with self.sidebar.hold_sync():
            self.sidebar.answers = answers
            self.sidebar.question = sidebar.question(self.data, self.question) | {
                "clash": sidebar.clashing(answers)
            }

    def _show_clusters(self) -> None:
        stop = self.slider.index
        if stop in self.film.colors:
            self.sidebar.broken = sidebar.broken(
                self.answers[: self.stops[stop]], self.film.frames[stop].labels
            )
            self.sidebar.clusters = sidebar.clusters(
                self.data, self.film.frames[stop].labels, self.film.colors[stop][0]
            )
        elif stop in self.film.frames:
            self.sidebar.clusters, self.sidebar.broken = [], []

    def _serve(self, message: dict[str, Any], buffers: list[memoryview]) -> None:
        self.sidebar.note = ""
        self.guarded(carry_out)(self, message, buffers)
        self.sidebar.handled += 1


def workbench(source: Any = None, y: Any = None, **options: Any) -> Workbench:
    """Cluster your own data by answering "same group?" about pairs of rows.

    `source` is a CSV, TSV or xlsx file, a DataFrame, an array, a data set or its name, a list of texts, or
    pictures (a folder, a list, or an array). With none it opens the penguins, and offers an upload.
    It takes `n_clusters`, `method`, and `from_table`'s `label`, `columns` and reading options.
    Each answer is saved at once in the file `answers`, by default NAME.answers.json in the current
    folder, and opening the same data again carries on from there.
    """
    return Workbench(source, y, **options)
