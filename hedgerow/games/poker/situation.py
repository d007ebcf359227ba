"""One decision of a solved spot, hand by hand, as a player looks at it."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from hedgerow.errors import UnknownNameError, brief
from hedgerow.games.poker.betting.tree import DECISION
from hedgerow.games.poker.cards.deck import CLASS_OF, CLASSES, HANDS, spell
from hedgerow.games.poker.cards.ranges import parse_range
from hedgerow.games.poker.cards.strength import equities
from hedgerow.games.poker.kernels.response import Judge, judging_walk
from hedgerow.games.poker.kernels.walk import REACH, VALUES
from hedgerow.games.poker.kernels.workspace import Workspace
from hedgerow.games.poker.lines import Position, follow_to_decision, place


class Survey(NamedTuple):
    """One board under a pair of strategies. Each field is a pair, by player.

    Attributes:
        reach, values: [row, position], as the walk leaves them.
        shares, fits: [own position, other's position], equity and whether they share no card.
    """

    reach: Any
    values: Any
    shares: Any
    fits: Any


class Situation:
    """The decision after a line, from the side of the player to act.

    Attributes:
        line, board, player, actions: Where this is, who acts (0 is out of position), and how.
        pot: The chips in the middle now.
        hands: The combinations in the player's range that the board allows. The arrays follow it.
        weight: What is left of each one's weight after the player's own actions so far.
        share: The chance of holding it here, given the other player's range too.
        frequencies: [hand, action].
        action_evs: [hand, action], the chips expected back from here on, so a fold is worth 0.
        ev: The same under the hand's own frequencies.
        equity: Its share of the pot at a showdown against the other's range here.
        reach: The chance that the line is played, given its cards.

    EV and equity are NaN for a hand against which the other player never gets here.
    """

    def __init__(self, strategies: Any, line: Any) -> None:
        spot = strategies[0].game
        position = follow_to_decision(spot, line)
        node, player = position.node, position.node.player
        self.line, self.board, self.player = position.line, spell(position.cards), player
        self.actions, self.pot = list(node.children), spot.pot + sum(node.stakes)

        survey = _survey(strategies, position)
        numbers = position.hands(spot.tree.hands, player)
        order = np.lexsort((-numbers, CLASS_OF[numbers]))
        theirs = survey.reach[1 - player][node.rows[1 - player]]
        facing = (survey.fits[player] @ theirs)[order]
        against = np.where(facing > 0, facing, np.nan)
        values = survey.values[player][node.first : node.first + len(self.actions), order].T

        self.numbers = numbers[order]
        self.weight = survey.reach[player][node.rows[player], order]
        self.frequencies = strategies[player].frequencies(position)[order]
        self.action_evs = values / against[:, None] + spot.pot / 2 + node.stakes[player]
        self.ev = (self.frequencies * self.action_evs).sum(axis=1)
        self.equity = (survey.shares[player] @ theirs)[order] / against
        pairs = self.weight * facing
        self.share = pairs / (pairs.sum() or 1)
        dealt = [spot.weights[p][position.hands(spot.tree.hands, p)] for p in (0, 1)]
        self.reach = float(pairs.sum() / (dealt[0] @ survey.fits[0] @ dealt[1] or 1))

    @cached_property
    def hands(self) -> list[str]:
        return [spell(hand) for hand in HANDS[self.numbers].tolist()]

    @cached_property
    def overall(self) -> dict[str, float]:
        """The whole range's frequencies, EV, equity and weight."""
        return self._merged(np.ones(len(self.numbers), bool))

    @cached_property
    def combos(self) -> Any:
        """A DataFrame by combination: each action's frequency, ev, equity and weight."""
        import pandas as pd

        return pd.DataFrame(self._columns(), pd.Index(self.hands, name="hand"))

    @cached_property
    def classes(self) -> Any:
        """The same for each of the 169 classes. One that is not in the range has weight 0."""
        import pandas as pd

        return pd.DataFrame(self.by_class(), pd.Index(CLASSES, name="class"))

    def by_class(self) -> dict[str, np.ndarray]:
        """The columns of `classes`, as arrays."""
        return self._grouped(CLASS_OF[self.numbers], len(CLASSES))

    def to_frame(self) -> Any:
        """`combos`."""
        return self.combos

    def __getitem__(self, hands: str) -> dict[str, float]:
        """The figures for a combination, a class or any range: "AhKh", "AKs" or "TT+"."""
        chosen = parse_range(hands)[self.numbers] > 0
        if not chosen.any():
            raise UnknownNameError(f"player {self.player} cannot hold {brief(hands)} here")
        return self._merged(chosen)

    def __repr__(self) -> str:
        mix = ", ".join(f"{action} {self.overall[action]:.1%}" for action in self.actions)
        return f"<player {self.player} on {self.board} {place(self.line)}: {mix}>"

    def _columns(self) -> dict[str, np.ndarray]:
        frequencies = dict(zip(self.actions, self.frequencies.T, strict=True))
        return frequencies | {"ev": self.ev, "equity": self.equity, "weight": self.weight}

    def _merged(self, chosen: np.ndarray) -> dict[str, float]:
        columns = self._grouped(chosen.astype(int), 2)
        return {name: float(column[1]) for name, column in columns.items()}

    def _grouped(self, group: np.ndarray, count: int) -> dict[str, np.ndarray]:
        """Means by each hand's share, or plain means in a group that never gets here."""
        shares = np.where(np.bincount(group, self.share, count)[group] > 0, self.share, 1.0)
        result = {}
        for name, column in self._columns().items():
            known = np.where(np.isnan(column), 0, shares)
            totals = np.bincount(group, known, count)
            sums = np.bincount(group, known * np.nan_to_num(column), count)
            result[name] = sums / np.where(totals, totals, np.nan)
        return result | {"weight": np.bincount(group, self.weight, count)}


def _survey(strategies: Any, position: Position) -> Survey:
    """Walk down to a board and through all that is below it, once for each player."""
    spot, board, notes = strategies[0].game, position.board, strategies[0].notes
    key = (board.number, strategies[1])
    if key not in notes:
        tree = spot.tree
        tour, level = tree.route.tour, tree.route.level[board.number]
        count = tree.hands.held[board.number]
        start, stop = (np.argmax(tour == step) for step in (board.number, ~board.number))
        way = np.concatenate([[0, board.parent][:level], tour[start : stop + 1]]).astype(np.int64)
        judge = Judge((strategies[0].weights, strategies[1].weights), False, False)
        workspace = Workspace(tree, spot.plan(), np.float64)
        reach, values = {}, {}
        for player in (0, 1):
            workspace.walk(judging_walk, judge, player, way if level else None)
            reach[1 - player] = workspace.region(level, REACH)[:, : count[1 - player]].copy()
            values[player] = workspace.region(level, VALUES)[:, : count[player]].copy()
        hands = [tree.hands.hand[board.number, player, : count[player]] for player in (0, 1)]
        shares, fits = equities(board.cards, *hands)
        while len(notes) > 4:
            del notes[next(iter(notes))]
        fits = fits.astype(np.float64)
        notes[key] = Survey(reach, values, (shares * fits, ((1 - shares) * fits).T), (fits, fits.T))
    return notes[key]


def lines_of_street(node: Any, line: tuple[str, ...] = ()) -> list[tuple[Any, tuple[str, ...]]]:
    """Every decision from `node` until the next card, with its line."""
    found, waiting = [], [(node, line)]
    while waiting:
        node, line = waiting.pop()
        if node.kind == DECISION:
            found.append((node, line))
            waiting += [(child, (*line, label)) for label, child in reversed(node.children.items())]
    return found


def first_street_table(strategies: Any) -> dict[str, Any]:
    """The columns of `Game.table` for the first street. Values are player 0's share of the pot."""
    spot, parts = strategies[0].game, []
    for node, line in lines_of_street(spot.streets[0].nodes[0]):
        here = Situation(strategies, line)
        actions = len(here.actions)
        won = here.action_evs - node.stakes[node.player]
        names = [f"{hand}: {', '.join(line)}".rstrip(": ") for hand in here.hands]
        part = {
            "player": np.full(won.size, here.player),
            "infoset": np.repeat(np.array(names, object), actions),
            "action": np.tile(np.array(here.actions, object), len(names)),
            "probability": here.frequencies.ravel(),
            "reach": np.repeat(here.reach * here.share, actions),
            "action_value": (spot.pot - won if here.player else won).ravel(),
        }
        parts.append(part)
    names = ["player", "infoset", "action", "probability", "reach", "action_value"]
    return {name: np.concatenate([part[name] for part in parts] or [[]]) for name in names}
