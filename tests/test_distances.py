import numpy as np
import pandas as pd
import pytest

from clusterlab.distances import Distance, between, pairwise

SIZES = pd.CategoricalDtype(["S", "M", "L"], ordered=True)


def shirts():
    return pd.DataFrame(
        {
            "price": [10, 20, 50],
            "colour": ["red", "red", "blue"],
            "size": pd.Series(["S", "L", "M"], dtype=SIZES),
            "sale": [True, False, False],
        }
    )


def test_hand_calculations():
    a, b = [0, 0], [3, -4]
    assert [between(a, b, metric) for metric in ("manhattan", "euclidean", "chebyshev")] == [7, 5, 4]
    assert between(a, b, "minkowski", p=3) == pytest.approx(4.4979, abs=1e-4)
    assert between([1, 1, 0, 0, 1], [1, 0, 0, 1, 1], "matching") == 0.4
    assert between([1, 1, 0, 0, 1], [1, 0, 0, 1, 1], "jaccard") == 0.5
    assert between([0, 0], [0, 0], "jaccard") == 0
    assert between(["red", "S", 1], ["red", "L", 2], "mismatch") == pytest.approx(2 / 3)


@pytest.mark.parametrize("p", [0.1, 0.5, 1, 1.5, 2, 3, 32, np.inf])
@pytest.mark.parametrize("unit", [1e-60, 1, 1e60])
def test_minkowski_equals_the_norm_in_any_unit(p, unit):
    X = np.random.default_rng(0).normal(size=(12, 4))
    expected = np.linalg.norm(X[:, None] - X, ord=p, axis=2)
    np.testing.assert_allclose(pairwise(X * unit, "minkowski", p=p) / unit, expected, rtol=1e-9)


def test_mixed_tables_by_hand():
    sums = [0.25 + 0 + 1 + 1, 1 + 1 + 0.5 + 1, 0.75 + 1 + 0.5 + 0]
    np.testing.assert_allclose(pairwise(shirts(), "mixed")[np.triu_indices(3, 1)], np.divide(sums, 4))


def test_mixed_takes_lists_and_tables_of_one_kind():
    assert pairwise([[0, "a"], [5, "b"], [10, "a"]], "mixed")[0].tolist() == [0, 0.75, 0.5]
    assert pairwise([["a", "x"], ["a", "y"]], "mixed")[0, 1] == 0.5
    assert pairwise([[0, 7], [2, 7]], "mixed")[0, 1] == 0.5
    assert pairwise(shirts().convert_dtypes(), "mixed") == pytest.approx(pairwise(shirts(), "mixed"))


def test_later_rows_keep_the_ranges_and_categories_of_the_first_table():
    distance = Distance(shirts(), "mixed")
    later = distance.encode([[30, "green", "S", True]])
    assert distance.across(later, distance.encode(shirts()))[0, 0] == (0.5 + 1) / 4
    with pytest.raises(ValueError, match="'S', 'M', 'L'"):
        distance.encode([[30, "red", "XL", True]])
    with pytest.raises(ValueError, match="2 columns"):
        distance.encode([[30, "red"]])


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", "matching", "jaccard", "mismatch", "mixed"])
def test_the_metric_axioms_hold(metric):
    D = pairwise(np.random.default_rng(1).integers(0, 2, (25, 6)), metric)
    assert (D == D.T).all() and not D.diagonal().any()
    assert (D[:, None, :] <= D[:, :, None] + D + 1e-12).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pairwise(shirts()), 'metric="mismatch" or "mixed"'),
        (lambda: pairwise([[0, 2]], "matching"), "needs 0 and 1"),
        (lambda: pairwise([["a", None]], "mismatch"), "Row 0 has no value"),
        (lambda: pairwise([[np.inf], [1]], "mixed"), "infinity"),
        (lambda: pairwise(["a", "b"], "mismatch"), "shape"),
        (lambda: pairwise([[0], [1]], "cityblock"), "'manhattan'"),
        (lambda: pairwise([[0], [1]], "minkowski", p=0), "p must be"),
        (lambda: pairwise([[0], [1]], lambda a, b: -1), "from 0 up"),
        (lambda: pairwise(np.zeros((10_001, 1))), "at most 10,000"),
        (lambda: between([1, 2], [1]), "one length"),
        (lambda: between([1], [2], "mixed"), "whole table"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("n", [1, 64, 150])
def test_a_matrix_built_in_strips_is_whole(n):
    X = np.random.default_rng(n).normal(size=(n, 3))
    expected = np.sum(np.abs(X[:, None] - X) ** 3, axis=2) ** (1 / 3)
    np.testing.assert_allclose(pairwise(X, "minkowski", p=3), expected)
