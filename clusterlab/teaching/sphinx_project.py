"""Build pages with Sphinx, with every script beside them, so that they work without a network."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sphinx.cmd.build import build_main

from ..labs.frame.player import plotly_script

SETTINGS = {
    "project": "clusterlab",
    "copyright": "The clusterlab authors",
    "myst_enable_extensions": ["dollarmath"],
    "myst_heading_anchors": 3,
    "myst_dmath_double_inline": True,
    "default_role": "literal",
    "suppress_warnings": ["myst.header", "myst.xref_missing", "toc.not_included"],
}


def _static_files() -> dict[str, bytes]:
    """Contents and not copies: the install folder may be read-only, and a copy would inherit that."""
    own = {file.name: file.read_bytes() for file in (files(__package__) / "web").iterdir()}
    mathjax = files("sphinx-mathjax-offline") / "static" / "mathjax" / "tex-svg-full.js"
    return own | {"plotly.js": plotly_script(), "mathjax.js": mathjax.read_bytes()}


@contextmanager
def sphinx_project(out: Path, builder: str, settings: dict[str, Any]) -> Iterator[Path]:
    """Yield a folder to fill with pages, then build it into `out`: an empty folder or an earlier build."""
    stamp = out / f".clusterlab-{builder}"
    if out.exists() and any(out.iterdir()) and not stamp.exists():
        raise ValueError(
            f"{out} holds other files, which a build might overwrite. Name a new or empty folder."
        )
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "source")
        (source / "_static" / "labs").mkdir(parents=True)
        for name, content in _static_files().items():
            (source / "_static" / name).write_bytes(content)
        lines = [f"{name} = {value!r}" for name, value in (SETTINGS | settings).items()]
        (source / "conf.py").write_text("\n".join(lines), encoding="utf-8")
        yield source
        out.mkdir(parents=True, exist_ok=True)
        stamp.touch()
        if build_main(["-q", "-b", builder, "-d", str(Path(scratch, "cache")), str(source), str(out)]):
            raise ValueError("Sphinx could not build the pages. Its message is above.")
