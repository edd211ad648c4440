"""Every lab meets awkward data with a picture or a plain message, and leaves the data as it was."""

import inspect

import numpy as np
import pytest
from scipy import sparse

import clusterlab as cl
from tests.labs.catalog import LABS

BLOBS = cl.datasets.load("blobs", n_samples=40)
X, Y = BLOBS.X, BLOBS.y % 2
AWKWARD = {
    "one row": (X[:1], Y[:1]),
    "one feature": (X[:, :1], Y),
    "duplicates only": (np.ones_like(X), Y),
    "a constant column": (np.column_stack([X, np.ones(len(X))]), Y),
    "sparse integers, no labels": (sparse.csr_array((3 * X).astype(int)), None),
    "a huge offset": (X + 1e9, Y),
    "a tiny scale, named classes": (X * 1e-9, np.array(["a", "<b>"])[Y]),
}
NAMES = sorted({call.split("(")[0] for call in LABS})


def takes(name, option):
    return any(
        option in inspect.signature(kind.__init__).parameters for kind in getattr(cl.labs, name).__mro__
    )


def outcome(name, *data, **options):
    """The lab's first frame, or else the error that it raised or showed, which must be a sentence of ours."""
    try:
        lab = getattr(cl.labs, name)(*data, **options)
        try:
            frame = lab.current
            assert lab.chart_json() or not lab.charted
            return frame
        finally:
            lab.close()
    except ValueError as error:
        assert str(error).endswith(".")  # NumPy's and SciPy's own messages lack the full stop.
        return error


@pytest.mark.parametrize("name", NAMES)
def test_awkward_data(name):
    original = X.copy()
    for bad in (X[:0], np.where(X > 2, np.nan, X), np.where(X > 2, np.inf, X)):
        with pytest.raises(ValueError):
            getattr(cl.labs, name)(bad)
    for points, labels in AWKWARD.values():
        outcome(name, points, labels)
    np.testing.assert_array_equal(X, original)

    singles = X.astype(np.float32)
    singles.flags.writeable = False
    np.testing.assert_array_equal(
        outcome(name, singles, Y).labels, outcome(name, singles.astype(float), Y).labels
    )


@pytest.mark.parametrize("name", [name for name in NAMES if takes(name, "n_clusters")])
def test_a_bad_number_of_clusters(name):
    for k in (41, 0, -1, 2.5, "three"):
        assert "n_clusters" in str(outcome(name, X, Y, n_clusters=k)), k


@pytest.mark.parametrize("name", [name for name in NAMES if takes(name, "constraints")])
def test_bad_pairs(name):
    def given(must, cannot=()):
        return outcome(name, X, Y, constraints=cl.Constraints(must, cannot))

    assert "row 40" in str(given([(0, 40)]))
    assert "cl.Constraints(" in str(outcome(name, X, Y, constraints=[(0, 1)]))
    np.testing.assert_array_equal(given([(0, 1), (1, 0), (0, 1)]).labels, given([(0, 1)]).labels)
    muddled = given([(0, 1), (1, 2)], [(0, 2)])
    assert "0-1-2" in str(muddled) if isinstance(muddled, ValueError) else len(muddled.labels) == len(X)
