"""`hr.solve_many`: many games, on local processes or any executor, saved as they finish."""

import io
import os
import re
import tempfile
import warnings
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, as_completed
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from hedgerow.equilibria.batch.workers import LocalWorkers, MemoryBudget
from hedgerow.equilibria.dispatch import pursue
from hedgerow.equilibria.goal import Goal
from hedgerow.equilibria.saving import load_solution, read_solution, restore_game, write_solution
from hedgerow.equilibria.solution import Solution
from hedgerow.errors import BatchWarning, ConvergenceWarning, HedgerowError, brief, unknown, whole
from hedgerow.files.archive import digest
from hedgerow.files.disk import naming, replacing
from hedgerow.games.sources import is_path, load
from hedgerow.runtime.resources import cores

LIMITS = ("gap", "iterations", "seconds")
OPTIONS = (*LIMITS, "method", "seed", "locked", "max_nodes")
_BUDGET = MemoryBudget()


@dataclass(frozen=True)
class Failure:
    """Stands in a batch's results for a job that gave no solution."""

    name: str
    error: str
    converged = False

    def summary(self) -> dict[str, Any]:
        """As `Solution.summary`."""
        return {"game": self.name, "converged": False, "error": self.error}


@dataclass(frozen=True)
class Job:
    """All that a worker needs. `source` is a name, a file's (name, bytes), or a game's record."""

    name: str
    source: Any
    options: dict[str, Any]
    memory: int = 0
    threads: int = 1
    parent: int = field(default_factory=os.getpid)

    def file(self, folder: Any) -> Path:
        """Its result's file, named after the game and everything that shapes the answer."""
        method = self.options.get("method")
        rule = re.sub(" at 0x[0-9a-f]+", "", repr(getattr(method, "rule", method)))
        key = digest([self.source, self.options | {"method": rule}])
        stem = re.sub("[^A-Za-z0-9]+", "-", self.name).strip("-")[-60:]
        return Path(folder) / f"{stem}-{key[:16]}.hedgerow"


def solve_many(
    sources: Iterable[Any],
    executor: Executor | None = None,
    out: Any = None,
    *,
    workers: int | None = None,
    **options: Any,
) -> list[Any]:
    """Solve each source. Returns the solutions in order, with a `Failure` for any job that failed.

    Args:
        executor: Any `concurrent.futures.Executor`, or a Dask client. Its workers need no shared
            disk, and each job takes one core. By default, local processes.
        out: A folder to save each solution in as it arrives. A rerun takes from there those whose
            game and options are unchanged.
        workers: How many local processes. By default one for each core.
        options: Arguments for `hr.solve`: gap, method, iterations, seconds, seed, locked,
            max_nodes.
    """
    found = dict(solve_each(sources, executor, out, workers, options))
    results = [found[index] for index in range(len(found))]
    for result in results:
        if isinstance(result, Failure):
            warnings.warn(f"{result.name}: {result.error}", BatchWarning, stacklevel=2)
        elif not result.converged:
            note = f"{result.game.name}: {result.shortfall()}"
            warnings.warn(note, ConvergenceWarning, stacklevel=2)
    return results


def summary_frame(results: Iterable[Any]) -> Any:
    """A batch's results as one DataFrame, with a row for each."""
    import pandas as pd

    return pd.DataFrame([result.summary() for result in results])


def solve_each(
    sources: Iterable[Any], executor: Any, out: Any, workers: int | None, options: dict[str, Any]
) -> Iterator[tuple[int, Any]]:
    """Each job's position and result, as soon as it has one."""
    if isinstance(sources, str | os.PathLike):
        raise HedgerowError(f"sources must be a list, not the single source {brief(sources)}")
    for option in options.keys() - set(OPTIONS):
        raise unknown("option", option, OPTIONS)
    options = {name: value for name, value in options.items() if value is not None}
    _goal(options)
    if out is not None:
        with naming(out):
            os.makedirs(out, exist_ok=True)

    jobs = {}
    for index, source in enumerate(sources):
        try:
            # The command line puts off making a spot, so that a bad one fails alone.
            job = _job(source() if isinstance(source, partial) else source, options)
        except HedgerowError as error:
            name = str(source) if isinstance(source, str | os.PathLike) else f"source {index}"
            yield index, Failure(name, str(error))
            continue
        if finished := _saved(job, out):
            yield index, finished
        else:
            jobs[index] = job
    if jobs:
        yield from _run(jobs, executor, out, workers)


def _run(
    jobs: dict[int, Job], executor: Any, out: Any, workers: int | None
) -> Iterator[tuple[int, Any]]:
    with ExitStack() as stack:
        threads = 1
        if executor is None:
            count = min(cores() if workers is None else whole("workers", workers), len(jobs))
            executor = stack.enter_context(LocalWorkers(count))
            threads = max(cores() // count, 1) if workers is None else 1
        elif hasattr(executor, "get_executor"):
            executor = executor.get_executor(pure=False)
        futures = {
            executor.submit(run_job, replace(job, threads=threads)): index
            for index, job in jobs.items()
        }
        stack.callback(lambda: [future.cancel() for future in futures])
        for future in as_completed(list(futures)):
            index = futures.pop(future)
            yield index, _collected(jobs[index], future, out)


def run_job(job: Job) -> bytes:
    """On a worker: solve, and return the solution as it would be saved."""
    if os.getpid() != job.parent:
        import scipy.linalg  # noqa: F401  (its BLAS must be loaded to be limited)
        from threadpoolctl import threadpool_limits

        threadpool_limits(job.threads)
    with _BUDGET.reserve(job.memory), tempfile.TemporaryDirectory() as folder:
        source = job.source
        if isinstance(source, dict):
            source = restore_game(source)
        elif isinstance(source, tuple):
            source = Path(folder) / job.source[0]
            source.write_bytes(job.source[1].tobytes())
        settings = {name: value for name, value in job.options.items() if name not in LIMITS}
        try:
            solution = pursue(source, _goal(job.options, job.threads), **settings)
        except HedgerowError as error:
            raise HedgerowError(str(error).replace(f"{source}: ", "")) from None
        stream = io.BytesIO()
        write_solution(solution, stream)
        return stream.getvalue()


def _goal(options: dict[str, Any], threads: int = 1) -> Goal:
    return Goal(threads=threads, **{name: options[name] for name in LIMITS if name in options})


def _job(source: Any, options: dict[str, Any]) -> Job:
    """Files are parsed, and names flattened, on the workers. A spot is read here for its size."""
    if is_path(source) and Path(source).suffix.lower() != ".toml":
        with naming(source):
            data = np.frombuffer(Path(source).expanduser().read_bytes(), np.uint8)
        return Job(str(source), (Path(source).name, data), options, 20 * len(data))
    if isinstance(source, str) and not is_path(source):
        return Job(source, source, options)
    game = load(source, max_nodes=options.get("max_nodes"))
    # Beside the solver's arrays, the solution is held once more as the bytes to send.
    memory = 2 * game.memory() if game.kind == "holdem" else 30 * getattr(game, "entries", 0)
    return Job(game.name, game.record(), options, memory)


def _saved(job: Job, out: Any) -> Solution | None:
    """The job's earlier result, unless it is missing or damaged."""
    with suppress(HedgerowError):
        return None if out is None else load_solution(job.file(out))
    return None


def _collected(job: Job, future: Any, out: Any) -> Solution | Failure:
    try:
        data = future.result()
    except Exception as error:  # Whatever one job raises, the others go on.
        known = isinstance(error, HedgerowError)
        return Failure(job.name, str(error) if known else f"{type(error).__name__}: {error}")
    if out is not None:
        with replacing(job.file(out)) as stream:
            stream.write(data)
    return read_solution(io.BytesIO(data))
