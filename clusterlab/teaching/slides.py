"""A deck for each chapter. A cell tagged "slide" starts a slide, and one tagged "more" adds to it.

The questions under a lab get a slide before it, so that the room predicts first.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from .rendering import executed_cells, fenced, outputs_as_markdown
from .sphinx_project import sphinx_project

SETTINGS = {
    "extensions": ["myst_parser", "sphinx_revealjs"],
    "revealjs_static_path": ["_static"],
    "revealjs_style_theme": "slides.css",  # reveal.js's own themes fetch fonts from the web.
    "revealjs_js_files": ["plotly.js"],
    "revealjs_script_files": ["slides.js"],
    "revealjs_script_conf": {
        "width": 1280,
        "height": 720,
        "margin": 0.03,
        "center": False,
        "hash": True,
        "transition": "none",
    },
    "mathjax_path": "mathjax.js",
}
HEADING = re.compile(r"^#+ +(.*)$", re.MULTILINE)
PREDICT = "**Predict, then drag.**"


def build_slides(chapters: Iterable[Path], out: Path) -> None:
    with sphinx_project(out, "revealjs", SETTINGS) as source:
        links = [f"- [{_write_deck(chapter, source)}]({chapter.stem}.md)" for chapter in chapters]
        (source / "index.md").write_text("\n".join(["# clusterlab", "", *links]), encoding="utf-8")


def _write_deck(chapter: Path, source: Path) -> str:
    """Write the deck, and return its title. A slide with no heading repeats the last one in the chapter."""
    blocks: list[str] = []
    headings: list[str] = []
    slide_start, on_deck = 0, False
    for cell in executed_cells(chapter):
        own = HEADING.findall(cell.source) if cell.cell_type == "markdown" else []
        if on_deck and cell.source.startswith(PREDICT):
            questions = ["## Predict, then drag", cell.source.removeprefix(PREDICT)]
            blocks[slide_start:slide_start] = questions
            slide_start += len(questions)
            continue
        if "slide" in cell.metadata.tags:
            slide_start = len(blocks)
            blocks.append(f"{'##' if blocks else '#'} {own[0] if own else headings[-1]}")
        headings += own
        if not (on_deck := bool({"slide", "more"} & set(cell.metadata.tags))):
            continue
        if cell.cell_type == "markdown":
            body = HEADING.sub("", cell.source, count=1) if "slide" in cell.metadata.tags else cell.source
            blocks.append(HEADING.sub(r"**\1**", body))
        else:
            lab_file = source / "_static" / "labs" / f"{chapter.stem}-{cell.id}.html"
            blocks.append(outputs_as_markdown(cell, lab_file, on_slide=True) or fenced("python", cell.source))
    (source / f"{chapter.stem}.md").write_text("\n\n".join(blocks), encoding="utf-8")
    return headings[0]
