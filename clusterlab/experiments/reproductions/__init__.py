"""Published experiments, rerun. `clusterlab reproduce fcm-nmf` runs the module `fcm_nmf`.

To add one, write a module here with a one-line docstring and `reproduce(run, quick) -> Report`, where `run`
is `experiments.run` with the user's store and workers filled in. Modules that start with _ are helpers.
"""

import pkgutil
from importlib import import_module
from types import ModuleType


def names() -> list[str]:
    modules = [found.name for found in pkgutil.iter_modules(__path__)]
    return [name.replace("_", "-") for name in modules if not name.startswith("_")]


def find(name: str) -> ModuleType:
    if name not in names():
        raise ValueError(f"There is no reproduction {name!r}. Choose from {', '.join(names())}.")
    return import_module(f"{__name__}.{name.replace('-', '_')}")
