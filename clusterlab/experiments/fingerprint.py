"""A digest that changes whenever the result of a method could: with its settings, and with its code.

Pickle alone would not do. It stores a class or function by name, so it misses an edit to the body.
"""

import sys
import uuid
from functools import cache, partial
from importlib import metadata
from pathlib import Path
from types import CodeType, FunctionType, LazyImportType, ModuleType
from typing import Any

import joblib

PACKAGE = Path(__file__).parent.parent
SHOWS_ONLY = {"cli", "exercises", "labs", "notebooks", "plots", "teaching"}
Code = type | FunctionType | ModuleType


def fingerprint(thing: Any) -> str:
    """Of an estimator, or of anything that can be one of its parameters."""
    try:
        return _describe(thing, [])
    except Exception:
        # It holds something like a lock or an open file. What cannot be compared is never reused.
        return uuid.uuid4().hex


def _describe(thing: Any, seen: list[Any]) -> str:
    if isinstance(thing, LazyImportType):
        thing = thing.resolve()
    if isinstance(thing, Code):
        if thing in seen:  # Such as a recursive function, or a method that names its own class.
            return str(seen.index(thing))
        seen.append(thing)
    parts = [_describe(part, seen) for part in _parts(thing)]
    return joblib.hash(" ".join(parts) if parts else thing)


def _parts(thing: Any) -> list[Any]:
    """What `thing` is made of, or nothing if it is to be taken whole."""
    if isinstance(thing, Code) and (release := _release(thing)):
        name = f"{getattr(thing, '__module__', '')}.{getattr(thing, '__qualname__', thing.__name__)}"
        if not isinstance(thing, FunctionType) or "<" not in name:  # A lambda's name does not tell all.
            return [name, release]
    match thing:
        case ModuleType():
            return [_members(thing)]
        case type():
            return [thing.__bases__, _members(thing)]
        case FunctionType():
            used = {name: thing.__globals__[name] for name in _names(thing.__code__) & set(thing.__globals__)}
            closure = [cell.cell_contents for cell in thing.__closure__ or ()]
            return [thing.__code__, thing.__defaults__, thing.__kwdefaults__, closure, used]
        case CodeType():
            return [thing.co_code, thing.co_consts, thing.co_names]
        case staticmethod() | classmethod():
            return [thing.__func__]
        case property():
            return [thing.fget]
        case partial():
            return [thing.func, thing.args, thing.keywords]
        case dict() | frozendict():
            return [type(thing).__name__, *sorted(thing.items(), key=lambda item: repr(item[0]))]
        case list() | tuple():
            return [type(thing).__name__, *thing]
        case frozenset():
            return ["frozenset", *sorted(thing, key=repr)]
    if hasattr(thing, "get_params"):
        return [type(thing), thing.get_params(deep=False)]
    if not _release(type(thing)):
        return [type(thing), getattr(thing, "__dict__", repr(thing))]
    return []


def _members(owner: Any) -> dict[str, Any]:
    """Without what Python and scikit-learn attach on their own."""
    return {
        name: member
        for name, member in vars(owner).items()
        if isinstance(member, FunctionType) or not name.startswith(("__", "_abc_", "_sklearn_", "set_"))
    }


def _names(code: CodeType) -> set[str]:
    return {*code.co_names} | {*_names(inner) for inner in code.co_consts if type(inner) is CodeType}


def _release(thing: Any) -> str:
    """Which release of an installed package defines `thing`. Empty for the user's own code."""
    module = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__ or ""
    return _release_of_package(module.partition(".")[0])


@cache
def _release_of_package(package: str) -> str:
    if package == PACKAGE.name:
        # Students edit this source, so its version number is not enough.
        sources = [
            file.read_bytes()
            for file in sorted(PACKAGE.rglob("*.py"))
            if file.relative_to(PACKAGE).parts[0] not in SHOWS_ONLY
        ]
        libraries = {"numba", "numpy", "scikit-learn", "scipy", "torch"}
        versions = [
            found.version for name in sorted(libraries) for found in metadata.distributions(name=name)
        ]
        return joblib.hash([sources, versions])
    if package in sys.stdlib_module_names:
        return sys.version
    module = sys.modules.get(package)
    file = Path(getattr(module, "__file__", None) or "")
    if {"site-packages", "dist-packages"} & set(file.parts):
        return f"{getattr(module, '__version__', '')} {file.stat().st_mtime_ns}"
    return ""
