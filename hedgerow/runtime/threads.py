"""Running kernels on several cores.

Kernels release the GIL, so a plain thread pool serves. Numba's own `parallel=True` survives neither
a fork nor two Python threads.
"""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from hedgerow.errors import setting, whole
from hedgerow.runtime.resources import cores

# The name of the threads that `run_apart` starts.
APART = "hedgerow-native"
MAX_THREADS = 256
# A wait with no end cannot be interrupted on Windows, so it is made in steps of this many seconds.
WAKE_INTERVAL = 0.1

Result = TypeVar("Result")
Arguments = tuple[object, ...]


def thread_count(threads: int | None = None) -> int:
    """`threads`, or else HEDGEROW_THREADS, or else every core."""
    return setting("HEDGEROW_THREADS", cores()) if threads is None else whole("threads", threads)


def run_together(function: Callable[..., object], calls: Sequence[Arguments]) -> None:
    """Make each call on a thread of its own, the first on this one."""
    futures = [_pool(os.getpid()).submit(function, *arguments) for arguments in calls[1:]]
    try:
        function(*calls[0])
    finally:
        for future in futures:
            future.exception()  # Waits: no thread may outlive the arrays that it works on.
    for future in futures:
        future.result()


def run_apart(function: Callable[..., Result], calls: Sequence[Arguments]) -> list[Result]:
    """The results of long native calls, each made on a thread that Ctrl-C can walk away from."""

    def run(future: Future[Result], arguments: Arguments) -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    futures: list[Future[Result]] = [Future() for _ in calls]
    jobs = zip(futures, calls, strict=True)
    threads = [threading.Thread(target=run, args=job, name=APART, daemon=True) for job in jobs]
    for thread in threads:
        thread.start()
    for thread in threads:
        while thread.is_alive():
            thread.join(WAKE_INTERVAL)
    return [future.result() for future in futures]


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since a forked child inherits no threads."""
    return ThreadPoolExecutor(MAX_THREADS, "hedgerow")
