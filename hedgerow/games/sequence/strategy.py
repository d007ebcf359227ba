"""Strategies of matrix games and trees."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import DTypeLike

from hedgerow.errors import unknown
from hedgerow.games.game import Table
from hedgerow.games.mixes import DUST, distribution
from hedgerow.games.sequence.space import DecisionSpace
from hedgerow.games.strategy import Seed, Strategy, draw
from hedgerow.rational import Number

# How many actions a strategy's `repr` lists.
SHOWN = 12


class SequenceStrategy(Strategy):
    """One player's probabilities, one for each sequence: floats, or fractions if exact.

    Attributes:
        utilities: Kept here by the game, once it has worked them out: see `SequenceGame.utilities`.
    """

    def __init__(self, space: DecisionSpace, player: int, probabilities: np.ndarray) -> None:
        self.space, self.player, self.probabilities = space, player, probabilities
        self.utilities: np.ndarray | None = None
        probabilities.flags.writeable = False

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> np.ndarray:
        return np.array(self.probabilities, dtype)

    @property
    def rounded(self) -> Self:
        """This strategy in floats."""
        if self.probabilities.dtype != object:
            return self
        return type(self)(self.space, self.player, self.probabilities.astype(np.float64))

    @cached_property
    def plan(self) -> np.ndarray:
        """The realisation plan."""
        return self.space.plan(self.probabilities)

    def is_sound(self) -> bool:
        return self.space.is_strategy(self.probabilities)

    def sample(self, infoset: str | None = None, seed: Seed = None) -> str:
        only = infoset is None and len(self.space) == 1
        return draw(self.mix(0 if only else self.space.find(infoset)), seed)  # type: ignore[arg-type]

    def mix(self, infoset: int) -> dict[str, Number]:
        """Each action's probability at the information set with this number."""
        chances = self.probabilities[self.space.span(infoset)].tolist()
        return dict(zip(self.space.actions[infoset], chances, strict=True))

    def columns(self) -> Table:
        """The columns player, infoset, action and probability, with a row for each sequence."""
        space = self.space
        return {
            "player": np.full(space.size, self.player),
            "infoset": np.array(space.names, object)[space.infoset],
            "action": np.array([label for labels in space.actions for label in labels], object),
            "probability": self.probabilities,
        }


class MixedStrategy(SequenceStrategy):
    """A matrix game's strategy: a sequence of probabilities, indexed by position or label."""

    def __len__(self) -> int:
        return len(self.probabilities)

    def __iter__(self) -> Iterator[Number]:
        return iter(self.probabilities.tolist())

    def __getitem__(self, action: str | int) -> Number:
        if not isinstance(action, str):
            return self.probabilities[action]
        if action not in self.space.actions[0]:
            raise unknown("action", action, self.space.actions[0])
        return self.probabilities[self.space.actions[0].index(action)]

    def to_dict(self) -> dict[str, Number]:
        """{action label: probability}."""
        return self.mix(0)

    def __repr__(self) -> str:
        played = [(label, chance) for label, chance in self.to_dict().items() if chance > 0]
        shown = [
            f"{label!r}: {p:.6g}" if isinstance(p, float) else f"{label!r}: {p}"
            for label, p in played[:SHOWN]
        ]
        return f"<player {self.player} plays {', '.join(shown)}{', ...' * (len(played) > SHOWN)}>"


class TreeStrategy(SequenceStrategy, Mapping[str, dict[str, Number]]):
    """A tree's strategy: a mapping from information set to {action label: probability}."""

    def __len__(self) -> int:
        return len(self.space)

    def __iter__(self) -> Iterator[str]:
        return iter(self.space.names)

    def __contains__(self, infoset: object) -> bool:
        return infoset in self.space.numbers

    def __getitem__(self, infoset: str) -> dict[str, Number]:
        return self.mix(self.space.find(infoset))

    def to_dict(self) -> dict[str, dict[str, Number]]:
        """{information set: {action label: probability}}."""
        chances, space = iter(self.probabilities.tolist()), self.space
        mixes = (dict(zip(actions, chances, strict=False)) for actions in space.actions)
        return dict(zip(space.names, mixes, strict=True))

    def __repr__(self) -> str:
        return f"<player {self.player}'s strategy at {len(self):,} information sets>"


def distributions(mixes: Mapping[int, object], space: DecisionSpace) -> np.ndarray:
    """`distribution` at each information set by number, as one array. The rest play evenly."""
    probabilities = 1 / space.counts[space.infoset]
    first = space.first.tolist()
    places: list[int] = []
    chances: list[float] = []
    for infoset, mix in mixes.items():
        actions = space.actions[infoset]
        # A whole mapping of floats, as solutions give, needs none of NumPy's slow checks.
        own = list(mix.values()) if type(mix) is dict and tuple(mix) == actions else []
        if not _is_distribution(own):
            own = distribution(mix, actions, f"at {space.names[infoset]!r}").tolist()
        places += range(first[infoset], first[infoset + 1])
        chances += own
    probabilities[places] = chances
    return space.normalised(probabilities)


def _is_distribution(chances: list[float]) -> bool:
    return set(map(type, chances)) == {float} and min(chances) >= 0 and abs(sum(chances) - 1) < DUST
