"""Turn a chapter's source into the instructor's notebook and the student's."""

import re
from copy import deepcopy
from pathlib import Path

import jupytext
import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ClearSolutions

KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
CHECK = re.compile(r'^cl\.check\("([\w.]+)"', re.MULTILINE)
STUB = "# Write your code here, and delete the next line.\nraise NotImplementedError"


def chapter_sources(course: Path) -> list[Path]:
    return sorted((course / "chapters").glob("[0-9]*.py"))


def solved_notebook(source: Path) -> NotebookNode:
    """The chapter with its solutions, and nbgrader's marks on its cells. A check is one point."""
    notebook = jupytext.read(source, fmt="py:percent")
    notebook.metadata = nbformat.from_dict({"kernelspec": KERNEL, "language_info": {"name": "python"}})
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        cell.metadata = nbformat.from_dict({"tags": cell.metadata.tags} if "tags" in cell.metadata else {})
        marks = {"schema_version": 3, "grade": False, "solution": False, "locked": False}
        if "### BEGIN SOLUTION" in cell.source:
            cell.metadata.nbgrader = marks | {"solution": True, "grade_id": f"answer-{number}"}
        elif cell.cell_type == "code" and (check := CHECK.search(cell.source)):
            name = check[1].replace(".", "-")
            cell.metadata.nbgrader = marks | {"grade": True, "locked": True, "points": 1, "grade_id": name}
    return notebook


def student_notebook(solved: NotebookNode) -> NotebookNode:
    """The same chapter with each solution replaced by a stub."""
    notebook = ClearSolutions(code_stub={"python": STUB}).preprocess(deepcopy(solved), {})[0]
    for cell in notebook.cells:
        cell.metadata.pop("tags", None)
    return notebook


def student_text(source: Path) -> str:
    return nbformat.writes(student_notebook(solved_notebook(source))) + "\n"
