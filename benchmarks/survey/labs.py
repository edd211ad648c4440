"""Every lab on 2 features, in JupyterLab: its first picture, a move of its slider, and its whole film.

The first picture and the film count from running the cell, in a kernel that has shown that lab before. A move
is the median of 10. The first row is `interact` with scikit-learn's DBSCAN and matplotlib.
"""

from functools import partial

from tests.labs.catalog import LABS

from ..harness import report
from ..stopwatch import BASELINE, fresh_notebook, jupyterlab, nudge, slider_of, timed
from . import SIZES

DATA = """
import sklearn.datasets, types
X, y = sklearn.datasets.make_blobs({n}, centers=4, cluster_std=1.5, random_state=7)
data = types.SimpleNamespace(X=X / 10, y=y % 2 if {two_classes} else y)
"""


def measure(notebook, name, n):
    code = f"cl.labs.{name}(data.X, data.y)" if name else BASELINE
    notebook.run(DATA.format(n=n, two_classes=name == "perceptron"))
    first, whole = timed(notebook, lambda _: notebook.run(code), 1)
    if not name:
        move = nudge(notebook, notebook.page.get_by_role("slider"), 10)[0]
        return f"{1000 * first:,.0f} | {1000 * move:,.0f} | "
    lab = notebook.lab().wait()
    if lab.root.get_by_role("alert").count():
        return f"{lab.root.get_by_role('alert').text_content()} | | "
    move = nudge(notebook, slider_of(lab), 10)[0]
    return " | ".join(f"{1000 * taken:,.0f}" for taken in (first, move, whole))


def main(names):
    report("Lab", " | ".join(f"{n:,}: first picture | move | film" for n in SIZES))
    with jupyterlab() as running:
        notebook = fresh_notebook(*running)
        for name in ["", *(names or [call.removesuffix("()") for call in LABS])]:
            at = partial(measure, notebook, name)
            at(SIZES[0])  # Imports and compiles.
            report(f"`{name or 'interact'}`", " | ".join(map(at, SIZES)))
