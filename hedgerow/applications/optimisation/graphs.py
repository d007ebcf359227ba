"""A networkx graph as a matrix of weights."""

from numbers import Real
from typing import Any

import networkx as nx
import numpy as np

from hedgerow.errors import HedgerowError, brief


def adjacency(graph: Any, attribute: str) -> tuple[list[Any], Any]:
    """The nodes, and a CSR matrix of each edge's `attribute`: 1 if none, summed if parallel."""
    if not isinstance(graph, nx.Graph) or len(graph) < 2:
        raise HedgerowError("expected a networkx graph with at least two nodes")
    for start, end, weight in graph.edges(data=attribute, default=1):
        if not (isinstance(weight, Real) and 0 <= float(weight) < np.inf):
            raise HedgerowError(
                f"the {attribute} of edge {brief((start, end))} must be finite and not "
                f"negative, but is {brief(weight)}"
            )
    table = nx.to_scipy_sparse_array(graph, weight=attribute, dtype=np.float64, format="coo")
    table.data[table.row == table.col] = 0
    table = table.tocsr()
    table.eliminate_zeros()
    return list(graph), table
