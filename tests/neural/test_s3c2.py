import numpy as np
import pytest
import torch
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import clusterlab as cl
from clusterlab.neural.losses import contrastive_loss, misclassification_loss
from tests import contract

IRIS = cl.datasets.load("iris")
SHORT = {"max_iter": 12, "n_init": 2, "hidden": (8,), "learning_rate": 0.1}


def draw(data, count, seed=0):
    return cl.Constraints.sample(data.y, count, balanced=True, random_state=seed)


def short_s3c2(n_clusters=3, **options):
    parts = {"labnet": cl.LabNet(epochs=8, hidden=(8,)), "clunet": cl.CluNet(**SHORT)}
    return cl.S3C2(n_clusters, **{"random_state": 0} | parts | options)


def failing(loss, at, error=KeyboardInterrupt):
    calls = []

    def flawed(values, must):
        calls.append(1)
        if len(calls) == at:
            raise error
        return loss(values, must)

    return flawed


@pytest.fixture(scope="module")
def fitted():
    return cl.S3C2(3, random_state=0).fit(IRIS.X, constraints=draw(IRIS, 90))


SHORT_MODELS = [short_s3c2(), cl.DGraph(3, random_state=0, **SHORT), cl.DCPR(3, random_state=0, **SHORT)]
SPARSE = dict.fromkeys(
    ["check_estimator_sparse_array", "check_estimator_sparse_matrix"],
    "the check takes any estimator with predict_proba for a classifier",
)
ROW_ORDER = {"check_methods_sample_order_invariance": "a row's place in a batch moves float32's last digit"}


@pytest.mark.parametrize("model", [*SHORT_MODELS, cl.LabNet(epochs=1)], ids=lambda m: type(m).__name__)
def test_sklearn_checks(model):
    contract.assert_sklearn_checks_pass(model, SPARSE if hasattr(model, "predict") else ROW_ORDER)


@pytest.mark.parametrize(
    "model", [*SHORT_MODELS, cl.CluNet(3, random_state=0, **SHORT)], ids=lambda m: type(m).__name__
)
def test_contract(model):
    pairs = draw(cl.datasets.load("blobs", n_samples=60), 20)
    contract.assert_steps_end_in_the_fit(model, IRIS.X, constraints=pairs)
    contract.assert_handles_awkward_input(model, constraints=pairs)


@pytest.mark.parametrize(
    ("name", "count", "least"), [("iris", 90, 0.85), ("moons", 60, 0.9), ("rings", 60, 0.9)]
)
def test_defaults_find_the_classes(name, count, least):
    data, scores = cl.datasets.load(name), []
    for seed in range(3):
        model = cl.S3C2(data.n_classes, random_state=seed).fit(data.X, constraints=draw(data, count, seed))
        assert len(set(model.labels_)) == data.n_classes
        scores.append(cl.metrics.nmi(data.y, model.labels_))
    assert np.mean(scores) >= least


@pytest.mark.parametrize("pairs", [None, cl.Constraints([(0, 1), (50, 51)]), cl.Constraints([], [(0, 100)])])
def test_defaults_do_not_collapse_on_few_pairs(pairs):
    assert len(set(cl.S3C2(3, random_state=0).fit(IRIS.X, constraints=pairs).labels_)) == 3


@pytest.mark.parametrize("method", [cl.DGraph, cl.DCPR])
def test_pairs_improve_the_baselines(method):
    def score(count):
        fits = [method(3, random_state=s).fit(IRIS.X, constraints=draw(IRIS, count, s)) for s in range(3)]
        return np.mean([cl.metrics.nmi(IRIS.y, model.labels_) for model in fits])

    assert score(160) > score(0) + 0.1


def test_each_threshold_of_a_batch_equals_a_fit_of_its_own():
    thresholds, pairs = [0.003, 0.3, 2.0, 100.0], draw(IRIS, 60)
    rows = cl.S3C2(3, random_state=1).sweep(IRIS.X, threshold=thresholds, constraints=pairs)
    for threshold, labels in zip(thresholds, rows, strict=True):
        alone = cl.S3C2(3, threshold=threshold, random_state=1).fit(IRIS.X, constraints=pairs)
        np.testing.assert_array_equal(labels, alone.labels_)
    assert set(rows[-1]) == {0}


def test_a_new_threshold_shares_labnet_and_leaves_the_old_model_alone(fitted):
    labels = fitted.labels_.copy()
    other = fitted.with_threshold(IRIS.X, 100)
    assert other.labnet_ is fitted.labnet_ and other.must_link_share_ == 1
    assert fitted.threshold == "auto" and 0.2 < fitted.must_link_share_ < 0.4
    np.testing.assert_array_equal(fitted.predict(IRIS.X), labels)
    with pytest.raises(ValueError, match="row for each"):
        fitted.with_threshold(np.tile(IRIS.X, (2, 1)), 1)
    with pytest.raises(ValueError, match="no LabNet"):
        cl.S3C2(3).with_threshold(IRIS.X, 1)


def test_the_thesis_settings():
    model = cl.S3C2.thesis("iris", random_state=0).fit(IRIS.X, constraints=draw(IRIS, 90))
    assert model.labnet_.network_.widths == [4, 64, 64, 64] and len(model.labnet_.loss_curve_) == 100
    assert model.clunet_.n_iter_ == 2000 and model.threshold_ == 0.2
    assert cl.metrics.nmi(IRIS.y, model.labels_) > 0.7


def test_a_seed_repeats_a_run_and_no_global_state_moves():
    state, pairs = torch.get_rng_state(), draw(IRIS, 30)
    noisy = cl.LabNet(epochs=5, dropout=0.2, input_dropout=0.1)
    first, again, other = (
        short_s3c2(labnet=noisy, random_state=seed).fit(IRIS.X, constraints=pairs).predict_proba(IRIS.X)
        for seed in (5, 5, 6)
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)
    assert torch.equal(state, torch.get_rng_state()) and torch.is_grad_enabled()


def test_it_trains_inside_no_grad():
    with torch.no_grad():
        labels = short_s3c2().fit(IRIS.X, constraints=draw(IRIS, 30)).labels_
    np.testing.assert_array_equal(labels, short_s3c2().fit(IRIS.X, constraints=draw(IRIS, 30)).labels_)


def test_an_interrupted_clunet_leaves_a_model_that_predicts():
    model = cl.S3C2(3, clunet=cl.CluNet(loss=failing(misclassification_loss, at=150)), random_state=0)
    with pytest.raises(KeyboardInterrupt):
        model.fit(IRIS.X, constraints=draw(IRIS, 90))
    assert model.clunet_.n_iter_ < 80 and cl.metrics.nmi(IRIS.y, model.labels_) > 0.7
    np.testing.assert_array_equal(model.predict(IRIS.X), model.labels_)


def test_an_interrupted_labnet_leaves_the_earlier_model_or_else_itself():
    for model in short_s3c2().fit(IRIS.X), short_s3c2():
        before = getattr(model, "labels_", None)
        with pytest.raises(KeyboardInterrupt):
            model.set_params(labnet__loss=failing(contrastive_loss, at=5)).fit(
                IRIS.X, constraints=draw(IRIS, 9)
            )
        assert np.isfinite(model.labnet_.transform(IRIS.X)).all()
        if before is None:
            with pytest.raises(NotFittedError):
                model.predict(IRIS.X)
        else:
            np.testing.assert_array_equal(model.predict(IRIS.X), before)


def test_your_own_losses_drive_the_training():
    def score(**parts):
        return cl.metrics.nmi(
            IRIS.y, cl.S3C2(3, random_state=0, **parts).fit(IRIS.X, constraints=draw(IRIS, 90)).labels_
        )

    assert score(clunet=cl.CluNet(loss=lambda s, must: must * (1 - s) + (1 - must) * s)) > 0.75
    assert score(labnet=cl.LabNet(loss=lambda d, must: must * d**2)) == 0  # Nothing pushes back.


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (lambda d, must: d.mean(), "Do not take the mean"),
        (lambda d, must: d.detach(), "with torch"),
        (lambda d, must: (-d).log(), "became nan"),
    ],
)
def test_a_faulty_loss_is_explained(loss, message):
    with pytest.raises(ValueError, match=message):
        cl.LabNet(loss=loss).fit(IRIS.X, constraints=draw(IRIS, 10))


def test_a_link_between_equal_points_and_a_contradiction_are_survived():
    pairs = cl.Constraints([(0, 1), (1, 2)], [(0, 2), (0, 1)])
    assert np.isfinite(short_s3c2(2).fit([[0], [0], [1], [5]], constraints=pairs).embedding_).all()


@pytest.mark.parametrize(
    "bad",
    [
        {"threshold": 0},
        {"device": "gpu"},
        {"labnet": "big"},
        {"labnet__hidden": 8},
        {"clunet__input_dropout": 1},
    ],
)
def test_bad_parameters_are_refused_before_any_training(bad):
    model = short_s3c2(labnet=cl.LabNet(loss=failing(contrastive_loss, at=1, error=AssertionError)))
    with pytest.raises(ValueError, match=next(iter(bad)).split("__")[-1]):
        clone(model).set_params(**bad).fit(IRIS.X, constraints=draw(IRIS, 10))


def test_clunet_needs_something_to_learn_from():
    with pytest.raises(ValueError, match="Pass constraints"):
        cl.CluNet(3).fit(IRIS.X)


def test_labnet_scores_unseen_pairs(fitted):
    unseen = draw(IRIS, 400, seed=9)
    assert np.mean((fitted.labnet_.squared_distances(IRIS.X, unseen) < 0.3) == unseen.must) > 0.85
    with pytest.raises(ValueError, match="0 to 149"):
        fitted.labnet_.squared_distances(IRIS.X, [(0, 150)])


def test_mnist_from_a_sixth_of_its_pictures(outside_data):
    data = cl.datasets.load("mnist")
    pairs = cl.Constraints.sample(data.y[:10_000], 1000, balanced=True, random_state=0)
    model = cl.S3C2(10, clunet=cl.CluNet(max_iter=300), verbose=False, random_state=0)
    model.fit(data.X[:10_000], constraints=pairs)
    assert cl.metrics.nmi(data.y[-2000:], model.predict(data.X[-2000:])) > 0.62
