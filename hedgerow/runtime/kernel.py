"""Kernels: Python functions that Numba compiles on first use and caches on disk.

Three things set a kernel apart from a plain `numba.njit` function:

- Defining one imports nothing, and a small job can run it as ordinary Python (`sized`).
- `using` rebinds the globals it calls, so a driver is written once and compiled for each rule
  with the rule inlined. Passing the rule as an argument would defeat Numba's cache.
- Its cache entry is named after the source of every module it can reach. Numba alone checks only
  the kernel's own file, and keeps stale code when a callee changes.
"""

import hashlib
import re
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property, update_wrapper
from pathlib import Path
from types import FunctionType
from typing import Any

from hedgerow.runtime.fingerprint import parts_of

# Loading Numba takes about as long as interpreting this many simple steps.
INTERPRETER_BUDGET = 300_000
_interpreted, _compiling = 0, 0.0

# Each is called when Numba starts to compile, which it does only if its cache has no entry.
compile_listeners: list[Callable[[], None]] = []


class Kernel:
    """A function compiled on first call. See `kernel`."""

    def __init__(self, function: Any, options: dict[str, Any], bindings: dict[str, Any]) -> None:
        update_wrapper(self, function)
        self.function = function
        self._options = options
        self._bindings = bindings
        self._variants: dict[tuple[Any, ...], Kernel] = {}

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)

    def __reduce__(self) -> str:
        return self.function.__qualname__

    def sized(self, steps: float) -> Callable[..., Any]:
        """The kernel for a job of `steps` steps: interpreted until that costs more than Numba.

        Only for kernels that call no others and are not `fast`, so both forms agree to the bit.
        """
        global _interpreted
        _interpreted += int(steps)
        worth_it = _interpreted >= INTERPRETER_BUDGET or (steps > 100 and "numba" in sys.modules)
        return self.compiled if worth_it else self.function

    def interpreted(self, **bindings: Any) -> Any:
        """The plain Python function, with some globals replaced.

        Kernels that it calls stay compiled.
        """
        source = self.function
        scope = source.__globals__ | bindings
        return FunctionType(source.__code__, scope, None, source.__defaults__, source.__closure__)

    def using(self, **bindings: Any) -> "Kernel":
        """This kernel with placeholders filled, in itself and in all that it calls.

        A placeholder is a global that is no kernel: a constant, or a function with no body.
        """
        return self._using(tuple((self._bindings | bindings).items()))

    @cached_property
    def compiled(self) -> Any:
        """The Numba dispatcher. Keep it at hand where a call must cost under a microsecond."""
        dispatcher = self._link()
        bound = [value for value in self._bindings.values() if isinstance(value, Kernel)]
        if all(part.function.__module__.startswith("hedgerow.") for part in (self, *bound)):
            with suppress(RuntimeError):  # Numba found no folder that it may write to.
                dispatcher.enable_caching()
        return dispatcher

    @cached_property
    def callee(self) -> Any:
        """The dispatcher that other kernels call. It skips the wrappers that Python needs."""
        return self._link(no_cfunc_wrapper=True, no_cpython_wrapper=True)

    @cache  # noqa: B019  (kernels live as long as their modules)
    def _using(self, offered: tuple[tuple[str, Any], ...]) -> "Kernel":
        """Offers that differ only in what this kernel never reaches share one variant."""
        bindings = dict(offered)
        used = {name: bindings[name] for name in sorted(self._reach(bindings) & bindings.keys())}
        variant = Kernel(self.function, self._options, used)
        return self._variants.setdefault(tuple(used.items()), variant)

    def _globals(self, bindings: dict[str, Any]) -> dict[str, Any]:
        scope = self.function.__globals__
        found = {name: scope.get(name) for name in self.function.__code__.co_names}
        open_names = [
            name for name in bindings if name in found and not isinstance(found[name], Kernel)
        ]
        return found | {name: bindings[name] for name in open_names}

    def _reach(self, bindings: dict[str, Any]) -> set[str]:
        found = self._globals(bindings)
        callees = [value for value in found.values() if isinstance(value, Kernel)]
        return set(found).union(*(callee._reach(bindings) for callee in callees))

    def _link(self, **options: Any) -> Any:
        numba = _numba()
        scope = {
            name: value for name, value in self._bindings.items() if not isinstance(value, Kernel)
        }
        for name, value in self._globals(self._bindings).items():
            if isinstance(value, Kernel):
                scope[name] = value.using(**self._bindings).callee
        linked = self.interpreted(**scope)
        identity = f"{self._identity()} {numba.config.BOUNDSCHECK}".encode()
        linked.__qualname__ = f"{linked.__name__}_{hashlib.sha256(identity).hexdigest()[:12]}"
        return numba.njit(nogil=True, error_model="numpy", **self._options, **options)(linked)

    def _identity(self) -> str:
        module = self.function.__module__
        bindings = [
            (name, value._identity() if isinstance(value, Kernel) else value)
            for name, value in self._bindings.items()
        ]
        return f"{module}.{self.function.__qualname__} {_fingerprint(module)} {bindings}"


@parts_of.register
def _parts(kernel: Kernel) -> tuple[object, ...]:
    return kernel.function, kernel._options, kernel._bindings


def kernel(
    function: Callable[..., Any] | None = None,
    *,
    inline: bool = False,
    fast: bool = False,
    allocates: bool = False,
    slices: bool = False,
) -> Any:
    """Decorator: compile a function with Numba on first use, without the GIL.

    `inline` folds it into its callers. `fast` lets sums be reordered, so that they vectorise, and
    assumes no NaN. Unless it `allocates`, it may not create arrays, and counts no references.
    One that returns `slices` of its arguments is pasted into its callers, which Numba requires.
    """
    flags = {"contract", "nnan", "nsz", "reassoc"} if fast else False
    options: dict[str, Any] = {"forceinline": inline, "fastmath": flags, "_nrt": allocates}
    options["inline"] = "always" if slices else "never"
    if function is None:
        return lambda function: Kernel(function, options, {})
    return Kernel(function, options, {})


def clock() -> float:
    """Seconds that stand still while Numba compiles."""
    return time.monotonic() - _compiling


@cache
def _numba() -> Any:
    import numba
    from numba.core import event

    class Announcer(event.Listener):
        """Numba compiles under one lock, so these calls nest and never overlap."""

        starts: list[float] = []  # noqa: RUF012

        def on_start(self, event: Any) -> None:
            self.starts.append(time.monotonic())
            for listener in compile_listeners:
                listener()

        def on_end(self, event: Any) -> None:
            global _compiling
            seconds = time.monotonic() - self.starts.pop()
            _compiling += 0 if self.starts else seconds

    event.register("numba:compile", Announcer())
    return numba


@cache
def _fingerprint(module: str) -> str:
    """A hash of a Hedgerow module and of those that it imports at its top level."""
    if not module.startswith("hedgerow."):
        return ""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    imported = re.findall(rb"^from (hedgerow\.[\w.]+) import", source, flags=re.MULTILINE)
    parts = [_fingerprint(name.decode()).encode() for name in imported]
    return hashlib.sha256(b"".join([source, *parts])).hexdigest()
