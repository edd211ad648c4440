import pandas as pd
import pytest
from click.testing import CliRunner

import clusterlab as cl
from clusterlab.cli import main
from clusterlab.experiments import trial
from clusterlab.experiments.report import Claim, Report, mean_table
from clusterlab.experiments.reproductions import fcm_nmf


def reproduce(*arguments):
    return CliRunner().invoke(main, ["reproduce", *map(str, arguments)])


def test_fcm_nmf_prints_and_plots_and_a_second_run_fits_and_overwrites_nothing(tmp_path, monkeypatch):
    real = cl.experiments.run
    monkeypatch.setattr(cl.experiments, "run", lambda *grid, **options: real(*grid[:3], 1, **options))
    first = reproduce("fcm-nmf", "--quick", "--output", tmp_path)
    assert first.exit_code == 0, first.output
    runs = pd.read_csv(tmp_path / "fcm-nmf-quick-1" / "runs.csv")
    row = runs.query("method == 'FCMNMF' and dataset == 'wdbc' and count == 1000 and scope == 'all'")
    assert (
        f"source: 0.9586 at best, well above FCM-NMF without pairs\n  ours:   {row['accuracy'].item():.4f}"
        in first.stdout
    )
    page = tmp_path / "fcm-nmf-quick-1" / "report.html"
    assert page.read_text(encoding="utf-8").count('class="plotly-graph-div"') == 3

    page.write_text("my notes", encoding="utf-8")
    monkeypatch.setattr(trial, "fit", None)
    second = reproduce("fcm-nmf", "--quick", "--output", tmp_path)
    assert second.stdout == first.stdout.replace("fcm-nmf-quick-1", "fcm-nmf-quick-2")
    assert page.read_text(encoding="utf-8") == "my notes"


def test_failed_runs_are_reported_and_text_stays_text(tmp_path, monkeypatch):
    def broken(run, quick):
        results = run({"<i>Śmieja</i>": cl.KMeans(151), "fine": cl.KMeans}, "iris", 0, 2)
        return Report(
            "<i>", "<i>", "<i>", [Claim("<i>", "<i>", "<i>")], results, {"NMI": mean_table(results)}
        )

    monkeypatch.setattr(fcm_nmf, "reproduce", broken)
    result = reproduce("fcm-nmf", "--output", tmp_path)
    assert result.exit_code == 1 and "2 runs failed" in result.stderr and "n_clusters=151" in result.stdout
    assert "<i>" not in (tmp_path / "fcm-nmf-1" / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(("arguments", "code"), [([], 0), (["no-such-paper"], 1)])
def test_the_names_are_listed(arguments, code):
    result = reproduce(*arguments)
    assert result.exit_code == code and "fcm-nmf" in result.output
