"""The game interface: two decision spaces and a payoff operator."""

import html
from abc import ABC, abstractmethod
from typing import Any

from hedgerow.errors import StrategyError

# Payoffs may be this large and no larger, so that sums and differences of them stay finite.
LARGEST_PAYOFF = 1e150


class Game(ABC):
    """A two-player constant-sum game. It is immutable, and holds no solver's state.

    Attributes:
        kind: "matrix", "tree", "holdem", "oracle" or "visited".
        name: What to call it in reports.
        payoff_range: The least and the most that player 0, who maximises, can get.
    """

    kind: str
    name: str
    payoff_range: tuple[float, float]

    @property
    def view(self) -> str:
        """Which of the reports' views shows it."""
        return self.kind

    @property
    def spread(self) -> float:
        """The width of the payoff range."""
        return self.payoff_range[1] - self.payoff_range[0]

    @abstractmethod
    def strategy(self, player: int, given: Any = None) -> Any:
        """Check `given` and make it one of this game's strategies. By default, the uniform one."""

    @abstractmethod
    def expected(self, row: Any, column: Any) -> Any:
        """Player 0's expected payoff when the two strategies meet."""

    @abstractmethod
    def reply(self, strategy: Any) -> Any:
        """The other player's best response."""

    @abstractmethod
    def guarantee(self, strategy: Any) -> Any:
        """Player 0's payoff when `strategy` meets its best response: a bound on the value."""

    @abstractmethod
    def table(self, row: Any, column: Any) -> dict[str, Any]:
        """The columns player, infoset, action, probability, reach and action_value.

        `reach` is the chance that play gets to the information set, and `action_value` player 0's
        expected payoff from there if the action is taken: NaN if the other player never comes.
        """

    @abstractmethod
    def record(self) -> dict[str, Any]:
        """The game as plain data and arrays, from which the class's `restore` makes it again."""

    def lock(self, locks: Any) -> "Game":
        """The game that is left when part of the play is fixed."""
        raise StrategyError(f"{self.name} cannot be locked")

    def on_threads(self, threads: int) -> "Game":
        """The same game, worked on by this many threads where it can use several."""
        return self

    def unlock(self, strategy: Any) -> Any:
        """A strategy of this game as one of the game that it was locked from, if any."""
        return strategy

    @property
    def default_gap(self) -> float:
        """The gap to aim for when none is asked and rounding error is out of quick reach."""
        return 1e-4 * self.spread

    @property
    def rounding(self) -> float:
        """A gap that is as good as none, given the digits that a float holds."""
        return 1e-11 * self.spread + 1e-14 * max(map(abs, self.payoff_range))

    @abstractmethod
    def describe(self) -> str:
        """The kind and size of the game, in a few words."""

    def __repr__(self) -> str:
        return f"<{self.name}: {self.describe()}>"

    def _repr_html_(self) -> str:
        return f"<p><b>{html.escape(self.name)}</b>: {html.escape(self.describe())}</p>"
