"""Values that are kept in step with the browser, and the view whose script draws them there.

They are two widgets, because an anywidget stops listening to the kernel for good if a busy browser takes over
two seconds to load its script. A plain widget has no such limit.
"""

from pathlib import Path
from typing import ClassVar
from zlib import crc32

import anywidget
import ipywidgets as widgets
import traitlets

WEB = Path(__file__).parent / "web"


def read_web(*names: str) -> str:
    return "\n".join((WEB / name).read_text(encoding="utf-8") for name in names)


def module(script: str, maker: str) -> str:
    """For a view's `_esm`. The script's function `maker` returns anywidget's hooks."""
    source = f"{script}\n{read_web('drawn.js')}"
    # Each view loads a copy, which the browser never unloads. If all run the first, only that is compiled.
    first_copy = f"globalThis.clusterlab{crc32(source.encode())}"
    return f"{source}\nexport default {first_copy} ??= () => withValues({maker}());"


class View(anywidget.AnyWidget):
    values = traitlets.Unicode().tag(sync=True)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Drawn(widgets.Widget):
    """A subclass has synced traits, and names the kind of view that draws them."""

    drawn_by: ClassVar[type[View]]

    def __init__(self) -> None:
        super().__init__()
        self.view = self.drawn_by(values=self.model_id)

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"
