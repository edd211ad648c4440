"""Mark handed-in notebooks: run each with nbgrader, then run our own checks on what it defined."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_notebook
from nbgrader.preprocessors import Execute

from ..exercises.checking import GRADING
from .notebooks import CHECK, KERNEL

MAX_BYTES = 50_000_000
PASSED = "passed"
# Printing goes nowhere, since a loop that prints could fill the marker's memory.
# Our checks are rehearsed first, so that loading and compiling them is not charged to the student.
SETUP = """import os, sys
sys.stdout = sys.stderr = open(os.devnull, "w", encoding="utf-8")
import clusterlab.exercises
for name in {names}:
    clusterlab.exercises.check(name, print)"""
SETUP_SECONDS = 600
# The checker is loaded anew, in case the notebook replaced `cl.check`. The last line signs off: to nbgrader
# a cell with no error has passed, even if Python died halfway through it.
OUR_CHECK = """import importlib, os, IPython.display
os.environ[{grading!r}] = "1"
importlib.reload(importlib.import_module("clusterlab.exercises.checking")).{call}
IPython.display.display("done", metadata={{"finished": True}})"""


@dataclass
class Marked:
    """One notebook's result. `exercises` says, for each, "passed" or why not."""

    student: str
    file: str
    chapter: str = ""
    exercises: dict[str, str] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    @property
    def points(self) -> int:
        return sum(outcome == PASSED for outcome in self.exercises.values())

    def feedback(self) -> str:
        heading = f"{self.file} ({self.chapter or 'no chapter'}): {self.points} of {len(self.exercises)}"
        outcomes = [f"{name}: {outcome}" for name, outcome in self.exercises.items()]
        return "\n\n".join([f"{heading}\n{'=' * len(heading)}", *self.problems, *outcomes])


def handed_in(folder: Path) -> list[Path]:
    """All files but hidden ones, such as Jupyter's checkpoints, and a student's data."""
    files = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    files = [
        path
        for path in files
        if not any(part.startswith((".", "__")) for part in path.relative_to(folder).parts)
    ]
    have_notebooks = {student_of(path, folder) for path in files if ".ipynb" in path.name.lower()}
    return [
        path
        for path in files
        if ".ipynb" in path.name.lower() or student_of(path, folder) not in have_notebooks
    ]


def student_of(path: Path, folder: Path) -> str:
    """The name of the student's folder, or of the file if it lies loose."""
    parts = path.relative_to(folder).parts
    return parts[0] if len(parts) > 1 else path.stem


def mark(path: Path, folder: Path, originals: Mapping[str, NotebookNode], seconds: int) -> Marked:
    """Mark one file against the `originals` as handed out. Whatever goes wrong is in its `problems`."""
    marked = Marked(student_of(path, folder), path.relative_to(folder).as_posix())
    try:
        if path.stat().st_size > MAX_BYTES:
            raise ValueError(f"it is over {MAX_BYTES // 10**6} MB")
        cells = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4).cells
        code = [str(cell.source) for cell in cells if cell.cell_type == "code"]
    except Exception as error:
        marked.problems.append(f"The file cannot be read as a notebook: {str(error)[:100]}")
        return marked

    # A file may be renamed, so its chapter is the one with which it shares most definitions and titles.
    own = _landmarks(cells)
    shared = {name: len(own & _landmarks(original.cells)) for name, original in originals.items()}
    chapter = path.stem if path.stem in originals else max(shared, key=lambda name: shared[name])
    if path.stem not in originals and not shared[chapter]:
        marked.problems.append("The notebook is not one of the course's chapters.")
        return marked
    if path.stem != chapter:
        marked.problems.append(f"The file was renamed. By its contents it is {chapter}.")
    marked.chapter = chapter
    _run(code, originals[chapter], marked, seconds)
    return marked


def _landmarks(cells: list[NotebookNode]) -> set[str]:
    lines = (line for cell in cells for line in str(cell.get("source", "")).splitlines())
    return {line for line in lines if line.startswith(("def ", "cl.check(", "# "))}


def _run(code: list[str], original: NotebookNode, marked: Marked, seconds: int) -> None:
    checks = {}
    for cell in original.cells:
        if cell.metadata.get("nbgrader", {}).get("grade") and (found := CHECK.search(cell.source)):
            source = OUR_CHECK.format(grading=GRADING, call=cell.source[found.start() :].removeprefix("cl."))
            checks[found[1]] = new_code_cell(source, metadata=cell.metadata)
    # A cell that only shows a lab or a check defines nothing, and would run the student's code once more.
    theirs = [
        new_code_cell(source)
        for source in code
        if not re.fullmatch(r"cl\.(check|labs\.\w+)\(.*\)", source.strip())
    ]
    setup = new_code_cell(SETUP.format(names=list(checks)))
    notebook = new_notebook(cells=[setup, *theirs, *checks.values()], metadata={"kernelspec": KERNEL})

    runner = Execute(
        timeout_func=lambda cell: SETUP_SECONDS if cell.id == setup.id else seconds,
        iopub_timeout=30,
        store_widget_state=False,
        shutdown_kernel="immediate",
    )
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        try:
            runner.preprocess(notebook, {"metadata": {"path": scratch}})
        except Exception as error:
            marked.problems.append(
                f"The notebook crashed Python, or could not be stopped ({type(error).__name__})."
            )
    if any(_error_in(cell).startswith(("KeyboardInterrupt", "CellTimeout")) for cell in notebook.cells):
        marked.problems.append(
            f"Code ran for over {seconds} seconds and was stopped. Is there an endless loop?"
        )
    for name, cell in checks.items():
        if any(output.get("metadata", {}).get("finished") for output in cell.outputs):
            marked.exercises[name] = PASSED
        else:
            marked.exercises[name] = (
                _error_in(cell).removeprefix("AssertionError: ") or "Its check never finished."
            )


def _error_in(cell: NotebookNode) -> str:
    errors = (f"{output.ename}: {output.evalue}" for output in cell.outputs if output.output_type == "error")
    return next(errors, "")[:2000]
