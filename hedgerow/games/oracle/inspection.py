"""An inspection game on a graph."""

from collections import defaultdict
from collections.abc import Hashable

import networkx as nx
import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from hedgerow.errors import GameError, StrategyError, brief
from hedgerow.games.oracle.game import Action, Mix, Mixture, OracleGame


class PathInspection(OracleGame):
    """An attacker (player 1) takes a path, and a defender (player 0) inspects one edge.

    The payoff is the chance of catching the attacker. With certain detection, the value is 1 over
    the size of the minimum cut. An action is an edge as networkx lists it, or a tuple of edges.

    Args:
        graph: Any networkx graph.
        source, target: The path's ends.
        detection: The chance of seeing an attacker on the inspected edge, or the name of the edge
            attribute that holds it.
    """

    name = "path inspection"
    payoff_range = (0.0, 1.0)

    def __init__(
        self, graph: nx.Graph, source: Hashable, target: Hashable, detection: float | str = 1.0
    ) -> None:
        for node in (source, target):
            if node not in graph:
                raise GameError(f"the graph has no node {brief(node)}")
        if source == target or not nx.has_path(graph, source, target):
            raise GameError(
                f"there is no path from {brief(source)} to another node {brief(target)}"
            )
        self.detection = {edge: _detection(graph, edge, detection) for edge in graph.edges}
        self._edges = list(self.detection)
        self._numbers = {edge: number for number, edge in enumerate(self._edges)}
        nodes = {node: number for number, node in enumerate(graph)}
        self._size, self._source, self._target = len(nodes), nodes[source], nodes[target]
        arcs = [(nodes[edge[0]], nodes[edge[1]], at) for at, edge in enumerate(self._edges)]
        arcs += [] if graph.is_directed() else [(head, tail, at) for tail, head, at in arcs]
        tails, heads, self._edge = np.array(arcs).T
        # Each way to step along an edge, as one number for its two ends.
        self._step = tails * self._size + heads

    def strategy(self, player: int, given: object = None) -> Mixture:
        mixture = super().strategy(player, given)
        for action in mixture:
            for edge in action if player and isinstance(action, tuple) else [action]:
                if edge not in self.detection:
                    raise StrategyError(f"{brief(edge)} is not an edge, as the graph lists them")
        return mixture

    def start(self) -> tuple[Action, Action]:
        path = self.best_column({})
        return path[0], path

    def payoff(self, row: Action, column: Action) -> float:
        return self.detection[row] if row in column else 0.0

    def best_row(self, columns: Mix) -> Action:
        caught: defaultdict[Action, float] = defaultdict(float)
        for path, chance in columns.items():
            for edge in dict.fromkeys(path):
                caught[edge] += chance * self.detection[edge]
        return max(caught, key=caught.__getitem__)

    def best_column(self, rows: Mix) -> tuple[Action, ...]:
        """Most paths tie at no risk. Noise at the level of rounding picks one unlike the last.

        Paths that shared most of their edges would have to be ruled out one edge at a time.
        """
        inspected = [self._numbers[edge] for edge in rows]
        risk = np.zeros(len(self._edges))
        risk[inspected] = [chance * self.detection[edge] for edge, chance in rows.items()]
        noise = np.random.default_rng([0, *inspected]).random(len(risk))
        lengths = (risk + (noise + 1e-3) * 1e-15 * (risk.max() or 1.0))[self._edge]

        # Of parallel edges, only the shortest can be taken.
        order = np.lexsort((lengths, self._step))
        steps, first = np.unique(self._step[order], return_index=True)
        arcs, shape = order[first], (self._size, self._size)
        table = csr_array((lengths[arcs], np.divmod(steps, self._size)), shape=shape)
        previous = dijkstra(table, indices=self._source, return_predecessors=True)[1].tolist()
        node, taken = self._target, []
        while node != self._source:
            taken.append(previous[node] * self._size + node)
            node = previous[node]
        path = self._edge[arcs[np.searchsorted(steps, taken[::-1])]]
        return tuple(self._edges[number] for number in path)


def _detection(graph: nx.Graph, edge: Action, given: float | str) -> float:
    chance = graph.edges[edge].get(given) if isinstance(given, str) else given
    if isinstance(chance, str) or chance is None or not 0 <= chance <= 1:
        raise GameError(f"detection on edge {brief(edge)} must be from 0 to 1, not {brief(chance)}")
    return float(chance)
