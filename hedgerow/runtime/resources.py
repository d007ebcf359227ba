"""How much memory a job may take."""

from contextlib import suppress
from pathlib import Path

import psutil

from hedgerow.errors import TooLargeError, setting


def available_memory() -> int:
    """The bytes that are free, within any container's limit and HEDGEROW_MEMORY_MB."""
    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError):
        limit = int(Path("/sys/fs/cgroup/memory.max").read_text())
        free = min(free, limit - psutil.Process().memory_info().rss)
    return min(free, 10**6 * setting("HEDGEROW_MEMORY_MB", 2**40))


def check_memory(needed: float, what: str, advice: str = "") -> None:
    """Refuse to allocate more bytes than are free."""
    if needed > 10**6 and needed > (free := available_memory()):
        sizes = f"needs {needed / 1e9:,.2f} GB, and {free / 1e9:,.2f} GB are free"
        raise TooLargeError(f"{what} {sizes}{f': {advice}' if advice else ''}")
