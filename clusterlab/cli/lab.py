"""`clusterlab lab`: open the course."""

from pathlib import Path

import click
lazy from jupyterlab.labapp import LabApp

lazy from ..workfolder import course_notebooks, deliver


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", nargs=-1, metavar="[FOLDER] [JUPYTER OPTIONS]")
def lab(arguments: tuple[str, ...]) -> None:
    """Copy the chapters into FOLDER (default: my-clusterlab) and open them in JupyterLab.

    A file that you changed is never overwritten. Options such as --port=9000 go to JupyterLab.
    """
    options = list(arguments)
    folder = Path(options.pop(0) if options and not options[0].startswith("-") else "my-clusterlab").resolve()
    notebooks = course_notebooks()
    try:
        notes = deliver(notebooks, folder)
    except OSError as error:
        raise click.ClickException(
            f"{folder} cannot hold your work ({error.strerror}). Name another folder."
        ) from error
    click.echo("\n".join([*notes, f"Your work is in {folder}. Press Ctrl+C here to stop JupyterLab."]))
    LabApp.launch_instance(
        [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{notebooks[0].name}", *options]
    )
