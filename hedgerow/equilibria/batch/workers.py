"""Local worker processes, and the memory that the jobs on a machine share."""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any

from hedgerow.errors import HedgerowError
from hedgerow.runtime.resources import available_memory


class MemoryBudget:
    """Makes a job wait until it fits beside those that are running. One alone always may try."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._taken = self._total = 0

    @contextmanager
    def reserve(self, size: int) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: not self._taken or self._taken + size <= self._total)
            if not self._taken:
                self._total = min(available_memory(), _worker_limit())
            self._taken += size
        try:
            yield
        finally:
            with self._changed:
                self._taken -= size
                self._changed.notify_all()


def _worker_limit() -> int:
    """What this process may use if it is a Dask worker, which pauses at 80% of its limit."""
    with suppress(KeyError, ValueError):
        if limit := sys.modules["distributed"].get_worker().memory_manager.memory_limit:
            return int(0.7 * limit)
    return sys.maxsize


class LocalWorkers(ThreadPoolExecutor):
    """Runs `function(job)` in processes, a pool of one each, so that a crash costs only its job.

    They are loky's, which do not import the user's script again and so need no `__main__` guard.
    """

    def __init__(self, workers: int) -> None:
        super().__init__(workers)
        self._budget = MemoryBudget()
        self._pools: dict[int, Any] = {}
        self._closed = False

    def submit(self, function: Callable[..., Any], job: Any) -> Future[Any]:  # type: ignore[override]
        return super().submit(self._run, function, job)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closed = True
        super().shutdown(False, cancel_futures=True)
        for pool in list(self._pools.values()):
            pool.shutdown(kill_workers=True)

    def _run(self, function: Callable[..., Any], job: Any) -> Any:
        from loky import ProcessPoolExecutor

        thread = threading.get_ident()
        with self._budget.reserve(job.memory):
            if self._closed:
                raise HedgerowError("the batch was stopped")
            if thread not in self._pools:
                self._pools[thread] = ProcessPoolExecutor(1, initializer=_ignore_interrupt)
            try:
                return self._pools[thread].submit(function, job).result()
            except BrokenExecutor:
                del self._pools[thread]
                raise HedgerowError("its worker process died, perhaps for lack of memory") from None


def _ignore_interrupt() -> None:
    """Ctrl-C reaches every process on the terminal, and is the parent's to act on."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
