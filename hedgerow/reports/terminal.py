"""Solutions on a terminal. Users' words go in as `Text`, so that none is read as markup."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from hedgerow.games.poker.cards.deck import CLASSES
from hedgerow.reports.listing import Line, strategy_lines
from hedgerow.reports.poker import Chart, action_colours, charts_of, is_aggressive
from hedgerow.reports.wording import as_shown, headline, printable

ROWS, CELL = 24, 5


def as_text(solution: Any) -> str:
    """What `hedgerow solve` prints, without the colour."""
    return rendered(show_solution(solution), width=100, color_system=None, force_jupyter=False)


def rendered(*parts: Any, **settings: Any) -> str:
    """The parts as a `Console` with these settings would print them, less trailing spaces."""
    console = Console(highlight=False, markup=False, emoji=False, **settings)
    with console.capture() as captured:
        console.print(Group(*parts))
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def show_solution(solution: Any, rows: int | None = ROWS, line: Any = ()) -> Group:
    """The headline, and the strategies in the game's own words."""
    solution = as_shown(solution)
    game = solution.game
    parts: list[Any] = [title(game), labelled(headline(solution))]
    charts = charts_of(solution, line)
    for chart in charts:
        parts += show_chart(chart)
    if not charts and game.kind != "holdem":
        parts += show_strategies(game, solution.strategies, rows)
    return Group(*parts)


def title(game: Any) -> Text:
    """A game's name and size."""
    return Text.assemble((printable(game.name), "bold"), f": {game.describe()}")


def labelled(lines: Iterable[tuple[str, str]]) -> Table:
    """Lines of a label and a text."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="cyan")
    table.add_column(overflow="fold")
    for label, text in lines:
        table.add_row(Text(label), Text(text))
    return table


def tabulate(header: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1) -> Table:
    """A table whose first `words` columns are text, and the rest figures."""
    table = Table(box=None, pad_edge=False, header_style="cyan")
    for at, name in enumerate(header):
        table.add_column(Text(name), justify="left" if at < words else "right", overflow="fold")
    for row in rows:
        table.add_row(*map(Text, row))
    return table


def show_strategies(
    game: Any, strategies: Any, rows: int | None, players: Sequence[int] = (0, 1)
) -> Iterator[Any]:
    """A table for each player. Action values are player 0's."""
    for player, (lines, note) in enumerate(strategy_lines(game, strategies, rows)):
        if player not in players or not lines:
            continue
        yield Text(f"\nPlayer {player} ({('maximises', 'minimises')[player]})", "bold")
        if game.kind == "matrix":
            header = (("row", "column")[player], "probability", "value")
            yield tabulate(header, [(line.action, line.probability, line.value) for line in lines])
        else:
            yield tabulate(("information set", *Line._fields[1:]), lines, words=2)
        if note:
            yield Text(f"... and {note}", "dim")


def show_chart(chart: Chart) -> Iterator[Text]:
    """The 13 x 13 grid. Colour shows each class's mix, and a number says it without colour."""
    title, actions, frequencies, overall = chart
    styles = [
        f"{'black' if int(colour[3:5], 16) > 128 else 'bright_white'} on {colour}"
        for colour in action_colours(actions)
    ]
    yield Text(f"\n{title}", "bold")
    shares = zip(actions, overall, styles, strict=True)
    yield Text(" ").join(Text(f" {action} {share:.1%} ", style) for action, share, style in shares)
    counted = [at for at, action in enumerate(actions) if is_aggressive(action)] or [-1]
    percentages = [f"{100 * share:.0f}" for share in frequencies[:, counted].sum(axis=1)]
    for start in range(0, 169, 13):
        for texts, absent in ((CLASSES, " ."), (percentages, "")):
            cells = range(start, start + 13)
            painted = (_cell(texts[at], frequencies[at], styles, absent) for at in cells)
            yield Text(" ", no_wrap=True).join(painted)
    named = " or ".join(actions[at] for at in counted)
    yield Text(f"Under each hand: the percentage of {named}.", "dim")


def _cell(text: str, mix: np.ndarray, styles: list[str], absent: str) -> Text:
    """Text whose letters share out the actions' colours as the mix does."""
    if np.isnan(mix[0]):
        return Text(absent.ljust(CELL), "dim")
    actions = np.searchsorted(mix.cumsum(), (np.arange(CELL) + 0.5) / CELL).clip(0, len(mix) - 1)
    letters = zip(f" {text}".ljust(CELL), actions, strict=True)
    return Text.assemble(*((letter, styles[action]) for letter, action in letters))


def show_ranges(equilibria: Any, in_full: bool) -> Iterator[Any]:
    """Whether a matrix game's equilibrium is unique, and if asked how far each action can vary."""
    if equilibria.unique:
        yield "\nThis is the only equilibrium."
    elif not in_full:
        yield "\nThere are other equilibria: see --ranges and --max-entropy."
    else:
        yield "\nThere are other equilibria. Over all of them:"
        sides = zip(("row", "column"), equilibria.game.labels, equilibria.ranges, strict=True)
        for role, labels, ends in sides:
            rows = [
                (printable(label), f"{low:.4f}", f"{high:.4f}")
                for label, (low, high) in zip(labels, ends, strict=True)
                if high
            ]
            yield tabulate((role, "least", "most"), rows)
