"""Results on standard output, and progress and complaints on standard error."""

import json
import math
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hedgerow.errors import FileError

BAD_INPUT, STOPPED_SHORT, INTERRUPTED = 2, 3, 130


def tell(message: str) -> None:
    """One line on standard error."""
    text = " ".join(message.splitlines())
    safe = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    print(safe, file=sys.stderr, flush=True)


def show(*parts: Any) -> None:
    """Print for a person. A pipe has no width, so lines are not folded to a terminal's."""
    from hedgerow.reports.terminal import rendered

    print(rendered(*parts, width=None if sys.stdout.isatty() else 200), flush=True)


def show_json(result: Any) -> None:
    """Print for a program. Exact fractions become floats."""
    print(json.dumps(result, default=float, allow_nan=False))


def check_outputs(inputs: list[Any], *outputs: str | None) -> None:
    """Refuse, before any work, an output that cannot be written or that is a file in use."""
    from hedgerow.files.disk import check_writable

    taken = [os.path.realpath(path) for path in inputs if os.path.exists(path)]
    for path in filter(None, outputs):
        check_writable(path)
        if os.path.realpath(path) in taken:
            raise FileError(f"{path}: this command already uses that file, so choose another")
        taken.append(os.path.realpath(path))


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
def progress_bar(game: Any) -> Iterator[Any]:
    """A callback for `hr.solve`, on a terminal. The bar runs over the logarithm of the gap."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

    columns = BarColumn(16), TextColumn("{task.description}", markup=False), TimeElapsedColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task, widest = bar.add_task("solving", total=None), 0.0

    def update(iteration: int, gap: float, target: float) -> None:
        nonlocal widest
        text, done = f"iteration {iteration:,}", 0.0
        if 0 < gap < math.inf:
            widest = max(widest, gap, 2 * target)
            done = math.log(widest / gap) / math.log(widest / max(target, 1e-300))
            text += _distance(game, gap, target)
        bar.update(task, description=text, total=1, completed=min(done, 0.99))

    with bar:
        yield update


def _distance(game: Any, gap: float, target: float) -> str:
    from hedgerow.reports.wording import pot_share

    if game.kind == "holdem":
        return f", exploitability {pot_share(game, gap)}, target {50 * target / game.pot:.3g}%"
    return f", gap {gap:.3g}, target {target:.3g}"
