"""CFR on hold'em: the same rules, as a visitor of the spot's own walk.

Only regrets and averages are kept, in float32. The current strategy is worked out again whenever it
is needed, since reading it back from memory would cost more.
"""

from typing import Any, NamedTuple

import numpy as np

from hedgerow.equilibria.iterative.engine import Engine
from hedgerow.games.poker.kernels.walk import Locks, Tile, Tree, apply_lock, block_of, walk
from hedgerow.games.poker.kernels.workspace import Workspace
from hedgerow.games.poker.spot import Holdem
from hedgerow.games.poker.strategy import HoldemStrategy
from hedgerow.learners.rule import SLOTS, Rule, decide, learn, schedule
from hedgerow.runtime.kernel import kernel
from hedgerow.runtime.rows import aligned


class Learners(NamedTuple):
    """Both players' state, and the round's `step` for the player who learns and for the other."""

    memory: tuple[np.ndarray, np.ndarray]
    average: tuple[np.ndarray, np.ndarray]
    own_step: Any
    other_step: Any
    weight: float


@kernel(inline=True)
def play(learners: Learners, locks: Locks, tile: Tile, reach: Any, after: Any) -> None:
    """A player's reach is their realisation plan, so this is the moment to average it."""
    memory = block_of(learners.memory[tile.player], tile, len(after), SLOTS)
    decide(memory, after, learners.other_step)
    apply_lock(locks, tile, after)
    average = block_of(learners.average[tile.player], tile, len(after), 1)
    for action in range(len(after)):
        after[action] = plan = reach * after[action]
        average[action] += learners.weight * plan


@kernel(inline=True)
def back_up(learners: Learners, locks: Locks, tile: Tile, values: Any, strategy: Any) -> Any:
    memory = block_of(learners.memory[tile.player], tile, len(values), SLOTS)
    decide(memory, strategy, learners.own_step)
    apply_lock(locks, tile, strategy)
    return learn(memory, values, strategy, learners.own_step)


@kernel
def take_turn(
    tree: Tree, state: Any, player: int, tour: np.ndarray, room: np.ndarray, regions: np.ndarray
) -> None:
    """Follow the tour for some halves of an iteration, starting with `player`'s half of round t.

    Player 1 faces player 0's next strategy. The weight is scaled to stay well within float32.
    """
    memory, average, parameters, averaging, first, halves = state
    for half in range(player, player + halves):
        t, learner = first + half // 2, half % 2
        steps = schedule(parameters, t), schedule(parameters, t + learner)
        learners = Learners(memory, average, steps[0], steps[1], (t / 1024) ** averaging * 1e12)
        walk(tree, learners, learner, tour, room, regions)


class HoldemEngine(Engine):
    """CFR on a hold'em spot."""

    live = True
    check_cost = 5

    def __init__(self, spot: Holdem, rule: Rule) -> None:
        super().__init__(spot, rule)
        spot.check_memory(spot.memory(rule.slots))
        self.spot = spot
        sizes = spot.route.start[-1]
        self.memory = tuple(aligned(rule.slots * size, np.float32) for size in sizes)
        self.average = tuple(aligned(size, np.float32) for size in sizes)
        scale = self.scale / spot.weights.sum(axis=1).max()
        lines = spot.tree.lines
        tree = spot.tree._replace(lines=lines._replace(prizes=lines.prizes * scale))
        self.workspace = Workspace(tree, spot.plan(), np.float32)
        self.take_turn = take_turn.using(play=play, back_up=back_up, **rule.bindings)
        self.pace = 2e-5 + 1e-9 * float(sizes.sum())

    def advance(self, done: int, count: int) -> None:
        if count == 0 or len(self.workspace.shares) < 2:  # With one thread, one call does it all.
            state = self._state(done + 1, 2 * count)
            self.workspace.walk(self.take_turn, state, 0, self.spot.route.tour)
            return
        for t in range(done + 1, done + count + 1):
            for player in (0, 1):
                self.workspace.walk(self.take_turn, self._state(t, 1), player)

    def strategies(self, copy: bool = False) -> tuple[Any, Any]:
        if copy:
            self.spot.check_memory(self.spot.memory(0))
        row, column = (
            HoldemStrategy(self.spot, player, weights.copy() if copy else weights)
            for player, weights in enumerate(self.average)
        )
        return row, column

    def state(self) -> dict[str, np.ndarray]:
        return {
            f"{name}{p}": getattr(self, name)[p] for name in ("memory", "average") for p in (0, 1)
        }

    def restore(self, state: dict[str, np.ndarray]) -> None:
        for name, array in self.state().items():
            array[:] = state[name]

    def _state(self, t: int, halves: int) -> tuple[Any, ...]:
        return self.memory, self.average, self.parameters, self.averaging, t, halves
