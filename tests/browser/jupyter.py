"""Drive real JupyterLab in Chromium. The browser tests and the lab benchmarks share this."""

import ast
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from itertools import count

import nbformat
from playwright.sync_api import expect, sync_playwright

PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)

SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}
REPORT_KERNEL_ERRORS = """(kernel) => {
    let hasWidgets = false;
    kernel.iopubMessage.connect((_, { header, parent_header, content }) => {
        hasWidgets ||= header.msg_type === "comm_open";
        if (header.msg_type === "error") console.error(content.traceback.join("\\n"));
        if (header.msg_type !== "stream" || content.name !== "stderr") return;
        // JupyterLab asks each new kernel for its widgets, and one that lacks ipywidgets complains.
        const asked = !hasWidgets && parent_header.msg_type !== "execute_request";
        if (!(asked && content.text.startsWith("No such comm"))) console.error(content.text);
    });
}"""


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("CLUSTERLAB_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        yield browser
        browser.close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    """JupyterLab on this machine, with its own settings, serving `folder`."""

    def __init__(self, folder, command=None):
        self.folder, self.token, port = folder, secrets.token_hex(16), free_port()
        self.url, self._numbers = f"http://127.0.0.1:{port}", count()
        private = folder / ".jupyter"
        for name, values in SETTINGS.items():
            file = private / "settings" / f"{name}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(values), encoding="utf-8")
        environment = os.environ | {
            "JUPYTER_TOKEN": self.token,
            "JUPYTER_CONFIG_DIR": str(private),
            "JUPYTERLAB_SETTINGS_DIR": str(private / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(private / "workspaces"),
        }
        options = [
            "--no-browser",
            "--allow-root",
            "--ip=127.0.0.1",
            f"--port={port}",
            "--expose-app-in-browser",
        ]
        options += ["--LabApp.extension_manager=readonly"]  # The other one asks the package index.
        with (private / "log").open("w", encoding="utf-8") as log:
            command = command or [sys.executable, "-m", "jupyterlab"]
            self.process = subprocess.Popen(
                command + options, cwd=folder, env=environment, stdout=log, stderr=log
            )
        while not self._answers():
            assert self.process.poll() is None, (private / "log").read_text(encoding="utf-8")
            time.sleep(0.2)

    def _answers(self):
        try:
            return bool(self.ask("api/status"))
        except OSError:
            return False

    def ask(self, path, method="GET"):
        request = urllib.request.Request(f"{self.url}/{path}?token={self.token}", method=method)
        with urllib.request.urlopen(request, timeout=60) as response:
            return json.loads(response.read() or "null")

    def new_notebook(self, cells):
        name = f"test{next(self._numbers)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
        nbformat.write(notebook, self.folder / name)
        return name

    def end_kernels(self):
        for session in self.ask("api/sessions"):
            self.ask(f"api/sessions/{session['id']}", "DELETE")

    def close(self):
        self.ask("api/shutdown", "POST")
        self.process.wait(60)


class Page:
    """A browser tab that records every console error, and every request to another host."""

    def __init__(self, browser, size=(1366, 768), **options):
        self.page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)
        self.page.set_default_timeout(PATIENCE_MS)
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error.stack or str(error)))
        self.page.on("console", lambda note: note.type == "error" and self.errors.append(note.text))
        self.page.route(re.compile(r"^https?://(?!127\.0\.0\.1[:/])"), self._refuse)

    def _refuse(self, route):
        self.errors.append(f"The page asked for {route.request.url}")
        route.abort()

    def lab(self, number=-1):
        return LabOnPage(self.page, self.page.locator(".cl-lab").nth(number))


class Notebook(Page):
    """A notebook that is open in JupyterLab, with its kernel running."""

    def open(self, server, name):
        self.page.goto(f"{server.url}/lab/workspaces/{secrets.token_hex(4)}/tree/{name}?token={server.token}")
        self.wait_for_kernel()
        return self

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(
            f"{kernel}?.connectionStatus === 'connected' && {kernel}.status === 'idle'"
        )
        # Errors in widget callbacks appear under no cell, so listen to the kernel itself.
        self.page.evaluate(f"({REPORT_KERNEL_ERRORS})({kernel})")

    def command(self, name, arguments=None):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments or {}])

    def run_all(self):
        self.command("notebook:run-all-cells")

    def run(self, code):
        """Put `code` in the last cell and run it."""
        self.page.evaluate(
            """(code) => {
                const notebook = jupyterapp.shell.currentWidget.content;
                notebook.activeCellIndex = notebook.widgets.length - 1;
                notebook.activeCell.model.sharedModel.setSource(code);
            }""",
            code,
        )
        self.command("notebook:run-cell")
        assert not self.errors, self.errors

    def show(self, code):
        """Run `code`, and return the lab that it shows once its film is whole."""
        self.run(code)
        return self.lab().wait()

    def ask(self, expression):
        """The value of a Python expression in the kernel. It must be fit for JSON."""
        reply = self.page.evaluate(
            """async (value) => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                const request = { code: "", silent: true, user_expressions: { value } };
                const reply = await kernel.requestExecute(request).done;
                return reply.content.user_expressions.value;
            }""",
            f"__import__('json').dumps({expression})",
        )
        assert reply["status"] == "ok", reply
        return json.loads(ast.literal_eval(reply["data"]["text/plain"]))

    def use_dark_theme(self, dark=True):
        self.command("apputils:change-theme", {"theme": f"JupyterLab {'Dark' if dark else 'Light'}"})
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-light", str(not dark).lower())
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)


class LabOnPage:
    def __init__(self, page, root):
        self.page, self.root = page, root
        self.status, self.canvas = root.get_by_role("status"), root.locator(".cl-canvas")

    def wait(self):
        """Until the film is whole and any chart is drawn."""
        self.root.scroll_into_view_if_needed()
        expect(self.root.locator(".cl-player")).to_have_attribute("aria-busy", "false")
        if self.root.locator(".cl-chart").count() and not self.root.get_by_role("alert").count():
            expect(self.root.locator(".cl-chart .main-svg").first).to_be_attached()
        return self

    def picture(self):
        return self.canvas.evaluate(
            "canvas => new Promise(requestAnimationFrame).then(() => canvas.toDataURL())"
        )

    def score(self):
        return float(self.status.text_content().split()[-1])

    def button(self, name):
        return self.root.get_by_role("button", name=name, exact=True)

    @contextmanager
    def changing(self):
        """Wait, after the block, until the status line differs and the film is whole."""
        before = self.status.text_content()
        yield
        expect(self.status).not_to_have_text(before)
        self.wait()

    def slide(self, name, *keys):
        """Press keys, such as "End" or "ArrowLeft", on the slider of that name."""
        with self.changing():
            for key in keys:
                self.root.get_by_role("slider", name=name, exact=True).press(key)

    def place_of(self, row=None, center=None):
        """Where a point or a centre is on the screen."""
        self.canvas.scroll_into_view_if_needed()
        kind, number = ("spots", row) if center is None else ("centers", center)
        script = f"c => [...c.view.plots[0].{kind}.slice({2 * number}, {2 * number + 2})]"
        (x, y), box = self.canvas.evaluate(script), self.canvas.bounding_box()
        return box["x"] + x, box["y"] + y

    def drag(self, start, end):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=6)
        self.page.mouse.up()
