import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import mixture

import clusterlab as cl
from clusterlab.classic.em import e_step, m_step
from clusterlab.classic.fuzzy import fuzzy_centers, fuzzy_memberships
from tests import contract
from tests.contract import same_partition

IRIS = cl.datasets.load("iris").X
BLOBS = cl.datasets.load("blobs", n_samples=200)
TYPES = ["full", "diag", "tied"]


@pytest.mark.parametrize(
    "model",
    [
        cl.FuzzyCMeans(4, random_state=0),
        *[cl.GaussianMixture(4, covariance_type=kind, random_state=0) for kind in TYPES],
        cl.GaussianMixture(max_clusters=4, random_state=0),
        cl.SubtractiveClustering(),
        cl.SubtractiveClustering(4),
        cl.MedianKFlats(n_init=1, random_state=0),
        cl.MedianKFlats(affine=True, n_init=1, random_state=0),
    ],
    ids=repr,
)
def test_contract(model):
    exceptions = {}
    if isinstance(model, cl.MedianKFlats):
        exceptions["check_clustering"] = "It expects round blobs to be found, and these are not flats."
    if hasattr(model, "predict_proba"):
        for kind in ("array", "matrix"):
            exceptions[f"check_estimator_sparse_{kind}"] = (
                "It takes whatever has predict_proba for a classifier."
            )
    contract.assert_sklearn_checks_pass(model, exceptions)
    contract.assert_handles_awkward_input(model)
    contract.assert_steps_end_in_the_fit(model, BLOBS.X)
    np.testing.assert_array_equal(model.fit(BLOBS.X).labels_, model.predict(BLOBS.X))


@pytest.mark.parametrize("model", [cl.FuzzyCMeans(4), cl.GaussianMixture(4), cl.GaussianMixture()], ids=repr)
def test_units_and_origin_do_not_matter(model):
    for X in (BLOBS.X * 1e-9, BLOBS.X + 1e9):
        assert cl.metrics.ari(BLOBS.y, model.set_params(random_state=0).fit(X).labels_) > 0.95


@pytest.mark.parametrize("fuzzifier", [1.3, 2, 4])
def test_a_fuzzy_round_follows_the_textbook(fuzzifier):
    start = IRIS[[0, 60, 120]] + 0.05
    shares = cdist(IRIS, start) ** (-2 / (fuzzifier - 1))
    shares /= shares.sum(axis=1, keepdims=True)
    centers = [np.average(IRIS, axis=0, weights=column**fuzzifier) for column in shares.T]
    np.testing.assert_allclose(fuzzy_memberships(IRIS, start, fuzzifier), shares)
    np.testing.assert_allclose(fuzzy_centers(IRIS, shares, fuzzifier), centers)
    model = cl.FuzzyCMeans(3, fuzzifier=fuzzifier, init=start, max_iter=1)
    np.testing.assert_allclose(model.fit(IRIS).cluster_centers_, centers)
    objectives = [step.objective for step in model.set_params(max_iter=50).steps(IRIS)]
    assert np.all(np.diff(objectives) < 1e-9)


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_the_fuzzifiers_extremes():
    start = IRIS[[0, 60, 120]]
    hard = cl.FuzzyCMeans(3, fuzzifier=1.0001, init=start).fit(IRIS)
    assert same_partition(hard.labels_, cl.KMeans(3, init=start).fit(IRIS).labels_)
    soft = cl.FuzzyCMeans(3, fuzzifier=2000, random_state=0).fit(IRIS)
    assert np.median(soft.memberships_) == pytest.approx(1 / 3, abs=0.01)
    np.testing.assert_allclose(fuzzy_memberships(start, start, 2), np.eye(3), atol=1e-200)
    assert np.isfinite(cl.FuzzyCMeans(2, fuzzifier=1.001, init=[[0], [1e6]]).fit([[0], [1]]).objective_)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", TYPES)
def test_em_matches_scikit_learn(kind):
    ours = m_step(IRIS, np.random.default_rng(0).dirichlet([0.3] * 3, len(IRIS)), kind, 1e-4)
    precisions = 1 / ours.covariances if kind == "diag" else np.linalg.inv(ours.covariances)
    start = {"weights_init": ours.weights, "means_init": ours.means, "precisions_init": precisions}
    peer = mixture.GaussianMixture(3, covariance_type=kind, reg_covar=1e-4, max_iter=9, tol=0, **start).fit(
        IRIS
    )
    for _ in range(9):
        ours = m_step(IRIS, e_step(IRIS, ours)[0], kind, 1e-4)
    np.testing.assert_allclose(ours.covariances, peer.covariances_, atol=1e-9)
    np.testing.assert_allclose(e_step(IRIS, ours)[0], peer.predict_proba(IRIS), atol=1e-9)
    np.testing.assert_allclose(e_step(IRIS, ours)[1], peer.score_samples(IRIS))

    model = cl.GaussianMixture(3, covariance_type=kind, random_state=0)
    assert np.all(np.diff([step.objective for step in model.steps(IRIS)]) < 1e-6)
    n_parameters = (peer.bic(IRIS) + 2 * peer.score(IRIS) * 150) / np.log(150)
    assert model.mdl_[3] == pytest.approx(n_parameters / 2 * np.log(600) - 150 * model.score(IRIS))


@pytest.mark.parametrize("kind", TYPES)
def test_a_weight_of_two_is_a_repeated_point(kind):
    shares, counts = np.random.default_rng(0).dirichlet([1, 1], 150), np.arange(150) % 3
    repeated = m_step(IRIS.repeat(counts, axis=0), shares.repeat(counts, axis=0), kind, 0)
    np.testing.assert_allclose(
        m_step(IRIS, shares * counts[:, None], kind, 0).covariances, repeated.covariances
    )


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("shape", "k"), [("blobs", 4), ("stripes", 3), ("unequal", 3)])
def test_mdl_finds_the_number_of_gaussians(shape, k, seed):
    model = cl.GaussianMixture(random_state=seed).fit(cl.datasets.load(shape, random_state=seed).X)
    assert model.n_clusters_ == k == min(model.mdl_, key=model.mdl_.get)


@pytest.mark.parametrize("seed", range(30, 34))
@pytest.mark.parametrize("shape", ["stripes", "unequal", "densities"])
def test_the_default_start_escapes_what_misleads_k_means(shape, seed):
    data = cl.datasets.load(shape, random_state=seed)
    assert cl.metrics.nmi(data.y, cl.GaussianMixture(3, random_state=seed).fit_predict(data.X)) > 0.9


@pytest.mark.parametrize("kind", TYPES)
def test_components_on_single_points_stay_finite(kind):
    model = cl.GaussianMixture(2, covariance_type=kind, random_state=0).fit([[0, 7], [0, 7], [0, 7], [5, 7]])
    assert same_partition(model.labels_, [0, 0, 0, 1]) and np.isfinite(model.score([[900, 0]]))


def test_subtractive_on_iris():
    model = cl.SubtractiveClustering().fit(IRIS)
    assert model.peaks_[0] == pytest.approx(35.2784, abs=1e-4)
    assert model.center_indices_.tolist() == [78, 7, 112]
    assert cl.SubtractiveClustering(squash=1.25).fit(IRIS * [1, 9, 1, 1]).center_indices_.tolist() == [
        78,
        7,
        112,
        93,
    ]


def test_subtractive_meets_any_count_with_distinct_centres():
    for k in range(1, 5):
        assert set(cl.SubtractiveClustering(k, radius=3).fit([[0], [0], [1], [2], [9]]).labels_) == set(
            range(k)
        )


def test_too_large_input_is_refused():
    with pytest.raises(ValueError, match="30,000"):
        cl.SubtractiveClustering().fit(np.zeros((30_001, 1)))
    with pytest.raises(ValueError, match="diag"):
        cl.GaussianMixture(2).fit(np.eye(2, 9000))


@pytest.mark.parametrize("seed", range(5))
def test_two_planes_among_outliers(seed):
    rng = np.random.default_rng(seed)
    planes = [rng.normal(size=(175, 2)) @ np.linalg.qr(rng.normal(size=(6, 2)))[0].T for _ in range(2)]
    X = np.vstack([*planes, rng.normal(size=(150, 6))]) + rng.normal(0, 0.02, (500, 6))
    model = cl.MedianKFlats(2, n_dims=2, random_state=seed).fit(X)
    assert cl.metrics.accuracy(np.repeat([0, 1], 175), model.labels_[:350]) > 0.97
    np.testing.assert_allclose(model.bases_ @ model.bases_.transpose(0, 2, 1), [np.eye(2)] * 2, atol=1e-12)
    np.testing.assert_array_equal(model.predict(-3 * X), model.labels_)


@pytest.mark.parametrize("seed", range(5))
def test_affine_flats_lie_along_parallel_stripes(seed):
    data = cl.datasets.load("stripes", random_state=seed)
    X = 50 * data.X + 1e4
    model = cl.MedianKFlats(3, affine=True, random_state=seed).fit(X)
    assert cl.metrics.ari(data.y, model.labels_) > 0.9
    gaps, along = X - model.offsets_[model.labels_], model.bases_[model.labels_, 0]
    assert np.abs(gaps[:, 0] * along[:, 1] - gaps[:, 1] * along[:, 0]).mean() < 50 * 0.22


def test_flats_ignore_a_constant_column():
    X = cl.datasets.load("stripes", n_samples=150).X
    model = cl.MedianKFlats(3, affine=True, random_state=0)
    assert cl.metrics.ari(model.fit_predict(X), model.fit_predict(np.column_stack([X, np.ones(150)]))) > 0.9


def test_a_squash_too_small_to_square_is_refused():
    with pytest.raises(ValueError, match="squash must be"):
        cl.SubtractiveClustering(squash=1e-200).fit([[0], [1]])
