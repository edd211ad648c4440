from math import log

import numpy as np
import pytest
import torch

import clusterlab as cl
from clusterlab.neural.losses import all_pairs_loss, contrastive_loss, log_loss, misclassification_loss
from clusterlab.neural.softmax import Batch

T = torch.tensor


def test_losses_by_hand():
    must = T([1.0, 0, 0])
    assert contrastive_loss(T([0.5, 0.25, 2]), must).tolist() == [0.25, 0.5625, 0]
    assert misclassification_loss(T([0.75, 0.75, 0]), must).tolist() == [0.25, 0.75, 0]
    assert log_loss(T([0.5, 0.75, 0]), must).tolist() == pytest.approx([log(2), log(4), 0])


@pytest.mark.parametrize("loss", [contrastive_loss, misclassification_loss, log_loss])
def test_flags_are_never_broadcast(loss):
    with pytest.raises(ValueError, match="one flag for each pair"):
        loss(T([0.0, 2]), T([[1.0], [0]]))


@pytest.mark.parametrize("loss", [None, misclassification_loss])
def test_the_loss_over_all_pairs_equals_a_double_loop(loss):
    rng = np.random.default_rng(0)
    p = rng.dirichlet(np.ones(3), size=(2, 4, 6))
    must = rng.random((2, 6, 6)) < 0.4
    expected = np.zeros((2, 4))
    for model, restart, i, j in np.ndindex(2, 4, 6, 6):
        s = p[model, restart, i] @ p[model, restart, j]
        expected[model, restart] += (1 - s if must[model, i, j] else s) / 36
    np.testing.assert_allclose(all_pairs_loss(T(p).mT.contiguous(), T(must).double(), loss), expected)


# Three points at 0, 5 and 6. The first two are a given must-link, with s = 0.8·0.5 + 0.2·0.5 = 0.5.
P = T([[0.8, 0.2], [0.5, 0.5], [0.1, 0.9]]).T.contiguous()[None, None]
BATCH = Batch(np.arange(3), T([[0.0], [5], [6]]), must=T([1.0]), weights=T([1.0]))


def dgraph_loss(batch, **settings):
    model = cl.DGraph(**settings)
    return model._objective(P, batch._replace(guessed=model._closest_pairs(batch))).item()


def test_dgraph_loss_by_hand():
    # Only the closest pair, (1, 2), is linked. Each point is linked with itself.
    selves = (1 - 0.68) + (1 - 0.5) + (1 - 0.82)
    others = 2 * (0.5 + 0.26 + (1 - 0.5))
    expected = ((selves + others) / 9 + 0.1 * 0.5) / 1.1
    assert dgraph_loss(BATCH, must_link_share=1 / 3) == pytest.approx(expected)
    moved = BATCH._replace(inputs=T([[0.0], [5], [1]]))
    expected = (selves + 2 * (0.5 + (1 - 0.26) + (1 - 0.5))) / 9
    assert dgraph_loss(moved, must_link_share=2 / 3, given_weight=0) == pytest.approx(expected)


def test_dcpr_loss_by_hand():
    def entropy(q):
        return -q * log(q) - (1 - q) * log(1 - q)

    expected = -log(0.5) + (entropy(0.8) + entropy(0.5) + entropy(0.1)) / 3 - entropy(1.4 / 3)
    assert cl.DCPR()._objective(P, BATCH).item() == pytest.approx(expected, abs=1e-6)


def test_clunets_reported_loss_by_hand():
    X, embedding = [[0], [1], [2], [3]], np.array([[0], [0.3], [0.7], [2]])
    model = cl.CluNet(2, threshold=0.1, given_weight=0, max_iter=2, random_state=0).fit(
        X, embedding=embedding
    )
    p, must = model.predict_proba(X), (embedding - embedding.T) ** 2 < 0.1  # 0.3² is below T; 0.4² is not.
    assert must.sum() == 6
    assert model.loss_ == pytest.approx(np.where(must, 1 - p @ p.T, p @ p.T).mean(), abs=1e-6)


def test_labnets_first_loss_by_hand():
    X, pairs = np.eye(3), cl.Constraints([(0, 1)], [(1, 2)], weights=[1, 3])
    start, first = cl.LabNet(epochs=1, random_state=0).steps(X, constraints=pairs)
    d01, d12 = np.linalg.norm(np.diff(start.extras["embedding"], axis=0), axis=1)
    assert first.objective == pytest.approx((d01**2 + 3 * max(0, 1 - d12) ** 2) / 4, abs=1e-6)
