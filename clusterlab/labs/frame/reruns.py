"""Free the labs that a cell made when it is run again. Their output is gone, but widgets never die alone."""

import asyncio
import gc
from typing import TYPE_CHECKING

from IPython import get_ipython

if TYPE_CHECKING:
    from .lab import Lab

GRACE = 2  # Seconds for messages still on their way, which the kernel would complain of.
_by_cell: dict[str, tuple[str, list[Lab]]] = {}


def close_on_rerun(lab: Lab) -> None:
    request = getattr(get_ipython(), "parent_header", None) or {}
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return
    run, labs = _by_cell.get(cell, ("", []))
    if run != request["msg_id"]:
        while labs:
            asyncio.get_running_loop().call_later(GRACE, _free, labs.pop())
    _by_cell[cell] = request["msg_id"], [*labs, lab]


def _free(lab: Lab) -> None:
    """IPython keeps the value of every cell ever run, as Out[7] and _7, and with it a whole film."""
    lab.close()
    shell = get_ipython()
    outputs = shell.history_manager.output_hist
    for number in [number for number, value in outputs.items() if value is lab]:
        del outputs[number]
        shell.drop_by_id({f"_{number}": lab})
    gc.collect()  # Python looks for garbage by counting objects, and a film is a few large ones.
