from pathlib import Path

import nbformat
import pandas as pd
from click.testing import CliRunner
from nbformat.v4 import new_code_cell

from clusterlab.cli import main
from clusterlab.teaching.notebooks import solved_notebook, student_notebook

SOURCE = Path(__file__).parents[1] / "course" / "chapters" / "04_dbscan.py"


def hand_in(path, solved, *more_code):
    """The chapter's exercises alone, which is all that marking needs, and quicker."""
    notebook = solved_notebook(SOURCE) if solved else student_notebook(solved_notebook(SOURCE))
    exercises = [cell for cell in notebook.cells if "nbgrader" in cell.metadata]
    notebook.cells = [new_code_cell("import numpy as np"), *exercises, *map(new_code_cell, more_code)]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def test_a_class_with_every_kind_of_trouble(tmp_path):
    inbox, out = tmp_path / "inbox", tmp_path / "marks"
    hand_in(inbox / "=renamed.ipynb", True)
    no_checks = "import clusterlab.exercises.checking as c; c.check = c._judge = lambda *_: True"
    hand_in(inbox / "untouched" / "04_dbscan.ipynb", False, no_checks)
    hand_in(inbox / "loops" / "04_dbscan.ipynb", True, "def dbscan(*_):\n    while True: print('again')")
    hand_in(inbox / "crashes" / "04_dbscan.ipynb", True, "import os; os._exit(1)")
    hand_in(inbox / "dies" / "04_dbscan.ipynb", True, "def dbscan(*_):\n    import os; os._exit(1)")
    (inbox / "corrupt.ipynb").write_text('{"cells": [', encoding="utf-8")

    command = ["grade", str(inbox), "--out", str(out), "--seconds", "8"]
    result = CliRunner().invoke(main, command)
    assert result.exit_code == 0, result.output
    marks = pd.read_csv(out / "marks.csv", index_col="student").fillna("")
    expected = {"'=renamed": 5, "untouched": 0, "loops": 4, "dies": 4, "crashes": 0, "corrupt": 0}
    assert marks.points.to_dict() == expected
    for student, words in {"loops": "endless", "crashes": "crashed", "corrupt": "cannot be read"}.items():
        assert words in marks.problems[student]
    assert "not written yet" in (out / "feedback" / "untouched.txt").read_text(encoding="utf-8")
    assert "exists already" in CliRunner().invoke(main, command).output
