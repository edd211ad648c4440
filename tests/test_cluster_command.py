from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from clusterlab.cli import main

TABLE = "id;größe;note\n1;0,1;a\n2;0,2;a\n3;5,1;=b\n4;5,2;=b\n5;9,1;a\n6;9,2;a\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.csv").write_text(TABLE, "cp1252")
    Path("pairs.csv").write_text("i,j,kind\n0,2,same\n3,4,different\n", "utf-8")
    Path("far.csv").write_text("i,j,kind\n0,6,same\n", "utf-8")
    Path("clash.csv").write_text("i,j,kind\n0,1,same\n1,2,same\n0,2,different\n", "utf-8")
    return lambda line: CliRunner().invoke(main, ["cluster", "in.csv", *line.split()], catch_exceptions=False)


def clusters():
    return pd.read_csv("out.csv", sep=";").cluster.factorize()[0].tolist()


def test_it_reports_describes_and_writes(run):
    result = run("-k 3 -o out.csv --label note")
    assert result.exit_code == 0 and clusters() == [0, 0, 1, 1, 2, 2]
    for said in ["id: left out", "größe: numbers with decimal commas", "2 rows:", "NMI with note"]:
        assert said in result.output
    assert "3;5,1;'=b;" in Path("out.csv").read_text("utf-8")


@pytest.mark.parametrize("method", ["guidedclustering", "COPKMeans"])
def test_pairs_steer_it(run, method):
    result = run(f"-k 2 --pairs pairs.csv --ignore note --method {method} -o out.csv")
    assert "broke 0 of the 2 pairs" in result.output and clusters() == [0, 0, 0, 0, 1, 1]


def test_a_soft_method_runs_on_a_contradiction_and_names_it(run):
    assert "along the rows 0-1-2" in run("-k 2 --pairs clash.csv -o out.csv").output


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-k 2 -o in.csv --overwrite", "is an input"),
        ("-k 2 --pairs pairs.csv -o pairs.csv --overwrite", "is an input"),
        ("-k 2 -o far.csv", "exists already"),
        ("-k 2 -o nowhere/out.csv", "no folder"),
        ("-k 2 -o out.pdf", ".xlsx"),
        ("-k 7 -o out.csv", "fewer clusters"),
        ("-k 2 --column weight -o out.csv", "no column 'weight'"),
        ("-k 2 --pairs far.csv -o out.csv", "from 0 to 5"),
        ("-k 2 --pairs clash.csv --method COPKMeans -o out.csv", "0-1-2"),
        ("-k 2 --pairs pairs.csv --method KMeans -o out.csv", "takes no pairs"),
    ],
)
def test_a_mistake_gets_one_message_and_changes_no_file(run, line, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run(line)
    assert result.exit_code == 1 and message in result.stderr
    assert before == {path: path.read_bytes() for path in Path().iterdir()}
