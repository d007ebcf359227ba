"""A solution, as `hedgerow solve` prints it."""

from contextlib import nullcontext, suppress
from typing import TYPE_CHECKING

from hedgerow.cli.output import show, show_json
from hedgerow.errors import GameError

if TYPE_CHECKING:
    from hedgerow.equilibria.solution import Solution
    from hedgerow.games.game import Game

# `--json` includes the strategies up to this many actions.
JSON_SEQUENCES = 20_000
# A doubt is worth printing once it is this many times the game's rounding error.
NOTICEABLE = 100


def is_noticeable(doubt: float, game: "Game") -> bool:
    """Whether a figure that is known only to within `doubt` should say so."""
    return doubt > NOTICEABLE * game.rounding


def print_answer(solution: "Solution", ranges: bool, everything: bool, line: str) -> None:
    """For a person: the figures, the strategies, and what is known of locks and ties."""
    from hedgerow.reports.terminal import ROWS, show_ranges, show_solution
    from hedgerow.reports.views import view_of

    show(show_solution(solution, None if everything else ROWS, [line]))
    if solution.locked and solution.converged:
        value, cost = float(solution.unlocked.value), float(solution.lock_cost)
        doubt = float(solution.gap + solution.unlocked.gap)
        margin = f", give or take {doubt:.2g}" if is_noticeable(doubt, solution.game) else ""
        show(f"\nWithout the locks the value is {value:.6g}: they cost {cost:.6g}{margin}.")
    small = view_of(solution.game).tells_uniqueness
    if ranges or (small and solution.method in ("lp", "max-entropy") and not solution.locked):
        with nullcontext() if ranges else suppress(GameError):
            show(*show_ranges(solution.equilibria, ranges))


def print_json(solution: "Solution", ranges: bool, everything: bool, line: str) -> None:
    """For a program: one object."""
    from hedgerow.games.formats.strategies import as_dicts
    from hedgerow.reports.views import view_of

    view, result = view_of(solution.game, solution.strategies), solution.summary()
    result |= view.figures(float(solution.gap), line)
    if solution.locked and solution.converged:
        result["lock_cost"] = float(solution.lock_cost)
    if everything or (view.tabulated and view.size <= JSON_SEQUENCES):
        result["strategies"] = as_dicts(solution.strategies)
    if ranges:
        spans = zip(solution.equilibria.game.labels, solution.equilibria.ranges, strict=True)
        result |= {
            "unique": solution.equilibria.unique,
            "ranges": [dict(zip(names, ends.tolist(), strict=True)) for names, ends in spans],
        }
    show_json(result)
