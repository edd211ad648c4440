"""Close the labs that a cell made when it is run again. Their output is gone, but widgets never die alone."""

from collections.abc import Callable

from IPython import get_ipython

_by_cell: dict[str, tuple[str, list[Callable[[], None]]]] = {}


def close_on_rerun(close: Callable[[], None]) -> None:
    request = getattr(get_ipython(), "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return
    run, closers = _by_cell.get(cell, ("", []))
    if run != request["msg_id"]:
        while closers:
            closers.pop()()
    _by_cell[cell] = request["msg_id"], [*closers, close]
