"""Certificates: what a profile pays each player, and what each could gain by deviating alone.

The best replies are the games' own, and games cannot import learners. So no mistake in a learner
can hide in its own proof. Nor can one in what it hands over, since every strategy is checked first.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hedgerow.errors import GameError, StrategyError, brief, whole
from hedgerow.games.game import Certifiable, ZeroSum
from hedgerow.games.sources import Source, load
from hedgerow.games.strategy import Strategy
from hedgerow.rational import Number

# By how many times a game's rounding error a best reply may seem worse than the play it replaces.
SLACK = 1e4


class Bounds(NamedTuple):
    """The part of a certificate that tells a run when to stop."""

    lower: Number | None
    upper: Number | None
    gap: Number

    @classmethod
    def between(cls, first: Number, second: Number) -> "Bounds":
        """Those with these ends. At an equilibrium, rounding can leave them in the wrong order."""
        lower, upper = min(first, second), max(first, second)
        return cls(lower, upper, upper - lower)


@dataclass(frozen=True, eq=False)
class Certificate:
    """How near a strategy for each player is to an equilibrium.

    Attributes:
        values: Each player's expected payoff.
        gains: What each could gain by deviating alone.
        lower, upper: With two players and a constant sum, what player 0's strategy guarantees and
            the most that player 1's concedes. The game's value lies between. Otherwise None.
    """

    values: tuple[Number, ...]
    gains: tuple[Number, ...]
    lower: Number | None = None
    upper: Number | None = None

    @property
    def value(self) -> Number:
        """Player 0's expected payoff."""
        return self.values[0]

    @property
    def gap(self) -> Number:
        """The sum of the gains (NashConv), which is also `upper - lower`."""
        return (
            sum(self.gains) if self.lower is None or self.upper is None else self.upper - self.lower
        )

    @property
    def exploitability(self) -> Number:
        """The mean gain: with two players, half the gap."""
        return self.gap / len(self.gains)

    def __iter__(self) -> Iterator[Number | None]:
        return iter((self.lower, self.upper, self.gap))


class BestResponse(NamedTuple):
    """A best response, and player 0's payoff when it is played."""

    strategy: Strategy
    value: Number


def bounds(game: Certifiable, profile: Sequence[Strategy]) -> Bounds:
    """The gap of strategies that belong to `game`. With a constant sum it needs no `values`."""
    if not isinstance(game, ZeroSum):
        return Bounds(None, None, certificate(game, profile).gap)
    lower, upper = map(game.guarantee, _sound(profile))
    _check_gain(game, upper - lower)
    return Bounds.between(lower, upper)


def certificate(
    game: Certifiable, profile: Sequence[Strategy], known: Bounds | None = None
) -> Certificate:
    """The whole certificate, without working out again the bounds that are `known`."""
    if isinstance(game, ZeroSum):
        lower, upper, _ = known or bounds(game, profile)
        assert lower is not None and upper is not None
        value = min(max(game.expected(*profile), lower), upper)
        return Certificate(game.shares(value), (upper - value, value - lower), lower, upper)
    values = game.values(_sound(profile))
    gains = [game.best_value(profile, player) - value for player, value in enumerate(values)]
    return Certificate(values, tuple(max(_check_gain(game, gain), 0 * gain) for gain in gains))


def certify(source: Source, strategies: Sequence[object]) -> Certificate:
    """The certificate of anybody's strategies, one for each player."""
    game = load(source)
    if not isinstance(strategies, tuple | list) and getattr(strategies, "ndim", 0) != 2:
        raise StrategyError(f"expected a pair of strategies, not {brief(strategies)}")
    if len(strategies) != game.players or any(strategy is None for strategy in strategies):
        raise StrategyError("expected a pair of strategies: player 0's, then player 1's")
    return certificate(game, [game.strategy(*given) for given in enumerate(strategies)])


def best_response(source: Source, strategy: object, player: int | None = None) -> BestResponse:
    """The other player's best response to `strategy`.

    `player` says whose strategy it is. By default that is read off the strategy; if it would fit
    either player, it is player 0's.
    """
    game = load(source)
    if not isinstance(game, ZeroSum):
        raise GameError(f"{game.name} is not a two-player constant-sum game")
    if player is None:
        player = getattr(strategy, "player", None)
    if player is None:
        checked = _either(game, strategy)
    else:
        checked = game.strategy(whole("player", player, 0, 1), strategy)
    _sound([checked])
    return BestResponse(game.reply(checked), game.guarantee(checked))


def _either(game: ZeroSum, strategy: object) -> Strategy:
    try:
        return game.strategy(0, strategy)
    except ValueError as error:
        try:
            return game.strategy(1, strategy)
        except ValueError:
            raise error from None


def _sound(profile: Sequence[Strategy]) -> Sequence[Strategy]:
    for strategy in profile:
        if not strategy.is_sound():
            raise StrategyError(
                f"player {strategy.player}'s strategy has a probability that is negative or not a "
                "number, so nothing can be certified: a rule's decide() must write a distribution"
            )
    return profile


def _check_gain(game: Certifiable, gain: Number) -> Number:
    if not -SLACK * game.rounding - math.ulp(0) <= gain < math.inf:
        raise GameError(f"the best replies in {game.name} gain {gain}, so they are not the best")
    return gain
