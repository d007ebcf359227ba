import numpy as np
import pytest
from sklearn.datasets import load_iris, make_hastie_10_2
from sklearn.ensemble import AdaBoostClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import check_estimator

import hedgerow as hr
from hedgerow.applications import AdaBoost


@pytest.mark.filterwarnings("ignore")
def test_adaboost_passes_the_estimator_checks():
    assert {result["status"] for result in check_estimator(AdaBoost())} <= {"passed", "skipped"}


@pytest.mark.parametrize(
    "data",
    [make_hastie_10_2(1500, random_state=0), load_iris(return_X_y=True)],
    ids=["two", "three"],
)
def test_adaboost_matches_scikit_learn_and_its_bound(data):
    ours, theirs = AdaBoost().fit(*data), AdaBoostClassifier(random_state=0).fit(*data)
    assert ours.score(*data) == pytest.approx(theirs.score(*data), abs=0.01)
    for rounds in (1, 7, 30):
        model = AdaBoost(n_estimators=rounds).fit(*data)
        assert 1 - model.score(*data) <= model.error_bounds_[-1]
    if len(ours.classes_) == 2:
        errors = ours.estimator_errors_
        assert np.allclose(ours.error_bounds_, np.cumprod(2 * np.sqrt(errors * (1 - errors))))


@pytest.mark.filterwarnings("ignore:stopped after")
def test_adaboost_with_other_learners_and_early_stopping():
    X, y = make_hastie_10_2(600, random_state=0)
    for weak in (DecisionTreeClassifier(max_depth=2), KNeighborsClassifier(25)):
        assert AdaBoost(weak, 15, random_state=0).fit(X, y).score(X, y) > weak.fit(X, y).score(X, y)
    stopped = AdaBoost(n_estimators=2000, patience=5).fit(
        X[:400], y[:400], validation=(X[400:], y[400:])
    )
    assert len(stopped.validation_errors_) == len(stopped.estimators_) + 5
    assert 1 - stopped.score(X[400:], y[400:]) == pytest.approx(stopped.validation_errors_.min())
    with pytest.raises(hr.HedgerowError, match="one class"):
        AdaBoost().fit(X, np.ones(600))


def test_a_learner_no_better_than_chance_is_not_passed_over():
    with pytest.raises(hr.HedgerowError, match="no better than chance"):
        AdaBoost().fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0])
    with pytest.warns(hr.ConvergenceWarning, match="after 1 of 50 rounds"):
        assert len(AdaBoost().fit(np.zeros((3, 1)), [0, 1, 1]).estimators_) == 1


def test_nested_estimators_are_seeded():
    X, y = make_hastie_10_2(300, random_state=0)
    weak = make_pipeline(DecisionTreeClassifier(max_depth=4, splitter="random"))
    first, again, other = (
        AdaBoost(weak, 3, random_state=seed).fit(X, y).decision_function(X) for seed in (0, 0, 1)
    )
    assert np.array_equal(first, again) and not np.array_equal(first, other)
