"""Close the labs that a cell made when it is run again. Their output is gone, but widgets never die alone."""

import asyncio
from collections.abc import Callable

from IPython import get_ipython

GRACE = 2  # Seconds for messages still on their way, which the kernel would complain of.
_by_cell: dict[str, tuple[str, list[Callable[[], None]]]] = {}


def close_on_rerun(close: Callable[[], None]) -> None:
    request = getattr(get_ipython(), "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return
    run, closers = _by_cell.get(cell, ("", []))
    if run != request["msg_id"]:
        while closers:
            asyncio.get_running_loop().call_later(GRACE, closers.pop())
    _by_cell[cell] = request["msg_id"], [*closers, close]
