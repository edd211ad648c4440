"""`clusterlab build`: regenerate the students' notebooks."""

from pathlib import Path

import click

from .extras import needs_extra


@click.command()
@click.argument("chapters", nargs=-1)
@click.option("--course", type=click.Path(exists=True, file_okay=False, path_type=Path), default="course")
def build(chapters: tuple[str, ...], course: Path) -> None:
    """Write notebooks/ from course/chapters/, without solutions: all, or CHAPTERS such as 02."""
    with needs_extra("teach"):
        from ..teaching.notebooks import chapter_sources, student_text

    sources = [path for path in chapter_sources(course) if path.name.startswith(chapters or "")]
    if not sources:
        raise click.ClickException(f"There is no such chapter in {course / 'chapters'}.")
    folder = course.resolve().parent / "notebooks"
    folder.mkdir(exist_ok=True)
    for source in sources:
        (folder / f"{source.stem}.ipynb").write_text(student_text(source), encoding="utf-8", newline="\n")
        click.echo(f"notebooks/{source.stem}.ipynb")
