"""Data sets by name. Downloads come from a server that each test starts on this machine."""

import gzip
import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import clusterlab as cl
from clusterlab.datasets import images, public, store

PIXELS = (np.arange(2 * 784) % 256).astype(np.uint8)
FILES = {"t10k-images-idx3-ubyte": bytes(16) + PIXELS.tobytes(), "t10k-labels-idx1-ubyte": bytes(8) + b"\7\2"}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.delenv("CLUSTERLAB_DATA", raising=False)
    monkeypatch.setattr(store, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def site(tmp_path, monkeypatch, cache):
    """A folder that stands in for every download address, holding an MNIST of two pictures."""
    folder = tmp_path / "site"
    folder.mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    address = f"http://127.0.0.1:{server.server_port}/"
    for name, content in FILES.items():
        (folder / f"{name}.gz").write_bytes(gzip.compress(content))
    checksums = {name: hashlib.sha256(content).hexdigest() for name, content in FILES.items()}
    mnist = replace(images.IMAGE_SETS["mnist"], address=address, checksums=checksums)
    monkeypatch.setitem(images.IMAGE_SETS, "mnist", mnist)
    monkeypatch.setattr(public, "SUITE_ADDRESS", address)
    monkeypatch.setattr(public, "R8_ADDRESS", address)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    yield folder
    server.shutdown()
    server.server_close()


def test_a_download_shows_progress_and_happens_once(site, capsys):
    data = cl.datasets.load("mnist", split="test")
    assert "100%" in capsys.readouterr().err
    assert data.X.dtype == np.float32 and data.image_shape == (28, 28) and data.y.tolist() == [7, 2]
    np.testing.assert_allclose(data.X.ravel() * 255, PIXELS, atol=1e-4)
    for file in site.iterdir():
        file.unlink()
    assert np.array_equal(cl.datasets.load("mnist", split="test").X, data.X)


@pytest.mark.parametrize(
    "served", [gzip.compress(b"other"), b"<html>Log in</html>", gzip.compress(bytes(99))[:15]]
)
def test_a_bad_download_is_refused_and_not_kept(site, cache, served):
    (site / "t10k-images-idx3-ubyte.gz").write_bytes(served)
    with pytest.raises(ConnectionError, match="CLUSTERLAB_DATA"):
        cl.datasets.load("mnist", split="test")
    assert not cache.exists()


def test_the_own_folder_comes_first_and_is_checked(site, cache, tmp_path, monkeypatch):
    own = tmp_path / "own" / "mnist"
    own.mkdir(parents=True)
    for name, content in FILES.items():
        (own / f"{name}.gz").write_bytes(gzip.compress(content, compresslevel=1))
    monkeypatch.setenv("CLUSTERLAB_DATA", str(own.parent))
    assert len(cl.datasets.load("mnist", split="test").X) == 2 and not cache.exists()
    (own / "t10k-labels-idx1-ubyte.gz").write_bytes(gzip.compress(b"damaged"))
    with pytest.raises(ValueError, match="damaged: its checksum"):
        cl.datasets.load("mnist", split="test")


def test_a_shape_set_is_renumbered_from_zero(site):
    with pytest.raises(ConnectionError, match="404"):
        cl.datasets.load("sipu_flame")
    (site / "sipu").mkdir()
    (site / "sipu/flame.data.gz").write_bytes(gzip.compress(b"1.5 2\n" * 240))
    (site / "sipu/flame.labels0.gz").write_bytes(gzip.compress(b"0\n1\n2\n" * 80))
    data = cl.datasets.load("sipu_flame")
    assert data.y[:3].tolist() == [-1, 0, 1] and data.X[0].tolist() == [1.5, 2]


def test_reuters_learns_its_words_from_the_training_split_alone(site):
    (site / "train.txt").write_bytes(b"crude\toil barrel\n" * 5484 + b"grain\twheat\n")
    (site / "test.txt").write_bytes(b"grain\twheat maize\n" * 2189)
    test = cl.datasets.load("reuters", split="test")
    assert test.feature_names == ["barrel", "oil", "wheat"] and sparse.issparse(test.X)
    assert test.X[0].toarray().tolist() == [[0, 0, 1]] and test.class_names[test.y[0]] == "grain"


def test_what_scikit_learn_fetches_is_converted(cache, monkeypatch):
    block = {"MedInc": 8.3, "HouseAge": 41, "AveRooms": 880 / 126, "Population": 322, "AveOccup": 322 / 126}
    frame = pd.DataFrame([block | {"Latitude": 37.9, "Longitude": -122.2, "MedHouseVal": 4.526}] * 20_640)
    letters = np.ones((20_000, 16)), np.resize(list("BA"), 20_000)
    monkeypatch.setattr(
        "clusterlab.datasets.public.fetch_california_housing", lambda **_: SimpleNamespace(frame=frame)
    )
    monkeypatch.setattr("clusterlab.datasets.public.fetch_openml", lambda **_: letters)
    assert cl.datasets.load("california").X[0].tolist() == [-122.2, 37.9, 41, 880, 322, 126, 8.3, 452_600]
    assert cl.datasets.load("letter").y[:2].tolist() == [1, 0]


def test_messages_name_the_cure(cache):
    with pytest.raises(FileNotFoundError, match=r"uci/seeds\.csv.*CLUSTERLAB_DATA"):
        cl.datasets.load("seeds")
    with pytest.raises(ValueError, match="'train' or 'test'"):
        cl.datasets.load("mnist", split="validation")
    with pytest.raises(ValueError, match="penguins"):
        cl.datasets.load("penguin")


@pytest.mark.parametrize("name", cl.datasets.names(offline=True))
def test_offline_sets_are_complete(name, cache):
    data = cl.datasets.load(name)
    assert (
        data.X.shape == (len(data.y), len(data.feature_names)) and np.isfinite(data.X).all() and data.credit
    )


def test_penguins_keep_the_rows_of_their_file():
    data = cl.datasets.load("penguins")
    assert np.bincount(data.y).tolist() == [152, 68, 124] and data.X[4].tolist() == [36.7, 19.3, 193, 3450]


@pytest.mark.parametrize(
    ("name", "options", "shape", "n_classes"),
    [
        ("mnist", {"split": "test"}, (10_000, 784), 10),
        ("fashion-mnist", {"split": "test"}, (10_000, 784), 10),
        ("reuters", {"split": "all"}, (7674, 2000), 8),
        ("california", {}, (20_640, 8), 0),
        ("letter", {}, (20_000, 16), 26),
        ("pendigits", {}, (10_992, 16), 10),
        ("seeds", {}, (210, 7), 3),
        ("ionosphere", {}, (351, 34), 2),
        ("chameleon_t4_8k", {}, (8000, 2), 6),
        ("fcps_chainlink", {}, (1000, 3), 2),
    ],
)
def test_the_real_files(outside_data, monkeypatch, name, options, shape, n_classes):
    monkeypatch.setattr(store, "locate", lambda relative, fetch: outside_data / relative)
    data = cl.datasets.load(name, **options)
    assert (data.X.shape, data.n_classes) == (shape, n_classes)
