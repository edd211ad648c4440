import itertools
import os
from pathlib import Path

import pytest

# Tests run side by side, and a thread pool in each would fight over the same cores.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")


@pytest.fixture(scope="session")
def outside_data():
    """The folder of public data sets that are not part of the project."""
    folder = os.environ.get("CLUSTERLAB_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set CLUSTERLAB_DATA to a folder of the public data sets (docs/data.md)")
    return Path(folder)


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def repeatable_chance(monkeypatch):
    """Whatever a test leaves unseeded, such as scikit-learn's own checks, still draws alike on every run."""
    import numpy as np

    make, seeds = np.random.default_rng, itertools.count(10**6)
    monkeypatch.setattr(
        np.random, "default_rng", lambda seed=None: make(next(seeds) if seed is None else seed)
    )
    np.random.seed(0)  # noqa: NPY002
