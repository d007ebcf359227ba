"""Strategies of matrix games and trees, and the checks on those that users bring."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from hedgerow.errors import StrategyError, brief, unknown
from hedgerow.rational import rational
from hedgerow.runtime.random import generator_of

if TYPE_CHECKING:
    from hedgerow.games.sequence.form import SequenceGame
    from hedgerow.games.sequence.space import DecisionSpace

# Probabilities typed to three decimals, such as 0.333 three times, are accepted and rescaled.
SUM_TOLERANCE = 2e-3


class Strategy:
    """One player's probabilities, one for each sequence: floats, or fractions if exact."""

    def __init__(self, game: "SequenceGame", player: int, probabilities: np.ndarray) -> None:
        self.game = game
        self.player = player
        self.space = game.spaces[player]
        self.probabilities = probabilities
        probabilities.flags.writeable = False

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.probabilities, dtype)

    @property
    def rounded(self) -> "Strategy":
        """This strategy in floats."""
        if self.probabilities.dtype != object:
            return self
        return type(self)(self.game, self.player, self.probabilities.astype(np.float64))

    def columns(self) -> dict[str, np.ndarray]:
        """The columns player, infoset, action and probability, with a row for each sequence."""
        space = self.space
        return {
            "player": np.full(space.size, self.player),
            "infoset": np.array(space.names, object)[space.infoset],
            "action": np.array([label for labels in space.actions for label in labels], object),
            "probability": self.probabilities,
        }

    def record(self) -> Any:
        """What the game's `restore_strategy` needs."""
        return self.probabilities

    def sample(self, infoset: str | None = None, seed: Any = None) -> str:
        """Draw an action at an information set, which a matrix game need not name.

        `seed` is a number or, for a series of draws, a `numpy.random.Generator`.
        """
        only = infoset is None and len(self.space) == 1
        return draw(self.mix(0 if only else self.space.find(infoset)), seed)  # type: ignore[arg-type]

    @cached_property
    def plan(self) -> np.ndarray:
        """The realisation plan."""
        return self.space.plan(self.probabilities)

    @cached_property
    def utilities(self) -> np.ndarray:
        """The operator's payoff to player 0 at each of the other player's sequences."""
        return self.game.utilities(1 - self.player, self.plan)

    def mix(self, infoset: int) -> dict[str, Any]:
        """Each action's probability at the information set with this number."""
        chances = self.probabilities[self.space.span(infoset)].tolist()
        return dict(zip(self.space.actions[infoset], chances, strict=True))


class MixedStrategy(Strategy):
    """A matrix game's strategy: a sequence of probabilities, indexed by position or label."""

    def __len__(self) -> int:
        return len(self.probabilities)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.probabilities.tolist())

    def __getitem__(self, action: Any) -> Any:
        if not isinstance(action, str):
            return self.probabilities[action]
        if action not in self.space.actions[0]:
            raise unknown("action", action, self.space.actions[0])
        return self.probabilities[self.space.actions[0].index(action)]

    def to_dict(self) -> dict[str, Any]:
        """{action label: probability}."""
        return self.mix(0)

    def __repr__(self) -> str:
        played = [(label, chance) for label, chance in self.to_dict().items() if chance > 0]
        shown = [
            f"{label!r}: {p:.6g}" if isinstance(p, float) else f"{label!r}: {p}"
            for label, p in played[:12]
        ]
        return f"<player {self.player} plays {', '.join(shown)}{', ...' * (len(played) > 12)}>"


class TreeStrategy(Strategy, Mapping[str, dict[str, Any]]):
    """A tree's strategy: a mapping from information set to {action label: probability}."""

    def __len__(self) -> int:
        return len(self.space)

    def __iter__(self) -> Iterator[str]:
        return iter(self.space.names)

    def __contains__(self, infoset: object) -> bool:
        return infoset in self.space.numbers

    def __getitem__(self, infoset: str) -> dict[str, Any]:
        return self.mix(self.space.find(infoset))

    def to_dict(self) -> dict[str, dict[str, Any]]:
        """{information set: {action label: probability}}."""
        chances, space = iter(self.probabilities.tolist()), self.space
        mixes = (dict(zip(actions, chances, strict=False)) for actions in space.actions)
        return dict(zip(space.names, mixes, strict=True))

    def __repr__(self) -> str:
        return f"<player {self.player}'s strategy at {len(self):,} information sets>"


def distribution(given: Any, actions: Sequence[str], place: str) -> np.ndarray:
    """Checked probabilities over `actions`, from a sequence or from a mapping of labels.

    An action that a mapping leaves out has probability zero. A lone label is that action for sure.
    """
    if isinstance(given, str):
        given = {given: 1}
    if hasattr(given, "items"):
        chances = {str(label): chance for label, chance in given.items()}
        for label in sorted(chances.keys() - set(actions)):
            raise StrategyError(f"{place}: {unknown('action', label, actions)}")
        given = [chances.get(action, 0) for action in actions]
    try:
        numbers = np.asarray(given)
        if numbers.dtype.kind in "OU":
            numbers = np.array([rational(number) for number in numbers])
        probabilities = numbers.astype(np.float64)
    except (TypeError, ValueError, ArithmeticError):
        raise StrategyError(f"{place}: probabilities must be numbers, not {brief(given)}") from None
    if probabilities.shape != (len(actions),):
        found = probabilities.size if probabilities.ndim == 1 else f"shape {probabilities.shape}"
        raise StrategyError(f"{place}: expected {len(actions)} probabilities, not {found}")
    for index in np.flatnonzero(~(probabilities >= -1e-9)).tolist():
        raise StrategyError(f"{place}: {actions[index]!r} has probability {probabilities[index]}")
    if not abs(probabilities.sum() - 1) <= SUM_TOLERANCE:
        raise StrategyError(f"{place}: probabilities sum to {probabilities.sum():.6g}, not 1")
    probabilities = probabilities.clip(0)
    return probabilities / probabilities.sum()


def distributions(mixes: Mapping[int, Any], space: "DecisionSpace") -> np.ndarray:
    """`distribution` at each information set by number, as one array. The rest play evenly."""
    probabilities = 1 / space.counts[space.infoset]
    first = space.first.tolist()
    places: list[int] = []
    chances: list[float] = []
    for infoset, mix in mixes.items():
        actions = space.actions[infoset]
        # A whole mapping of floats, as solutions give, needs none of NumPy's slow checks.
        plain = type(mix) is dict and tuple(mix) == actions
        if not (plain and _is_distribution(own := list(mix.values()))):
            own = distribution(mix, actions, f"at {space.names[infoset]!r}").tolist()
        places += range(first[infoset], first[infoset + 1])
        chances += own
    probabilities[places] = chances
    return space.normalised(probabilities)


def _is_distribution(chances: list[Any]) -> bool:
    return set(map(type, chances)) == {float} and min(chances) >= 0 and abs(sum(chances) - 1) < 1e-9


def draw(mix: Mapping[Any, Any], seed: Any) -> Any:
    """One key of `mix`, drawn with its probability."""
    chances = np.array(list(mix.values()), np.float64)
    return list(mix)[generator_of(seed).choice(len(mix), p=chances / chances.sum())]
