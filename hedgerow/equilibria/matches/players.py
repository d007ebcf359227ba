"""Any learner as a seat at a match: compiled ones as they are, and others behind a like step."""

from typing import Any

import numpy as np

from hedgerow.equilibria.matches.rounds import Seat
from hedgerow.errors import HedgerowError, brief, whole
from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.games.sequence.strategy import distribution
from hedgerow.learners.compiled import CompiledLearner
from hedgerow.learners.state import PLAYED, STRATEGY, part, step

# The most actions whose path is kept.
PATH_LIMIT = 50


class Seated:
    """A learner at one side of a matrix game, for a match with so many `marks`."""

    def __init__(self, game: MatrixGame, player: int, learner: Any, marks: int) -> None:
        self.learner, self.labels = learner, game.labels[player]
        self.fresh = getattr(learner, "rounds", None) == 0
        self.bandit = getattr(learner, "is_bandit", hasattr(learner, "choose"))
        self.compiled = isinstance(self._core, CompiledLearner) and learner.history is None
        size, ahead = game.shape[player], getattr(learner, "sees_ahead", False)
        path = np.zeros((marks if size <= PATH_LIMIT else 0, 2 * size))
        self.seat = Seat._make([np.zeros(0), *np.zeros((5, size)), ahead, path])
        if not self.compiled:
            self._ask()

    def sit(self) -> tuple[Seat, Any, float]:
        """The seat, its step, and for how many rounds they hold."""
        if not self.compiled:
            return self.seat, self._step, np.inf
        self.learner.refresh()
        state = self._core.state
        played = part.function(state, PLAYED if self.bandit else STRATEGY)
        seat = self.seat._replace(state=state, played=played)
        return seat, self._core.kernel(step), self.learner.room

    def last(self) -> np.ndarray:
        """The strategy that would be played next."""
        self.sit()
        return np.array(getattr(self.learner, "strategy", self.seat.played), np.float64)

    def bounds(self, marks: np.ndarray) -> np.ndarray:
        """The learner's bound on its regret at each mark, with losses in [0, 1]."""
        learner = self.learner
        if self.seat.ahead or len(self.labels) == 1:
            return np.zeros(len(marks))
        # A bound says nothing here if it counts earlier rounds, random losses only, or votes.
        applies = self.fresh and not hasattr(learner, "stochastic")
        if applies and hasattr(learner, "bound_at") and not hasattr(learner, "mistakes"):
            return np.zeros(len(marks)) + learner.bound_at(marks)
        return np.full(len(marks), np.inf)

    @property
    def _core(self) -> Any:
        """The learner, or the one that a wrapper such as `Doubling` is running."""
        return getattr(self.learner, "inner", self.learner)

    def _step(self, state: np.ndarray, losses: np.ndarray) -> None:
        low, high = getattr(self.learner, "loss_range", (0, 1))
        losses = low + (high - low) * losses.clip(0, 1)
        if self.bandit:
            arm = int(self.seat.played.argmax())
            self.learner.update(arm, float(losses[arm]))
        else:
            self.learner.update(losses)
        self._ask()

    def _ask(self) -> None:
        played = self.seat.played
        if self.bandit:
            arm = whole("the arm chosen", self.learner.choose(), 0, len(played) - 1)
            played[:] = np.arange(len(played)) == arm
        else:
            name = f"{type(self.learner).__name__}'s strategy"
            played[:] = distribution(self.learner.strategy, self.labels, name)


def seat_both(game: MatrixGame, learners: Any, marks: int) -> list[Seated]:
    """The row learner and the column learner, if they can play this game."""
    for learner, role, size in zip(learners, ("row", "column"), game.shape, strict=True):
        plays = hasattr(learner, "strategy") or hasattr(learner, "choose")
        if isinstance(learner, type) or not (plays and hasattr(learner, "update")):
            raise HedgerowError(
                f"the {role} learner must be an object such as Hedge({size}), not {brief(learner)}"
            )
        if getattr(learner, "n", size) != size:
            raise HedgerowError(
                f"the {role} learner has {learner.n} actions, but the game has {size} {role}s"
            )
    if learners[0] is learners[1]:
        raise HedgerowError("one learner cannot play both sides: make two")
    if all(getattr(learner, "sees_ahead", False) for learner in learners):
        raise HedgerowError("two best responders cannot each move second")
    return [Seated(game, player, learners[player], marks) for player in (0, 1)]
