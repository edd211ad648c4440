"""The first lab of a new install, with numba's cache empty, beside the baseline notebook. Linux only.

Only the server and its kernels are held to one core: on Binder the browser is the visitor's own.
"""

import os
import tempfile
from pathlib import Path

from tests.browser.jupyter import Notebook, Server, chromium

from ..harness import report_speedup
from ..stopwatch import BASELINE, timed

MOONS = """
import sklearn.datasets, types
data = types.SimpleNamespace()
data.X, data.y = sklearn.datasets.make_moons(1000, noise=0.07)
"""


def first_picture(browser, server, code):
    notebook = Notebook(browser).open(server, server.new_notebook([code]))
    taken = timed(notebook, lambda _: notebook.run_all(), 1)[0]
    notebook.page.close()
    server.end_kernels()
    return taken


def main(names):
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        os.environ["NUMBA_CACHE_DIR"] = str(Path(folder, "numba"))
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        server = Server(Path(folder))
        try:
            ours = first_picture(browser, server, "import clusterlab as cl\ncl.labs.dbscan()")
            peer = first_picture(browser, server, MOONS + BASELINE)
        finally:
            server.close()
    report_speedup("First picture of `dbscan`, one core, nothing compiled", ours, peer, 1 / 2)
