import numpy as np
import pytest
from scipy.spatial.distance import pdist

import clusterlab as cl

IRIS = cl.datasets.load("iris")


def test_precision_and_recall_by_hand():
    precision, recall = cl.metrics.precision_recall([0.1, 0.2, 0.5, 0.9], [1, 0, 1, 1], [0.1, 0.3, 1])
    np.testing.assert_allclose(precision, [np.nan, 1 / 2, 3 / 4])
    np.testing.assert_allclose(recall, [0, 1 / 3, 1])


def test_the_s3c2_curve_spans_a_fifth_and_a_frame_is_a_real_fit():
    lab = cl.labs.s3c2()
    assert lab.current.score[1] > 0.9 and np.ptp(lab.finish().scores) >= 0.2 and len(lab.stops) >= 20
    lab.apply({"threshold T": 0.005})
    model = cl.S3C2(4, threshold=lab.slider.value, random_state=0).fit(lab.X, constraints=lab.constraints)
    np.testing.assert_array_equal(lab.labels, model.labels_)


def test_the_labnet_score_is_that_of_the_new_pairs_and_t_needs_no_training():
    lab = cl.labs.labnet(IRIS.X, IRIS.y, settings={"epoch": 100})
    model = lab.model
    lab.apply({"threshold T": 0.1})
    assert lab.model is model
    given = {tuple(pair) for pair in lab.constraints.pairs.tolist()}
    new = np.array([pair not in given for pair in zip(*np.triu_indices(150, 1), strict=True)])
    linked, same = pdist(model.embedding_, "sqeuclidean")[new] < 0.1, pdist(IRIS.y[:, None])[new] == 0
    assert lab.current.score[1] == pytest.approx(
        2 * (linked & same).sum() / (linked.sum() + same.sum()), abs=1e-3
    )


def test_the_embedding_stays_in_sight_and_only_the_score_tells_how_good_it_is():
    for frame in cl.labs.labnet().finish().frames.values():
        (left, right, bottom, top), xy = frame.beside[0].extent, frame.beside[0].points
        assert (xy > [left, bottom]).all() and (xy < [right, top]).all()
        assert "%" in frame.score[0] and "%" not in " ".join([frame.caption, *frame.facts])


@pytest.mark.parametrize("make", [cl.labs.labnet, cl.labs.s3c2])
def test_without_labels_and_with_a_students_loss(make):
    def unwritten(values, must):
        raise NotImplementedError

    assert len(make(IRIS.X[::5]).labels) == 30
    assert len(make(IRIS.X[::5], constraints=cl.Constraints([(0, 1)], [(0, 29)])).constraints) == 2
    with pytest.raises(ValueError, match="Write unwritten"):
        _ = make(loss=unwritten).labels


def test_a_students_loss_changes_the_result():
    pull_only = cl.labs.labnet(loss=lambda d, must: must * d**2)
    assert pdist(pull_only.model.embedding_).max() < 0.4
    assert len(set(cl.labs.s3c2("iris", loss=lambda s, must: 1 - s).labels)) == 1


def test_the_drawing_names_the_real_layers():
    labnet = cl.LabNet(5, hidden=(7,)).fit(IRIS.X)
    texts = " ".join(note.text for note in cl.plots.siamese(labnet).layout.annotations)
    assert all(texts.count(layer) == 2 for layer in ["4 inputs", "7 ReLU", "5 sigmoid"])
