"""What sets each cluster apart from the other rows, in the table's own terms."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..arrays import NOISE, Bools, Ints
from ..words import counted
from .column import Column

MAX_TRAITS = 3
FAINTEST = 0.3  # A smaller gap, in standard deviations of the column, is not worth a mention.
Trait = tuple[float, str]


@dataclass(frozen=True)
class Profile:
    cluster: int
    size: int
    traits: list[str]

    @property
    def title(self) -> str:
        name = "Noise" if self.cluster == NOISE else f"Cluster {self.cluster}"
        return f"{name}, {counted(self.size, 'row')}"


def profiles(columns: list[Column], labels: Ints) -> list[Profile]:
    """Each cluster's strongest traits. Missing values and noise count on neither side."""
    traits: dict[int, list[Trait]] = {cluster: [] for cluster in np.unique(labels).tolist()}
    for column in columns:
        if column.kind in FINDERS:
            known = ~column.missing & (labels != NOISE)
            sides = {cluster: labels[known] == cluster for cluster in traits}
            sides = {cluster: inside for cluster, inside in sides.items() if 0 < inside.sum() < len(inside)}
            for cluster, trait in FINDERS[column.kind](column, known, sides):
                traits[cluster].append(trait)
    return [
        Profile(
            cluster,
            int(np.sum(labels == cluster)),
            [text for gap, text in sorted(found, reverse=True)[:MAX_TRAITS] if gap >= FAINTEST],
        )
        for cluster, found in traits.items()
    ]


def _amounts(column: Column, known: Bools, sides: dict[int, Bools]) -> Iterator[tuple[int, Trait]]:
    values = column.values[known]
    for cluster, inside in sides.items():
        here, elsewhere, spread = values[inside].mean(), values[~inside].mean(), values.std()
        if np.ptp(values):
            digits = int(np.clip(1 - np.floor(np.log10(spread)), 0, 12))  # Enough to show a gap that counts.
            means = f"mean {here:,.{digits}f}, others {elsewhere:,.{digits}f}"
            text = f"{'high' if here > elsewhere else 'low'} {column.name} ({means})"
            yield cluster, (float(abs(here - elsewhere) / spread), text)


def _shares(column: Column, known: Bools, sides: dict[int, Bools]) -> Iterator[tuple[int, Trait]]:
    present, codes = np.unique(column.values[known], return_inverse=True)
    names = [column.words[int(position)] for position in present]
    overall = np.bincount(codes) / max(len(codes), 1)
    for cluster, inside in sides.items() if len(names) > 1 else ():
        here, elsewhere = (np.bincount(codes[s], minlength=len(names)) / s.sum() for s in (inside, ~inside))
        best = np.argmax(here - elsewhere)
        gap = (here[best] - elsewhere[best]) / np.sqrt(overall[best] * (1 - overall[best]))
        yield (
            cluster,
            (gap, f"{column.name} is {names[best][:40]} ({here[best]:.0%}, others {elsewhere[best]:.0%})"),
        )


def _words(column: Column, known: Bools, sides: dict[int, Bools]) -> Iterator[tuple[int, Trait]]:
    weights, words = column.word_weights
    for cluster, inside in sides.items():
        lead = weights[known].T @ (inside / inside.sum() - ~inside / (~inside).sum())
        if best := [words[i] for i in np.argsort(-lead)[:6] if lead[i] > 0]:
            yield cluster, (np.inf, f"{column.name} often has: {', '.join(best)}")


FINDERS = {"number": _amounts, "category": _shares, "text": _words}
