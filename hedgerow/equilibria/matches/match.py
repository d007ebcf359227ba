"""`hr.play`: two learners, round after round, in a matrix game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from hedgerow.equilibria.matches.players import Seated, seat_both
from hedgerow.equilibria.matches.rounds import SHARED, Log, compiled_rounds, interpreted_rounds
from hedgerow.equilibria.solution import Check, Solution
from hedgerow.errors import GameError, whole
from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.games.sources import Source, load

# The most rounds that are logged evenly.
MARKS = 2000
# How many more are logged at even ratios, and how many of them all are the match's history.
EARLY_MARKS, CHECKS = 200, 40
# About how many payoffs are read between looks at Ctrl-C, and what a round costs besides.
STRETCH, ROUND_COST = 1e8, 200


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Match(Solution):
    """The average strategies of a match, certified, and how the match went. Units are the game's.

    Attributes:
        regrets: Each player's, against their best single action.
        regret_bounds: What each learner's theory promised: inf if nothing.
        last: The strategies that would be played next.
        marks: The rounds at which the arrays below were logged: all of them, in a short match.
        lowers, uppers: The average strategies' bounds at each mark.
        regret_paths, bound_paths: [player, mark].
        paths, average_paths: For each player with at most 50 actions, [mark, action].
    """

    game: MatrixGame
    regrets: tuple[float, float]
    regret_bounds: tuple[float, float]
    last: tuple[np.ndarray, np.ndarray]
    marks: np.ndarray
    lowers: np.ndarray
    uppers: np.ndarray
    regret_paths: np.ndarray
    bound_paths: np.ndarray
    paths: tuple[np.ndarray, np.ndarray]
    average_paths: tuple[np.ndarray, np.ndarray]

    @property
    def gaps(self) -> np.ndarray:
        """The gap of the average strategies at each mark."""
        return self.uppers - self.lowers

    def is_sound(self) -> bool:
        curves = np.vstack([self.marks, self.lowers, self.uppers, self.regret_paths])
        shaped = self.bound_paths.shape == self.regret_paths.shape == (2, *self.marks.shape)
        tables = all(path.ndim == 2 for path in (*self.paths, *self.average_paths))
        return super().is_sound() and shaped and tables and bool(np.isfinite(curves).all())

    def summary(self) -> dict[str, object]:
        target = self.target if self.target < np.inf else None
        return super().summary() | {"target": target, "regrets": list(self.regrets)}


M = TypeVar("M", bound=Match)


def play(
    source: Source,
    row_learner: object,
    column_learner: object,
    rounds: int = 1000,
    *,
    alternating: bool = False,
) -> Match:
    """Let two learners play a matrix game. They go on from where they are, and are left changed.

    A learner is anything with a `strategy` and `update(losses)`, or with `choose()` and
    `update(arm, loss)`. Payoffs reach it as losses spread over its `loss_range`. A bandit learner
    plays the arm that it draws. In simultaneous play the gap is the regrets' sum over the rounds.
    In `alternating` play the column learner is shown the row learner's updated strategy.
    """
    learners, rounds = (row_learner, column_learner), whole("rounds", rounds)
    return run_match(Match, matrix_game(source), learners, rounds, alternating, target=np.inf)


def matrix_game(source: Source) -> MatrixGame:
    """The game, if it is a matrix game."""
    game = load(source)
    if not isinstance(game, MatrixGame):
        raise GameError(
            f"{game.name} is not a matrix game: to put a learner at each of its information sets, "
            "solve it with the method hedge"
        )
    return game


def run_match(
    kind: type[M],
    game: MatrixGame,
    learners: Sequence[object],
    rounds: int,
    alternating: bool = False,
    enough: float = -np.inf,
    **fields: object,
) -> M:
    """Play until the rounds are up or the gap is `enough`. `fields` go to the result."""
    marks = _marks(rounds)
    sides = seat_both(game, learners, len(marks))
    log = Log(marks, np.zeros((len(marks), 4)))
    spread, (low, _) = game.spread or 1.0, game.payoff_range
    done = _play(game, sides, log, bool(alternating), enough / spread)

    marks = np.append(marks[marks < done], done)
    scores = log.scores[: len(marks)].T * spread
    lowers, uppers = low + scores[1] / marks, low + spread - scores[0] / marks
    promised = np.array([side.bounds(marks) * spread for side in sides])
    halves = [np.hsplit(side.seat.path[: len(marks)], 2) for side in sides]
    strategies = game.strategies_from(*(side.seat.mass for side in sides))
    return kind.of(
        game,
        strategies,
        None,
        method=" v ".join(type(learner).__name__ for learner in learners),
        iterations=done,
        earlier=_history(marks, lowers, uppers),
        regrets=tuple(scores[2:, -1].tolist()),
        regret_bounds=tuple(promised[:, -1].tolist()),
        last=tuple(side.last() for side in sides),
        marks=marks,
        lowers=lowers,
        uppers=uppers,
        regret_paths=scores[2:],
        bound_paths=promised,
        paths=tuple(played for played, _ in halves),
        average_paths=tuple(mass / marks[: len(mass), None] for _, mass in halves),
        **fields,
    )


def _marks(rounds: int) -> np.ndarray:
    """Every round of a short match. In a long one, enough for linear and logarithmic axes."""
    if rounds <= MARKS:
        return np.arange(1, rounds + 1)
    spaced = np.append(np.geomspace(1, rounds, EARLY_MARKS), np.linspace(1, rounds, MARKS))
    return np.unique(spaced.round().astype(np.int64).clip(1, rounds))


def _play(game: MatrixGame, sides: list[Seated], log: Log, alternating: bool, enough: float) -> int:
    """Play in stretches short enough for Ctrl-C. Returns the last round."""
    operator = (game.payoffs, game.payoff_range[0], 1 / (game.spread or 1.0))
    compiled = all(side.compiled for side in sides) and not game.sparse and game.entries < SHARED
    run = compiled_rounds() if compiled else interpreted_rounds
    done, rounds, stretch = 0, log.marks[-1], 1 + STRETCH // (game.entries + ROUND_COST)
    while done < rounds:
        seats, steps, rooms = zip(*(side.sit() for side in sides), strict=True)
        stop = int(min(rounds, done + min(*rooms, stretch)))
        mark = int(np.searchsorted(log.marks, done + 1))
        done = run(*seats, *steps, operator, alternating, log, mark, done + 1, stop, enough)
        if done - log.scores[np.searchsorted(log.marks, done), :2].sum() <= enough * done:
            break
    return done


def _history(marks: np.ndarray, lowers: np.ndarray, uppers: np.ndarray) -> list[Check]:
    """Some of the marks before the last."""
    chosen = np.unique(np.geomspace(1, len(marks), CHECKS).astype(int))[:-1] - 1
    columns = (array[chosen].tolist() for array in (marks, lowers, uppers, uppers - lowers))
    return list(map(Check, *columns))
