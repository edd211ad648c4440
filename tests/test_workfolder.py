import subprocess
import sys

import pytest
from click.testing import CliRunner

from clusterlab.cli import main
from clusterlab.cli.doctor import kernel, widgets
from clusterlab.workfolder import RECORD, deliver


@pytest.fixture
def hand_out(tmp_path):
    def with_text(text):
        (tmp_path / "a.ipynb").write_bytes(text)
        deliver([tmp_path / "a.ipynb"], tmp_path / "work")
        return sorted(path.read_bytes() for path in (tmp_path / "work").glob("*.ipynb"))

    return with_text


def test_an_untouched_chapter_is_updated(hand_out):
    assert hand_out(b"first") == [b"first"]
    assert hand_out(b"second") == [b"second"]


def test_a_changed_chapter_is_kept_and_each_new_version_comes_beside_it_once(hand_out, tmp_path):
    hand_out(b"first")
    (tmp_path / "work" / "a.ipynb").write_bytes(b"mine")
    assert hand_out(b"first") == [b"mine"]
    assert hand_out(b"second") == hand_out(b"second") == [b"mine", b"second"]
    next((tmp_path / "work").glob("a_new*")).write_bytes(b"mine too")
    assert hand_out(b"third") == hand_out(b"second") == [b"mine", b"mine too", b"third"]


@pytest.mark.parametrize("record", [b"", b"[]", b'{"format": 2, "delivered": 7}'])
def test_an_unreadable_record_costs_no_work(hand_out, tmp_path, record):
    hand_out(b"first")
    (tmp_path / "work" / RECORD).write_bytes(record)
    assert hand_out(b"second") == [b"first", b"second"]


def test_a_file_is_no_work_folder(tmp_path):
    (tmp_path / "file").touch()
    result = CliRunner().invoke(main, ["lab", str(tmp_path / "file")])
    assert result.exit_code == 1 and "Name another folder" in result.output


def test_it_starts_where_the_console_cannot_spell_the_folder(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", started.append)
    result = CliRunner(charset="cp1252").invoke(main, ["lab", str(tmp_path / "Việt")])
    assert started and "Việt".encode() in result.stdout_bytes


def test_python_runs_the_package_as_the_command():
    run = subprocess.run(
        [sys.executable, "-m", "clusterlab", "lab", "--help"], capture_output=True, check=True
    )
    assert b"my-clusterlab" in run.stdout


def test_the_doctor_passes_this_install():
    result = CliRunner().invoke(main, ["doctor"])
    assert result.exit_code == 0, result.output


def test_the_doctor_notices_a_foreign_kernel_and_missing_widgets(tmp_path, monkeypatch):
    spec = tmp_path / "kernels" / "python3" / "kernel.json"
    spec.parent.mkdir(parents=True)
    spec.write_text(
        '{"argv": ["/gone/python"], "display_name": "old", "language": "python"}', encoding="utf-8"
    )
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert "kernelspec remove" in kernel()
    monkeypatch.setitem(widgets.__globals__, "jupyter_path", lambda *_: [])
    assert "anywidget" in widgets()
