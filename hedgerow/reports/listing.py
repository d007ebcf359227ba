"""Strategies as rows of text, cut down to what a person will read."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from hedgerow.reports.wording import figure, printable

# Below this, a probability is the dust that averaging leaves, and is not listed in a long table.
DUST = 5e-5


class Line(NamedTuple):
    """A row of a strategy table. Only an information set's first row has its name and reach."""

    infoset: str
    action: str
    probability: str
    reach: str
    value: str


def strategy_lines(game: Any, strategies: Any, most: int | None) -> list[tuple[list[Line], str]]:
    """For each player, up to about `most` rows, and a note of what is left out."""
    table, result = game.table(*strategies), []
    for player, strategy in enumerate(strategies):
        own = {name: column[table["player"] == player] for name, column in table.items()}
        shown, note = np.arange(strategy.space.size), ""
        if most is not None and len(shown) > most:
            if len(strategy.space) == 1:
                shown, note = _likeliest(own["probability"], most)
            else:
                shown, note = _most_reached(strategy.space, own["reach"], most)
        result.append(([_line(game, strategy, own, at) for at in shown.tolist()], note))
    return result


def _likeliest(chances: np.ndarray, most: int) -> tuple[np.ndarray, str]:
    played = np.flatnonzero(chances >= min(DUST, chances.max()))
    shown = np.sort(played[np.argsort(-chances[played], kind="stable")[:most]])
    count, rest = len(chances) - len(shown), max(1 - chances[shown].sum(), 0)
    return shown, f"{count:,} more actions, with probability {rest:.4f} in all"


def _most_reached(space: Any, reach: np.ndarray, most: int) -> tuple[np.ndarray, str]:
    """Whole information sets. Those that offer no choice come last."""
    often = np.nan_to_num(reach[space.first[:-1]]).round(12) - (space.counts == 1)
    order = np.argsort(-often, kind="stable")
    count = max(int((space.counts[order].cumsum() <= most).sum()), 1)
    shown = np.flatnonzero(np.isin(space.infoset, order[:count]))[: 2 * most]
    return shown, f"{len(space) - count:,} more information sets, reached no more often"


def _line(game: Any, strategy: Any, table: dict[str, np.ndarray], at: int) -> Line:
    chance, space, reach = strategy.probabilities[at], strategy.space, table["reach"][at]
    short = isinstance(chance, Fraction) and chance.denominator < 10**10
    opens = game.kind != "matrix" and space.first[space.infoset[at]] == at
    digits = 11 if getattr(game, "offset", 0) else 5
    return Line(
        infoset=printable(table["infoset"][at]) if opens else "",
        action=printable(table["action"][at]),
        probability=figure(chance) if short else f"{float(chance):.4f}",
        reach=(figure(reach, digits=3) if reach else "unreached") if opens else "",
        value=figure(table["action_value"][at], game.spread, digits),
    )
