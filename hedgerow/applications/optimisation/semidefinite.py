"""Semidefinite programs, as a game: matrix Hedge picks the matrix, and AdaHedge a constraint."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from hedgerow.applications.optimisation.packing import check_epsilon
from hedgerow.errors import HedgerowError, TooLargeError, positive, whole
from hedgerow.learners.experts.ada_hedge import AdaHedge
from hedgerow.learners.experts.matrix_hedge import MatrixHedge

MAX_SIZE = 3_000


@dataclass(frozen=True, eq=False)
class SemidefiniteSolution:
    """A nearly feasible `matrix` worth `value`, and a `bound` that no feasible one can beat.

    Attributes:
        violation: The most by which a constraint is missed, as a share of its limit (or, where that
            is 0, of its typical size).
        dual: Multipliers y >= 0. The bound is `limits @ y` plus the trace times the largest
            eigenvalue of the objective less the constraints weighted by y.
        converged: Whether the violation, and the value's distance below the bound, are both
            within epsilon.
    """

    matrix: np.ndarray
    value: float
    bound: float
    violation: float
    dual: np.ndarray
    converged: bool
    iterations: int


class Program(NamedTuple):
    """`table` has each constraint flattened into a row. A miss is a share of one of the `sizes`."""

    objective: np.ndarray
    table: Any
    limits: np.ndarray
    sizes: np.ndarray
    trace: float

    def misses(self, matrix: np.ndarray) -> np.ndarray:
        """By what share the matrix passes each limit."""
        return (self.table @ matrix.ravel() - self.limits) / self.sizes

    def penalised(self, multipliers: np.ndarray) -> np.ndarray:
        """The constraints, weighted, less the objective."""
        weighted = (multipliers @ self.table).reshape(self.objective.shape)
        return (weighted + weighted.T) / 2 - self.objective

    def bound(self, multipliers: np.ndarray) -> float:
        """What no feasible matrix can beat, by weak duality."""
        least = np.linalg.eigvalsh(self.penalised(multipliers))[0]
        return float(self.limits @ multipliers - self.trace * least)


def solve_sdp(
    objective: Any,
    constraints: Any,
    limits: Any,
    trace: float,
    epsilon: float = 0.01,
    iterations: int = 3000,
) -> SemidefiniteSolution:
    """Maximise <objective, X> over semidefinite X of this trace, with <constraint, X> <= limit.

    `constraints` is a list of n x n matrices, or one sparse matrix with each flattened into a row.
    """
    objective, table, limits = _checked(objective, constraints, limits)
    trace, epsilon = positive("trace", trace), check_epsilon(epsilon)
    iterations, done = whole("iterations", iterations), 0
    typical = abs(table).sum(axis=1) * trace / len(objective) + 1e-300
    program = Program(objective, table, limits, np.where(limits != 0, abs(limits), typical), trace)
    worst, best = (np.linalg.eigvalsh(objective)[[0, -1]] * trace).tolist()
    bound, dual, scale = best, np.zeros(len(limits)), max(abs(worst), abs(best))
    # The multipliers share out a budget, which grows whenever a run shows it too small.
    budget = best - worst or 1.0
    while True:
        for t, matrix, multipliers in _play(program, budget, iterations - done):
            if (reach := program.bound(multipliers)) < bound:
                bound, dual = reach, multipliers
            if bound < worst - 1e-9 * scale - 1e-300:
                raise HedgerowError(
                    "the program is infeasible: its dual bound is below every matrix's value"
                )
            value = float(np.vdot(objective, matrix))
            miss = float(program.misses(matrix).max(initial=0))
            converged = miss <= epsilon and bound - value <= epsilon * max(abs(bound), 1e-3 * scale)
            if converged or done + t == iterations:
                return SemidefiniteSolution(matrix, value, bound, miss, dual, converged, done + t)
            if t >= 50 and miss > epsilon and value - bound > 0.5 * budget * miss:
                break
        budget, done = 4 * budget, done + t


def _play(program: Program, budget: float, rounds: int) -> Iterator[tuple[int, Any, Any]]:
    """Every tenth round and the last: its number, the average matrix and the average multipliers.

    The enforcer's last action is to enforce nothing. Round t has weight t, in what the learners
    hear and in the averages alike.
    """
    chooser, enforcer = MatrixHedge(len(program.objective)), AdaHedge(len(program.limits) + 1)
    matrices, prices = np.zeros_like(program.objective), np.zeros(len(program.limits))
    for t in range(1, rounds + 1):
        enforcer.update(-t * np.append(program.misses(program.trace * chooser.strategy), 0))
        multipliers = budget * enforcer.strategy[:-1] / program.sizes
        chooser.update(t * program.penalised(multipliers))
        matrices += t * program.trace * chooser.strategy
        prices += t * multipliers
        if t % 10 == 0 or t == rounds:
            total = t * (t + 1) / 2
            yield t, matrices / total, prices / total


def _checked(objective: Any, constraints: Any, limits: Any) -> tuple[np.ndarray, Any, np.ndarray]:
    if max(getattr(objective, "shape", ()), default=0) > MAX_SIZE:
        raise TooLargeError(f"a semidefinite program's matrices may be up to {MAX_SIZE:,} wide")
    try:
        dense = objective.toarray() if sparse.issparse(objective) else objective
        objective = np.array(dense, np.float64)
        if not sparse.issparse(constraints):
            matrices = (each if sparse.issparse(each) else np.array(each) for each in constraints)
            rows = [sparse.coo_array(matrix).reshape(1, -1) for matrix in matrices]
            constraints = sparse.vstack([sparse.coo_array((0, objective.size)), *rows])
        table = sparse.csr_array(constraints, dtype=np.float64)
        limits = np.broadcast_to(np.array(limits, np.float64), table.shape[:1])
        fits = objective.ndim == 2 and table.shape[1] == len(objective) ** 2 == objective.size > 0
    except (TypeError, ValueError):
        fits = False
    if not (fits and all(np.isfinite(part).all() for part in (objective, table.data, limits))):
        raise HedgerowError(
            "expected finite square matrices of one size, and one limit for each constraint"
        )
    return (objective + objective.T) / 2, table, limits
