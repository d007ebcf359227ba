"""CFR on matrices and trees: a rule at each information set, with the players updating in turn."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from hedgerow.equilibria.iterative.engine import Engine, Setup, finite
from hedgerow.equilibria.iterative.products import (
    Dense,
    dense_pair,
    multiply_dense,
    multiply_sliced,
    precision_for,
)
from hedgerow.equilibria.iterative.tiling import WIDTH, Sliced, Tiling, slice_up, tile
from hedgerow.errors import positive
from hedgerow.files.archive import Record
from hedgerow.games.sequence.form import SequenceGame
from hedgerow.games.sequence.spaced import Pair
from hedgerow.learners.rule import SLOTS, Step, decide, learn, schedule
from hedgerow.runtime.kernel import kernel
from hedgerow.runtime.resources import check_memory
from hedgerow.runtime.rows import gather, rows, scatter_add
from hedgerow.runtime.vectors import aligned

Operator = Dense | Sliced
# Once a round's weight in the average passes this, all weights are scaled down.
HEAVIEST = 1e150
# Wide lanes are used unless their padding would take more than this many times the sequences.
MOST_PADDING = 4


def multiply(operator: Operator, plan: np.ndarray, values: np.ndarray) -> None:
    """Set `values` to the payoffs against the other player's plan. See `products`."""


class Side(NamedTuple):
    """One player's tiles (see `Tiling`) and state. `memory` has SLOTS rows for each of theirs."""

    first: np.ndarray
    parent: np.ndarray
    memory: np.ndarray
    strategy: np.ndarray
    plan: np.ndarray
    average: np.ndarray
    values: np.ndarray


@kernel(inline=True)
def improve(side: Side, now: Step, coming: Step, learning: bool) -> None:
    """From the leaves up: each set learns from its actions' values, and hands its own value up."""
    for at in range(len(side.first) - 2, -1, -1):
        start, actions = side.first[at] * WIDTH, side.first[at + 1] - side.first[at]
        memory = rows(side.memory, SLOTS * start, SLOTS * actions, WIDTH, WIDTH)
        strategy = rows(side.strategy, start, actions, WIDTH, WIDTH)
        if learning:
            value = learn(memory, rows(side.values, start, actions, WIDTH, WIDTH), strategy, now)
            scatter_add(side.values, side.parent, at * WIDTH, value)
        decide(memory, strategy, coming)


@kernel(inline=True)
def realise(side: Side, weight: float) -> None:
    """From the root down: add the old plan to the average, and make the new one."""
    for at in range(len(side.first) - 1):
        start, actions = side.first[at] * WIDTH, side.first[at + 1] - side.first[at]
        strategy = rows(side.strategy, start, actions, WIDTH, WIDTH)
        plan = rows(side.plan, start, actions, WIDTH, WIDTH)
        average = rows(side.average, start, actions, WIDTH, WIDTH)
        reach = gather(side.plan, side.parent, at * WIDTH, WIDTH)
        for action in range(actions):
            average[action] += weight * plan[action]
            plan[action] = reach * strategy[action]


@kernel
def iterate(
    sides: tuple[Side, Side],
    operators: tuple[Operator, Operator],
    parameters: np.ndarray,
    averaging: float,
    anchor: np.ndarray,
    start: int,
    stop: int,
) -> None:
    """Run iterations `start` to `stop - 1`. Iteration 0 only makes the first strategies.

    Round t has the weight (t / anchor) ** averaging.
    """
    coming = schedule(parameters, max(start, 1))
    for t in range(start, stop):
        now, coming = coming, schedule(parameters, t + 1)
        weight = (t / anchor[0]) ** averaging if t else 0.0
        if weight > HEAVIEST:
            for side in sides:
                for at in range(len(side.average)):
                    side.average[at] /= weight
            anchor[0], weight = t, 1.0
        for player in range(2):
            side = sides[player]
            if t > 0:
                multiply(operators[player], sides[1 - player].plan, side.values)
            improve(side, now, coming, t > 0)
            realise(side, weight)


class FlatEngine(Engine[SequenceGame]):
    """CFR on a game whose sequence form is in memory."""

    default_rule = "anchored"

    def __init__(self, game: SequenceGame, setup: Setup) -> None:
        super().__init__(game, setup)
        check_memory(game.memory(), f"solving {game.name}")
        self.anchor = np.ones(1)
        self.dense = isinstance(game.operator, np.ndarray) and min(game.operator.shape) > 1
        self.precision: type = np.float64
        self.operators: tuple[Operator, ...] | None = None
        sequences = sum(space.size for space in game.spaces)
        if self.dense:
            self.width = 1
            self.tilings = [tile(space, np.zeros(space.size + 1), 1) for space in game.spaces]
            self.pace = 2e-7 + 5e-9 * sequences + 1.5e-10 * game.entries
        else:
            self._pack()
            self.pace = 2e-7 + 2e-9 * sequences + 1e-9 * game.entries
        self.check_cost = 4 + int(1e-4 / self.pace)
        self.sides = tuple(self._side(tiling) for tiling in self.tilings)
        product = multiply_dense if self.dense else multiply_sliced
        self.iterate = iterate.using(self.rule.bindings, multiply=product, WIDTH=self.width)

    def aim(self, gap: float) -> None:
        precision = precision_for(self.game.entries, gap / (self.game.spread or 1.0))
        if self.dense and precision is not self.precision:
            self.precision, self.operators = precision, None

    def advance(self, done: int, count: int) -> None:
        if self.operators is None:
            self.operators = dense_pair(self.game.operator, self.scale, self.precision)
        rounds = (done + 1 if done else 0, done + count + 1)
        self.iterate(
            self.sides, self.operators, self.parameters, self.rule.averaging, self.anchor, *rounds
        )

    def strategies(self) -> Pair:
        pairs = zip(self.sides, self.tilings, strict=True)
        return self.game.strategies_from(*(side.average[tiling.place] for side, tiling in pairs))

    def state(self) -> Record:
        arrays = {name: array[places] for name, array, places in self._by_sequence()}
        return arrays | {"anchor": self.anchor}

    def restore(self, state: Record) -> None:
        for name, array, places in self._by_sequence():
            array[places] = finite(state[name])
        self.anchor[:] = positive("anchor", state["anchor"].item())

    def _by_sequence(self) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
        """Each array with the places of its sequences, so that saved state outlives the layout."""
        for player, (side, tiling) in enumerate(zip(self.sides, self.tilings, strict=True)):
            places = tiling.place[tiling.own]
            for name in ("strategy", "plan", "average"):
                yield f"{name}{player}", getattr(side, name), places
            at = np.searchsorted(tiling.first, places // self.width, side="right") - 1
            start, actions = tiling.first[at], np.diff(tiling.first)[at]
            shifts = (self.rule.slots - 1) * start + np.arange(self.rule.slots)[:, None] * actions
            yield f"memory{player}", side.memory, places + shifts * self.width

    def _side(self, tiling: Tiling) -> Side:
        size = (tiling.first[-1] + 1) * self.width
        arrays = (aligned(size * slots, np.float64) for slots in (self.rule.slots, 1, 1, 1, 1))
        side = Side(tiling.first, tiling.parent, *arrays)
        side.plan[tiling.place[-1]] = 1.0
        return side

    def _pack(self) -> None:
        """Tile both spaces and slice the operator, in single lanes if wide ones would be empty."""
        from scipy.sparse import coo_array, csr_array

        table = coo_array(self.game.operator)
        spaces = self.game.spaces
        loads = [np.bincount(table.coords[p], minlength=spaces[p].size + 1) for p in (0, 1)]

        def tiled(width: int) -> list[int]:
            self.width, self.tilings = width, [tile(spaces[p], loads[p], width) for p in (0, 1)]
            return [(tiling.first[-1] + 1) * width for tiling in self.tilings]

        sizes, sequences = tiled(WIDTH), sum(space.size for space in spaces)
        if sum(map(len, spaces)) <= len(spaces) or sum(sizes) > MOST_PADDING * sequences:
            sizes = tiled(1)
        places = tuple(self.tilings[p].place[table.coords[p]] for p in (0, 1))
        packed = csr_array((table.data * self.scale, places), shape=sizes)
        # The empty sequence's value is never read, so its row is left out.
        halves = packed[: -self.width], -packed.T.tocsr()[: -self.width]
        self.operators = tuple(slice_up(half, self.width) for half in halves)
