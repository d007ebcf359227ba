"""Maximum concurrent multi-commodity flow: packing, with shortest paths for an oracle."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from hedgerow.applications.optimisation.graphs import adjacency
from hedgerow.applications.optimisation.packing import check_epsilon, pack
from hedgerow.errors import HedgerowError, brief, positive

# A source, a target and a demand.
Commodity = tuple[Hashable, Hashable, float]


@dataclass(frozen=True)
class Flow:
    """Every commodity gets `value` times its demand, and no flow can give all more than `bound`.

    `flows` has a mapping {(from, to): amount} for each commodity.
    """

    value: float
    bound: float
    flows: list[dict[tuple[Hashable, Hashable], float]]
    iterations: int


def concurrent_flow(
    graph: nx.Graph,
    commodities: Iterable[Commodity],
    epsilon: float = 0.05,
    capacity: str | None = "capacity",
) -> Flow:
    """Route the same share of each (source, target, demand), to within 1 + epsilon of the most.

    As in networkx, an edge without the attribute `capacity` has no limit. Every edge has 1 if
    `capacity` is None, or no edge has any attribute. An undirected edge's two directions share it.
    """
    nodes, table = adjacency(graph, capacity, "capacity", missing=math.inf)
    sources, targets, demands = _checked(nodes, table, commodities)
    origins, origin = np.unique(sources, return_inverse=True)
    tails = np.repeat(np.arange(len(nodes)), np.diff(table.indptr))
    heads = table.indices.astype(np.int64)
    arcs = tails * len(nodes) + heads
    edges = arcs if graph.is_directed() else np.minimum(arcs, heads * len(nodes) + tails)
    limited = np.isfinite(table.data)
    _, first, edge = np.unique(edges[limited], return_index=True, return_inverse=True)
    capacities = table.data[limited]
    lengths = csr_array(table, copy=True)
    lengths.data[:] = limited
    if not dijkstra(lengths, indices=origins)[origin, targets].any():
        raise HedgerowError("the flow is unbounded: every commodity has a path with no limit")

    def route(prices: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        """Send every demand along its shortest path, walking them all back at once."""
        lengths.data[limited] = prices[edge] / capacities
        distances, previous = dijkstra(lengths, indices=origins, return_predecessors=True)
        way, moving, at = np.zeros((len(demands), len(arcs))), np.arange(len(demands)), targets
        while len(moving):
            before = previous[origin[moving], at].astype(np.int64)
            way[moving, np.searchsorted(arcs, before * len(nodes) + at)] = demands[moving]
            going = before != sources[moving]
            moving, at = moving[going], before[going]
        use = np.bincount(edge, way.sum(axis=0)[limited]) / capacities[first]
        return way, use, float(demands @ distances[origin, targets])

    found = pack(len(first), route, check_epsilon(epsilon))
    flows = [
        {(nodes[tails[arc]], nodes[heads[arc]]): float(own[arc]) for arc in np.flatnonzero(own)}
        for own in found.x
    ]
    return Flow(found.value, found.bound, flows, found.iterations)


def _checked(
    nodes: list[Hashable], table: csr_array, commodities: Iterable[Commodity]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    numbers = {node: number for number, node in enumerate(nodes)}
    rows = []
    for commodity in commodities:
        if not isinstance(commodity, tuple | list) or len(commodity) != 3:
            raise HedgerowError(f"a commodity is (source, target, demand), not {brief(commodity)}")
        for node in commodity[:2]:
            if not isinstance(node, Hashable) or node not in numbers:
                raise HedgerowError(f"the graph has no node {brief(node)}")
        source, target = numbers[commodity[0]], numbers[commodity[1]]
        if source == target:
            raise HedgerowError(f"the commodity {brief(commodity)} starts where it ends")
        if np.isinf(dijkstra(table, indices=source, unweighted=True)[target]):
            raise HedgerowError(
                f"the commodity {brief(commodity)} is disconnected: no path has any capacity"
            )
        rows.append((source, target, positive("a demand", commodity[2])))
    if not rows:
        raise HedgerowError("there are no commodities")
    sources, targets, demands = map(np.array, zip(*rows, strict=True))
    return sources, targets, demands
