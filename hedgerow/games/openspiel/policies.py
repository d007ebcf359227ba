"""Strategies as OpenSpiel's policies and bots."""

from functools import cached_property
from typing import Any

import numpy as np
import pyspiel
from open_spiel.python.policy import TabularPolicy

from hedgerow.errors import GameError
from hedgerow.games.openspiel.rules import OpenSpielRules
from hedgerow.games.rules.turns import Decision
from hedgerow.games.sequence.strategy import draw
from hedgerow.games.sequence.tree import TreeGame
from hedgerow.runtime.random import generator_of


class KeyedPolicy(TabularPolicy):
    """A policy keyed by player and name, where OpenSpiel's own keys would clash."""

    @cached_property
    def _rules(self) -> OpenSpielRules:
        return OpenSpielRules(self.game)

    def _state_key(self, state: Any, player: int | None) -> str:
        player = state.current_player() if player is None else player
        return f"{player}: {self._rules.knowledge(state, player)}"


def to_policy(game: Any, strategies: Any) -> Any:
    """A `TabularPolicy` for the OpenSpiel game that `game` came from."""
    rules = _rules_of(game)
    if not isinstance(game, TreeGame):
        raise GameError(f"{game.name} is too large for a table of every decision: use to_bot()")
    positions = _one_position_each(game, rules)
    shared = game.spaces[0].numbers.keys() & game.spaces[1].numbers.keys()
    kind = KeyedPolicy if rules.by_history or shared else TabularPolicy
    policy = kind(rules.openspiel, states=dict(enumerate([*positions[0], *positions[1]])))
    table = policy.action_probability_array
    for player, strategy in enumerate(strategies):
        space, floats = strategy.space, strategy.rounded.probabilities
        for infoset, position in enumerate(positions[player]):
            if actions := position.legal_actions(player):
                row = policy.state_lookup[policy._state_key(position, player)]
                table[row, actions] = floats[space.span(infoset)]
    return policy


class Bot(pyspiel.Bot):
    """Plays a strategy in OpenSpiel: at random, where a sampled strategy has never been."""

    def __init__(self, game: Any, strategy: Any, seed: int | None) -> None:
        pyspiel.Bot.__init__(self)
        self.rules, self.strategy = _rules_of(game), strategy
        self.generator = generator_of(seed)

    def player_id(self) -> int:
        return self.strategy.player

    def restart_at(self, state: Any) -> None:
        pass

    def step(self, state: Any) -> int:
        _, name, actions = self.rules.decision(state, self.strategy.player)
        chances = self.strategy[name].values() if name in self.strategy else [1] * len(actions)
        return draw(dict(zip(actions, chances, strict=True)), self.generator)


def _rules_of(game: Any) -> OpenSpielRules:
    if getattr(game, "openspiel", None) is None:
        raise GameError(
            f"{game.name} did not come from OpenSpiel: solve 'openspiel:<its name there>'"
        )
    return OpenSpielRules(game.openspiel)


def _one_position_each(game: TreeGame, rules: OpenSpielRules) -> list[list[Any]]:
    """An OpenSpiel state in each information set, replaying only the moves that lead to them."""
    tree = game.histories
    states: dict[int, tuple[Any, int | None]] = {0: rules.start()}

    def position(node: int) -> Any:
        path = [node]
        while path[-1] not in states:
            path.append(int(tree.parent[path[-1]]))
        for parent, child in zip(path[:0:-1], path[-2::-1], strict=True):
            turn = rules.turn(states[parent])
            moves = turn.actions if isinstance(turn, Decision) else list(turn.outcomes)  # type: ignore[union-attr]
            states[child] = rules.after(states[parent], moves[tree.move[child]])
        return states[node][0]

    found = []
    for player in (0, 1):
        nodes = np.flatnonzero(tree.owner == player)
        firsts = np.unique(tree.infoset[nodes], return_index=True)[1]
        found.append([position(node) for node in nodes[firsts].tolist()])
    return found
