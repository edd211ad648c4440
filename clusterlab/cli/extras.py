"""A plain message for a command whose optional packages are missing."""

from collections.abc import Iterator
from contextlib import contextmanager

import click


@contextmanager
def needs_extra(name: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        cure = f'pip install ".[{name}]"'
        raise click.ClickException(f"{error.name} is missing. In the project's folder: {cure}") from error
