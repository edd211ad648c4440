"""The `clusterlab` command. Each subcommand has a module, which imports the heavy parts only when run."""

import click

from .build import build
from .cluster import cluster
from .reproduce import reproduce


@click.group()
@click.version_option(package_name="clusterlab")
def main() -> None:
    """Learn, teach and use clustering."""


main.add_command(reproduce)
main.add_command(build)
main.add_command(cluster)
