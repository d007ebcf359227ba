"""Results on standard output, and progress and complaints on standard error."""

import json
import math
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, cast

from hedgerow.errors import FileError, HedgerowError
from hedgerow.files.disk import check_writable, is_stream, same_file

if TYPE_CHECKING:
    from rich.console import RenderableType

    from hedgerow.games.game import Game
    from hedgerow.games.poker.spot import Holdem

BAD_INPUT, STOPPED_SHORT, INTERRUPTED = 2, 3, 130
BAR_WIDTH, NEARLY_DONE = 16, 0.99

# The errors that the command went on after. Each makes its exit status `BAD_INPUT`.
survived: list[str] = []


def tell(message: str) -> None:
    """One line on standard error."""
    text = " ".join(message.splitlines())
    safe = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    print(safe, file=sys.stderr, flush=True)


def show(*parts: "RenderableType") -> None:
    """Print for a person."""
    from hedgerow.cli.console import print_parts

    print_parts(*parts)


def show_json(result: object) -> None:
    """Print for a program. Exact fractions become floats."""
    print(json.dumps(result, default=float, allow_nan=False))


@contextmanager
def surviving() -> Iterator[None]:
    """Around each output of a command: if it fails, say so and go on to the others."""
    try:
        yield
    except (HedgerowError, MemoryError) as error:
        lack = isinstance(error, MemoryError)
        survived.append("there is not enough memory for one of the outputs" if lack else str(error))
        tell(f"error: {survived[-1]}")


def check_outputs(inputs: Iterable[str], *outputs: str | None) -> None:
    """Refuse, before any work, an output that cannot be written or that is a file in use."""
    taken = list(inputs)
    for path in outputs:
        if path is None:
            continue
        if not path:
            raise FileError("the name of a file to write is empty")
        check_writable(path)
        if not is_stream(path) and any(same_file(path, other) for other in taken):
            raise FileError(f"{path}: this command already uses that file, so choose another")
        taken.append(path)


def check_ending(path: str | None, *endings: str) -> None:
    """Refuse a name that would misdescribe what is written."""
    if path and not path.lower().endswith(endings):
        raise FileError(f"{path}: this is written as {' or '.join(endings)}")


@contextmanager
def announcing_compilation() -> Iterator[None]:
    """Say once that the wait is for the compiler."""
    from hedgerow.runtime.kernel import compile_listeners

    def announce() -> None:
        compile_listeners.clear()
        tell("Compiling for this machine. The result is cached where possible.")

    compile_listeners.append(announce)
    yield
    compile_listeners.clear()


@contextmanager
def progress_bar(game: "Game") -> Iterator[Callable[[int, float, float], None] | None]:
    """A callback for `hr.solve`, on a terminal. The bar runs over the logarithm of the gap."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = (
        BarColumn(BAR_WIDTH),
        TextColumn("{task.description}", markup=False),
        TimeElapsedColumn(),
    )
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task, widest = bar.add_task("solving", total=None), 0.0

    def update(iteration: int, gap: float, target: float) -> None:
        nonlocal widest
        text, done = f"iteration {iteration:,}", 0.0
        if 0 < gap < math.inf:
            widest = max(widest, gap, 2 * target)
            start, end = math.log(widest), math.log(max(target, sys.float_info.min))
            done = (start - math.log(gap)) / (start - end)
            text += _distance(game, gap, target)
        bar.update(task, description=text, total=1, completed=min(done, NEARLY_DONE))

    with bar:
        yield update


def _distance(game: "Game", gap: float, target: float) -> str:
    from hedgerow.reports.wording import pot_share

    if game.kind == "holdem":
        spot = cast("Holdem", game)
        percentage = 100 * (target / 2) / spot.pot
        return f", exploitability {pot_share(spot, gap)}, target {percentage:.3g}%"
    return f", gap {gap:.3g}, target {target:.3g}"
