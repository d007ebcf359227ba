"""`hedgerow check`."""

import zipfile
from typing import Annotated, Any

from typer import Argument, Option

from hedgerow.cli import options
from hedgerow.cli.output import announcing_compilation, show, show_json


def check(
    source: options.Source,
    strategy_file: Annotated[
        str, Argument(help="One strategy or both, as a table, .json or a saved solution.")
    ],
    player: Annotated[
        int | None, Option(min=0, max=1, help="Whose strategy it is, if the file does not say.")
    ] = None,
    max_nodes: options.MaxNodes = None,
    header: options.Header = None,
    labels: options.Labels = None,
    decimal: options.Decimal = None,
    sheet: options.Sheet = None,
    as_json: options.Json = False,
) -> None:
    """How exploitable a strategy of yours is, and the best reply to it."""
    import hedgerow as hr
    from hedgerow.games.formats.strategies import as_dicts

    reading = options.given(header=header, labels=labels, decimal=decimal, sheet=sheet)
    game = hr.load(source, max_nodes=max_nodes, **reading)
    with announcing_compilation():
        strategies = _read(game, strategy_file, player)
        figures, meetings = {}, {}
        for seat, strategy in strategies.items():
            reply, figures[("lower", "upper")[seat]] = hr.best_response(game, strategy, seat)
            meetings[seat] = (reply, strategy) if seat else (strategy, reply)
        figures = _exploitability(game, {name: float(bound) for name, bound in figures.items()})
        if as_json:
            replies = {1 - seat: as_dicts(game, pair)[1 - seat] for seat, pair in meetings.items()}
            about = {"game": game.name, "players": list(strategies)}
            show_json({**about, **figures, "best_replies": replies})
        else:
            _print(game, figures, meetings)


def _read(game: Any, path: str, player: int | None) -> dict[int, Any]:
    import hedgerow as hr
    from hedgerow.games.formats.strategies import read_strategies

    if not zipfile.is_zipfile(path) or path.lower().endswith(".xlsx"):
        return read_strategies(game, path, player)
    saved = hr.Solution.load(path).strategies
    return {seat: game.strategy(seat, saved[seat]) for seat in (0, 1) if player in (None, seat)}


def _exploitability(game: Any, bounds: dict[str, float]) -> dict[str, Any]:
    """A lone strategy is measured against the game's value, which a solution only brackets."""
    import hedgerow as hr

    if len(bounds) == 2:
        gap = max(bounds["upper"] - bounds["lower"], 0.0)
        return bounds | {"gap": gap, "exploitability": gap / 2}
    solution, (own,) = hr.solve(game), bounds.values()
    tighter = max if "lower" in bounds else min
    found = solution.lower, solution.value, solution.upper
    low, value, high = (tighter(float(number), own) for number in found)
    least, most = sorted([abs(low - own), abs(high - own)])
    ranges = {"value_bounds": [low, high], "exploitability_bounds": [least, most]}
    return {**bounds, "value": value, "exploitability": most, **ranges}


def _print(game: Any, figures: dict[str, Any], meetings: dict[int, Any]) -> None:
    from hedgerow.reports.poker import situation_chart
    from hedgerow.reports.terminal import ROWS, labelled, show_chart, show_strategies, title
    from hedgerow.reports.wording import figure

    def text(name: str) -> str:
        low, high = figures.get(f"{name}_bounds", [figures[name]] * 2)
        ends = [low, high] if high - low > 100 * game.rounding else [figures[name]]
        return " to ".join(figure(end, game.spread, 8) for end in ends)

    alone = "gap" not in figures
    meanings = {
        "lower": "is what player 0's strategy guarantees",
        "upper": "is the most that player 1's strategy concedes",
        "value": "is the game's value",
        "gap": "",
        "exploitability": "is what a best reply gains over that" if alone else "is half the gap",
    }
    lines = [(name, f"{text(name)} {words}") for name, words in meanings.items() if name in figures]
    show(title(game), labelled(lines))
    for player, pair in meetings.items():
        show(f"\nThe best reply to player {player}'s strategy:")
        if game.kind != "holdem":
            show(*show_strategies(game, pair, ROWS, [1 - player]))
        elif game.stack:
            show(*show_chart(situation_chart(game.situation(pair, [] if player else ["check"]))))
