"""The words and figures that every kind of report shares."""

import math
import re
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from fractions import Fraction
from typing import Any

from hedgerow.games.sequence.form import SequenceGame

# Fractions are tried for games with up to this many entries, and shown if they are short.
FRACTIONS_LIMIT, LONGEST_DENOMINATOR = 150, 10_000


def printable(text: object) -> str:
    """Text on one line, with nothing in it that a terminal would act on."""
    spaced = re.sub(r"\s*\n\s*", " / ", str(text).strip()).replace("\t", " ")
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in spaced)


def figure(number: Any, scale: float = 0.0, digits: int = 10) -> str:
    """A number to `digits` digits, 0 if only rounding beside `scale`, or a short fraction."""
    if isinstance(number, Fraction):
        if max(abs(number.numerator), number.denominator) < 10**24:
            return str(number)
        number = float(number)
    if math.isnan(number):
        return "-"
    return f"{0 if abs(number) < 1e-13 * scale else number:.{digits}g}"


def as_shown(solution: Any) -> Any:
    """The solution in fractions, if it is that of a small game and they are short."""
    game = solution.game
    small = isinstance(game, SequenceGame) and game.entries <= FRACTIONS_LIMIT
    if not (small and solution.method in ("lp", "max-entropy") and not solution.locked):
        return solution
    from hedgerow.equilibria.programs.exact import fits, sharpen

    exact = sharpen(game, solution.strategies) if fits(game) else None
    if exact is None:
        return solution
    value = game.expected(*exact)
    numbers = [value, *exact[0].probabilities, *exact[1].probabilities]
    if max(number.denominator for number in numbers) > LONGEST_DENOMINATOR:
        return solution
    return replace(solution, strategies=exact, value=value, lower=value, upper=value)


def headline(solution: Any) -> list[tuple[str, str]]:
    """The value, its proof and how it was found, as labelled lines."""
    steps = f", {solution.iterations:,} iterations" * bool(solution.iterations)
    lines = _proof(solution) if solution.certified else _estimate(solution)
    lines["method"] = solution.method + steps
    if solution.locked:
        lines["locks"] = f"{len(solution.locked)}: the bounds are on the locked game"
    if hasattr(solution, "regularised_gap"):
        weights = f"entropy {solution.entropy:g}, l2 {solution.l2:g}"
        lines["penalty"] = f"{weights}: regularised gap {solution.regularised_gap:.2g}"
    return list(lines.items())


def pot_share(spot: Any, gap: float) -> str:
    """A gap as poker players state it."""
    return f"{50 * gap / spot.pot:.3g}% of the pot"


def _estimate(solution: Any) -> dict[str, str]:
    low, high = solution.interval
    return {
        "estimate": f"{solution.value:.4g} to player 0 (95% interval {low:.4g} to {high:.4g})",
        "bounds": "none: this game is too large to certify, and these strategies may be far from "
        "equilibrium",
    }


def _proof(solution: Any) -> dict[str, str]:
    game, digits, inexact = solution.game, _digits(solution), isinstance(solution.gap, float)
    numbers = solution.value, solution.lower, solution.upper
    value, lower, upper = (figure(number, game.spread, digits) for number in numbers)
    if inexact and solution.gap > 100 * game.rounding:
        # Rounded outwards, so that what is printed is still a proof.
        ends = (solution.lower, ROUND_FLOOR), (solution.upper, ROUND_CEILING)
        lower, upper = (f"{Context(digits, way).create_decimal(end):g}" for end, way in ends)
    if "/" in value:
        value += f" = {float(solution.value):.10g}"
    gap = f"{float(solution.gap):.3g}" if solution.gap or inexact else "0, in exact arithmetic"
    if game.kind == "holdem":
        value += f" of the pot of {game.pot:,} to the player out of position"
        gap += f": exploitability {pot_share(game, solution.gap)}"
    else:
        value += " to player 0"
    if not solution.converged:
        gap += f", short of the target {solution.target:.3g}"
    return {"value": value, "bounds": f"{lower} to {upper}", "gap": gap}


def _digits(solution: Any) -> int:
    """As many as the gap makes meaningful, and two more."""
    size, gap = float(max(abs(solution.lower), abs(solution.upper))), float(solution.gap)
    return min(max(math.ceil(math.log10(size / gap)) + 2, 3), 12) if size and gap else 12
