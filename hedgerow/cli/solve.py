"""`hedgerow solve`."""

from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from hedgerow.cli import options
from hedgerow.cli.output import (
    STOPPED_SHORT,
    announcing_compilation,
    check_outputs,
    progress_bar,
    show,
    show_json,
    tell,
)
from hedgerow.errors import GameError, HedgerowError, brief

# `--json` includes the strategies, and the text says whether they are unique, up to these sizes.
JSON_SEQUENCES, UNIQUE_ENTRIES = 20_000, 2_500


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
    import hedgerow as hr
    from hedgerow.equilibria.dispatch import load_for, pursue
    from hedgerow.equilibria.goal import Goal
    from hedgerow.equilibria.solution import Interrupted
    from hedgerow.games.sources import resolve

    check_outputs([source], out, report, checkpoint)
    if out and Path(out).suffix.lower() in (".xlsx", ".html", ".tsv", ".efg", ".nfg", ".png"):
        raise HedgerowError("--out writes .csv, .json or a saved solution, and --report a page")
    locks = options.once_each("--lock", map(_parse_lock, lock or ()))
    limits = options.given(gap=gap, iterations=iterations, seconds=seconds, file=checkpoint)
    special = max_entropy + bool(entropy or l2)
    if special > 1 or (special and (limits or locks or method != "auto")):
        raise HedgerowError(
            "--max-entropy, and --entropy with --l2, are methods of their own: give no "
            "other, and no limits, locks or checkpoint"
        )
    with announcing_compilation():
        reading = options.given(header=header, labels=labels, decimal=decimal, sheet=sheet)
        game = load_for(resolve(source, max_nodes, **reading), method, max_nodes)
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
        if out:
            as_table = Path(out).suffix.lower() in (".csv", ".json")
            (solution.export if as_table else solution.save)(out)
        (_print_json if as_json else _print)(solution, ranges, everything, line)
        if report:
            solution.report(report, line)
    if not solution.converged:
        tell(f"warning: {solution.shortfall()}")
    return 0 if solution.converged else STOPPED_SHORT


def _check_before_solving(game: Any, line: str, ranges: bool, quiet: bool) -> None:
    if ranges and game.kind != "matrix":
        raise HedgerowError("--ranges is for matrix games")
    if game.kind == "holdem":
        from hedgerow.games.poker.lines import follow_to_decision

        if line:
            follow_to_decision(game, line)
        game.check_memory(game.memory())
        if not quiet and game.memory() > 1e8:
            tell(f"This spot takes {game.memory() / 1e6:,.0f} MB.")
    elif line:
        raise HedgerowError("--line is for hold'em here: for a tree, use it with hedgerow report")


def _print(solution: Any, ranges: bool, everything: bool, line: str) -> None:
    from hedgerow.reports.terminal import ROWS, show_ranges, show_solution

    show(show_solution(solution, None if everything else ROWS, [line]))
    if solution.locked and solution.converged:
        value, cost = float(solution.unlocked.value), float(solution.lock_cost)
        doubt = float(solution.gap + solution.unlocked.gap)
        margin = f", give or take {doubt:.2g}" * (doubt > 100 * solution.game.rounding)
        show(f"\nWithout the locks the value is {value:.6g}: they cost {cost:.6g}{margin}.")
    small = solution.game.kind == "matrix" and solution.game.entries <= UNIQUE_ENTRIES
    if ranges or (small and solution.method in ("lp", "max-entropy") and not solution.locked):
        with nullcontext() if ranges else suppress(GameError):
            show(*show_ranges(solution.equilibria, ranges))


def _print_json(solution: Any, ranges: bool, everything: bool, line: str) -> None:
    from hedgerow.games.formats.strategies import as_dicts

    game, result = solution.game, solution.summary()
    if game.kind == "holdem":
        result["exploitability_percent_of_pot"] = 100 * solution.exploitability / game.pot
        if game.stack:
            here = solution.at(line)
            result["frequencies"] = {action: here.overall[action] for action in here.actions}
    short = game.kind != "holdem" and sum(space.size for space in game.spaces) <= JSON_SEQUENCES
    if everything or short:
        result["strategies"] = as_dicts(game, solution.strategies)
    if ranges:
        spans = zip(game.labels, solution.equilibria.ranges, strict=True)
        result |= {
            "unique": solution.equilibria.unique,
            "ranges": [dict(zip(names, ends.tolist(), strict=True)) for names, ends in spans],
        }
    show_json(result)


def _parse_lock(text: str) -> tuple[str, dict[str, Any]]:
    infoset, equals, mix = text.rpartition("=")
    if not equals or not mix.strip():
        raise HedgerowError(
            f'cannot read the lock {brief(text)}: write, say, "K=bet" or "K=bet:0.3,check:0.7"'
        )
    parts = [part.rpartition(":") if ":" in part else (part, "", "1") for part in mix.split(",")]
    from hedgerow.files.numerals import parse_number

    chances = {action.strip(): parse_number(chance) for action, _, chance in parts}
    if None in chances.values():
        raise HedgerowError(f"the lock {brief(text)} has a probability that is not a number")
    return infoset.strip(), {action: float(chance or 0) for action, chance in chances.items()}
