"""`clusterlab cluster`: the workbench's job, without a notebook."""

from pathlib import Path
from typing import Any

import click

from ..labs.workbench_lab import METHODS
lazy from ..constraints import Constraints, check_constraints
lazy from ..datasets import from_table
lazy from ..files.export import check_target
lazy from ..labs.workbench_lab.methods import fit
lazy from ..metrics import nmi

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("file", type=FILE)
@click.option("-k", "--clusters", type=click.IntRange(min=1), required=True, help="How many clusters.")
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), required=True)
@click.option("--pairs", type=FILE, help="A table with the columns i, j and kind. Rows count from 0.")
@click.option(
    "--method", type=click.Choice(METHODS, case_sensitive=False), default=METHODS[0], show_default=True
)
@click.option("--column", "columns", multiple=True, help="Cluster by this column. Repeat it for more.")
@click.option("--ignore", multiple=True, help="Leave this column out. Repeat it for more.")
@click.option("--categorical", multiple=True, help="Read this column's numbers as categories.")
@click.option("--label", help="A column of known classes: it scores the result, and does not guide it.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark, if FILE leaves it open.")
@click.option("--separator", help="The character between cells.")
@click.option("--encoding", help="Such as utf-8 or cp1252.")
@click.option("--sheet", help="Which sheet of a workbook.")
@click.option("--header/--no-header", default=None, help="Whether a row names the columns.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option("--overwrite", is_flag=True, help="Replace an earlier output. Inputs are never replaced.")
def cluster(**options: Any) -> None:
    """Cluster the rows of FILE (CSV, TSV or xlsx), and write them to OUTPUT with a column "cluster"."""
    try:
        _cluster(**options)
    except (ValueError, OSError) as error:
        raise click.ClickException(str(error)) from error


def _cluster(
    file: Path,
    clusters: int,
    output: Path,
    pairs: Path | None,
    method: str,
    columns: tuple[str, ...],
    seed: int,
    overwrite: bool,
    **reading: Any,
) -> None:
    check_target(output, [file, pairs] if pairs else [file], overwrite)
    if pairs and method == "KMeans":
        raise ValueError("KMeans takes no pairs. Leave out --pairs, or choose another method.")
    data = from_table(file, columns=columns or None, **reading).standardized()
    click.echo(data.report)
    known = check_constraints(Constraints.load(pairs) if pairs else None, len(data.X))
    model = fit(method, data.X, clusters, known, seed)
    data.export(output, model.labels_, overwrite=overwrite)

    click.echo(f"\n{data.describe(model.labels_)}\n")
    if chain := known.contradiction():
        click.echo(f"The pairs contradict each other along the rows {'-'.join(map(str, chain))}.")
    if pairs:
        click.echo(f"{method} broke {known.violations(model.labels_):,} of the {len(known):,} pairs.")
    if data.y is not None and (labelled := data.y >= 0).any():
        click.echo(f"NMI with {data.label}: {nmi(data.y[labelled], model.labels_[labelled]):.3f}")
    click.echo(f"Wrote {len(data.X):,} rows to {output}.")
