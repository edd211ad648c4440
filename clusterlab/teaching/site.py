"""The course as a static site: chapters without solutions, the manual and the API reference."""

import inspect
import re
import shutil
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path

from .rendering import executed_cells, fenced, outputs_as_markdown
from .sphinx_project import sphinx_project

SCIKIT_LEARNS_OWN = "get_metadata_routing,set_fit_request,set_score_request,set_output,fit_transform,score"
SETTINGS = {
    "extensions": ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.githubpages"],
    "html_theme": "furo",
    "html_title": "clusterlab",
    "html_static_path": ["_static"],
    "html_css_files": ["site.css"],
    "html_copy_source": False,
    "html_show_search_summary": False,  # Summaries are fetched, which a page opened from disk may not do.
    "mathjax_path": "mathjax.js",
    "autodoc_typehints": "none",
    "autodoc_default_options": {"exclude-members": SCIKIT_LEARNS_OWN},
    "toc_object_entries": False,
}
PUBLIC_COURSE_PAGES = ["syllabus.md", "project.md", "glossary.md"]  # The teaching notes hold exam answers.
CHAPTER_LINK = re.compile(r"(\]\(\d\d_\w+)\.ipynb\)")
MODULES = ["", ".datasets", ".metrics", ".distances", ".plots", ".labs", ".experiments"]


def build_site(course: Path, chapters: Iterable[Path], out: Path, repository: str | None = None) -> None:
    """`repository` is the project's address on GitHub. With it, each chapter links to Binder."""
    binder = repository and _binder_address(repository)
    with sphinx_project(out, "html", SETTINGS) as source:
        names = [_write_chapter(chapter, source, binder) for chapter in chapters]
        for page in PUBLIC_COURSE_PAGES:
            shutil.copyfile(course / page, source / page)
        shutil.copytree(course.resolve().parent / "docs", source / "docs")
        manual = sorted(path.relative_to(source).as_posix() for path in (source / "docs").rglob("*.md"))
        (source / "api.rst").write_text(_api_reference(), encoding="utf-8")
        sections = {"Chapters": names, "Course": PUBLIC_COURSE_PAGES, "Manual": [*manual, "api"]}
        trees = [
            fenced("{toctree}", "\n".join([f":caption: {caption}", ":maxdepth: 1", "", *pages]))
            for caption, pages in sections.items()
        ]
        welcome = "# Learn clustering by moving it\n\nThe sliders on these pages work with nothing installed."
        (source / "index.md").write_text("\n\n".join([welcome, *trees]), encoding="utf-8")


def _binder_address(repository: str) -> str:
    match = re.fullmatch(r"https://github\.com/([\w.-]+/[\w.-]+?)(\.git)?/?", repository)
    if not match:
        raise ValueError(f"{repository!r} is not an address of the form https://github.com/OWNER/NAME.")
    return f"https://mybinder.org/v2/gh/{match[1]}/HEAD"


def _write_chapter(chapter: Path, source: Path, binder: str | None) -> str:
    blocks = []
    for cell in executed_cells(chapter):
        if cell.cell_type == "markdown":
            blocks.append(CHAPTER_LINK.sub(r"\1.md)", cell.source))
        elif not cell.metadata.get("nbgrader", {}).get("grade"):
            lab_file = source / "_static" / "labs" / f"{chapter.stem}-{cell.id}.html"
            blocks += [fenced("python", cell.source), outputs_as_markdown(cell, lab_file, on_slide=False)]
    # The theme loads its scripts last, which is too late for the figures.
    blocks.insert(1, fenced("{raw} html", '<script src="_static/plotly.js"></script>'))
    if binder:
        blocks.insert(1, f"[Run this chapter on Binder]({binder}?labpath=notebooks%2F{chapter.stem}.ipynb)")
    (source / f"{chapter.stem}.md").write_text("\n\n".join(blocks), encoding="utf-8")
    return chapter.stem


def _api_reference() -> str:
    lines = ["API reference", "=============", ""]
    for suffix in MODULES:
        module = import_module(f"clusterlab{suffix}")
        lines += [module.__name__, "-" * len(module.__name__), ""]
        for name in module.__all__:
            thing = getattr(module, name)
            if suffix == ".labs" and name.islower():  # A lab's lower-case name is an alias of its class.
                lines += [
                    f".. autoclass:: {thing.__module__}.{thing.__name__}",
                    "",
                    f"   Call it as `cl.labs.{name}`.",
                    "",
                ]
            elif inspect.isclass(thing):
                lines += [f".. autoclass:: {module.__name__}.{name}", "   :members:"]
                lines += ["   :inherited-members: BaseEstimator, ClusterMixin, BaseException, tuple", ""]
            elif inspect.isfunction(thing):
                lines += [f".. autofunction:: {module.__name__}.{name}", ""]
    return "\n".join(lines)
