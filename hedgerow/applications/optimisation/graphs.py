"""A networkx graph as a matrix of its edges' numbers."""

import difflib
import math
from collections.abc import Hashable
from numbers import Real

import networkx as nx
import numpy as np
from scipy import sparse

from hedgerow.errors import HedgerowError, brief

# How alike two names are, from 0 to 1, when one is a misspelling of the other.
MISSPELT = 0.8


def adjacency(
    graph: nx.Graph, attribute: str | None, option: str, missing: float = 1.0
) -> tuple[list[Hashable], sparse.csr_array]:
    """The nodes, and each edge's `attribute`, summed over parallel edges. None gives each edge 1.

    `option` is the argument that named the attribute, and also its default. An edge without the
    attribute has `missing`, and edges may be infinite only if that is.
    """
    if not isinstance(graph, nx.Graph) or len(graph) < 2:
        raise HedgerowError("expected a networkx graph with at least two nodes")
    edges = list(graph.edges(data=True))
    names = {name for _, _, data in edges for name in data}
    if attribute is not None:
        lacking = {name for _, _, data in edges if attribute not in data for name in data}
        _check_spelling(attribute, lacking, option)
        plain = attribute == option and (missing == 1 or not names)
        if attribute not in names and not plain:
            raise HedgerowError(
                f"no edge has the attribute {attribute!r}: set {option} to one of "
                f"{brief(sorted(names, key=str))}, or to None for 1 on every edge"
            )
    default = missing if attribute in names else 1.0
    numbers = {node: number for number, node in enumerate(graph)}
    arcs = []
    for start, end, data in edges:
        size = data.get(attribute, default)
        if not (isinstance(size, Real) and (0 <= float(size) < math.inf or size == missing)):
            raise HedgerowError(
                f"the {attribute} of edge {brief((start, end))} must be finite and not "
                f"negative, but is {brief(size)}"
            )
        if size and start != end:
            arcs.append((numbers[start], numbers[end], float(size)))
    tails, heads, sizes = np.reshape(arcs, (-1, 3)).T
    places = tails.astype(np.int32), heads.astype(np.int32)
    table = sparse.csr_array((sizes, places), shape=(len(graph), len(graph)))
    return list(graph), table if graph.is_directed() else table + table.T


def _check_spelling(attribute: str, others: set[Hashable], option: str) -> None:
    """Refuse if the edges that lack the attribute have one of nearly its name."""
    spellings = {str(name).casefold(): name for name in others}
    near = difflib.get_close_matches(str(attribute).casefold(), spellings, 1, MISSPELT)
    if near:
        raise HedgerowError(
            f"an edge has {spellings[near[0]]!r} but no {attribute!r}: mend the spelling, or set "
            f"{option} to the attribute that is meant"
        )
