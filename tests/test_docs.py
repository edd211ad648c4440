"""The examples in the manual and in docstrings run."""

import doctest
import importlib
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
PYTHON_BLOCK = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "page", [page for page in PAGES if PYTHON_BLOCK.search(read(page))], ids=lambda p: p.name
)
def test_the_examples_of_a_page_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("CLUSTERLAB_DATA", raising=False)
    exec(compile("\n".join(PYTHON_BLOCK.findall(read(page))), page.name, "exec"), {"__name__": "example"})


def test_links_lead_somewhere():
    for page in [*PAGES, *(ROOT / "course").rglob("*.md")]:
        prose = re.sub(r"`[^`\n]+`", "", read(page))  # A link inside backticks is shown, not followed.
        for target in re.findall(r"\]\(([\w./-]+\.\w+)[#)]", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


def test_docstring_examples():
    paths = [path for path in (ROOT / "clusterlab").rglob("*.py") if ">>> " in read(path)]
    names = [
        ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__") for path in paths
    ]
    results = {name: doctest.testmod(importlib.import_module(name)) for name in names}
    assert [name for name, result in results.items() if result.failed or not result.attempted] == []
