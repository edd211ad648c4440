"""Save and load trained networks as safetensors: arrays, and a JSON header that says where each belongs.

Loading runs no code from the file. It can only fill in the attributes of clusterlab's own network classes.
"""

import json
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save
from sklearn.utils.validation import check_is_fitted

from ..constraints import Constraints
from ..files.atomic import write_atomically
from .backend import Tensor, torch
from .network import Network, Scaling

FORMAT = "clusterlab-network"
VERSION = 1


class Storable:
    """Gives an estimator `save` and `load`."""

    def save(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write the parameters and all that was learned to one file, such as "model.safetensors"."""
        check_is_fitted(self)
        arrays: dict[str, Any] = {}
        header = {"format": FORMAT, "version": str(VERSION), "model": json.dumps(_pack(self, "", arrays))}
        path, contents = Path(path), save(arrays, metadata=header)
        if path.exists() and not overwrite:
            raise FileExistsError(f"{path} exists already. Choose another name, or pass overwrite=True.")
        write_atomically(path, contents)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """A model that `save` wrote, ready to predict."""
        try:
            with safe_open(path, framework="numpy") as file:
                header = file.metadata() or {}
                arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        except (SafetensorError, TypeError) as error:
            raise ValueError(f"{path} is damaged, or is not a file that `save` wrote ({error}).") from error
        if header.get("format") != FORMAT:
            raise ValueError(f"{path} holds no clusterlab model. Give a file that `save` wrote.")
        if header.get("version") != str(VERSION):
            raise ValueError(
                f"{path} has format version {header.get('version')}, and this clusterlab reads version "
                f"{VERSION}. Upgrade clusterlab."
            )
        try:
            packed = json.loads(header["model"])
            if packed["class"] == cls.__name__:
                model = _unpack(packed, arrays, _classes())
                check_is_fitted(model)
                return model
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError) as error:
            raise ValueError(f"{path} is damaged ({error!r}). Save the model again.") from error
        raise ValueError(f"{path} holds a {packed['class']}, not a {cls.__name__}. Use that class's `load`.")


def _classes() -> dict[str, type]:
    found: list[type] = [Storable]
    for known in found:
        found.extend(known.__subclasses__())
    return {known.__name__: known for known in [*found, Network, Scaling, Constraints]}


def _pack(value: Any, name: str, arrays: dict[str, Any]) -> Any:
    """`value` as JSON, with its arrays moved into `arrays`."""
    if value is None or isinstance(value, str | int | float | np.generic):
        return value.item() if isinstance(value, np.generic) else value
    if isinstance(value, list | tuple):
        items = [_pack(item, f"{name}.{i}", arrays) for i, item in enumerate(value)]
        return {"tuple": items} if isinstance(value, tuple) else items
    if isinstance(value, np.ndarray) and value.dtype.kind in "OU":
        return {"names": value.tolist()}
    if isinstance(value, np.ndarray | Tensor):
        is_tensor = isinstance(value, Tensor)
        arrays[name] = np.array(value.numpy(force=True) if isinstance(value, Tensor) else value, order="C")
        return {"tensor" if is_tensor else "array": name}
    if isinstance(value, Storable | Network | Scaling | Constraints):
        state = {key: _pack(item, f"{name}.{key}".lstrip("."), arrays) for key, item in vars(value).items()}
        return {"class": type(value).__name__, "state": state}
    raise ValueError(
        f"{name} is a {type(value).__name__}, and a model file holds only data. Set it to None before saving."
    )


def _unpack(packed: Any, arrays: dict[str, Any], classes: dict[str, type]) -> Any:
    match packed:
        case [*items]:
            return [_unpack(item, arrays, classes) for item in items]
        case {"tuple": items}:
            return tuple(_unpack(item, arrays, classes) for item in items)
        case {"names": names}:
            return np.array(names, dtype=object)
        case {"array": name}:
            return arrays[name]
        case {"tensor": name}:
            return torch.tensor(arrays[name])
        case {"class": name, "state": state}:
            made: Any = object.__new__(classes[name])
            vars(made).update({key: _unpack(item, arrays, classes) for key, item in state.items()})
            return made
    return packed
