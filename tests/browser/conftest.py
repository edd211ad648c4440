import pytest

from tests.browser.jupyter import Notebook, Server, chromium, find_chromium


@pytest.fixture(scope="package")
def browser():
    if not find_chromium():
        pytest.skip("install Chromium, or set CLUSTERLAB_CHROMIUM to the path of Chrome or Edge")
    with chromium() as running:
        yield running


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("jupyter"))
    yield running
    running.close()


@pytest.fixture(scope="package")
def open_notebook(browser, server):
    cells = ["import clusterlab as cl\nimport numpy as np", ""]
    opened = Notebook(browser).open(server, server.new_notebook(cells))
    opened.run_all()
    yield opened
    opened.page.close()


@pytest.fixture
def notebook(open_notebook):
    """One notebook serves all tests, as starting up is slow. Any kernel or console error fails the test."""
    open_notebook.errors.clear()
    yield open_notebook
    assert open_notebook.errors == []
