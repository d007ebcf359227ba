"""`hedgerow batch`."""

import itertools
import math
import re
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from hedgerow.cli import options
from hedgerow.cli.output import BAD_INPUT, STOPPED_SHORT, check_outputs, show, show_json, tell
from hedgerow.errors import HedgerowError, TooLargeError, brief

MAX_JOBS = 100_000
COLUMNS = ("game", "value", "lower", "upper", "gap", "converged", "iterations", "method", "error")


def batch(
    sources: Annotated[list[str], Argument(metavar="GAME...", help="Names and files.")],
    sweep: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=VALUES",
            help="Vary a parameter of a name or spot: stack=5,10 or ranks=3..8. Repeatable.",
        ),
    ] = None,
    flops: Annotated[
        str | None,
        Option(
            metavar="LIST",
            help="Boards for a hold'em spot: a file with one a line, or Qs7h2h,Kd8s3c.",
        ),
    ] = None,
    out: Annotated[
        str | None,
        Option(
            metavar="FOLDER",
            help="Save each solution and results.csv here. A rerun skips what is done.",
        ),
    ] = None,
    workers: Annotated[
        int | None, Option(help="Local processes. By default one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler instead.")
    ] = None,
    gap: options.Gap = None,
    method: options.Method = "auto",
    iterations: options.Iterations = None,
    seconds: options.Seconds = None,
    seed: options.Seed = None,
    max_nodes: options.MaxNodes = None,
    as_json: options.Json = False,
) -> int:
    """Solve many games, and gather them into one table."""
    from hedgerow.equilibria.batch.jobs import solve_each
    from hedgerow.files.delimited import write_csv

    axes = options.once_each("--sweep", map(_parse_sweep, sweep or ()))
    if flops:
        axes["board"] = _boards(flops)
    if len(sources) * math.prod(map(len, axes.values())) > MAX_JOBS:
        raise TooLargeError(f"a batch may have up to {MAX_JOBS:,} jobs")
    changes = [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]
    names, jobs = zip(*itertools.starmap(_varied, itertools.product(sources, changes)), strict=True)
    limits = {"gap": gap, "iterations": iterations, "seconds": seconds}
    settings = limits | {"method": method, "seed": seed, "max_nodes": max_nodes}
    table = out and Path(out) / "results.csv"
    if table and table.exists():
        check_outputs(sources, str(table))
    rows: dict[int, dict[str, Any]] = {}
    with ExitStack() as stack:
        client = scheduler and stack.enter_context(_connect(scheduler))
        for index, result in solve_each(jobs, client, out, workers, settings):
            rows[index] = result.summary() | {"game": names[index]}
            tell(f"[{len(rows)}/{len(jobs)}] {names[index]}: {rows[index].get('error', 'done')}")
    ordered = [rows[index] for index in sorted(rows)]
    if table:
        write_csv(table, COLUMNS, ([row.get(column) for column in COLUMNS] for row in ordered))
    if as_json:
        show_json({"results": ordered})
    else:
        _print(ordered)
    failed = any("error" in row for row in ordered)
    return BAD_INPUT if failed else 0 if all(row["converged"] for row in ordered) else STOPPED_SHORT


def _print(rows: list[dict[str, Any]]) -> None:
    from hedgerow.reports.terminal import tabulate
    from hedgerow.reports.wording import printable

    lines = []
    for row in rows:
        figures = [
            f"{row[name]:.{digits}g}" if row.get(name) is not None else ""
            for name, digits in (("value", 8), ("gap", 2))
        ]
        state = "failed" if "error" in row else "" if row["converged"] else "stopped short"
        lines.append((printable(row["game"]), *figures, row.get("method", ""), state))
    show(tabulate(("game", "value", "gap", "method", ""), lines))


def _parse_sweep(text: str) -> tuple[str, Any]:
    name, _, values = (part.strip() for part in text.partition("="))
    if span := re.fullmatch(r"(\d{1,9})\.\.(\d{1,9})", values):
        if numbers := range(int(span[1]), int(span[2]) + 1):
            return name, numbers
    elif re.fullmatch(r"\d{1,15}(\.\d+)?(\s*,\s*\d{1,15}(\.\d+)?)*", values):
        return name, [float(value) if "." in value else int(value) for value in values.split(",")]
    raise HedgerowError(
        f"cannot read the sweep {brief(text)}: write, say, stack=5,10,15 or ranks=3..8"
    )


def _boards(flops: str) -> list[str]:
    from hedgerow.files.disk import naming, read_text
    from hedgerow.games.sources import is_path

    is_file = is_path(flops) or Path(flops[:200]).is_file()
    with naming(flops):
        lines = read_text(flops).splitlines() if is_file else flops.split(",")
        boards = [line.strip(' \t,;"') for line in lines if not line.startswith("#")]
        if not any(boards):
            raise HedgerowError("there are no boards")
    return list(filter(None, boards))


def _varied(source: str, changes: dict[str, Any]) -> tuple[str, Any]:
    """A job's name, and its source or a function that makes it."""
    from hedgerow.games.names import split_name
    from hedgerow.games.sources import is_path

    if not changes:
        return source, source
    if source.lower().endswith(".toml"):
        from hedgerow.games.formats.spots import read_spot

        return f"{source} ({_listed(changes, ', ')})", partial(read_spot, source, **changes)
    if "board" in changes or is_path(source) or source.startswith("openspiel:"):
        raise HedgerowError(
            f"{source} cannot be varied so: --flops takes a .toml spot, and --sweep that "
            "or a built-in name"
        )
    name, parameters = split_name(source)
    varied = f"{name}({_listed(parameters | changes, ',')})"
    return varied, varied


def _listed(settings: dict[str, Any], separator: str) -> str:
    return separator.join(f"{key}={value}" for key, value in settings.items())


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise HedgerowError(
            "--scheduler needs Dask: install Hedgerow with its extra `cluster`"
        ) from None
    try:
        return Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise HedgerowError(f"cannot reach a Dask scheduler at {address}: {error}") from None
