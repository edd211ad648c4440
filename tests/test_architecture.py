"""A module imports only from its own floor and below, with no cycles."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import clusterlab

PACKAGE = Path(clusterlab.__file__).parent
FLOORS = {
    "classic": 2,
    "constrained": 2,
    "neural": 2,
    "plots": 3,
    "labs": 4,
    "exercises": 4,
    "experiments": 4,
}
FLOORS |= {"teaching": 5, "workfolder": 5, "cli": 5, "__main__": 5}
FLOORS[""] = 5  # The package itself, which lists the public names. All else is on floor 1.
LOWEST_FLOOR_OF_LIBRARY = {"plotly": 3, "ipywidgets": 4, "anywidget": 4, "click": 5}


def name_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")


def floor_of(module):
    return FLOORS.get([*module.split("."), ""][1], 1)


MODULES = {name_of(path): path for path in PACKAGE.rglob("*.py")}


def imports_of(module):
    """What a module imports when it runs, wherever in the file."""
    path = MODULES[module]
    package = module if path.name == "__init__.py" else module.rpartition(".")[0]
    tree = ast.parse(path.read_text(encoding="utf-8"))
    tree.body = [node for node in tree.body if not ast.unparse(node).startswith("if TYPE_CHECKING")]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            source = resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                yield f"{source}.{alias.name}" if f"{source}.{alias.name}" in MODULES else source


def test_floors():
    graph = {module: set(imports_of(module)) for module in MODULES}
    for module, imported in graph.items():
        for other in imported:
            library = other.split(".")[0]
            needed = floor_of(other) if other in MODULES else LOWEST_FLOOR_OF_LIBRARY.get(library, 1)
            assert needed <= floor_of(module), f"{module} imports {other}"
            assert other != "clusterlab", f"{module} goes round the floors, through the public names"
            assert library != "torch" or module.startswith("clusterlab.neural"), module
    TopologicalSorter(graph).prepare()


def test_without_torch_all_but_the_networks_runs():
    program = """
import sys
class NoTorch:
    def find_spec(self, name, *_):
        if name == "torch":
            raise OSError("DLL load failed")
sys.meta_path.insert(0, NoTorch())
import clusterlab as cl
assert "plotly" not in sys.modules
assert cl.labs.dbscan().labels.max() > 0 and cl.labs.constraints().labels.max() > 0 and cl.MLP()
try:
    cl.labs.s3c2().labels
except ImportError as error:
    print(error)
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=False)
    assert "Visual C++" in run.stdout, run.stderr
