"""Labs in real JupyterLab and headless Chromium, beside `interact` + scikit-learn's DBSCAN + matplotlib.

A time runs from the key press or click to the end of the browser's first paint that shows the result, and is
the median of 20 moves (of 5 where a move needs new work). The points are the "smiley" set with 4% noise.
With the argument `all`, it also times every other lab on its default data.
"""

import asyncio
import sys
import threading
import time
from functools import partial
from urllib.parse import urlsplit

from tests.browser.jupyter import free_port
from tests.labs.catalog import LABS

from .harness import report, report_speedup, seconds
from .stopwatch import baseline_move, fresh_notebook, jupyterlab, nudge, slider_of, timed

DELAY = 0.15
DATA = "data = cl.datasets.load('smiley', n_samples={n}, noise=0.04)\n"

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


def plain_fit_seconds():
    import clusterlab as cl

    from .plain_s3c2 import IRIS, plain_s3c2

    iris = cl.datasets.load("iris")
    pairs = cl.Constraints.sample(iris.y, 90, balanced=True, random_state=0)
    return seconds(lambda: plain_s3c2(iris.X, pairs, **IRIS), repeats=1)[0]


def main_labs(notebook):
    moves = {}
    for n in (8000, 1000):
        moves[n] = baseline_move(notebook, DATA.format(n=n))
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
    """A new seed and a copy of the data defeat whatever a lab has kept from its last film."""
    data = "__import__('dataclasses').replace(lab.data, X=lab.X.copy())"
    notebook.ask(f"lab.apply({{'data': {data}}} | ({{'seed': {number + 1}}} if lab.seeded else {{}}))")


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


def main():
    with jupyterlab() as (browser, server):
        notebook = fresh_notebook(browser, server)
        move = main_labs(notebook)
        if "all" in sys.argv:
            other_labs(notebook, move)
        notebook.page.close()
        server.url = slow_line(server.url)
        scrubbing(fresh_notebook(browser, server))


if __name__ == "__main__":
    main()
