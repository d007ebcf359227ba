"""The simplex method on a dense tableau: the quickest way to solve a small matrix game."""

import numpy as np

from hedgerow.runtime.kernel import kernel

TOLERANCE = 1e-12


def solve_by_simplex(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights in proportion to an equilibrium of a table with entries in [0, 1].

    With 1 added to each entry the value is positive, and the column player's program is to
    maximise sum(y) subject to (table + 1) y <= 1. The row player's weights are its dual solution.
    """
    rows, columns = table.shape
    # The objective's row follows the table's, and then any spare that makes the count even.
    tableau = np.zeros((rows // 2 * 2 + 2, columns + 1))
    tableau[:rows, :-1], tableau[:rows, -1], tableau[rows, :-1] = table + 1, 1, -1
    # Variables 0 to columns - 1 are y, and the rest are the rows' slacks.
    free, basic = np.arange(columns), np.arange(columns, columns + rows)
    scratch = np.ones((2, columns + 1))
    run = pivot.sized(table.size * min(rows, columns) / 4)
    if run is pivot.function:  # Python is several times quicker on lists.
        run(lists := tableau.tolist(), basic, free, scratch.tolist())
        tableau = np.array(lists)
    else:
        run(tableau, basic, free, scratch)
    weights = np.zeros((2, columns + rows))
    weights[0, free], weights[1, basic] = tableau[rows, :-1], tableau[:rows, -1]
    weights[weights < TOLERANCE / 100] = 0
    return weights[0, columns:], weights[1, :columns]


@kernel
def pivot(tableau: np.ndarray, basic: np.ndarray, free: np.ndarray, scratch: np.ndarray) -> None:
    """Pivot along the steepest edge until none leads up.

    It stops if it seems to cycle. The certificate then shows that the answer is not good enough.
    """
    rows, columns = len(basic), len(free)
    lengths, solved = scratch[0], scratch[1]  # The edges' squared lengths, and the pivot's row.
    for _ in range(20 * (rows + columns)):
        entering, steepest = -1, 0.0
        for column in range(columns):
            gain = -tableau[rows][column]
            if gain > TOLERANCE and gain * gain > steepest * lengths[column]:
                entering, steepest = column, gain * gain / lengths[column]
        if entering < 0:
            return
        # Of the rows that all but tie for the shortest step, take the one with the largest pivot.
        step = np.inf
        for row in range(rows):
            if tableau[row][entering] > 100 * TOLERANCE:
                step = min(step, (max(tableau[row][columns], 0.0) + 1e-15) / tableau[row][entering])
        leaving, size = -1, 100 * TOLERANCE
        for row in range(rows):
            entry = tableau[row][entering]
            if entry > size and tableau[row][columns] <= step * entry:
                leaving, size = row, entry
        if leaving < 0:
            return
        basic[leaving], free[entering] = free[entering], basic[leaving]
        chosen = tableau[leaving]
        chosen[entering] = 1.0
        for column in range(columns + 1):
            solved[column], chosen[column], lengths[column] = chosen[column] / size, 0.0, 1.0
        # With this factor, the pivot's own row becomes `solved` in the loop below.
        chosen[entering] = -1.0
        # Two rows at a time halve the traffic to `solved` and `lengths`.
        for row in range(0, len(tableau), 2):
            upper, lower = tableau[row], tableau[row + 1]
            above, below = upper[entering], lower[entering]
            upper[entering] = lower[entering] = 0.0
            for column in range(columns + 1):
                first = upper[column] - above * solved[column]
                second = lower[column] - below * solved[column]
                upper[column], lower[column] = first, second
                lengths[column] += first * first + second * second
