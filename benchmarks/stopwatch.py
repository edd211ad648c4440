"""Time JupyterLab from an input to the paint that shows its result, and the baseline that labs must beat."""

import statistics
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.browser.jupyter import Notebook, Server, chromium

BASELINE = """
import ipywidgets, matplotlib.pyplot as plt, sklearn.cluster, sklearn.metrics
@ipywidgets.interact(eps=ipywidgets.FloatSlider(0.1, min=0.05, max=0.3, step=0.002))
def draw(eps):
    labels = sklearn.cluster.DBSCAN(eps).fit_predict(data.X)
    plt.scatter(*data.X.T, c=labels, s=6)
    plt.title(f"{eps:.3f}: NMI {sklearn.metrics.normalized_mutual_info_score(data.y, labels):.3f}")
    plt.show()
"""

# Resolves with the seconds from the last input to the first paint after `state()` changes, and to the end of
# the lab's work. A message posted inside an animation frame arrives once that frame is painted.
STOPWATCH = """(wiped) => {
    const state = () => document.querySelector(wiped ? ".cl-status span" : ".cl-status")?.textContent
        ?? [...document.querySelectorAll(".jp-RenderedImage img")].find((image) => image.complete)?.src;
    const painted = () => new Promise((done) => requestAnimationFrame(() => {
        const { port1, port2 } = new MessageChannel();
        port1.onmessage = () => done(performance.now());
        port2.postMessage(0);
    }));
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    const until = (condition) => new Promise((done) => {
        const look = () => condition() && (changes.disconnect(), done());
        const changes = new MutationObserver(look);
        changes.observe(document.body, everything);
        document.addEventListener("load", look, { capture: true, signal });
        look();
    }).then(painted);
    let start = performance.now();
    const timing = new AbortController(), { signal } = timing;
    for (const kind of ["keydown", "pointerdown", "pointerup"]) {
        window.addEventListener(kind, (event) => (start = event.timeStamp), { capture: true, signal });
    }
    if (wiped) document.querySelector(".cl-status span").textContent = ""; // A new film may read the same.
    const before = state();
    window.result = (async () => {
        const first = await until(() => state() && state() !== before);
        const whole = await until(() => !document.querySelector(".cl-player[aria-busy=true]"));
        timing.abort();
        return [(first - start) / 1000, (whole - start) / 1000];
    })();
}"""


@contextmanager
def jupyterlab():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        server = Server(Path(folder))
        try:
            yield browser, server
        finally:
            server.close()


def fresh_notebook(browser, server):
    notebook = Notebook(browser).open(server, server.new_notebook(["import clusterlab as cl", ""]))
    notebook.run_all()
    return notebook


def timed(notebook, action, repeats, wiped=False):
    """Median seconds to the first new frame, and to the whole film."""
    times = []
    for number in range(repeats):
        notebook.page.evaluate(STOPWATCH, wiped)
        action(number)
        times.append(notebook.page.evaluate("window.result"))
        notebook.page.wait_for_timeout(260)
    return [statistics.median(column) for column in zip(*times, strict=True)]


def nudge(notebook, handle, repeats):
    handle.focus()
    first, second = ("ArrowRight", "ArrowLeft")[
        :: -1 if handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax") else 1
    ]
    return timed(
        notebook, lambda number: notebook.page.keyboard.press(second if number % 2 else first), repeats
    )


def baseline_move(notebook, data):
    """`data` is the code that sets the variable of that name."""
    notebook.run(data + BASELINE)
    notebook.page.locator(".jp-RenderedImage img").wait_for()
    return nudge(notebook, notebook.page.get_by_role("slider"), 20)[0]


def slider_of(lab, name=None):
    return (
        lab.root.get_by_role("slider", name=name, exact=True)
        if name
        else lab.root.get_by_role("slider").first
    )
