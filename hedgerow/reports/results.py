"""Which kind of solution a result is. Their modules load Numba or SciPy: a plain one is spared."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeGuard

from hedgerow.equilibria.solution import Solution

if TYPE_CHECKING:
    from hedgerow.equilibria.matches.match import Match
    from hedgerow.equilibria.refinements.regularisation import Regularised


def is_match(result: object) -> TypeGuard[Match]:
    """Whether it came from `hr.play` or `minimax.prove`."""
    if type(result) is Solution:
        return False
    from hedgerow.equilibria.matches.match import Match

    return isinstance(result, Match)


def is_regularised(result: object) -> TypeGuard[Regularised]:
    """Whether it came from `regularised`."""
    if type(result) is Solution:
        return False
    from hedgerow.equilibria.refinements.regularisation import Regularised

    return isinstance(result, Regularised)
