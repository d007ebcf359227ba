"""A job: one game and its options, as data that can be sent to a worker, and how it is run."""

import io
import os
import re
import tempfile
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import NamedTuple, TypedDict, cast

import numpy as np
from threadpoolctl import threadpool_limits

from hedgerow.equilibria.batch.budget import MemoryBudget
from hedgerow.equilibria.batch.sweeps import VariedSpot
from hedgerow.equilibria.dispatch import pursue
from hedgerow.equilibria.goal import Goal
from hedgerow.equilibria.methods import method_of
from hedgerow.equilibria.saving import write_solution
from hedgerow.errors import HedgerowError, checked_seed, unknown
from hedgerow.files.archive import digest
from hedgerow.files.disk import located, naming
from hedgerow.games.formats.endings import TABLE_OPTIONS, TABLES
from hedgerow.games.kinds import restore_game, savable
from hedgerow.games.mixes import Locks
from hedgerow.games.sources import Option, Source, is_path, load, resolve
from hedgerow.learners.rule import Rule

# Bytes of memory that a job is expected to take, for each byte of its file.
PER_FILE_BYTE = 20
# The letters of the game's name, and of the hash, in the name of a job's file.
NAME_LETTERS, HASH_LETTERS = 60, 16

# Shared by the jobs that run on the threads of one process.
_BUDGET = MemoryBudget()


class Options(TypedDict, total=False):
    """The arguments of `hr.solve`, and those of `hr.load` for a table, that a batch passes on."""

    gap: float | None
    iterations: int | None
    seconds: float | None
    method: object
    seed: int | None
    locked: Locks | None
    max_nodes: int | None
    header: bool | None
    labels: bool | None
    decimal: str | None
    sheet: str | None
    cells: str | None
    pairs: bool | None


class SentFile(NamedTuple):
    """A file's name and bytes, since a worker may not share the disk."""

    name: str
    content: np.ndarray


@dataclass(frozen=True)
class Job:
    """All that a worker needs. `source` is a name, a file, or a game's record."""

    name: str
    source: str | SentFile | dict[str, object]
    options: Options
    memory: int = 0
    threads: int = 1
    parent: int = field(default_factory=os.getpid)

    def file_name(self) -> str:
        """For its result: the game's name, and a hash of everything that shapes the answer."""
        method = self.options["method"]
        identity = method.fingerprint if isinstance(method, Rule) else repr(method)
        key = digest([self.source, {**self.options, "method": identity}])
        stem = re.sub("[^A-Za-z0-9]+", "-", self.name).strip("-")[-NAME_LETTERS:]
        return f"{stem}-{key[:HASH_LETTERS]}.hedgerow"


def checked_options(options: Options) -> Options:
    """Those that are set, in one spelling. A bad one is refused before any job is run."""
    known = list(Options.__annotations__)
    if strangers := sorted(options.keys() - set(known)):
        raise unknown("option", strangers[0], known)
    given = cast(Options, {name: value for name, value in options.items() if value is not None})
    method = method_of(given.get("method", "auto"))
    given["method"] = method.rule if isinstance(method.rule, Rule) else method.name
    checked_seed(given.get("seed"))
    _goal(given)
    return given


def make_job(source: Source | VariedSpot, options: Options) -> Job:
    """Files are parsed, and names flattened, on the workers. A spot is read here for its size."""
    if isinstance(source, str | os.PathLike) and is_path(source):
        path = located(source)
        if path.suffix.lower() != ".toml":
            with naming(source):
                file = SentFile(path.name, np.frombuffer(path.read_bytes(), np.uint8))
            return Job(str(source), file, options, PER_FILE_BYTE * len(file.content))
    elif isinstance(source, str):
        return Job(source, source, options)
    whole = source.read() if isinstance(source, VariedSpot) else source
    game = load(whole, max_nodes=options.get("max_nodes"))
    # Beside the solver's arrays, the solution is held once more as the bytes to send.
    return Job(game.name, savable(game).record(), options, 2 * game.memory())


def run_job(job: Job) -> bytes:
    """On a worker: solve, and return the solution as it would be saved."""
    if os.getpid() != job.parent:
        import_module("scipy.linalg")  # Its BLAS must be loaded to be limited.
        threadpool_limits(job.threads)
    options = job.options
    settings = options.get("seed"), options.get("locked"), options.get("max_nodes")
    with _BUDGET.reserve(job.memory):
        solution = pursue(_unpacked(job), _goal(options, job.threads), options["method"], *settings)
        stream = io.BytesIO()
        write_solution(solution, stream)
        return stream.getvalue()


def _unpacked(job: Job) -> Source:
    if not isinstance(job.source, SentFile):
        return restore_game(job.source) if isinstance(job.source, dict) else job.source
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / job.source.name
        path.write_bytes(job.source.content.data)
        wanted = TABLE_OPTIONS if path.suffix.lower() in TABLES else ()
        reading = {
            name: cast(Option, value) for name, value in job.options.items() if name in wanted
        }
        try:
            return resolve(path, job.options.get("max_nodes"), **reading)
        except HedgerowError as error:
            raise HedgerowError(str(error).replace(f"{path}: ", "")) from None


def _goal(options: Options, threads: int = 1) -> Goal:
    limits = options.get("gap"), options.get("iterations"), options.get("seconds")
    return Goal(*limits, threads=threads)
