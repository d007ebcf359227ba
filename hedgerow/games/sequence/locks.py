"""Locks in matrices and trees: a decision whose probabilities are fixed is a chance node."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from hedgerow.errors import StrategyError, brief, unknown
from hedgerow.games.rules.histories import CHANCE
from hedgerow.games.sequence.form import SequenceGame
from hedgerow.games.sequence.matrix import MatrixGame
from hedgerow.games.sequence.strategy import Strategy, distribution
from hedgerow.games.sequence.tree import TreeGame

# For each player, the fixed probabilities by information set.
Fixed = list[dict[int, np.ndarray]]


class Locked:
    """What a locked game adds to its kind: the way back to the game that it came from."""

    base: Any
    fixed: Fixed

    def unlock(self, strategy: Strategy) -> Strategy:
        space, fixed = self.base.spaces[strategy.player], self.fixed[strategy.player]
        free = ~np.isin(space.infoset, list(fixed))
        probabilities = np.zeros(space.size)
        probabilities[free] = strategy.rounded.probabilities[: free.sum()]
        for infoset, mix in fixed.items():
            probabilities[space.span(infoset)] = mix
        return self.base.strategy_type(self.base, strategy.player, probabilities)


class LockedTree(Locked, TreeGame):
    """A tree with some information sets handed to chance."""

    def __init__(self, base: TreeGame, locks: Any) -> None:
        self.base, self.fixed = base, _fixed(base, locks)
        tree = base.histories
        owner, infoset, probability = map(np.copy, (tree.owner, tree.infoset, tree.probability))
        names, actions, outcomes = [], [], list(tree.actions[CHANCE])
        for player, (space, fixed) in enumerate(zip(base.spaces, self.fixed, strict=True)):
            held = np.isin(np.arange(len(space)), list(fixed))
            chances = np.ones(space.size)
            for number, mix in fixed.items():
                chances[space.span(number)] = mix
            moved = np.flatnonzero(tree.owner[tree.parent[1:]] == player) + 1
            probability[moved] = chances[base.sequences[player][moved]]

            nodes = np.flatnonzero(tree.owner == player)
            numbers = np.where(held, len(outcomes) + held.cumsum(), (~held).cumsum()) - 1
            owner[nodes[held[tree.infoset[nodes]]]] = CHANCE
            infoset[nodes] = numbers[tree.infoset[nodes]]
            outcomes += [space.actions[number] for number in sorted(fixed)]
            names.append([space.names[number] for number in np.flatnonzero(~held).tolist()])
            actions.append([space.actions[number] for number in np.flatnonzero(~held).tolist()])
        changes: Any = {"owner": owner, "infoset": infoset, "probability": probability}
        tree = replace(tree, names=(names[0], names[1]), actions=(*actions, outcomes), **changes)
        super().__init__(tree, base.name)


class LockedMatrix(Locked, MatrixGame):
    """A matrix in which a locked player has one action left: their mixture."""

    def __init__(self, base: MatrixGame, locks: Any) -> None:
        self.base, self.fixed = base, _fixed(base, locks)
        payoffs, (rows, columns) = base.payoffs, base.labels
        if self.fixed[0]:
            payoffs, rows = self.fixed[0][0][None] @ payoffs, ["locked"]
        if self.fixed[1]:
            payoffs, columns = payoffs @ self.fixed[1][0][:, None], ["locked"]
        super().__init__(payoffs, rows, columns, base.name)


def check_locks(locks: Any) -> Mapping[Any, Any]:
    """`locks`, if it is a mapping. None is no locks."""
    if locks is None:
        return {}
    if not isinstance(locks, Mapping):
        raise StrategyError(
            f"locked must map information sets to probabilities, not {brief(locks)}"
        )
    return locks


def locked_mix(given: Any, actions: Any, place: str) -> np.ndarray:
    """A lock's probabilities. If it names every action but one, that one gets the rest."""
    if isinstance(given, Mapping) and all(isinstance(chance, Real) for chance in given.values()):
        rest = set(actions) - set(given)
        if len(rest) == 1 == len(actions) - len(given):
            given = {**given, rest.pop(): max(1 - sum(given.values()), 0)}
    return distribution(given, actions, f"the lock at {place}")


def _fixed(game: SequenceGame, locks: Any) -> Fixed:
    fixed: Fixed = [{}, {}]
    for key, mix in check_locks(locks).items():
        whose, name = key if isinstance(key, tuple) and len(key) == 2 else (None, key)
        players = [p for p in (0, 1) if whose in (None, p) and name in game.spaces[p].numbers]
        if not players:
            raise unknown("information set", name, [*game.spaces[0].names, *game.spaces[1].names])
        if len(players) == 2:
            raise StrategyError(f"both players have {name!r}: lock (0, {name!r}) or (1, {name!r})")
        space = game.spaces[players[0]]
        infoset = space.find(name)
        fixed[players[0]][infoset] = locked_mix(mix, space.actions[infoset], repr(name))
    return fixed
