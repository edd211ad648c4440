"""Every chapter is up to date, has its parts, and runs: solved, and as the student gets it."""

import os
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from clusterlab.exercises import exercises_of
from clusterlab.exercises.checking import GRADING
from clusterlab.teaching.notebooks import CHECK, chapter_sources, solved_notebook, student_text

ROOT = Path(__file__).parents[2]
every_chapter = pytest.mark.parametrize(
    "source", chapter_sources(ROOT / "course"), ids=lambda path: path.stem
)

# Grading draws fresh inputs, but a test should draw the same on every run.
REPEATABLE = """
import numpy.random
numpy.random.default_rng = lambda seed=None, make=numpy.random.default_rng: make(1 if seed is None else seed)
"""
# Labs show their errors instead of raising them. The only ones that a lesson means to show are these.
NO_LAB_FAILED = """
import gc
for thing in gc.get_objects():
    if issubclass(type(thing), cl.labs.Lab):
        try:
            thing.current
        except (cl.DeadEndError, cl.ContradictionError, cl.ImpossibleError):
            pass
"""


def run(notebook, folder, **variables):
    """Run all cells with no outside data at hand, and return their outputs."""
    environment = {name: value for name, value in os.environ.items() if name != "CLUSTERLAB_DATA"} | variables
    NotebookClient(notebook, timeout=300, store_widget_state=False).execute(cwd=folder, env=environment)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    return outputs


@every_chapter
def test_the_student_notebook_is_fresh(source):
    text = (ROOT / "notebooks" / f"{source.stem}.ipynb").read_text(encoding="utf-8")
    assert text == student_text(source), "Run: clusterlab build"
    assert "SOLUTION" not in text


@every_chapter
def test_it_has_its_parts(source):
    number, text = source.name[:2], source.read_text(encoding="utf-8")
    assert CHECK.findall(text) == [f"{number}.{task}" for task in exercises_of(number)]
    assert (ROOT / "course" / "notes" / f"{source.stem}.md").exists()
    for part in ["You will learn to", "cl.labs.", "Predict, then", "<details>", 'tags=["slide"]']:
        assert part in text
    if number != "00":
        assert len(exercises_of(number)) >= 4
        assert "## Recap" in text and "## References" in text


@every_chapter
def test_solved_it_passes_every_check(source, tmp_path):
    notebook = solved_notebook(source)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(REPEATABLE))
    notebook.cells.append(nbformat.v4.new_code_cell(NO_LAB_FAILED))
    run(notebook, tmp_path, **{GRADING: "1"})


@every_chapter
def test_unsolved_it_runs_and_stays_small(source, tmp_path):
    notebook = nbformat.read(ROOT / "notebooks" / f"{source.stem}.ipynb", as_version=4)
    texts = [output.get("data", {}).get("text/plain", "") for output in run(notebook, tmp_path)]
    assert sum("is not written yet" in text for text in texts) == len(exercises_of(source.name[:2]))
    assert len(nbformat.writes(notebook)) < 2_000_000
