"""A film: the result at every stop of one slider, the other controls held."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ...arrays import NOISE, Floats, Ints
from ...palette import match_colors
from ...words import counted
from . import wire
from .picture import Frame
from .stage import Stage


def in_words(error: Exception) -> str:
    """Our own errors are sentences. Others, such as a slip in a student's function, need their kind."""
    return str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"


class Film:
    """Collects frames in any order, and scores, colours and packs each as it comes."""

    def __init__(self, stage: Stage, earlier_colors: list[Ints] | None) -> None:
        """With `earlier_colors` (each panel's colour for each point), clusters are recoloured to match."""
        self.stage = stage
        self.stops: Sequence[Any] = ()
        self.frames: dict[int, Frame] = {}
        self.packed: dict[int, wire.Wire] = {}
        self.colors: dict[int, list[Ints]] = {}
        self.failed = False  # The shared work raised an error, which the frames now show.
        self._earlier_colors = earlier_colors

    @property
    def complete(self) -> bool:
        return 0 < len(self.stops) == len(self.frames)

    @property
    def scores(self) -> Floats:
        """The score at each stop; NaN where there is none yet."""
        scores = np.full(len(self.stops), np.nan)
        for stop, frame in self.frames.items():
            scores[stop] = frame.score[1] if frame.score else np.nan
        return scores

    def missing(self, current: Callable[[], int]) -> Iterator[int]:
        """Each stop once, always the nearest to where the slider is by then."""
        left = set(range(len(self.stops)))
        while left:
            here = current()
            nearest = min(left, key=lambda stop: abs(stop - here))
            left.remove(nearest)
            yield nearest

    def blank(self, error: Exception | None = None) -> Frame:
        """Grey points, for when there is no result."""
        n = len(self.stage.xy)
        return Frame(np.full(n, NOISE), faint=np.ones(n, dtype=bool), facts=[], error=error)

    def add(self, stop: int, frame: Frame, settings: list[str]) -> None:
        labels = frame.labels
        if frame.score is None and frame.error is None and len(labels) == len(self.stage.xy):
            frame.score = self.stage.score_name, self.stage.score(labels)
        facts = frame.facts
        if facts is None:
            clusters, noise = (
                len(np.unique(labels[labels >= 0])),
                np.sum(labels == NOISE) / max(len(labels), 1),
            )
            facts = [counted(clusters, "cluster")] + [f"{noise:.0%} noise"] * bool(noise)
        name, score = frame.score or ("", np.nan)

        panels = [frame, *frame.beside]
        tables = self._color_tables(stop, panels)
        self.packed[stop] = {
            "stop": stop,
            "status": " · ".join([*settings, *facts]),
            "score": name and f"{name} {score:.3f}".replace("nan", "undefined"),
            "caption": in_words(frame.error) if frame.error else frame.caption,
            "captionNote": frame.caption_note,
            "failed": frame.error is not None,
            "panels": [
                wire.panel(panel, table, self.stage) for panel, table in zip(panels, tables, strict=True)
            ],
            **wire.chart_changes(frame, self.stops[stop]),
        }
        self.frames[stop] = frame
        if frame.error is None:
            self.colors[stop] = [table[panel.labels] for panel, table in zip(panels, tables, strict=True)]

    def _color_tables(self, stop: int, panels: list[Frame]) -> list[Ints]:
        if self._earlier_colors is None:
            return [np.append(np.arange(panel.labels.max(initial=0) + 1), NOISE) for panel in panels]
        nearest = min(self.colors, key=lambda other: abs(other - stop), default=None)
        earlier = self._earlier_colors if nearest is None else self.colors[nearest]
        tables: list[Ints] = []
        for number, panel in enumerate(panels):
            if number and panel.labels is panels[0].labels:
                tables.append(tables[0])
            else:
                tables.append(match_colors(panel.labels, earlier[number if number < len(earlier) else 0]))
        return tables
