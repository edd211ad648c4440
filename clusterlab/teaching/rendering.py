"""Run a student's notebook and write its cells as Markdown, with labs that need no kernel."""

import html
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import plotly.io
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..labs.frame import Lab, export
from .notebooks import solved_notebook, student_notebook

LAB_PAGE = "application/x-clusterlab-page"
PLOTLY = "application/vnd.plotly.v1+json"
NEEDS_A_KERNEL = (
    "<p><em>This lab runs on your own code or answers, so it works only in the notebook.</em></p>"
)


def show_labs_as_pages(shell: Any) -> None:
    """Called inside the kernel: from now on a lab is displayed as a saved page."""

    def as_page(lab: Lab) -> dict[str, str]:
        if not lab.savable or not lab.finish().colors:
            return {"text/html": NEEDS_A_KERNEL}
        return {LAB_PAGE: export.to_html(lab, plotly_address="../plotly.js")}

    shell.display_formatter.mimebundle_formatter.for_type(Lab, as_page)


def executed_cells(source: Path) -> list[NotebookNode]:
    """The student's cells with their outputs, and with the slide marks of the source."""
    solved = solved_notebook(source)
    notebook = student_notebook(solved)
    for cell, original in zip(notebook.cells, solved.cells, strict=True):
        cell.metadata.tags = original.metadata.get("tags", [])
    setup = f"from {__name__} import show_labs_as_pages\nshow_labs_as_pages(get_ipython())"
    notebook.cells.insert(0, new_code_cell(setup))
    with TemporaryDirectory() as scratch:
        NotebookClient(notebook, timeout=1200, store_widget_state=False).execute(cwd=scratch)
    return notebook.cells[1:]


def fenced(kind: str, text: str) -> str:
    return f"`````{kind}\n{text}\n`````"


def outputs_as_markdown(cell: NotebookNode, lab_file: Path, on_slide: bool) -> str:
    """A cell's outputs. A lab among them is written to `lab_file`, in the folder `_static/labs`."""
    blocks = []
    for output in cell.outputs:
        data = output.get("data") or {"text/plain": output.get("text", "")}
        if LAB_PAGE in data:
            lab_file.write_text(data[LAB_PAGE], encoding="utf-8")
            address = f"_static/labs/{lab_file.name}"
            source = f'data-src="{address}#lecture"' if on_slide else f'src="{address}" loading="lazy"'
            blocks.append(
                fenced("{raw} html", f'<iframe class="lab" title="Lab" allowfullscreen {source}></iframe>')
            )
        elif PLOTLY in data:
            figure = data[PLOTLY]
            if on_slide:  # A slide that is not on show has no width to measure.
                figure["layout"] |= {"width": 1150, "font": {"size": 19}}
                figure["layout"]["height"] = 1.25 * figure["layout"].get("height", 360)
                for title in figure["layout"].get("annotations", []):
                    title["font"] = title.get("font", {}) | {"size": 19}
            chart = plotly.io.to_html(
                figure, {"displayModeBar": False}, include_plotlyjs=False, full_html=False, validate=False
            )
            blocks.append(fenced("{raw} html", f'<div class="figure-box">{chart}</div>'))
        elif "text/markdown" in data:
            blocks.append(data["text/markdown"])
        elif "text/html" in data:
            blocks.append(fenced("{raw} html", data["text/html"]))
        elif data.get("text/plain") and "application/vnd.jupyter.widget-view+json" not in data:
            blocks.append(
                fenced("{raw} html", f'<pre class="output">{html.escape(data["text/plain"])}</pre>')
            )
    return "\n\n".join(blocks)
