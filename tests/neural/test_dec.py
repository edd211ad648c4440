import copy
import pickle

import numpy as np
import pytest

import clusterlab as cl
from tests.contract import (
    assert_handles_awkward_input,
    assert_sklearn_checks_pass,
    assert_steps_end_in_the_fit,
)

torch = pytest.importorskip("torch")

from clusterlab.neural import assignments, feedback  # noqa: E402
from clusterlab.neural.dec import dec_loss  # noqa: E402
from clusterlab.neural.hints import add_hints  # noqa: E402
from clusterlab.neural.network import Network  # noqa: E402

QUICK = {"hidden": (), "pretrain_iter": 3, "max_iter": 4, "update_interval": 2, "random_state": 0}
IRIS = cl.datasets.load("iris")
GROUPS = np.arange(120) % 4


def tensor(values):
    return torch.tensor(values, dtype=torch.float32)


def line():
    """Points 0, 1 and 2 that are their own codes, centres at 0 and 2, and a decoder that doubles."""
    work = assignments.Workings(
        tensor([[0], [1], [2]]), Network([tensor([[1]])], [tensor([[0]])]), tensor([[0], [2]])
    )
    work.decoder = Network([tensor([[2]])], [tensor([[0]])])
    return work


# The kernels are (1, 1/5), (1/2, 1/2) and (1/5, 1), and both clusters have size 3/2.
Q = np.array([[5 / 6, 1 / 6], [1 / 2, 1 / 2], [1 / 6, 5 / 6]])
P = np.array([[25 / 26, 1 / 26], [1 / 2, 1 / 2], [1 / 26, 25 / 26]])
KL = 2 / 3 * (25 / 26 * np.log(15 / 13) + 1 / 26 * np.log(3 / 13))


def unit_vectors(seed):
    X = np.eye(4)[GROUPS] + np.random.default_rng(seed).uniform(0, 0.1, (len(GROUPS), 4))
    return X, cl.DEC(2, random_state=seed).fit(X)


@pytest.fixture(scope="module")
def fitted_iris():
    return cl.DEC(3, random_state=0).fit(IRIS.X)


@pytest.fixture
def model(fitted_iris):
    return copy.deepcopy(fitted_iris)


@pytest.mark.parametrize("method", [cl.DEC, cl.IDEC])
def test_contract(method):
    reason = "The check expects whatever has predict_proba to be a classifier."
    sparse_checks = [f"check_estimator_sparse_{kind}" for kind in ("array", "matrix", "container")]
    assert_sklearn_checks_pass(method(2, **QUICK), dict.fromkeys(sparse_checks, reason))
    assert_handles_awkward_input(method(4, **QUICK))
    knowledge = (
        {"constraints": cl.Constraints.sample(IRIS.y, 20, random_state=0)} if method is cl.IDEC else {}
    )
    assert_steps_end_in_the_fit(method(3, **QUICK), IRIS.X, **knowledge)


def test_decs_loss_by_hand():
    np.testing.assert_allclose(line().assignments(), Q, rtol=1e-6)
    np.testing.assert_allclose(assignments.target_distribution(tensor(Q)), P, rtol=1e-6)
    assert dec_loss(line(), np.arange(3), tensor(P)).item() == pytest.approx(KL, rel=1e-5)
    # Sizes 4/3 and 2/3: the undecided point leans to the smaller cluster.
    np.testing.assert_allclose(assignments.target_distribution(tensor(Q[:2]))[1], [1 / 3, 2 / 3], rtol=1e-6)


def test_idecs_loss_by_hand():
    pairs, idec = cl.Constraints([(0, 1)], [(0, 2), (1, 2)], weights=[1, 3, 1]), cl.IDEC(2, gamma=0.5)
    loss = idec._loss(line(), np.arange(3), tensor(P), pairs.pairs, pairs.must, idec._pair_weights(pairs))
    must_links, cannot_links = -np.log(1 / 2), -(3 * np.log(1 - 10 / 36) + np.log(1 / 2)) / 4
    assert loss.item() == pytest.approx(5 / 3 + 0.5 * KL + 0.1 * must_links + cannot_links, rel=1e-5)


def test_the_target_rule_by_hand():
    edited = feedback.edit_target(tensor([[0.6, 0.3, 0.1]] * 2), tensor([[0, 1, 1], [0, 0, 1]]))
    np.testing.assert_allclose(edited, [[0, 0.75, 0.25], [0, 0, 1]], rtol=1e-6)


@pytest.mark.parametrize(("hint", "factor"), [(0, -1), (1, 1000), (-1, -1000)])
def test_the_gradient_rule_by_hand(hint, factor):
    code = tensor([[0]]).requires_grad_()
    feedback.weighted_gradient_loss(code, line().centers, tensor(P[:1]), tensor([[0, hint]])).backward()
    # 2 · kernel · pull · (z − μ), where only the far centre contributes.
    assert code.grad.item() == pytest.approx(2 / 5 * factor * (1 / 6 - 1 / 26) * (0 - 2), rel=1e-5)


def test_pairs_improve_idec():
    moons = cl.datasets.load("moons", n_samples=120)
    for seed in range(3):
        pairs, idec = cl.Constraints.sample(moons.y, 80, random_state=seed), cl.IDEC(2, random_state=seed)
        alone = cl.metrics.nmi(moons.y, idec.fit_predict(moons.X))
        assert cl.metrics.nmi(moons.y, idec.fit_predict(moons.X, constraints=pairs)) > alone + 0.3


def test_dec_finds_blobs_and_predicts_unseen_points():
    seen, unseen = (cl.datasets.load("blobs", n_samples=120, random_state=seed) for seed in (0, 1))
    dec = cl.DEC(4, random_state=0).fit(seen.X)
    np.testing.assert_array_equal(dec.predict(seen.X), dec.labels_)
    assert cl.metrics.accuracy(unseen.y, dec.predict(unseen.X)) > 0.95


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", ["include", "exclude", "swap"])
def test_a_whole_group_follows_one_hinted_point(kind, seed):
    X, dec = unit_vectors(seed)
    before = dec.labels_
    mover = next(row for row in range(4) if (before[:4] == before[row]).sum() > 1)
    other = next(row for row in range(4) if before[row] != before[mover])
    second = {"include": before[other], "exclude": before[mover], "swap": other}[kind]
    dec.feedback(X, **{kind: [(mover, second)]})
    moves = np.isin(GROUPS, [mover, other] if kind == "swap" else [mover])
    assert not len(dec.unmet_hints_)
    assert (dec.labels_ == np.where(moves, 1 - before, before)).mean() > 0.9


def test_rounds_add_up_and_undo_restores_each(model, tmp_path):
    states = []
    for row in (60, 120):
        states.append((model.labels_.copy(), model.predict_proba(IRIS.X)))
        model.feedback(IRIS.X, exclude={row: model.labels_[row]})
    assert model.n_rounds_ == 2 and model.hints_.sum() == -2
    assert model.labels_[60] != states[0][0][60] and model.labels_[120] != states[1][0][120]
    np.testing.assert_array_equal(model.labels_[:50], states[0][0][:50])  # Setosa keeps its number.
    model.save(tmp_path / "dec.safetensors")
    for twin in (cl.DEC.load(tmp_path / "dec.safetensors"), pickle.loads(pickle.dumps(model)), model):
        for labels, probabilities in reversed(states):
            np.testing.assert_array_equal(twin.undo().labels_, labels)
            np.testing.assert_array_equal(twin.predict_proba(IRIS.X), probabilities)
        assert not twin.hints_.any()
        with pytest.raises(ValueError, match="no feedback to undo"):
            twin.undo()


@pytest.mark.parametrize("rule", feedback.RULES)
def test_feedback_steps_end_in_the_feedback_and_change_nothing_sooner(model, rule):
    before, hint = model.predict_proba(IRIS.X), {"include": [(60, model.labels_[140])], "rule": rule}
    expected = copy.copy(model).feedback(IRIS.X, **hint).labels_
    steps = model.feedback_steps(IRIS.X, **hint)
    next(steps)
    np.testing.assert_array_equal(model.predict_proba(IRIS.X), before)
    np.testing.assert_array_equal(list(steps)[-1].labels, expected)
    np.testing.assert_array_equal(model.labels_, expected)


def test_more_hints_than_fit_in_a_batch(model):
    model.feedback(IRIS.X, include=dict(enumerate(IRIS.y)))
    assert len(model.unmet_hints_) <= 2
    np.testing.assert_array_equal(model.unmet_hints_, np.flatnonzero(model.labels_ != IRIS.y))


def test_a_later_hint_overrides_only_what_it_contradicts():
    earlier = np.array([[1, 0, 0], [1, 0, 0], [-1, 0, 0], [-1, -1, 0], [1, 0, 0]], dtype=np.int8)
    hints = add_hints(earlier, np.zeros(5, int), [(0, 2)], [(1, 0), (2, 1), (3, 2), (4, 1)], ())
    assert hints.tolist() == [[0, 0, 1], [-1, 0, 0], [-1, -1, 0], [0, 0, -1], [1, -1, 0]]


@pytest.mark.parametrize(
    ("hints", "message"),
    [
        ({}, "at least one hint"),
        ({"include": (7, 2)}, "list of .row, cluster. pairs"),
        ({"include": [(150, 0)]}, "row 150"),
        ({"exclude": [(0, -1)]}, "cluster -1"),
        ({"include": [(0, 1), (0, 2)]}, "contradict"),
        ({"include": [(0, 1)], "exclude": [(0, 1)]}, "contradict"),
        ({"exclude": [(0, 0), (0, 1), (0, 2)]}, "every cluster"),
        ({"swap": [(0, 1)]}, "share a cluster"),
        ({"include": [(101, 0), (142, 1)]}, "same values"),
        ({"include": [(0, 1)], "rule": "best"}, "'target' or 'gradient'"),
    ],
)
def test_bad_hints_name_their_cure(model, hints, message):
    with pytest.raises(ValueError, match=message):
        model.feedback(IRIS.X, **hints)
    assert model.n_rounds_ == 0


@pytest.mark.parametrize("other", [IRIS.X[::-1], IRIS.X[:100]])
def test_feedback_refuses_other_points(model, other):
    with pytest.raises(ValueError, match="same order"):
        model.feedback(other, include=[(0, 1)])


def test_an_interrupted_pretraining_leaves_a_model():
    dec = cl.DEC(3, random_state=0)
    steps = dec.steps(IRIS.X)
    next(steps)
    with pytest.raises(KeyboardInterrupt):
        steps.throw(KeyboardInterrupt)
    assert set(dec.predict(IRIS.X)) == {0, 1, 2}


def test_a_saved_idec_predicts_the_same(tmp_path):
    idec = cl.IDEC(3, **QUICK).fit(IRIS.X, constraints=cl.Constraints([(0, 1)], [(0, 100)]))
    idec.save(tmp_path / "idec.safetensors")
    loaded = cl.IDEC.load(tmp_path / "idec.safetensors")
    np.testing.assert_array_equal(loaded.predict_proba(IRIS.X), idec.predict_proba(IRIS.X))
