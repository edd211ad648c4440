"""Run a student's function on several inputs, and explain the first that goes wrong."""

import html
import os
import textwrap
import traceback
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Literal

import numpy as np

from .. import metrics
from ..arrays import NOISE

# nbgrader sets this when it validates or grades. Inputs are then fresh, and anything but a pass raises.
GRADING = "NBGRADER_EXECUTION"
LOOKS = {"passed": ("✓", "#009e73"), "failed": ("✗", "#d55e00"), "unsolved": ("○", "#8b919c")}
Cases = Iterator[dict[str, Any]]


def close(got: Any, expected: Any, /, **inputs: Any) -> bool:
    """Equal up to rounding, and of the same shape. Tuples are compared part by part."""
    if isinstance(expected, tuple):
        return len(got) == len(expected) and all(map(close, got, expected, strict=True))
    return np.shape(got) == np.shape(expected) and np.allclose(got, expected, rtol=1e-5, atol=1e-7)


def same_clusters(got: Any, expected: Any, /, **inputs: Any) -> bool:
    """The same groups and the same noise, however the clusters are numbered."""
    same_noise = np.array_equal(np.asarray(got) == NOISE, np.asarray(expected) == NOISE)
    return same_noise and metrics.nmi(expected, got) == 1


@dataclass(frozen=True)
class Exercise:
    """How to check one function.

    `cases(rng)` yields its arguments by name, in order, the smallest case first. `expected(**case)` gives a
    right answer. `accepts(got, expected, **case)` judges the student's.
    """

    cases: Callable[[np.random.Generator], Iterable[dict[str, Any]]]
    expected: Callable[..., Any]
    hint: str
    accepts: Callable[..., bool] = close


@dataclass(frozen=True, repr=False)
class Verdict:
    outcome: Literal["passed", "failed", "unsolved"]
    summary: str
    details: str = ""
    hint: str = ""

    def __bool__(self) -> bool:
        return self.outcome == "passed"

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.summary, self.details, self.hint and f"Hint: {self.hint}"]))

    def _repr_html_(self) -> str:
        sign, color = LOOKS[self.outcome]
        body = f"<b>{sign} {html.escape(self.summary)}</b>"
        body += self.details and f'<pre style="margin:.5em 0">{html.escape(self.details)}</pre>'
        body += self.hint and f"<div><b>Hint:</b> {html.escape(self.hint)}</div>"
        style = f"border-left:4px solid {color};background:{color}18;padding:.5em .8em;flex:1"
        return f'<div class="tex2jax_ignore" style="{style}">{body}</div>'


def exercises_of(chapter: str) -> dict[str, Exercise]:
    """The exercises of a chapter such as "02", by name."""
    module = f"{__package__}.chapter{chapter}"
    return import_module(module).EXERCISES if find_spec(module) else {}


def check(name: str, function: Callable[..., Any]) -> Verdict:
    """Check your solution to an exercise, as in `cl.check("02.assign", assign)`."""
    chapter, _, task = name.partition(".")
    exercise = exercises_of(chapter).get(task)
    if exercise is None:
        raise ValueError(f"There is no exercise {name!r}. Names look like '02.assign'.")
    grading = bool(os.environ.get(GRADING))
    verdict = _judge(exercise, task, function, np.random.default_rng(None if grading else 0))
    if grading and not verdict:
        raise AssertionError(repr(verdict))
    return verdict


def _judge(exercise: Exercise, task: str, function: Callable[..., Any], rng: np.random.Generator) -> Verdict:
    cases = list(exercise.cases(rng))
    for case in cases:
        expected = exercise.expected(**deepcopy(case))
        try:
            got = function(*deepcopy(case).values())
        except NotImplementedError:
            return Verdict(
                "unsolved", f"{task} is not written yet. Fill in the cell above, run it, and check again."
            )
        except Exception as error:
            shown = {**case, "error": f"{type(error).__name__}: {error}"}
            for place in traceback.extract_tb(error.__traceback__)[1:2]:  # The line of the student's own.
                shown["at"] = place.line
            return Verdict(
                "failed", f"{task} stopped with an error on this input:", _table(shown), exercise.hint
            )
        if not _accepted(exercise, got, expected, case):
            hint = _slip_of_form(got, expected) or exercise.hint
            shown = {**case, "expected": expected, "you returned": got}
            return Verdict("failed", f"{task} is wrong on this input:", _table(shown), hint)
    return Verdict("passed", f"{task} is right on all {len(cases)} inputs.")


def _accepted(exercise: Exercise, got: Any, expected: Any, case: dict[str, Any]) -> bool:
    try:
        return bool(exercise.accepts(got, expected, **case))
    except TypeError, ValueError, IndexError, KeyError, AttributeError:  # Not even the right kind of thing.
        return False


def _slip_of_form(got: Any, expected: Any) -> str:
    """A hint about the method would mislead someone whose answer has only the wrong form."""
    if got is None:
        return "Your function returned nothing. Is its `return` missing?"
    if isinstance(got, np.ndarray) and isinstance(expected, np.ndarray) and got.ndim != expected.ndim:
        return (
            f"Your array has the shape {got.shape}, and the expected one {expected.shape}. Check each `axis`."
        )
    return ""


def _table(values: dict[str, Any]) -> str:
    """NumPy's legacy style writes a number inside a tuple as 3, and not as np.int64(3)."""
    width = max(map(len, values)) + 2
    with np.printoptions(precision=4, suppress=True, threshold=80, legacy="1.25"):
        cells = {name: textwrap.indent(str(value), " " * width).lstrip() for name, value in values.items()}
    return "\n".join(f"{name + ':':<{width}}{cell}" for name, cell in cells.items())
