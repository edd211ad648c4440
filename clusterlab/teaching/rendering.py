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
WIDGET = "application/vnd.jupyter.widget-view+json"
SLIDE_WIDTH, SLIDE_HEIGHT = 870, 460  # What a figure may take of a slide, before it is enlarged.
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
        client = NotebookClient(notebook, timeout=1200, store_widget_state=False, coalesce_streams=True)
        client.execute(cwd=scratch)
    return notebook.cells[1:]


def fenced(kind: str, text: str) -> str:
    return f"`````{kind}\n{text}\n`````"


def outputs_as_markdown(cell: NotebookNode, lab_file: Path, on_slide: bool) -> str:
    """A cell's outputs. A lab among them is written to `lab_file`, in the folder `_static/labs`."""
    blocks = []
    for output in cell.outputs:
        data = output.get("data") or {"text/plain": output.get("text", "")}
        if "text/markdown" in data:
            blocks.append(data["text/markdown"])
        elif markup := _as_html(data, lab_file, on_slide):
            blocks.append(fenced("{raw} html", markup))
    return "\n\n".join(blocks)


def _as_html(data: dict[str, Any], lab_file: Path, on_slide: bool) -> str:
    if LAB_PAGE in data:
        lab_file.write_text(data[LAB_PAGE], encoding="utf-8")
        address = f"_static/labs/{lab_file.name}"
        source = f'data-src="{address}#lecture"' if on_slide else f'src="{address}" loading="lazy"'
        return f'<iframe class="lab" title="Lab" allowfullscreen {source}></iframe>'
    if PLOTLY in data:
        figure = _for_a_slide(data[PLOTLY]) if on_slide else data[PLOTLY]
        config = {"displayModeBar": False, "staticPlot": on_slide}
        chart = plotly.io.to_html(figure, config, include_plotlyjs=False, full_html=False, validate=False)
        return f'<div class="figure-box">{chart}</div>'
    if "text/html" in data:
        return data["text/html"]
    if data.get("text/plain") and WIDGET not in data:
        return f'<pre class="output">{html.escape(data["text/plain"])}</pre>'
    return ""


def _for_a_slide(figure: dict[str, Any]) -> dict[str, Any]:
    """At a fixed size, since a slide that is not on show has no width to measure. slides.css enlarges it."""
    layout = figure["layout"]
    width, height = layout.get("width", SLIDE_WIDTH), layout.get("height", SLIDE_HEIGHT)
    size = {"width": min(width, SLIDE_WIDTH), "height": min(height, SLIDE_HEIGHT)}
    return figure | {"layout": layout | size}
