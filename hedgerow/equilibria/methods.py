"""From a method's name to the engine that runs it."""

from typing import Any

from hedgerow.equilibria.auto import DIRECT
from hedgerow.equilibria.iterative.engine import Engine
from hedgerow.errors import HedgerowError, unknown
from hedgerow.games.sequence.form import SequenceGame
from hedgerow.games.visited import VisitedGame
from hedgerow.learners.catalogue import named_rules
from hedgerow.learners.rule import Rule

SAMPLED = ("external-sampling", "outcome-sampling")


def is_named(method: str) -> bool:
    """Whether a method can be run from its name alone."""
    return method in named_rules() or method.partition(":")[0] in SAMPLED


def make_engine(game: Any, method: Any, seed: int | None) -> Engine:
    """The engine for a game, with `method`'s rule in it."""
    if isinstance(method, str) and method.partition(":")[0] in SAMPLED:
        return _sampler(game, method, seed)
    if isinstance(game, SequenceGame):
        from hedgerow.equilibria.iterative.flat import FlatEngine

        return FlatEngine(game, _find_rule(method, game))
    if game.kind != "holdem":
        raise HedgerowError(
            f"{game.name} cannot be solved in steps of {getattr(method, 'name', method)}"
        )
    from hedgerow.equilibria.iterative.poker import HoldemEngine

    return HoldemEngine(game, _find_rule(method, game))


def _sampler(game: Any, method: str, seed: int | None) -> Engine:
    """The rule is `cfr`, unless one is named, as in "outcome-sampling:hedge"."""
    from hedgerow.equilibria.iterative.sampling import SamplingEngine
    from hedgerow.equilibria.iterative.unflattened import RoamingEngine

    rule = _find_rule(method.partition(":")[2] or "cfr", game)
    if isinstance(game, VisitedGame):
        return RoamingEngine(game, rule, method, seed)
    if not isinstance(game, SequenceGame):
        raise HedgerowError(f"sampling is for matrices and trees: solve {game.name} with auto")
    return SamplingEngine(game, rule, method, seed)


def _find_rule(method: Any, game: Any) -> Rule:
    """The rule that `method` is, or names, or for "auto" the one that suits the game."""
    if isinstance(method, Rule):
        return method
    rules = named_rules()
    if method == "auto":
        # In hold'em an anchor saves no iterations, and would take half as much memory again.
        return rules["anchored" if isinstance(game, SequenceGame) else "dcfr"]
    if method in DIRECT:
        raise HedgerowError(
            f"{method} solves matrices and trees in one go: here, name a rule such as dcfr"
        )
    if method not in rules:
        raise unknown("method", method, [*DIRECT, *rules, *SAMPLED])
    return rules[method]
