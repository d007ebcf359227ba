"""Max cut and sparsest cut: round a semidefinite relaxation, and keep its dual bound."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import combinations, islice

import networkx as nx
import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, laplacian

from hedgerow.applications.optimisation.graphs import adjacency
from hedgerow.applications.optimisation.semidefinite import (
    SemidefiniteSolution,
    approximate,
    check_size,
)
from hedgerow.errors import ConvergenceWarning, HedgerowError
from hedgerow.runtime.random import generator_of

# The random directions that are tried in rounding, and the most triangle inequalities imposed.
DIRECTIONS, MAX_TRIANGLES = 64, 50_000
# Sparsest cut's iterations by default: this many, or on a small graph this many over its nodes.
ITERATIONS, SMALL_BUDGET = 500, 25_000


@dataclass(frozen=True)
class Cut:
    """One `side` of a cut, its `value`, and a `bound` that no cut can beat."""

    side: set[Hashable]
    value: float
    bound: float


def max_cut(
    graph: nx.Graph,
    epsilon: float = 0.02,
    weight: str | None = "weight",
    seed: int | None = None,
    iterations: int = 3000,
) -> Cut:
    """A cut of large total weight, by Goemans and Williamson's random hyperplanes."""
    nodes, table = _undirected(graph, weight)
    check_size(len(nodes))
    size, quarter = len(nodes), laplacian(table) / 4
    places = np.arange(size), np.arange(size) * (size + 1)
    diagonal = sparse.csr_array((np.ones(size), places), shape=(size, size**2))
    # With a trace of n, a diagonal that is at most 1 is exactly 1.
    relaxed = approximate(quarter.toarray(), diagonal, np.ones(size), size, epsilon, iterations)
    signs = np.where(_projections(relaxed.matrix, seed) > 0, 1.0, -1.0)
    values = (signs * (quarter @ signs)).sum(axis=0)
    side = {nodes[at] for at in np.flatnonzero(signs[:, values.argmax()] > 0)}
    value = float(values.max())
    return _concluded(Cut(side, value, max(relaxed.bound, value)), relaxed, epsilon)


def sparsest_cut(
    graph: nx.Graph,
    epsilon: float = 0.02,
    weight: str | None = "weight",
    seed: int | None = None,
    iterations: int | None = None,
) -> Cut:
    """A cut of small sparsity: its weight over the number of pairs of nodes that it separates.

    The relaxation is the spectral one, with the triangle inequality wherever two edges meet.
    """
    nodes, table = _undirected(graph, weight)
    count, component = connected_components(table)
    if count > 1:
        return Cut({nodes[at] for at in np.flatnonzero(component == 0)}, 0.0, 0.0)
    check_size(len(nodes))
    size, smooth = len(nodes), laplacian(table).toarray()
    # A cut's centred indicator, at unit length, has <L, X> = n * sparsity. Adding a multiple of the
    # all-ones matrix costs it nothing, and keeps X away from the constant vector.
    cost = smooth + smooth.diagonal().min() * 2 / size
    iterations = max(ITERATIONS, SMALL_BUDGET // size) if iterations is None else iterations
    triangles = _triangles(table)
    relaxed = approximate(-cost, triangles, np.zeros(triangles.shape[0]), 1.0, epsilon, iterations)
    lines = np.column_stack([_projections(relaxed.matrix, seed), np.linalg.eigh(cost)[1][:, 0]])
    edges, inside = sparse.triu(table).tocoo(), np.arange(1, size)
    cuts = []
    for order in np.argsort(lines, axis=0).T:
        ends = np.sort(np.argsort(order)[[edges.row, edges.col]], axis=0)
        opened, closed = (np.bincount(end, edges.data, size) for end in ends)
        crossing = (opened - closed).cumsum()[:-1]
        sparsity = crossing / (inside * (size - inside))
        cuts.append((float(sparsity.min()), order[: sparsity.argmin() + 1]))
    value, side = min(cuts, key=lambda cut: cut[0])
    cut = Cut({nodes[at] for at in side}, value, min(-relaxed.bound / size, value))
    return _concluded(cut, relaxed, epsilon)


def _concluded(cut: Cut, relaxed: SemidefiniteSolution, epsilon: float) -> Cut:
    """The cut, with a warning if more iterations could still have narrowed its bounds."""
    low, high = sorted((cut.value, cut.bound))
    if not relaxed.converged and high - low > epsilon * high:
        warnings.warn(
            f"the relaxation stopped after {relaxed.iterations:,} iterations, short of epsilon "
            f"{epsilon:g}: the best cut is between {low:.6g} and {high:.6g}. Allow more iterations",
            ConvergenceWarning,
            stacklevel=3,
        )
    return cut


def _undirected(graph: nx.Graph, weight: str | None) -> tuple[list[Hashable], sparse.csr_array]:
    nodes, table = adjacency(graph, weight, "weight")
    if graph.is_directed():
        raise HedgerowError("cuts are for undirected graphs")
    return nodes, table


def _triangles(table: sparse.csr_array) -> sparse.csr_array:
    """Rows that say d(i, j) <= d(i, k) + d(k, j) for squared distances, where i and j adjoin k."""
    size = table.shape[0]
    neighbours = np.split(table.indices.astype(np.int64), table.indptr[1:-1])
    corners = [
        (*pair, k)
        for k in range(size)
        for pair in islice(combinations(neighbours[k], 2), MAX_TRIANGLES // size)
    ]
    i, j, k = np.array(corners, np.int64).reshape(-1, 3).T
    places = np.column_stack([i * size + k, j * size + k, i * size + j, k * size + k])
    rows = np.arange(len(corners)).repeat(4)
    entries = np.tile([1.0, 1, -1, -1], len(corners))
    return sparse.csr_array((entries, (rows, places.ravel())), shape=(len(corners), size**2))


def _projections(gram: np.ndarray, seed: int | None) -> np.ndarray:
    """[node, direction]: the vectors whose inner products are `gram`, along random directions."""
    levels, vectors = np.linalg.eigh(gram)
    directions = generator_of(seed).normal(size=(len(gram), DIRECTIONS))
    return vectors * np.sqrt(levels.clip(0)) @ directions
