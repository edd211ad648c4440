"""`clusterlab doctor`: name what is wrong with an install, and the cure."""

import shutil
import subprocess
import sys
from collections.abc import Callable
from importlib import metadata
from pathlib import Path

import click
lazy from jupyter_client.manager import KernelManager
lazy from jupyter_core.paths import jupyter_path
lazy from packaging.requirements import Requirement

REINSTALL = "In the project's folder, run `uv sync --reinstall`, or `pip install --force-reinstall .`"


def _failure(code: str, python: str = sys.executable) -> str | None:
    """Run code in a process of its own, since a broken library can take Python down with it."""
    run = subprocess.run(
        [python, "-X", "utf8", "-c", code], capture_output=True, encoding="utf-8", check=False
    )
    return None if run.returncode == 0 else (run.stderr.strip() or "Python crashed.").splitlines()[-1]


def packages() -> str | None:
    wrong = []
    for need in map(Requirement, metadata.requires("clusterlab") or []):
        if need.name == "torch" or (need.marker and not need.marker.evaluate({"extra": ""})):
            continue
        version = next((found.version for found in metadata.distributions(name=need.name)), None)
        if version is None or not need.specifier.contains(version, prereleases=True):
            wrong.append(f"{need.name}{need.specifier} is needed, but {version or 'none'} is installed.")
    return " ".join([*wrong, REINSTALL]) if wrong else None


def clustering() -> str | None:
    failure = _failure("import clusterlab as cl; cl.labs.dbscan().labels")
    return failure and f"{failure} {REINSTALL}"


def widgets() -> str | None:
    folders = [Path(folder) for folder in jupyter_path("labextensions")]
    needed = ["@jupyter-widgets/jupyterlab-manager", "anywidget", "jupyterlab-plotly"]
    missing = [name for name in needed if not any((f / name / "package.json").exists() for f in folders)]
    cure = f"On Windows, first move the project to a short path such as C:\\cl. {REINSTALL}"
    return (
        f"JupyterLab lacks {', '.join(missing)}, so labs and charts will not load. {cure}"
        if missing
        else None
    )


def kernel() -> str | None:
    python = KernelManager(kernel_name="python3").format_kernel_cmd()[0]
    same_environment = f"import sys; assert sys.prefix == {sys.prefix!r}"
    if shutil.which(python) and not _failure(same_environment, python):
        return None
    return f"Notebooks would run in another Python, {python}. Run `jupyter kernelspec remove python3`."


def server() -> str | None:
    found = shutil.which("jupyter-lab")
    if found is None or Path(sys.prefix) in Path(found).parents or sys.prefix == sys.base_prefix:
        return None
    return f"Typing `jupyter lab` would start {found}, from another environment. Use `clusterlab lab`."


def networks() -> str | None:
    return _failure("import clusterlab.neural.backend")


# Each check, and whether the course cannot start without it.
CHECKS: list[tuple[str, Callable[[], str | None], bool]] = [
    ("Packages", packages, True),
    ("Clustering", clustering, True),
    ("Widgets and charts", widgets, True),
    ("Notebook kernel", kernel, True),
    ("JupyterLab on the path", server, False),
    ("PyTorch, for the networks", networks, False),
]


@click.command()
def doctor() -> None:
    """Check this install, and say how to mend it."""
    click.echo(
        f"clusterlab {metadata.version('clusterlab')} on Python {sys.version.split()[0]} in {sys.prefix}"
    )
    broken = False
    for name, check, vital in CHECKS:
        try:
            problem = check()
        except Exception as error:
            problem = f"{type(error).__name__}: {error}. {REINSTALL}"
        click.echo(
            f"{'PROBLEM' if vital else 'warning':8}{name}: {problem}" if problem else f"{'ok':8}{name}"
        )
        broken |= vital and bool(problem)
    sys.exit(int(broken))
