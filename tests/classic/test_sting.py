import pickle
import random

import numpy as np
import pandas as pd
import pytest
from scipy import ndimage

import clusterlab as cl
from clusterlab.classic.sting import QueryError
from clusterlab.classic.sting.cells import NONE, NORMAL, TYPES, Summary, combine
from clusterlab.classic.sting.language import Interval, parse
from clusterlab.classic.sting.search import share_bounds
from tests import contract

PAPER_QUERIES = [
    "select region from house-map where density in (100, ∞) and price range (400000, ∞)\n"
    "with percent (0.7, 1) and area (100, ∞) and with confidence 0.9",
    "SELECT RANGE(age) FROM house-map WHERE DENSITY IN (100, ∞) AND price RANGE (150000, 300000) "
    "WITH PERCENT (0.7, 1) AND AREA (100, ∞) AND LOCATION california",
]
WHERE = "select region from map where "


def read(text):
    return parse(text, ["price", "age", "area", "area-code", "giá nhà"], ["california"])


@pytest.fixture(scope="module")
def houses():
    return cl.datasets.load("houses").table


@pytest.fixture(scope="module")
def model(houses):
    return cl.STING(6, locations={"south": (0, 0, 16, 8)}).fit(houses)


def test_contract():
    contract.assert_sklearn_checks_pass(cl.STING())
    contract.assert_steps_end_in_the_fit(cl.STING(), cl.datasets.load("blobs").X)


def test_every_cell_on_every_level_equals_pandas_on_its_points():
    X = np.random.default_rng(0).normal([0, 0, 1e9], 1, (3000, 3))
    model = cl.STING(5).fit(X)
    for level in model.levels_:
        side = len(level.count)
        np.testing.assert_array_equal(level.count, np.histogram2d(X[:, 0], X[:, 1], side)[0])
        cells = [np.digitize(X[:, axis], model.edges_[axis][:: 16 // side][1:-1]) for axis in (0, 1)]
        groups, ours = pd.Series(X[:, 2] - 1e9).groupby(cells), level.attributes["x2"].at(level.count > 0)
        np.testing.assert_allclose(ours.mean - 1e9, groups.mean(), atol=1e-6)
        np.testing.assert_allclose(ours.deviation, groups.std(ddof=0), atol=1e-6)
        assert (ours.min - 1e9 == groups.min()).all() and (ours.max - 1e9 == groups.max()).all()


def test_the_parent_in_the_papers_example():
    columns = [20.1, 19.7, 21.0, 20.5], [2.3, 2.2, 2.4, 2.1], [4.5, 5.5, 3.8, 7], [36, 34, 37, 40]
    children = Summary(*map(np.array, columns), np.array([NORMAL, NORMAL, NORMAL, NONE]))
    parent = combine(np.array([100, 50, 60, 10]), children)
    assert tuple(parent) == pytest.approx((20.2727, 2.3475, 3.8, 40, NORMAL), abs=1e-4)
    assert combine(np.array([100, 50, 60, 12]), children).type == NONE
    assert (
        combine(np.array([100, 50, 60, 10]), children._replace(mean=np.array([20, 20, 25, 20]))).type == NONE
    )


@pytest.mark.parametrize("kind", TYPES)
def test_leaves_recognise_their_distribution(kind):
    rng, n = np.random.default_rng(0), 64 * 400
    two_humps = rng.normal(10 * rng.integers(0, 2, n))
    values = two_humps if kind == "none" else getattr(rng, kind)(size=n)
    leaves = cl.STING(4).fit(np.column_stack([rng.random((n, 2)), 7 + 3 * values])).levels_[-1]
    assert np.mean(leaves.attributes["x2"].type == TYPES.index(kind)) > 0.9


@pytest.mark.parametrize("seed", range(5))
def test_a_density_query_equals_labelling_the_histogram(seed):
    X = cl.datasets.load("smiley", n_samples=3000, noise=0.2, random_state=seed).X
    model = cl.STING(6, density=90, min_area=0.1).fit(X)
    dense = np.histogram2d(X[:, 0], X[:, 1], 32)[0] / model.leaf_area_ >= 90
    parts = ndimage.label(dense)[0]
    large = dense & (np.bincount(parts.ravel())[parts] * model.leaf_area_ >= 0.1)
    answer = model.query(WHERE + "density in (90, inf) and area (0.1, inf)")
    assert ((answer.grid >= 0) == large).all() and contract.same_partition(answer.grid[large], parts[large])
    assert (answer.labels == model.labels_).all() and (model.predict(X) == model.labels_).all()
    assert model.predict([[99, 0]]) == [-1]
    rescaled = cl.STING(6, density=90e-6, min_area=0.1e6).fit(X * 1000 + 1e7)
    assert (rescaled.labels_ == model.labels_).all()


def test_without_a_distribution_the_bounds_always_hold():
    rng = np.random.default_rng(0)
    values = rng.integers(0, 8, (3000, 4)) ** 2 / 10
    cells = Summary(values.mean(1), values.std(1), values.min(1), values.max(1), np.full(3000, NONE))
    for low, high in [(0.9, 2.5), (-np.inf, 0.4), (1.6, np.inf), (2.5, 2.5), (-np.inf, np.inf)]:
        least, most = share_bounds(np.full(3000, 4), cells, Interval(low, high), 0.95)
        share = np.mean((low <= values) & (values <= high), axis=1)
        assert (least <= share + 1e-9).all() and (share <= most + 1e-9).all()


def test_the_house_map_gives_up_its_dear_districts(model, houses):
    text = WHERE + "density in (100, ∞) and price range (400000, ∞) with percent (0.7, 1)"
    answer, districts = model.query(text), cl.datasets.load("houses").y
    assert [np.bincount(districts[answer.labels == r] + 1).argmax() - 1 for r in range(3)] == [2, 3, 4]
    assert len(answer.regions) == 3 and answer.n_examined < 1365 / 2
    assert len(model.query(text + " and area (2, ∞)").regions) == 2
    kept = [np.sum(model.query(f"{text} and with confidence {c}").grid >= 0) for c in (0.1, 0.9, 0.9999)]
    assert kept == sorted(kept)
    with pytest.raises(ValueError, match="same order"):
        model.query(text, verify=houses[::-1])


def test_statistics_locations_and_upper_bounds(model, houses):
    select = "select range(age), mean(price), min(price), max(price), count(age) from m where "
    answer = model.query(select + "density in (100, 400) and location south")
    found = houses[answer.labels >= 0]
    assert found.north.max() < 8 and all(100 <= region.density <= 400 for region in answer.regions)
    ages, *rest = answer.values.values()
    assert ages == (found.age.min(), found.age.max())
    assert rest == pytest.approx([found.price.mean(), found.price.min(), found.price.max(), len(found)])
    nothing = model.query(select + "density in (1e9, ∞)")
    assert not nothing.regions and nothing.n_examined == 1 and "count(age) = 0" in repr(nothing)
    cheap = model.query(WHERE + "density in (100, ∞) and price range (4e5, ∞) with percent (0, 0.1)")
    assert np.mean(houses.price[cheap.labels >= 0] > 4e5) < 0.1


def test_round_brackets_leave_out_the_ends_of_a_range():
    model = cl.STING(1).fit([[0, 0, 5], [1, 1, 5]])
    assert [len(model.query(WHERE + f"x2 range {r}").regions) for r in ("[5,6]", "(5,6]", "[4,5)")] == [
        1,
        0,
        0,
    ]


@pytest.mark.parametrize(
    ("n_levels", "figures"), [(6, (241, 22, 5)), (7, (585, 72, 23)), (8, (1425, 283, 156))]
)
def test_california_against_brute_force(outside_data, n_levels, figures):
    table = cl.datasets.load("california").table[["median_house_value", "longitude", "latitude"]]
    model = cl.STING(n_levels, position=("longitude", "latitude")).fit(table)
    text = WHERE + "density in (100, ∞) and median_house_value range [300000, ∞) with percent (0.7, 1)"
    cells = [np.digitize(table.iloc[:, 1 + axis] + 1e-9, model.edges_[axis][1:-1]) for axis in (0, 1)]
    dear = (table.median_house_value >= 300_000).groupby(cells)
    truth = ((dear.transform("size") / model.leaf_area_ >= 100) & (dear.transform("mean") >= 0.7)).to_numpy()
    estimated, counted = model.query(text), model.query(text, verify=table)
    assert (estimated.labels[truth] >= 0).all() and ((counted.labels >= 0) == truth).all()
    assert (estimated.n_examined, np.sum(estimated.grid >= 0), np.sum(counted.grid >= 0)) == figures


def test_the_papers_queries_and_awkward_names_are_read():
    first, second = map(read, PAPER_QUERIES)
    assert (first.density, first.area, first.confidence) == ((100, np.inf), (100, np.inf), 0.9)
    assert first.requirements[0].percent == (0.7, 1) and first.requirements[0].values.low > 400_000
    assert (second.statistics, second.location) == ([("range", "age")], "california")
    query = read(WHERE + 'area-code range [-INF, 1_000] and "area" range [.5, 1e3] and "giá nhà" range [1,2]')
    assert [need[:2] for need in query.requirements] == [
        ("area-code", (-np.inf, 1000)),
        ("area", (0.5, 1000)),
        ("giá nhà", (1, 2)),
    ]


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("|", "Expected SELECT, but the query ends"),
        ("|selectregion from m", "Expected SELECT, not 'selectregion'"),
        ("select region |form m", "Expected FROM, not 'form'"),
        (WHERE + "density |> 100", "Expected IN, not '>'"),
        (WHERE + "density in (1 |2)", "Expected ','"),
        (WHERE + "density in (1, 2|", r"Expected '\)' or '\]'"),
        (WHERE + "area (1, 2)\n\t|or area (3, 4)", "Expected AND or the end of the query"),
        (WHERE + "|prize range (1, 2)", 'no attribute .prize.. Choose from "price"'),
        (WHERE + "price range |(150000, 30000)", "reversed"),
        (WHERE + "price range |(5, 5)", "empty"),
        (WHERE + "price range |(∞, ∞)", "no number"),
        (WHERE + "price range (1, 2) with percent (|70, 100)", "0.7 for 70%"),
        (WHERE + "density in (|-1, 2)", "negative"),
        (WHERE + "with confidence = |90", "between 0 and 1"),
        (WHERE + "location |nevada", "no location 'nevada'"),
        (WHERE + "area (1, 2) and |area (1, 3)", "twice"),
    ],
)
def test_errors_point_at_the_spot(marked, message):
    with pytest.raises(QueryError, match=message) as caught:
        read(marked.replace("|", ""))
    assert caught.value.position == marked.index("|")
    *_, line, carets = str(pickle.loads(pickle.dumps(caught.value))).splitlines()
    assert line[carets.index("^") :] == marked.partition("|")[2][:40]


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_fuzzed_queries_are_answered_or_refused_with_a_position(houses):
    model = cl.STING(4, locations={"california": (0, 0, 8, 8)}).fit(houses[:4000])
    rng, answered = random.Random(0), 0
    queries = [text.replace("100,", "1,").replace("(", " ( ").replace(")", " ) ") for text in PAPER_QUERIES]
    queries = [text.replace(",", " , ").split() for text in queries]
    numbers = ["0", "1", "-0", "1e999", "-1e308", "1e308", "1e-320", "-∞", "inf", "nan", "1_", "9" * 400, "٣"]
    spare = [*queries[0], *queries[1], *"[]=\"'\0\n\ud800İſK²😀", "ınf", "ſelect", "mean", "count", '""']
    for _ in range(3000):
        words = list(rng.choice(queries))
        for _ in range(rng.randint(1, 2)):
            place = rng.randrange(len(words))
            word, cut = words[place], rng.randrange(len(words[place]) + 1)
            edits = [[], [word, rng.choice(spare)], [word[:cut] + rng.choice(spare) + word[cut + 1 :]]]
            words[place : place + 1] = (
                [rng.choice(numbers)] if word[0] in "0123456789∞" else rng.choice(edits)
            )
        text = " ".join(words)
        try:
            answer = model.query(text)
        except QueryError as error:
            assert 0 <= error.position <= len(text) and str(error).endswith("^")
        else:
            answered += 1
            assert sum(region.n_points for region in answer.regions) == np.sum(answer.labels >= 0)
    assert 100 < answered < 2000


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n_levels": 12}, "1 to 11"),
        ({"position": ("east", "nord")}, "east, north, price, age"),
        ({"position": (1, "north")}, "two different columns"),
        ({"locations": {"south": (0, 8, 16, 0)}}, "left, bottom, right, top"),
    ],
)
def test_bad_settings_are_explained(houses, options, message):
    with pytest.raises(ValueError, match=message):
        cl.STING(**options).fit(houses)
