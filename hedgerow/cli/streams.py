"""Standard output and error that outlive their reader, as in `| head` or a closed terminal."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

# What a write gives when its reader has left. Windows says EINVAL.
READER_LEFT = (errno.EPIPE, errno.EINVAL)


class Forgiving(io.TextIOWrapper):
    """A stream that drops what it cannot write, so that the command still saves its work."""

    error: OSError | None = None

    def write(self, text: str) -> int:
        with self._forgiving():
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with self._forgiving():
            super().flush()

    @contextmanager
    def _forgiving(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self.error = error
            with open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self.fileno())


def make_forgiving() -> None:
    """Replace both streams, for every writer: `print`, Rich and Typer."""
    sys.stdout, sys.stderr = _forgiving(sys.stdout), _forgiving(sys.stderr)


def is_lost(stream: TextIO) -> bool:
    """Whether what is written to it goes nowhere."""
    return isinstance(stream, Forgiving) and stream.error is not None


def fault(stream: TextIO) -> str | None:
    """Why text was lost, unless its reader simply wanted no more."""
    stream.flush()
    error = stream.error if isinstance(stream, Forgiving) else None
    return error.strerror if error and error.errno not in READER_LEFT else None


def _forgiving(stream: TextIO | None) -> Forgiving:
    if stream is None:  # The command was started with it closed.
        return Forgiving(open(os.devnull, "wb"), errors="backslashreplace")
    return Forgiving(stream.buffer, stream.encoding, "backslashreplace", line_buffering=True)
