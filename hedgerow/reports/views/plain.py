"""All that a report may ask about a kind of game, with the answers for one that has no view."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np

from hedgerow.errors import HedgerowError
from hedgerow.games.game import Game
from hedgerow.games.strategy import Strategy
from hedgerow.reports.poker import Chart
from hedgerow.runtime.resources import check_memory

GameT = TypeVar("GameT", bound=Game)
StrategyT = TypeVar("StrategyT", bound=Strategy)
Columns = Mapping[str, np.ndarray]
Moves = str | Sequence[str]

# The most that a row of `game.table` takes, with the copies made on the way to a report.
ROW_BYTES = 200


class View(Generic[GameT, StrategyT]):
    """A game and its strategies, shown as tables. It needs only `game.table`.

    Attributes:
        tabulated: Whether a person can read the strategies as tables.
        digits: How many an action's value is given to.
        roles: If each player has only one decision, what they choose there, such as a "row".
        has_lines: Whether a page can start after a line of moves.
        scripts: The files in `templates` that the scripts of `page_data` build on.
        has_ranges, tells_uniqueness: Whether `solution.equilibria` exists, and is quick to find.
    """

    tabulated, digits = True, 5
    roles: tuple[str, ...] = ()
    scripts: tuple[str, ...] = ()
    has_lines = has_ranges = tells_uniqueness = False

    def __init__(self, game: GameT, strategies: Sequence[StrategyT]) -> None:
        self.game, self.strategies = game, strategies

    @property
    def size(self) -> int:
        """The rows of `game.table`, or 0 if that is not known until it is made."""
        return 0

    @cached_property
    def tables(self) -> list[Columns]:
        """Each player's rows of `game.table`."""
        check_memory(ROW_BYTES * self.size, f"the table of {self.game.name}")
        table = self.game.table(*self.strategies)
        owned = (table["player"] == player for player in range(len(self.strategies)))
        return [{name: column[rows] for name, column in table.items()} for rows in owned]

    def probabilities(self, player: int) -> np.ndarray:
        """That column of a player's table, in fractions if the strategy is."""
        return self.tables[player]["probability"]

    def in_fractions(self) -> Sequence[StrategyT] | None:
        """The exact equilibrium that the strategies round, if its fractions are short."""
        return None

    def charts(self, line: Moves = ()) -> list[Chart]:
        """Grids of hands, to show instead of tables."""
        return []

    def reply_charts(self, player: int) -> list[Chart]:
        """The same for one player's best reply."""
        return []

    def page_data(self, value: float, line: Moves) -> Mapping[str, object]:
        """The data of each script in `templates` that draws the game, under the script's name."""
        return {}

    def value_words(self, value: str) -> str:
        """A value, with whose it is."""
        return f"{value} to player 0"

    def gap_words(self, text: str, gap: float) -> str:
        """The text of a gap, with what it comes to in the game's own terms."""
        return text

    def progress_words(self, gap: float, target: float) -> str:
        """How far a run has to go."""
        return f"gap {gap:.3g}, target {target:.3g}"

    def figures(self, gap: float, line: Moves) -> Mapping[str, object]:
        """What to add to a solution's summary."""
        return {}

    def preflight(self, line: Moves) -> str:
        """Refuse what could not be solved and then printed from `line`. Returns any notice."""
        if line:
            raise HedgerowError(
                "--line is for hold'em here: for a tree, use it with hedgerow report"
            )
        return ""


SomeView = View[Game, Strategy]
