"""Printing through Rich, which knows what each kind of console can show."""

import sys
from collections.abc import Iterator

from rich.console import Console, ConsoleOptions, Group, RenderableType
from rich.segment import Segment

# A pipe has no width, so lines are not folded to a terminal's.
PIPE_WIDTH = 200


def print_parts(*parts: RenderableType) -> None:
    """Print on standard output. No text is taken for markup."""
    width = None if sys.stdout.isatty() else PIPE_WIDTH
    Console(highlight=False, markup=False, emoji=False, width=width).print(_Trimmed(*parts))


class _Trimmed(Group):
    """The parts, without the spaces that pad a table's lines."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Segment]:
        for line in console.render_lines(Group(*self.renderables), options, pad=False):
            while line and not _is_painted(line[-1]):
                text, style, control = line.pop()
                if text.rstrip():
                    line.append(Segment(text.rstrip(), style, control))
                    break
            yield from line
            yield Segment.line()


def _is_painted(segment: Segment) -> bool:
    return sys.stdout.isatty() and bool(segment.style and segment.style.bgcolor)
