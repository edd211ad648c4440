"""`clusterlab reproduce`: rerun a published experiment, and set the result beside its claim."""

import itertools
from functools import partial
from pathlib import Path

import click

from ..words import counted
lazy from .. import experiments
lazy from ..experiments import reproductions


@click.command()
@click.argument("name", required=False)
@click.option("--quick", is_flag=True, help="A smaller grid, for a first look.")
@click.option(
    "--output",
    type=click.Path(file_okay=False, path_type=Path),
    default="reproductions",
    show_default=True,
    help="Each report gets a new folder in here, beside the stored runs.",
)
@click.option("--jobs", type=click.IntRange(min=1), default=1, show_default=True, help="Runs at one time.")
def reproduce(name: str | None, quick: bool, output: Path, jobs: int) -> None:
    """Rerun the published experiment NAME. Without NAME, list them.

    Finished runs are stored, so after an interruption the same command carries on.
    """
    if name is None:
        for known in reproductions.names():
            click.echo(f"{known:15}{str(reproductions.find(known).__doc__).splitlines()[0]}")
        return
    try:
        run = partial(experiments.run, store=output / "runs.sqlite", n_jobs=jobs)
        report = reproductions.find(name).reproduce(run, quick)
        click.echo(report.text())
        folder = _new_folder(output, f"{name}-quick" if quick else name)
        (folder / "report.html").write_text(report.html(), encoding="utf-8")
        report.results.to_csv(folder / "runs.csv", index=False)
    except (ValueError, OSError) as error:
        raise click.ClickException(str(error)) from error
    click.echo(f"\nCharts: {folder / 'report.html'}\nEvery run: {folder / 'runs.csv'}")
    if failed := report.failures()["runs"].sum():
        raise click.ClickException(f"{counted(failed, 'run')} failed, which the means leave out. See above.")


def _new_folder(parent: Path, name: str) -> Path:
    numbered = (parent / f"{name}-{number}" for number in itertools.count(1))
    folder = next(path for path in numbered if not path.exists())
    folder.mkdir(parents=True)
    return folder
