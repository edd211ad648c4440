"""`clusterlab build`, `site` and `slides`: three forms of the same chapter sources."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from .extras import needs_extra

OUT = click.argument("out", type=click.Path(file_okay=False, path_type=Path))


def from_the_course(command: Callable[..., Any]) -> Callable[..., Any]:
    folder = click.Path(exists=True, file_okay=False, path_type=Path)
    command = click.option("--course", type=folder, default="course", help="The instructor's folder.")(
        command
    )
    return click.argument("chapters", nargs=-1)(command)


@contextmanager
def chosen_sources(course: Path, chapters: tuple[str, ...]) -> Iterator[Iterator[Path]]:
    """The sources, each named as its turn comes. A mistake ends in a message, not a traceback."""
    with needs_extra("teach"):
        from nbclient.exceptions import CellExecutionError

        from ..teaching.notebooks import chapter_sources

        sources = [path for path in chapter_sources(course) if path.name.startswith(chapters or "")]
        if not sources:
            raise click.ClickException(f"There is no such chapter in {course / 'chapters'}.")

        def in_turn() -> Iterator[Path]:
            for source in sources:
                click.echo(source.stem)
                yield source

        try:
            yield in_turn()
        except (ValueError, CellExecutionError) as error:
            raise click.ClickException(str(error)) from error


@click.command()
@from_the_course
def build(chapters: tuple[str, ...], course: Path) -> None:
    """Write notebooks/ from course/chapters/, without solutions: all, or CHAPTERS such as 02."""
    with chosen_sources(course, chapters) as sources:
        from ..teaching.notebooks import student_text

        folder = course.resolve().parent / "notebooks"
        folder.mkdir(exist_ok=True)
        for source in sources:
            (folder / f"{source.stem}.ipynb").write_text(student_text(source), encoding="utf-8", newline="\n")


@click.command()
@OUT
@from_the_course
@click.option("--repository", help="The course's address on GitHub, for links to Binder.")
def site(out: Path, chapters: tuple[str, ...], course: Path, repository: str | None) -> None:
    """Build the course as a static site in OUT, with working labs and no solutions."""
    with chosen_sources(course, chapters) as sources:
        from ..teaching.site import build_site

        build_site(course, sources, out, repository)
    click.echo(f"Open {out / 'index.html'}")


@click.command()
@OUT
@from_the_course
def slides(out: Path, chapters: tuple[str, ...], course: Path) -> None:
    """Build a deck for each chapter in OUT, with working labs."""
    with chosen_sources(course, chapters) as sources:
        from ..teaching.slides import build_slides

        build_slides(sources, out)
    click.echo(f"Open {out / 'index.html'}")
