"""Results on standard output, and complaints on standard error."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from hedgerow.errors import FileError, HedgerowError
from hedgerow.files.disk import check_writable, is_stream, same_file

if TYPE_CHECKING:
    from rich.console import RenderableType


BAD_INPUT, STOPPED_SHORT, INTERRUPTED = 2, 3, 130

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
