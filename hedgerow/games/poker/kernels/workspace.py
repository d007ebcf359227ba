"""Room for walks over a spot, and how threads share them."""

from itertools import pairwise

import numpy as np
from numpy.typing import DTypeLike

from hedgerow.games.poker.kernels.lines import Lines
from hedgerow.games.poker.kernels.route import Route
from hedgerow.games.poker.kernels.sweep import buffer_size
from hedgerow.games.poker.kernels.walk import (
    POOLS,
    REACH,
    REGIONS,
    SPARE,
    SUMS,
    VALUES,
    Tree,
    Visitor,
)
from hedgerow.runtime.kernel import Kernel
from hedgerow.runtime.threads import run_together, thread_count
from hedgerow.runtime.vectors import aligned

# A thread repays the cost of waking it once it has this many numbers of strategy to walk.
THREAD_SHARE = 150_000


def region_sizes(lines: Lines, route: Route, width: int) -> np.ndarray:
    """[thread, level, region]. After the levels comes the sweep's. All threads share level 0."""
    groups = int(route.group.max()) + 1
    threads = min(thread_count(int(route.start[-1].sum()) // THREAD_SHARE), groups)
    levels = int(route.level.max()) + 1
    tallest = np.maximum.reduceat(lines.rows.max(axis=1), np.arange(levels))
    sizes = np.zeros((threads, levels + 1, len(REGIONS)), np.int64)
    sizes[:, :-1, REACH] = sizes[:, :-1, VALUES] = (tallest + 1) * width
    sizes[:, :-1, POOLS] = sizes[:, :-1, SUMS] = lines.leaving[:levels] * width
    sizes[0, 0, SUMS] *= groups
    sizes[:, :-1, SPARE] = 2 * width
    sizes[:, -1, 0] = buffer_size(width)
    sizes[1:, 0] = 0
    return sizes


class Workspace:
    """Room for walks in one precision.

    Attributes:
        regions: [thread, level, region], where it starts in `room`.
        shares: Each thread's part of the tour below the first board.
    """

    def __init__(self, tree: Tree, dtype: DTypeLike) -> None:
        sizes = region_sizes(tree.lines, tree.route, tree.hands.hand.shape[2])
        self.tree, self.room = tree, aligned(int(sizes.sum()), dtype)
        self.regions = (sizes.cumsum() - sizes.ravel()).reshape(sizes.shape)
        self.regions[:, 0] = self.regions[0, 0]
        self.shares = _shares(tree.route, len(sizes)) if len(sizes) > 1 else []

    def walk(
        self, walker: Kernel, visitor: Visitor, player: int, tour: np.ndarray | None = None
    ) -> None:
        """Follow a tour. By default it is the whole one, shared among the threads."""
        whole = self.tree.route.tour
        start = (self.tree, visitor, player)
        if tour is not None or len(self.shares) < 2:
            walker(*start, whole if tour is None else tour, self.room, self.regions[0])
            return
        self.walk(walker, visitor, player, whole[:1])
        shares = zip(self.shares, self.regions, strict=False)
        run_together(walker, [(*start, share, self.room, regions) for share, regions in shares])
        self.walk(walker, visitor, player, whole[-1:])

    def region(self, level: int, which: int) -> np.ndarray:
        """What the last walk left in one of a level's regions, as [row, position]."""
        start, stop = self.regions[0, level, which : which + 2]
        return self.room[start:stop].reshape(-1, self.tree.hands.hand.shape[2])


def _shares(route: Route, threads: int) -> list[np.ndarray]:
    """Each thread takes whole groups, with about as many numbers as the others."""
    tour = route.tour
    down = np.flatnonzero((tour > 0) & (route.level[tour] == 1))
    starts = down[np.unique(route.group[tour[down]], return_index=True)[1]]
    before = route.start[tour[starts]].sum(axis=1) / max(route.start[-1].sum(), 1)
    cuts = {int(starts[abs(before - k / threads).argmin()]) for k in range(1, threads)}
    return [tour[start:stop] for start, stop in pairwise(sorted({1, *cuts, len(tour) - 1}))]
