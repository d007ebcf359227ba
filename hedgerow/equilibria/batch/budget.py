"""The memory that the jobs on one machine share."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from hedgerow.runtime.resources import available_memory

# A Dask worker pauses at 80% of its limit on memory, so jobs keep to less.
DASK_SHARE = 0.7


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
    """What this process may use if it is a Dask worker."""
    with suppress(KeyError, ValueError):
        if limit := sys.modules["distributed"].get_worker().memory_manager.memory_limit:
            return int(DASK_SHARE * limit)
    return sys.maxsize
