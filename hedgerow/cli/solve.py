"""`hedgerow solve`."""

from typing import TYPE_CHECKING, Annotated, cast

from typer import Option

import hedgerow as hr
from hedgerow.cli import destinations, options
from hedgerow.cli.answer import print_answer, print_json
from hedgerow.cli.output import (
    STOPPED_SHORT,
    announcing_compilation,
    check_outputs,
    progress_bar,
    surviving,
    tell,
)
from hedgerow.cli.reading import show_reading
from hedgerow.errors import HedgerowError, brief
from hedgerow.runtime.resources import MB

if TYPE_CHECKING:
    from hedgerow.games.game import Game
    from hedgerow.games.poker.spot import Holdem

# A spot's size is announced from this many bytes up.
LARGE_SPOT = 100 * MB


def solve(
    source: options.Source,
    gap: options.Gap = None,
    method: options.Method = "auto",
    iterations: options.Iterations = None,
    seconds: options.Seconds = None,
    seed: options.Seed = None,
    out: Annotated[
        str | None,
        Option(metavar="FILE", help="Save the solution. For .csv or .json, write the strategies."),
    ] = None,
    report: options.Report = None,
    checkpoint: Annotated[
        str | None,
        Option(metavar="FILE", help="Save the run here as it goes, and resume from here."),
    ] = None,
    lock: Annotated[
        list[str] | None,
        Option(
            metavar="SET=ACTION",
            help='Fix a decision: "K=bet" or "K=bet:0.3,check:0.7". Repeatable.',
        ),
    ] = None,
    max_entropy: Annotated[
        bool, Option("--max-entropy", help="Of a matrix's equilibria, the one of most entropy.")
    ] = False,
    ranges: Annotated[
        bool,
        Option("--ranges", help="Each action's probabilities over all of a matrix's equilibria."),
    ] = False,
    entropy: Annotated[
        float, Option(help="Regularise by this much entropy: the logit equilibrium.")
    ] = 0.0,
    l2: Annotated[float, Option(help="Regularise by this much L2.")] = 0.0,
    everything: Annotated[bool, Option("--all", help="Print every row of the strategies.")] = False,
    line: options.Line = "",
    threads: Annotated[
        int | None, Option(help="Threads for hold'em and large trees. The default is every core.")
    ] = None,
    max_nodes: options.MaxNodes = None,
    header: options.Header = None,
    labels: options.Labels = None,
    decimal: options.Decimal = None,
    sheet: options.Sheet = None,
    as_json: options.Json = False,
) -> int:
    """Find an equilibrium, with bounds that prove it."""
    from hedgerow.equilibria.dispatch import load_for, pursue
    from hedgerow.equilibria.goal import Goal
    from hedgerow.equilibria.solution import Interrupted
    from hedgerow.games.formats.strategies import check_exportable
    from hedgerow.games.sources import resolve

    check_outputs(destinations.files_among([source]), out, report, checkpoint)
    destinations.check_out(out)
    destinations.check_page(report)
    destinations.check_checkpoint(checkpoint)
    locks = options.once_each("--lock", map(_parse_lock, lock or ()))
    limits = options.given(gap=gap, iterations=iterations, seconds=seconds, file=checkpoint)
    special = max_entropy + bool(entropy or l2)
    if special > 1 or (special and (limits or locks or method != "auto")):
        raise HedgerowError(
            "--max-entropy, and --entropy with --l2, are methods of their own: give no "
            "other, and no limits, locks or checkpoint"
        )
    with announcing_compilation():
        reading = options.reading(header, labels, decimal, sheet)
        game = load_for(resolve(source, max_nodes, **reading), method, max_nodes)
        if destinations.is_export(out):
            check_exportable(game)
        _check_before_solving(game, line, ranges, as_json)
        try:
            with progress_bar(game) as progress:
                if max_entropy:
                    solution = hr.equilibria.max_entropy(game)
                elif entropy or l2:
                    solution = hr.equilibria.regularised(game, entropy, l2)
                else:
                    goal = Goal(gap, iterations, seconds, progress, checkpoint, threads)
                    solution = pursue(game, goal, method, seed, locks)
        except Interrupted as interrupt:
            solution = interrupt.solution
        # Saving comes first, so that nothing that goes wrong in showing can lose the work.
        destinations.write_out(solution, out)
        with surviving():
            show_reading(source, game, as_json)
            (print_json if as_json else print_answer)(solution, ranges, everything, line)
        destinations.write_report(solution, report, line)
    if solution.stopped_short:
        tell(f"warning: {solution.shortfall()}")
    return STOPPED_SHORT if solution.stopped_short else 0


def _check_before_solving(game: "Game", line: str, ranges: bool, quiet: bool) -> None:
    if ranges and game.kind != "matrix":
        raise HedgerowError("--ranges is for matrix games")
    if game.kind == "holdem":
        from hedgerow.games.poker.lines import follow_to_decision

        spot = cast("Holdem", game)
        if line:
            follow_to_decision(spot, line)
        spot.check_memory(spot.memory())
        if not quiet and spot.memory() > LARGE_SPOT:
            tell(f"This spot takes {spot.memory() / MB:,.0f} MB.")
    elif line:
        raise HedgerowError("--line is for hold'em here: for a tree, use it with hedgerow report")


def _parse_lock(text: str) -> tuple[str, dict[str, float]]:
    from hedgerow.files.numerals import parse_number

    infoset, equals, mix = text.rpartition("=")
    if not equals or not mix.strip():
        raise HedgerowError(
            f'cannot read the lock {brief(text)}: write, say, "K=bet" or "K=bet:0.3,check:0.7"'
        )
    parts = [part.rpartition(":") if ":" in part else (part, "", "1") for part in mix.split(",")]
    pairs = ((action.strip(), parse_number(chance)) for action, _, chance in parts)
    chances = options.once_each(f"the lock {brief(text)}", pairs)
    if None in chances.values():
        raise HedgerowError(f"the lock {brief(text)} has a probability that is not a number")
    return infoset.strip(), {action: float(chance or 0) for action, chance in chances.items()}
