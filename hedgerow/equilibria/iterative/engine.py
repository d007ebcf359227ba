"""What a `Solver` drives: something that runs iterations and holds their state."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from hedgerow.games.game import Game
from hedgerow.learners.rule import Rule


class Engine(ABC):
    """A rule running at every information set of a game.

    Attributes:
        pace: Roughly the seconds that an iteration takes. It is worked out from sizes and not from
            the clock, so that runs repeat exactly.
        check_cost: Roughly how many iterations a certificate costs.
        live: Whether `strategies` shares memory with the engine, to spare a copy.
    """

    pace: float
    check_cost: int
    live = False

    def __init__(self, game: Game, rule: Rule) -> None:
        self.rule = rule
        self.name = rule.name
        self.parameters = np.array(rule.parameters, np.float64)
        self.averaging = float(rule.averaging)
        # Payoffs become learners' rewards here, in a range of at most 1. A power of two is exact.
        self.scale = 2.0 ** -math.ceil(math.log2(max(game.spread, 1e-300)))

    @abstractmethod
    def advance(self, done: int, count: int) -> None:
        """Run iterations `done + 1` to `done + count`. With a count of 0, only compile."""

    @abstractmethod
    def strategies(self, copy: bool = False) -> tuple[Any, Any]:
        """The average strategies. If `live`, they change as the run goes on unless copied."""

    @abstractmethod
    def state(self) -> dict[str, Any]:
        """Everything that a run needs in order to go on."""

    @abstractmethod
    def restore(self, state: dict[str, Any]) -> None:
        """Go on from a `state`."""

    @property
    def patience(self) -> int:
        """Where a run with no limit gives up: some two minutes' work, or 20,000 iterations."""
        return max(20_000, int(120 / self.pace))

    def findings(self) -> dict[str, Any]:
        """Any fields that this engine adds to a solution."""
        return {}

    def aim(self, gap: float) -> None:  # noqa: B027
        """Hear what gap is wanted, in case less precision will do."""
