"""Any learner as a seat at a match: compiled ones as they are, and others behind a like step."""

from collections.abc import Callable, Sequence

import numpy as np

from hedgerow.equilibria.matches.rounds import Seat, Step
from hedgerow.errors import HedgerowError, brief, whole
from hedgerow.games.mixes import distribution
from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.learners.guest import Guest, is_playable
from hedgerow.learners.learner import Learner

# The most actions whose path is kept.
PATH_LIMIT = 50


class Seated:
    """A learner at one side of a matrix game, for a match with so many `marks`."""

    def __init__(self, learner: Learner, name: str, labels: Sequence[str], marks: int) -> None:
        self.learner, self.name, self.labels = learner, name, labels
        self.fresh = learner.rounds == 0
        self.compiled = learner.stepper() is not None
        path = np.zeros((marks if learner.n <= PATH_LIMIT else 0, 2 * learner.n))
        self.seat = Seat._make([np.zeros(0), *np.zeros((5, learner.n)), learner.sees_ahead, path])
        if not self.compiled:
            self._ask()

    def sit(self) -> tuple[Seat, Step, float]:
        """The seat, its step, and for how many rounds they hold."""
        stepper = self.learner.stepper()
        if stepper is None:
            return self.seat, self._step, np.inf
        seat = self.seat._replace(state=stepper.state, played=stepper.played)
        return seat, stepper.step, stepper.room

    def last(self) -> np.ndarray:
        """The strategy that would be played next."""
        self.sit()
        return np.array(self.learner.strategy, np.float64)

    def bounds(self, marks: np.ndarray) -> np.ndarray:
        """The learner's bound on its regret at each mark, with losses in [0, 1]."""
        learner = self.learner
        if learner.sees_ahead or learner.n == 1:
            return np.zeros(len(marks))
        # A bound says nothing here if it counts earlier rounds, random losses only, or votes.
        if not self.fresh or learner.stochastic or learner.votes:
            return np.full(len(marks), np.inf)
        return np.zeros(len(marks)) + learner.bound_at(marks)

    def _step(self, state: np.ndarray, losses: np.ndarray) -> None:
        update: Callable[..., None] = self.learner.update
        losses = self.learner.loss_range[0] + self.learner.width * losses.clip(0, 1)
        if self.learner.is_bandit:
            arm = int(self.seat.played.argmax())
            update(arm, float(losses[arm]))
        else:
            update(losses)
        self._ask()

    def _ask(self) -> None:
        played = self.seat.played
        if self.learner.is_bandit:
            arm = whole("the arm chosen", self.learner.choose(), 0, len(played) - 1)
            played[:] = np.arange(len(played)) == arm
        else:
            played[:] = distribution(self.learner.strategy, self.labels, f"{self.name}'s strategy")


def seat_both(game: MatrixGame, learners: Sequence[object], marks: int) -> list[Seated]:
    """The row learner and the column learner, if they can play this game."""
    admitted = list(map(_admit, learners, ("row", "column"), game.shape))
    if learners[0] is learners[1]:
        raise HedgerowError("one learner cannot play both sides: make two")
    if all(learner.sees_ahead for learner in admitted):
        raise HedgerowError("two best responders cannot each move second")
    return [
        Seated(learner, type(given).__name__, labels, marks)
        for learner, given, labels in zip(admitted, learners, game.labels, strict=True)
    ]


def _admit(given: object, role: str, size: int) -> Learner:
    if not is_playable(given):
        raise HedgerowError(
            f"the {role} learner must be an object such as Hedge({size}), not {brief(given)}"
        )
    learner = given if isinstance(given, Learner) else Guest(given, size)
    if learner.n != size:
        raise HedgerowError(
            f"the {role} learner has {learner.n} actions, but the game has {size} {role}s"
        )
    return learner
