"""`clusterlab grade`: mark a folder of handed-in notebooks."""

from pathlib import Path

import click
lazy import nbformat
lazy import pandas as pd

from .extras import needs_extra
lazy from ..files.export import write_table
lazy from ..workfolder import course_notebooks


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "-o", "--out", type=click.Path(path_type=Path), default="marks", help="A new folder for the results."
)
@click.option(
    "--seconds", type=click.IntRange(1), default=60, show_default=True, help="The limit for one cell."
)
def grade(folder: Path, out: Path, seconds: int) -> None:
    """Mark the notebooks in FOLDER, which has a subfolder or a file for each student.

    This runs the students' code with your rights. See docs/teaching.md on how to isolate it.
    """
    with needs_extra("teach"):
        from ..teaching.grading import handed_in, mark
    files = handed_in(folder)
    if not files:
        raise click.ClickException(f"There is nothing to mark in {folder}.")
    if out.exists():
        raise click.ClickException(f"{out} exists already, and may hold marks. Name a new folder with --out.")
    (out / "feedback").mkdir(parents=True)
    originals = {path.stem: nbformat.read(path, as_version=4) for path in course_notebooks()}
    rows = []
    for path in files:
        marked = mark(path, folder, originals, seconds)
        problems = " ".join(marked.problems)
        click.echo(f"{marked.file}: {marked.points} of {len(marked.exercises)}. {problems}")
        with (out / "feedback" / f"{marked.student}.txt").open(
            "a", encoding="utf-8", errors="replace"
        ) as feedback:
            feedback.write(marked.feedback() + "\n\n")
        rows.append(
            [marked.student, marked.file, marked.chapter, marked.points, len(marked.exercises), problems]
        )
        # After each file, so that stopping the command loses no mark.
        table = pd.DataFrame(rows, columns=["student", "file", "chapter", "points", "out_of", "problems"])
        write_table(table, out / "marks.csv")
    click.echo(f"Marks and feedback are in {out}.")
