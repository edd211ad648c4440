"""Run All in each student's notebook, on one core: the time, and the kernel's peak memory. Linux only.

Arguments such as `00` choose chapters. With `cold`, each chapter starts with numba's cache empty.
"""

import os
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from .harness import report

PEAK = "import resource\nprint(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"


def main():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    chosen = tuple(argument for argument in sys.argv[1:] if argument != "cold") or ""
    for path in sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb")):
        if not path.name.startswith(chosen):
            continue
        notebook = nbformat.read(path, as_version=4)
        notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
        with tempfile.TemporaryDirectory() as folder:
            cache = {"NUMBA_CACHE_DIR": folder} if "cold" in sys.argv else {}
            start = time.perf_counter()
            NotebookClient(notebook, store_widget_state=False).execute(cwd=folder, env=os.environ | cache)
            taken = time.perf_counter() - start
        megabytes = int(notebook.cells[-1].outputs[0].text) / 1024
        report(
            f"`{path.stem}`",
            f"{taken:.0f} s, {megabytes:.0f} MB",
            "60 s, 1 GB",
            taken < 60 and megabytes < 1000,
        )


if __name__ == "__main__":
    main()
