"""Running kernels on several cores.

Kernels release the GIL, so a plain thread pool serves. Numba's own `parallel=True` survives neither
a fork nor two Python threads.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import Any

from hedgerow.errors import setting, whole


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def thread_count(threads: int | None = None) -> int:
    """`threads`, or else HEDGEROW_THREADS, or else every core."""
    return setting("HEDGEROW_THREADS", cores()) if threads is None else whole("threads", threads)


def run_together(function: Callable[..., Any], calls: Sequence[tuple[Any, ...]]) -> None:
    """Make each call on a thread of its own, the first on this one."""
    futures = [_pool(os.getpid()).submit(function, *arguments) for arguments in calls[1:]]
    try:
        function(*calls[0])
    finally:
        errors = [future.exception() for future in futures]
    for error in filter(None, errors):
        raise error


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since a forked child inherits no threads."""
    return ThreadPoolExecutor(256, "hedgerow")
