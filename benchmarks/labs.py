"""Labs in real JupyterLab and headless Chromium, beside `interact` + scikit-learn's DBSCAN + matplotlib.

A time runs from the key press or click to the end of the browser's first paint that shows the result, and is
the median of 20 moves (of 5 where a move needs new work). The points are the "smiley" set with 4% noise.
With the argument `all`, it also times every other lab on its default data. With `cold`, it times only the
first picture on one core, with numba's cache empty.
"""

import asyncio
import os
import statistics
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from tests.browser.jupyter import Notebook, Server, chromium, free_port
from tests.labs.catalog import LABS

from .harness import report, report_speedup, seconds

DELAY = 0.15
DATA = "data = cl.datasets.load('smiley', n_samples={n}, noise=0.04)\n"
MOONS = """
import sklearn.datasets, types
data = types.SimpleNamespace()
data.X, data.y = sklearn.datasets.make_moons(1000, noise=0.07)
"""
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

# Move the slider once in every animation frame, and count the frames that showed something new.
SCRUB = """async (handle) => {
    const status = document.querySelector(".cl-status"), start = performance.now();
    let shown = 0, last;
    for (let move = 0; performance.now() - start < 2000; move++) {
        const key = move % 8 < 4 ? "ArrowRight" : "ArrowLeft";
        handle.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        await new Promise(requestAnimationFrame);
        shown += status.textContent !== last;
        last = status.textContent;
    }
    return (1000 * shown) / (performance.now() - start);
}"""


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


def baseline(notebook, n):
    notebook.run(DATA.format(n=n) + BASELINE)
    notebook.page.locator(".jp-RenderedImage img").wait_for()
    return nudge(notebook, notebook.page.get_by_role("slider"), 20)[0]


def slider_of(lab, name=None):
    return (
        lab.root.get_by_role("slider", name=name, exact=True)
        if name
        else lab.root.get_by_role("slider").first
    )


def plain_fit_seconds():
    import clusterlab as cl

    from .plain_s3c2 import IRIS, plain_s3c2

    iris = cl.datasets.load("iris")
    pairs = cl.Constraints.sample(iris.y, 90, balanced=True, random_state=0)
    return seconds(lambda: plain_s3c2(iris.X, pairs, **IRIS), repeats=1)[0]


def main_labs(notebook):
    moves = {}
    for n in (8000, 1000):
        moves[n] = baseline(notebook, n)
        lab = notebook.show(DATA.format(n=n) + "cl.labs.dbscan(data)")
        report_speedup(
            f"`dbscan`: epsilon, {n:,} points", nudge(notebook, slider_of(lab), 20)[0], moves[n], 8
        )
    move = moves[1000]

    first, whole = nudge(notebook, slider_of(lab, "MinPts"), 5)
    report_speedup("`dbscan`: first frame after MinPts", first, move, 1)
    report_speedup("`dbscan`: whole film", whole, move, 1 / 5)
    x, y = lab.place_of(0)
    stroke = timed(notebook, lambda number: lab.drag((x, y + 6 * number), (x + 70, y + 6 * number)), 5)
    report_speedup("`dbscan`: first frame after a brush stroke", stroke[0], move, 1)

    def click_pair(number):
        lab.page.mouse.click(*lab.place_of(2 * number))
        lab.page.mouse.click(*lab.place_of(2 * number + 1), delay=0)

    lab = notebook.show("cl.labs.constraints(data)")
    first, whole = timed(notebook, click_pair, 5)
    report_speedup("`constraints`: first frame after a clicked pair", first, move, 1)
    report_speedup("`constraints`: whole film", whole, move, 1 / 5)

    lab = notebook.show("cl.labs.s3c2('iris')")
    first, whole = nudge(notebook, slider_of(lab, "constraints"), 5)
    report_speedup("`s3c2`, Iris: first frame after the pair count", first, move, 1 / 3)
    report_speedup("`s3c2`, Iris: whole film, against one plain fit", whole, plain_fit_seconds(), 1 / 5)
    return move


def new_film(notebook, number):
    """A new seed defeats whatever a lab has kept from its last film."""
    notebook.ask(f"lab.apply({{'seed': {number + 1}}} if lab.seeded else {{}})")


def other_labs(notebook, move):
    """A move of the slider, a new film's first frame, and that whole film."""
    for call in LABS:
        lab = notebook.show(f"lab = cl.labs.{call}\nlab")
        scrub = nudge(notebook, slider_of(lab), 20)[0]
        first, whole = timed(notebook, partial(new_film, notebook), 3, wiped=True)
        measured = f"{scrub * 1000:.0f}, {first * 1000:.0f}, {whole * 1000:.0f} ms"
        limits = [move / 8, move, 5 * move]
        target = ", ".join(f"{limit * 1000:.0f}" for limit in limits) + " ms"
        report(
            f"`{call}`",
            measured,
            target,
            all(t <= limit for t, limit in zip([scrub, first, whole], limits, strict=True)),
        )


def slow_line(url):
    """A relay to the server on this machine that holds every byte back, half the delay each way."""
    port = free_port()

    async def carry(reader, writer):
        loop = asyncio.get_running_loop()
        while data := await reader.read(1 << 20):
            loop.call_later(DELAY / 2, writer.write, data)
        loop.call_later(DELAY, writer.close)

    async def connect(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", urlsplit(url).port)
        await asyncio.gather(carry(reader, far_writer), carry(far_reader, writer), return_exceptions=True)

    async def serve():
        await (await asyncio.start_server(connect, "127.0.0.1", port)).serve_forever()

    threading.Thread(target=lambda: asyncio.run(serve()), daemon=True).start()
    time.sleep(0.2)
    return f"http://127.0.0.1:{port}"


def scrubbing(notebook):
    for name in ("dbscan", "constraints", "s3c2"):
        lab = notebook.show(DATA.format(n=1000) + f"cl.labs.{name}(data)")
        rate = slider_of(lab).evaluate(SCRUB)
        report(f"`{name}`: scrubbing with 150 ms of delay", f"{rate:.0f} frames a second", "30", rate >= 30)


def cold_start(browser, server):
    """Only the server and its kernels are held to one core: on Binder the browser is the visitor's own."""
    times = []
    for code in ["import clusterlab as cl\ncl.labs.dbscan()", MOONS + BASELINE]:
        notebook = Notebook(browser).open(server, server.new_notebook([code]))
        times.append(timed(notebook, lambda _, notebook=notebook: notebook.run_all(), 1)[0])
        notebook.page.close()
        server.end_kernels()
    report_speedup("First picture of `dbscan`, one core, nothing compiled", *times, 1 / 2)


def main():
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        if "cold" in sys.argv:
            os.environ["NUMBA_CACHE_DIR"] = str(Path(folder, "numba"))
            os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
        server = Server(Path(folder))

        def fresh_notebook():
            notebook = Notebook(browser).open(server, server.new_notebook(["import clusterlab as cl", ""]))
            notebook.run_all()
            return notebook

        try:
            if "cold" in sys.argv:
                return cold_start(browser, server)
            notebook = fresh_notebook()
            move = main_labs(notebook)
            if "all" in sys.argv:
                other_labs(notebook, move)
            notebook.page.close()
            server.url = slow_line(server.url)
            scrubbing(fresh_notebook())
        finally:
            server.close()


if __name__ == "__main__":
    main()
