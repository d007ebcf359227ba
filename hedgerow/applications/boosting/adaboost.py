"""AdaBoost: Hedge over the training samples, against a weak learner that answers its weights."""

import math
import warnings
from collections.abc import Callable
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from hedgerow.applications.boosting.stumps import Stump, StumpFitter
from hedgerow.errors import ConvergenceWarning, HedgerowError, positive, whole
from hedgerow.learners.experts.hedge import Hedge

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, clone
    from sklearn.model_selection import train_test_split
    from sklearn.utils import check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import (
        check_array,
        check_is_fitted,
        has_fit_parameter,
        validate_data,
    )
except ImportError as error:
    raise ImportError(
        "AdaBoost needs scikit-learn: install Hedgerow with its extra `boosting`"
    ) from error

# A weak learner with no error is treated as having this much, which bounds its vote.
LEAST_ERROR, LARGEST_VOTE = 1e-12, 32.0

# Samples and their classes.
Samples = tuple[np.ndarray, np.ndarray]


class AdaBoost(ClassifierMixin, BaseEstimator):
    """A scikit-learn classifier. With more than two classes it is SAMME.

    Args:
        estimator: The weak learner. By default, compiled decision stumps.
        n_estimators: The most rounds.
        validation_fraction: The share of the samples to hold out for early stopping.
        patience: With validation data, stop after this many rounds without a better error, and
            keep the rounds up to the best.

    Attributes:
        estimators_, estimator_errors_: Each round's weak learner, and its weighted error e.
        estimator_weights_: Its vote, ln((1 - e) / e) / 2, plus ln(classes - 1) / 2.
        error_bounds_: After each round, the most that the training error can be. With two classes
            it is the product of 2 sqrt(e (1 - e)).
        validation_errors_: After each round that was run, if there was validation data.
    """

    def __init__(
        self,
        estimator: BaseEstimator | None = None,
        n_estimators: int = 50,
        validation_fraction: float = 0.0,
        patience: int = 20,
        random_state: int | np.random.RandomState | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.validation_fraction = validation_fraction
        self.patience = patience
        self.random_state = random_state

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        validation: tuple[ArrayLike, ArrayLike] | None = None,
    ) -> Self:
        """Boost. `validation` is a pair (X, y) to stop early on."""
        rounds = whole("n_estimators", self.n_estimators)
        patience = whole("patience", self.patience)
        generator = check_random_state(self.random_state)
        X, y, prior, held = self._prepare(X, y, sample_weight, validation, generator)
        classes, count = np.searchsorted(self.classes_, y), len(self.classes_)
        fit_weak = self._weak_learner(X, classes, generator)
        # A sample that is classified rightly loses twice the vote, at a rate of 1 for each unit.
        hedge = Hedge(len(y), rate=2 * LARGEST_VOTE, loss_range=(0, 2 * LARGEST_VOTE))
        fitted: list[tuple[Stump | BaseEstimator, float, float]] = []
        held_errors: list[float] = []
        tally = np.zeros((len(held[1]) if held else 0, count))
        for _ in range(rounds):
            weights = hedge.strategy * prior
            weights /= weights.sum()
            weak = fit_weak(weights)
            right = weak.predict(X) == classes
            error = max(float((weights * ~right).sum()), LEAST_ERROR)
            if error >= 1 - 1 / count - LEAST_ERROR:
                cause = f"the weak learner is no better than chance (its error is {error:.3g})"
                if not fitted:
                    raise HedgerowError(
                        f"{cause}, so there is nothing to boost: use a stronger one"
                    )
                stopped = f"stopped after {len(fitted)} of {rounds} rounds: {cause}"
                warnings.warn(stopped, ConvergenceWarning, stacklevel=2)
                break
            vote = min(math.log((1 - error) / error * (count - 1)) / 2, LARGEST_VOTE)
            fitted.append((weak, vote, error))
            hedge.update(2 * vote * right)
            if held:
                tally[np.arange(len(tally)), weak.predict(held[0])] += vote
                missed = self.classes_[tally.argmax(axis=1)] != held[1]
                held_errors.append(float(missed.mean()))
                if len(held_errors) - 1 - np.argmin(held_errors) >= patience:
                    break
            if error == LEAST_ERROR:
                break

        fitted = fitted[: np.argmin(held_errors) + 1] if held_errors else fitted
        self.estimators_ = [weak for weak, _, _ in fitted]
        votes, errors = (np.array([each[at] for each in fitted]) for at in (1, 2))
        self.estimator_weights_, self.estimator_errors_ = votes, errors
        self.error_bounds_ = np.cumprod(errors * np.exp(votes) + (1 - errors) * np.exp(-votes))
        self.validation_errors_ = np.array(held_errors)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Each class's votes, or with two classes the second's lead."""
        votes = self._votes(X)
        return votes[:, 1] - votes[:, 0] if votes.shape[1] == 2 else votes

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class with the most votes."""
        winners = self._votes(X).argmax(axis=1)
        return self.classes_[winners]

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """The probabilities at which the votes minimise the exponential loss."""
        votes = self._votes(X)
        odds = np.exp(2 * (votes - votes.max(axis=1, keepdims=True)))
        return odds / odds.sum(axis=1, keepdims=True)

    def _votes(self, X: ArrayLike) -> np.ndarray:
        check_is_fitted(self)
        samples = validate_data(self, X, reset=False, dtype=np.float64)
        votes, rows = np.zeros((len(samples), len(self.classes_))), np.arange(len(samples))
        for weak, vote in zip(self.estimators_, self.estimator_weights_, strict=True):
            votes[rows, weak.predict(samples)] += vote
        return votes

    def _prepare(
        self,
        samples: ArrayLike,
        classes: ArrayLike,
        given: ArrayLike | None,
        validation: tuple[ArrayLike, ArrayLike] | None,
        generator: np.random.RandomState,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray, Samples | None]:
        X, y = validate_data(self, samples, classes, dtype=np.float64)
        check_classification_targets(y)
        given = np.ones(len(y)) if given is None else given
        weights = check_array(given, ensure_2d=False, dtype=np.float64)
        if weights.shape != y.shape or weights.min() < 0 or not weights.any():
            raise HedgerowError(
                "sample_weight must have one weight for each sample, none negative and not all zero"
            )
        X, y, weights = X[weights > 0], y[weights > 0], weights[weights > 0]
        self.classes_ = np.unique(y)
        if len(self.classes_) < 2:
            raise HedgerowError(
                f"there is only one class, {self.classes_[0]}: boosting needs two or more"
            )
        if validation is not None:
            return X, y, weights, validate_data(self, *validation, reset=False, dtype=np.float64)
        if share := positive("validation_fraction", self.validation_fraction, zero=True):
            X, held, y, answers, weights, _ = train_test_split(
                X, y, weights, test_size=share, stratify=y, random_state=generator
            )
            return X, y, weights, (held, answers)
        return X, y, weights, None

    def _weak_learner(
        self, X: np.ndarray, classes: np.ndarray, generator: np.random.RandomState
    ) -> Callable[[np.ndarray], Stump | BaseEstimator]:
        """A function from weights to a fitted classifier. One that takes none gets a resample."""
        if self.estimator is None:
            return StumpFitter(X, classes).fit

        def fit(weights: np.ndarray) -> BaseEstimator:
            weak = clone(self.estimator)
            seeds = [name for name in weak.get_params() if name.split("__")[-1] == "random_state"]
            weak.set_params(**{name: generator.randint(2**31 - 1) for name in sorted(seeds)})
            if has_fit_parameter(weak, "sample_weight"):
                return weak.fit(X, classes, sample_weight=weights * len(weights))
            drawn = generator.choice(len(X), len(X), p=weights)
            return weak.fit(X[drawn], classes[drawn])

        return fit
