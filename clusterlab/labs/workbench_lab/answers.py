"""A person's answers, written to disk before anything else is done with them."""

import json
from pathlib import Path
from typing import Any

from ...constrained.guided.interview import Answer
from ...constraints import Constraints
from ...files.atomic import write_atomically

FORMAT, VERSION = "clusterlab answers", 1


def as_constraints(answers: list[Answer]) -> Constraints:
    known = [answer for answer in answers if answer[2] is not None]
    return Constraints.from_arrays([(i, j) for i, j, _ in known], [bool(reply) for _, _, reply in known])


class AnswerFile:
    """The answers about the data with this `fingerprint`, and the `settings` at the time of the last one."""

    def __init__(self, path: Path, fingerprint: str, n_rows: int) -> None:
        self.path, self.fingerprint, self.n_rows = path.expanduser().resolve(), fingerprint, n_rows
        self.answers: list[Answer] = []
        self.settings: dict[str, Any] = {}
        if not self.path.parent.is_dir():
            raise ValueError(f"There is no folder {self.path.parent} to keep the answers in. Make it first.")
        self.reload()

    def reload(self) -> list[Answer]:
        """Call this before a change, as another workbench may have added to the file."""
        if not self.path.exists():
            return self.answers
        cure = 'Move it away, or pass answers="other-name.json".'
        try:
            saved = json.loads(self.path.read_bytes())
            if saved["format"] != FORMAT:
                raise KeyError("format")
            newer = saved["version"] > VERSION
            if not newer:
                answers = [(i, j, reply) for i, j, reply in saved["answers"]]
                fingerprint, settings = saved["data"], dict(saved["settings"])
                if fingerprint == self.fingerprint and not all(map(self.fits, answers)):
                    raise KeyError("answers")
        except ValueError, KeyError, TypeError:
            raise ValueError(f"{self.path.name} is damaged, or is no file of answers. {cure}") from None
        if newer:
            raise ValueError(
                f"{self.path.name} has version {saved['version']}. Upgrade clusterlab to read it."
            )
        if fingerprint != self.fingerprint:
            raise ValueError(
                f"The answers in {self.path.name} are about other data: its rows or values have changed, "
                f"so their row numbers cannot be trusted. {cure}"
            )
        self.answers, self.settings = answers, settings
        return answers

    def fits(self, answer: Answer) -> bool:
        i, j, reply = answer
        rows_exist = all(type(row) is int and 0 <= row < self.n_rows for row in (i, j))
        return rows_exist and i != j and isinstance(reply, bool | None)

    def save(self, answers: list[Answer], settings: dict[str, Any]) -> None:
        saved = {"format": FORMAT, "version": VERSION, "data": self.fingerprint, "settings": settings}
        write_atomically(self.path, json.dumps(saved | {"answers": answers}).encode())
        self.answers, self.settings = answers, settings
