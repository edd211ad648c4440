"""The `clusterlab` command. Each subcommand has a module, which imports the heavy parts only when run."""

import io
import sys

import click

from .cluster import cluster
from .doctor import doctor
from .grade import grade
from .lab import lab
from .publish import build, site, slides
from .reproduce import reproduce


@click.group()
@click.version_option(package_name="clusterlab")
def main() -> None:
    """Learn, teach and use clustering."""
    # In Git Bash or a pipe, Windows offers a code page that cannot spell every name.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


main.add_command(reproduce)
main.add_command(build)
main.add_command(cluster)
main.add_command(lab)
main.add_command(doctor)
main.add_command(grade)
main.add_command(site)
main.add_command(slides)
