"""The `hedgerow` command, and what its exit status means."""

import os
import sys
import threading
import warnings
from typing import Annotated, Any

import typer

import hedgerow
from hedgerow.cli import batch, check, forecast, games, minimax, play, report, solve
from hedgerow.cli.output import BAD_INPUT, INTERRUPTED, tell
from hedgerow.errors import HedgerowError
from hedgerow.runtime.threads import APART

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    solve.solve,
    minimax.minimax,
    check.check,
    games.games,
    play.play,
    batch.batch,
    forecast.forecast,
    report.report,
):
    app.command()(command)


@app.callback(invoke_without_command=True)
def root(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Certified equilibria of two-player zero-sum games. Try: hedgerow solve kuhn

    The exit status is 0 on success, 2 on bad input, and 3 if a run stopped short of its target.
    """
    if context.invoked_subcommand is None:
        print(f"hedgerow {hedgerow.__version__}" if version else context.get_help())


def main() -> None:
    """Run the command line."""
    warnings.showwarning = _show_warning
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        status = app(standalone_mode=False, prog_name="hedgerow")
    except (HedgerowError, ImportError, typer.TyperException) as error:
        tell(f"error: {error.format_message() if hasattr(error, 'format_message') else error}")
        status = BAD_INPUT
    except MemoryError:
        tell("error: there is not enough memory for this game")
        status = BAD_INPUT
    except (KeyboardInterrupt, typer.Abort):
        status = INTERRUPTED
    if status == INTERRUPTED:
        tell("interrupted: anything saved so far is kept, and a batch with --out resumes from it")
    if any(thread.name == APART for thread in threading.enumerate()):
        # Ctrl-C walked away from HiGHS, which would crash if the interpreter shut down under it.
        sys.stdout.flush()
        os._exit(status or 0)
    sys.exit(status or 0)


def _show_warning(message: Any, *details: Any, **more: Any) -> None:
    tell(f"warning: {message}")
