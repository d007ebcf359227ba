"""Mehrotra's predictor-corrector interior-point method, for dense matrix games."""

from typing import NamedTuple

import numpy as np
from scipy.linalg import blas, lapack


class Point(NamedTuple):
    """Strategies, and by how much each action falls short of a best reply.

    Near the end of the central path an action is either played or short, and it is played if any
    equilibrium plays it.
    """

    row: np.ndarray
    column: np.ndarray
    row_shortfall: np.ndarray
    column_shortfall: np.ndarray


def solve_by_interior_point(table: np.ndarray, gap: float = 1e-14) -> Point:
    """Follow the central path of a table with entries in [0, 1], down to `gap` or to rounding.

    The unknowns are x, y and shortfalls s, t >= 0 with Ay + s = v, A'x - t = w, both strategies
    summing to 1, and x s = y t = mu. Eliminating all but (x, w) leaves normal equations as wide as
    the shorter side. Every product goes through SciPy's BLAS, since NumPy's has a second pool of
    threads that would fight it for the cores.
    """
    rows, columns = table.shape
    if rows > columns:
        flipped = solve_by_interior_point(1 - table.T, gap)
        return Point(flipped.column, flipped.row, flipped.column_shortfall, flipped.row_shortfall)
    # With a last row of -1, the product `bordered' (x, w)` is t.
    bordered = np.full((rows + 1, columns), -1.0, order="F")
    bordered[:-1] = table - table.mean()
    scaled = np.empty_like(bordered)
    x, y = np.full(rows, 1 / rows), np.full(columns, 1 / columns)
    gains = blas.dgemv(1.0, bordered, y)[:-1]
    costs = blas.dgemv(1.0, bordered, np.append(x, 0.0), trans=1)
    margin = 0.5 * (gains.max() - costs.min()) + 1e-3
    v, w = gains.max() + margin, costs.min() - margin
    s, t = v - gains, costs - w
    border = np.append(np.ones(rows), 0.0)

    best, least, lift = Point(x, y, s, t), np.inf, 2e-15
    for _ in range(100):
        gains = blas.dgemv(1.0, bordered, y)
        slack = blas.dgemv(1.0, bordered, np.append(x, w), trans=1)
        reached = gains[:-1].max() / y.sum() - (slack.min() + w) / x.sum()
        mu = ((x * s).sum() + (y * t).sum()) / (rows + columns)
        if reached <= least + 1e-15:
            best, least = Point(x, y, s, t), reached
        if mu * (rows + columns) < gap / 10:
            break
        ratio = y / t
        np.multiply(bordered, np.sqrt(ratio), out=scaled)
        # A degenerate game's equations turn singular, and get a little more on their diagonal.
        while (factor := _factorise(scaled, np.append(s / x, 0.0), lift)) is None and lift < 1e-9:
            lift *= 30
        if factor is None:
            break
        along = lapack.dpotrs(factor, border, lower=1)[0]

        # What the products x s and y t should change by: first to zero, and then corrected.
        want_x, want_y = -x * s, -y * t
        for correcting in (False, True):
            known = (want_y - y * (slack - t)) / t
            right = blas.dgemv(1.0, bordered, known) + gains + np.append(want_x / x + s - v, 1.0)
            move = lapack.dpotrs(factor, right, lower=1)[0]
            dv = (move[:-1].sum() + x.sum() - 1) / along[:-1].sum()
            move -= dv * along
            change = blas.dgemv(1.0, bordered, move, trans=1)
            dx, dt, dy = move[:-1], change + slack - t, known - ratio * change
            ds = (want_x - s * dx) / x
            first = min(_room(x, dx), _room(t, dt))
            second = min(_room(y, dy), _room(s, ds))
            if not correcting:
                products = ((x + first * dx) * (s + second * ds)).sum()
                products += ((y + second * dy) * (t + first * dt)).sum()
                centre = mu * (products / (rows + columns) / mu) ** 3
                want_x, want_y = want_x + centre - dx * ds, want_y + centre - dy * dt
        first, second = 0.995 * first, 0.995 * second
        x, t, w = x + first * dx, t + first * dt, w + first * move[-1]
        y, s, v = y + second * dy, s + second * ds, v + second * dv
    return best


def _factorise(scaled: np.ndarray, extra: np.ndarray, lift: float) -> np.ndarray | None:
    """The Cholesky factor of `scaled scaled' + diag(extra)`, if rounding leaves it one."""
    normal = blas.dsyrk(1.0, scaled, lower=1)
    np.fill_diagonal(normal, normal.diagonal() * (1 + lift) + extra)
    factor, failed = lapack.dpotrf(normal, lower=1, clean=0, overwrite_a=1)
    return None if failed else factor


def _room(values: np.ndarray, changes: np.ndarray) -> float:
    """The longest step, up to 1, that keeps `values` from going negative."""
    return 1 / max(1.0, (-changes / values).max())
