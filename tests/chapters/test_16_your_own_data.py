"""What chapter 16 claims, and that its checks catch typical mistakes."""

import numpy as np
import pytest

import clusterlab as cl
from clusterlab.exercises import exercises_of
from clusterlab.metrics import accuracy, nmi
from tests.chapters.checks import assert_checks_reject

SIZES = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm", "body_mass_g"]
GENTOO = 2
over_seeds = pytest.mark.parametrize("seed", range(3))


def penguins(label="species", columns=SIZES):
    return cl.datasets.from_table(cl.datasets.PENGUINS_CSV, label, columns=columns)


@pytest.fixture(scope="module")
def birds():
    return penguins().standardized()


def test_checks_reject_typical_mistakes():
    assert_checks_reject(
        "16",
        {
            "fill": lambda column: np.where(np.isnan(column), np.nanmean(column), column),
            "one_hot": lambda words: np.array(words)[:, None] == np.unique(words),
            "chance": lambda p, q, same, error: p @ q if same else 1 - p @ q,
            "update": lambda p, q, same, error: p * (error + (1 - 2 * error) * (q if same else 1 - q)),
            "follows": lambda answers, i, j: next((s for a, b, s in answers if {a, b} == {i, j}), None),
        },
    )


def test_the_examples_by_hand():
    update = exercises_of("16")["update"].expected
    assert update([0.6, 0.4], [0.9, 0.1], False, 0.1).round(2).tolist() == [0.25, 0.75]
    assert update([0.99, 0.01], [0.9, 0.1], False, 0.1).round(2).tolist() == [0.96, 0.04]
    assert update([0.5, 0.5], [1.0, 0.0], True, 0.2).round(2).tolist() == [0.8, 0.2]


@over_seeds
def test_scale_and_columns_matter(birds, seed):
    unscaled, everything, scaled = (
        accuracy(birds.y, cl.KMeans(3, random_state=seed).fit_predict(data.X))
        for data in (penguins(), penguins(columns=None).standardized(), birds)
    )
    assert scaled > everything > unscaled


@over_seeds
def test_answers_turn_species_into_sexes(birds, seed):
    sex = penguins("sex").y
    pairs = cl.Constraints.sample(sex, 100, random_state=seed)
    model = cl.GuidedClustering(2, random_state=seed).fit(birds.X)
    assert accuracy(birds.y == GENTOO, model.labels_) > 0.98
    assert accuracy(sex[sex >= 0], model.refit(pairs).labels_[sex >= 0]) > 0.85
    assert pairs.touched(len(sex)).mean() < 0.5


@over_seeds
def test_the_prompts_of_the_lab(birds, seed):
    interview = cl.Interview(birds.X, 3, random_state=seed)
    before = interview.model.labels_
    asked = [i for i, _, _ in interview.simulate(birds.y, 15).answers]
    assert np.mean(birds.y[asked] != GENTOO) > 0.7
    assert accuracy(before, interview.model.labels_) > 0.9

    smallest = min(birds.profiles(before), key=lambda profile: profile.size)
    assert any(trait.startswith("high bill_length_mm") for trait in smallest.traits)
    without = cl.GuidedClustering(3, random_state=seed).fit_predict(birds.X[:, 1:])
    assert nmi(birds.y, without) < nmi(birds.y, before) - 0.2


@over_seeds
def test_hidden_answers_show_when_the_columns_cannot_tell(birds, seed):
    model, year = cl.GuidedClustering(3, random_state=seed).fit(birds.X), penguins("year").y
    assert (
        model.refit(cl.Constraints.sample(birds.y, 100, balanced=True, random_state=seed)).pair_accuracy_
        > 0.9
    )
    assert (
        model.refit(cl.Constraints.sample(year, 100, balanced=True, random_state=seed)).pair_accuracy_ < 0.67
    )
    assert nmi(year, model.labels_) < 0.15
