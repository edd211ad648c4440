"""Show the library's own code in a notebook."""

import inspect
import textwrap
from typing import Any

from IPython.display import Markdown


def source(*things: Any) -> Markdown:
    """The real source of functions, methods or classes, as the library runs it."""
    listings = [textwrap.dedent(inspect.getsource(getattr(thing, "py_func", thing))) for thing in things]
    return Markdown("```python\n" + "\n\n".join(listings) + "```")
