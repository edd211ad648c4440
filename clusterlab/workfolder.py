"""Hand the chapters to a student without ever overwriting their work."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from .files.atomic import write_atomically

RECORD = ".clusterlab.json"
FORMAT = 1


def course_notebooks() -> list[Path]:
    """The students' notebooks: inside the package in a wheel, and beside it in a clone."""
    package = Path(__file__).parent
    return sorted((package / "notebooks").glob("*.ipynb")) or sorted(package.parent.glob("notebooks/*.ipynb"))


def deliver(notebooks: list[Path], folder: Path) -> list[str]:
    """Copy what is missing and update what is untouched. Return notes on versions put beside the rest."""
    folder.mkdir(parents=True, exist_ok=True)
    delivered, notes = _read_record(folder), []
    for notebook in notebooks:
        content, target = notebook.read_bytes(), folder / notebook.name
        newest, last = _digest(content), delivered.get(notebook.name)
        present = _digest(target.read_bytes()) if target.exists() else None
        if present in (None, last):
            if present != newest:
                write_atomically(target, content)
        elif newest not in (present, last):
            beside = target.with_stem(f"{target.stem}_new_{newest[:6]}")
            if not beside.exists():
                write_atomically(beside, content)
                notes.append(f"Your {target.name} is kept. The course's newer version is {beside.name}.")
        delivered[notebook.name] = newest
    write_atomically(
        folder / RECORD, json.dumps({"format": FORMAT, "delivered": delivered}, indent=1).encode()
    )
    return notes


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _read_record(folder: Path) -> dict[str, str]:
    """What was last delivered under each name. With no readable record, every file counts as changed."""
    with suppress(FileNotFoundError, ValueError, KeyError, TypeError):
        record = json.loads((folder / RECORD).read_bytes())
        if record["format"] == FORMAT:
            return dict(record["delivered"])
    return {}
