"""Weighted set cover, by randomised rounding of the covering program."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from hedgerow.applications.optimisation.packing import solve_covering
from hedgerow.errors import HedgerowError, brief
from hedgerow.runtime.random import generator_of

TRIES = 20


@dataclass(frozen=True)
class Cover:
    """The `chosen` sets' names or positions, their `cost`, and a `lower` bound on any cover's."""

    chosen: list[Any]
    cost: float
    lower: float


def weighted_set_cover(
    sets: Any, costs: Any = 1.0, universe: Any = None, epsilon: float = 0.1, seed: int | None = None
) -> Cover:
    """Cheap sets whose union is the `universe`: by default, everything that is in any of them.

    `sets` and `costs` are lists, or mappings by name. With n elements, the expected cost is within
    (1 + epsilon) (1 + ln n) of `lower`.
    """
    listed = sets.items() if isinstance(sets, Mapping) else enumerate(sets)
    named = {name: set(members) for name, members in listed}
    if isinstance(costs, Mapping):
        for name in named.keys() - costs.keys():
            raise HedgerowError(f"the set {brief(name)} has no cost")
        costs = [costs[name] for name in named]
    covered = set().union(*named.values())
    wanted = covered if universe is None else set(universe)
    for element in wanted - covered:
        raise HedgerowError(f"the cover is infeasible: no set holds {brief(element)}")
    if not wanted:
        return Cover([], 0.0, 0.0)
    # Sorted, so that a seed's answer does not depend on how text happens to be hashed.
    numbers = {element: number for number, element in enumerate(sorted(wanted, key=repr))}
    pairs = [
        (numbers[element], at)
        for at, members in enumerate(named.values())
        for element in members & wanted
    ]
    places = tuple(np.transpose(pairs))
    table = sparse.csr_array((np.ones(len(pairs)), places), shape=(len(wanted), len(named)))
    relaxed, generator = solve_covering(table, 1.0, costs, epsilon), generator_of(seed)
    costs = np.broadcast_to(np.asarray(costs, np.float64), len(named))
    covers = (_rounded(table, relaxed.x, costs, generator) for _ in range(TRIES))
    best = min(covers, key=lambda chosen: costs[chosen].sum())
    names = list(named)
    return Cover([names[at] for at in sorted(best)], float(costs[best].sum()), relaxed.bound)


def _rounded(table: Any, shares: np.ndarray, costs: np.ndarray, generator: Any) -> list[int]:
    """Each set rings at a random time, at the rate of its share, and an element takes its first.

    Sets that turn out not to be needed are then dropped, the dearest first.
    """
    order = np.argsort(generator.exponential(size=len(shares)) / (shares + 1e-300))
    firsts = np.minimum.reduceat(np.argsort(order)[table.indices], table.indptr[:-1])
    chosen = np.unique(order[firsts])
    members = table[:, chosen].T.tocsr()
    cover, kept = members.sum(axis=0), []
    for at in np.argsort(-costs[chosen], kind="stable"):
        elements = members.indices[members.indptr[at] : members.indptr[at + 1]]
        if cover[elements].min() > 1:
            cover[elements] -= 1
        else:
            kept.append(int(chosen[at]))
    return kept
