"""Every lab meets awkward data with a picture or a plain message, and leaves the data as it was."""

from contextlib import suppress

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


@pytest.mark.parametrize("name", NAMES)
def test_awkward_data(name):
    make, original = getattr(cl.labs, name), X.copy()
    for bad in (X[:0], np.where(X > 2, np.nan, X)):
        with pytest.raises(ValueError):
            make(bad)
    for kind, (points, labels) in AWKWARD.items():
        try:
            lab = make(points, labels)
        except ValueError as error:
            assert_is_our_sentence(error, kind)
            continue
        with suppress(ValueError):
            lab.current  # noqa: B018 - asking for the frame computes it
        error = lab.film.frames[lab.slider.index].error
        if error:
            assert_is_our_sentence(error, kind)
        else:
            assert lab.chart_json() or not lab.charted
        lab.close()
    np.testing.assert_array_equal(X, original)


def assert_is_our_sentence(error, kind):
    """NumPy's and SciPy's own messages start in lower case, or lack a full stop."""
    assert isinstance(error, ValueError) and str(error).endswith("."), f"{kind}: {error!r}"
