"""What 1,000 slider moves and 50 reruns of a lab's cell leave behind, in the kernel and in the browser.

A fifth as many warm up first, and both sides collect their garbage before they are measured. A
move of MinPts makes a new film; one of epsilon does not. Arguments name the labs to rerun.
"""

import sys

from clusterlab.labs.frame.reruns import GRACE

from .harness import report
from .stopwatch import fresh_notebook, jupyterlab, slider_of

LIMIT_MB = 20
KEYS = ["ArrowRight"] * 4 + ["ArrowLeft"] * 4
KERNEL = "[__import__('gc').collect(), __import__('psutil').Process().memory_info().rss][1]"


def megabytes(notebook):
    notebook.lab().wait()
    notebook.page.wait_for_timeout(1000 * (GRACE + 1))
    devtools = notebook.page.context.new_cdp_session(notebook.page)
    devtools.send("HeapProfiler.collectGarbage")
    heap = devtools.send("Runtime.getHeapUsage")
    browser = heap["usedSize"] + heap["embedderHeapUsedSize"] + heap["backingStorageSize"]
    return notebook.ask(KERNEL) / 1e6, browser / 1e6


def growth(notebook, what, action, times):
    sizes = []
    for repeats in (times // 5, times):
        for number in range(repeats):
            action(number)
        sizes.append(megabytes(notebook))
    kernel, browser = (after - before for before, after in zip(*sizes, strict=True))
    measured = f"kernel {kernel:+.1f} MB, browser {browser:+.1f} MB"
    report(what, measured, f"{LIMIT_MB} MB each", max(kernel, browser) < LIMIT_MB)


def main():
    with jupyterlab() as running:
        notebook = fresh_notebook(*running)
        for name in sys.argv[1:] or ["dbscan", "s3c2"]:
            code = f"cl.labs.{name}()"
            growth(notebook, f"50 reruns of `{name}`", lambda _, code=code: notebook.show(code), 50)
        lab = notebook.show("cl.labs.dbscan()")
        for name in ("epsilon", "MinPts"):
            slider_of(lab, name).focus()
            growth(
                notebook, f"1,000 moves of {name}", lambda n: notebook.page.keyboard.press(KEYS[n % 8]), 1000
            )


if __name__ == "__main__":
    main()
