"""Hearing a request to stop: Ctrl-C, SIGTERM from a scheduler, or SIGHUP from a closed terminal."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

# Windows has no SIGHUP.
TERMINATIONS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]

_cleanups: list[Callable[[], None]] = []


@contextmanager
def held_interrupt() -> Iterator[list[int]]:
    """Note a request to stop in the list given, so that no iteration is left half done.

    The block should see it, save its work and leave. If the signal would have ended the process,
    it does so then. If it would have raised `KeyboardInterrupt`, that is for the caller to raise.
    A signal that the program ignores or handles itself is left alone.
    """
    heard: list[int] = []
    usual = signal.SIG_DFL, signal.default_int_handler, _interrupt
    handlers = {
        number: signal.signal(number, lambda number, frame: heard.append(number))
        for number in _handled_by(usual, [signal.SIGINT, *TERMINATIONS])
    }
    try:
        yield heard
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for number in heard:
            if handlers[number] is _interrupt:
                _ignore_repeats()
            elif handlers[number] is signal.SIG_DFL:
                _end_by(number)


def interrupt_on_termination() -> None:
    """From now on, make SIGTERM and SIGHUP act as Ctrl-C does. For a program's entry point."""
    for number in _handled_by((signal.SIG_DFL,), TERMINATIONS):
        signal.signal(number, _interrupt)


@contextmanager
def cleaning_up(cleanup: Callable[[], None]) -> Iterator[None]:
    """Call `cleanup` on leaving the block, or before a held signal ends the process inside it."""
    _cleanups.append(cleanup)
    try:
        yield
    finally:
        _cleanups.remove(cleanup)
        cleanup()


def _handled_by(handlers: tuple[object, ...], numbers: list[int]) -> list[int]:
    """Those of the signals that have one of these handlers. Only the main thread may set any."""
    if threading.current_thread() is not threading.main_thread():
        return []
    return [number for number in numbers if signal.getsignal(number) in handlers]


def _interrupt(number: int, frame: FrameType | None) -> None:
    _ignore_repeats()
    raise KeyboardInterrupt


def _ignore_repeats() -> None:
    """Shells and supervisors often signal twice, and the second must not cut the saving short."""
    for number in _handled_by((_interrupt,), TERMINATIONS):
        signal.signal(number, signal.SIG_IGN)


def _end_by(number: int) -> None:
    for cleanup in reversed(_cleanups):
        cleanup()
    signal.raise_signal(number)
