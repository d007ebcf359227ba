"""Running kernels on several cores.

Kernels release the GIL, so a plain thread pool serves. Numba's own `parallel=True` survives neither
a fork nor two Python threads.
"""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import Any

from hedgerow.errors import setting, whole

# The name of the threads that `run_apart` starts.
APART = "hedgerow-native"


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


def run_apart(function: Callable[..., Any], calls: Sequence[tuple[Any, ...]]) -> list[Any]:
    """The results of long native calls, each made on a thread that Ctrl-C can walk away from."""

    def run(future: Future[Any], arguments: tuple[Any, ...]) -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    futures: list[Future[Any]] = [Future() for _ in calls]
    jobs = zip(futures, calls, strict=True)
    threads = [threading.Thread(target=run, args=job, name=APART, daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        while thread.is_alive():
            thread.join(0.1)
    return [future.result() for future in futures]


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since a forked child inherits no threads."""
    return ThreadPoolExecutor(256, "hedgerow")
