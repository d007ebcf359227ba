"""A solution: two strategies, and the proof of how good they are."""

import os
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hedgerow.equilibria.certificate import Certificate
from hedgerow.errors import GameError, whole


class Check(NamedTuple):
    """The certificate after some number of iterations."""

    iteration: int
    lower: float
    upper: float
    gap: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Solution(Certificate):
    """Two strategies with their certificate. The game's value lies between `lower` and `upper`.

    Attributes:
        strategies: Player 0's and player 1's.
        value: Player 0's expected payoff when they meet.
        target: The gap that was aimed for.
        converged: Whether the gap is within the target.
        iterations: How many the method ran: 0 for a linear program.
        history: The certificates along the way.
        locked: The locks, if any. The bounds are then on the locked game's value.
    """

    game: Any
    strategies: tuple[Any, Any]
    value: Any
    method: str
    target: float
    iterations: int = 0
    history: list[Check] = field(default_factory=list)
    locked: Any = None
    counted_out: bool = False

    certified = True

    @property
    def converged(self) -> bool:
        return bool(self.gap <= self.target)

    @property
    def stopped_short(self) -> bool:
        """Whether the run did less than was asked of it."""
        return not (self.converged or (self.counted_out and self.certified))

    @cached_property
    def lock_cost(self) -> float:
        """How far the locks move the value: what they cost the player who is held to them.

        It is right to within this gap and that of the unlocked game, which is solved to find it.
        """
        return abs(self.value - self.unlocked.value)

    @cached_property
    def unlocked(self) -> "Solution":
        """The same game solved without the locks, to the same target."""
        from hedgerow.equilibria.dispatch import solve

        return solve(self.game, gap=self.target) if self.locked else self

    @cached_property
    def equilibria(self) -> Any:
        """Matrix games: all of the equilibria. It has `unique`, `ranges` and `max_entropy()`."""
        from hedgerow.equilibria.refinements.selection import EquilibriumSet

        return EquilibriumSet(self.game)

    def under(self, locked: Any) -> "Solution":
        """A locked game's solution as one of the whole game, under these locks."""
        row, column = map(self.game.unlock, self.strategies)
        return replace(self, game=row.game, strategies=(row, column), locked=deepcopy(dict(locked)))

    def is_sound(self) -> bool:
        """Whether the fields hang together, as those read from a file might not."""
        lines = np.array(self.history, np.float64)
        proved = np.isfinite([float(self.gap), *lines.ravel()]).all() or not self.certified
        counted = self.iterations >= 0 and self.target >= 0 and isinstance(self.method, str)
        return bool(proved and counted and len(lines) and self.lower <= self.value <= self.upper)

    def shortfall(self) -> str:
        """What to tell a user when the run stopped short."""
        return (
            f"stopped after {self.iterations:,} iterations at a gap of {float(self.gap):.3g}, "
            f"short of the target {self.target:.3g}"
        )

    def summary(self) -> dict[str, Any]:
        """The headline figures as plain numbers, ready for JSON."""
        figures = ("value", "lower", "upper", "gap", "exploitability", "target")
        summary = {"game": self.game.name} | {name: float(getattr(self, name)) for name in figures}
        if not isinstance(self.value, float):
            summary["exact_value"] = str(self.value)
        if self.locked:
            summary["lock_cost"] = float(self.lock_cost)
        about = ("converged", "certified", "iterations", "method")
        return summary | {name: getattr(self, name) for name in about}

    def to_frame(self) -> Any:
        """A DataFrame with a row for each action at each information set.

        `reach` is the chance that play gets to the information set, and `action_value` is player
        0's expected payoff from there if the action is taken. Hold'em lists its first street.
        """
        import pandas as pd

        return pd.DataFrame(self.game.table(*self.strategies))

    def to_openspiel(self) -> Any:
        """An OpenSpiel `TabularPolicy`, for a game that came from OpenSpiel."""
        from hedgerow.games.openspiel.policies import to_policy

        return to_policy(self.game, self.strategies)

    def to_bot(self, player: int, seed: int | None = None) -> Any:
        """An OpenSpiel bot that plays one side, in a game that came from OpenSpiel."""
        from hedgerow.games.openspiel.policies import Bot

        return Bot(self.game, self.strategies[whole("player", player, 0, 1)], seed)

    def at(self, *line: str) -> Any:
        """Hold'em: the decision after these actions and cards, hand by hand. See `Situation`."""
        if self.game.kind != "holdem":
            raise GameError("at() walks hold'em spots. In other games, look up row[infoset]")
        return self.game.situation(self.strategies, line)

    def plot(self, ax: Any = None) -> Any:
        """Plot the convergence, or the strategies if nothing was iterated. Returns the axes."""
        from hedgerow.reports.plots import plot_solution

        return plot_solution(self, ax)

    def report(self, path: str | os.PathLike[str], line: Any = ()) -> None:
        """Write one self-contained page to explore the solution, from `line` on in hold'em."""
        from hedgerow.reports.page import write_page

        write_page(self, path, line)

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write the strategies as `.csv` or `.json`, which `hedgerow check` reads."""
        from hedgerow.games.formats.strategies import write_strategies

        write_strategies(self.game, self.strategies, path, self.summary())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the solution, with its game, to one file."""
        from hedgerow.equilibria.saving import save_solution

        save_solution(self, path)

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Solution":
        """Open a saved solution, or the solution so far of a checkpoint."""
        from hedgerow.equilibria.saving import load_solution

        return load_solution(path)

    def __str__(self) -> str:
        from hedgerow.reports.terminal import as_text

        return as_text(self)

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} of {self.game.name}: value {float(self.value):.10g}, "
            f"gap {float(self.gap):.2g}, by {self.method}>"
        )

    def _repr_html_(self) -> str:
        from hedgerow.reports.notebook import solution_html

        return solution_html(self)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Estimate(Solution):
    """Strategies sampled in a game too large to certify. The bounds are infinite.

    `value` is the mean payoff when they meet, and `interval` its 95% confidence interval. Neither
    says how close they are to an equilibrium.
    """

    interval: tuple[float, float]

    certified = False

    def shortfall(self) -> str:
        return f"no certificate: {self.game.name} is too large, so the value is an estimate"

    def summary(self) -> dict[str, Any]:
        unknown = dict.fromkeys(("lower", "upper", "gap", "exploitability", "target"))
        return super().summary() | unknown | {"interval": list(self.interval)}


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run. `solution` is the best certified answer that it had."""

    def __init__(self, solution: Solution) -> None:
        super().__init__(f"stopped at a gap of {float(solution.gap):.3g}")
        self.solution = solution


def conclude(
    game: Any, strategies: Any, proof: Certificate, kind: Any = Solution, **fields: Any
) -> Any:
    """The solution that `strategies` and their certificate make."""
    if "value" not in fields:
        fields["value"] = min(max(game.expected(*strategies), proof.lower), proof.upper)
    fields.setdefault("history", [check(fields.get("iterations", 0), proof)])
    return kind(proof.lower, proof.upper, game=game, strategies=tuple(strategies), **fields)


def check(iteration: int, proof: Certificate) -> Check:
    """A line of history."""
    return Check(iteration, float(proof.lower), float(proof.upper), float(proof.gap))
