"""Hashes of code as it is in memory, with all that it reaches, that agree between processes.

No file is read, so an edit made since the import changes nothing. Nor does moving a function.
"""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, singledispatch
from opcode import opmap
from types import CodeType, FunctionType, ModuleType
from typing import get_args

import numpy as np

# What belongs to these is known by its name alone.
LIBRARIES = sys.stdlib_module_names | {"llvmlite", "numba", "numpy", "scipy"}
# A module whose top level teaches Numba something keeps its own code under this name.
MODULE_CODE = "MODULE_CODE"
LOAD_GLOBAL, EXTENDED_ARG = opmap["LOAD_GLOBAL"], opmap["EXTENDED_ARG"]


def fingerprint(*values: object) -> str:
    """A hash of the values, and of the constants, closures, globals and helpers that they reach."""
    digest = hashlib.sha256()
    # A thing met again is known by its turn. Holding it keeps its id from being reused.
    met: dict[int, tuple[int, object]] = {}

    def absorb(value: object) -> None:
        if isinstance(value, (str, bytes, int, float, complex, type(None))):
            digest.update(f"{value!r},".encode())
        elif id(value) in met:
            digest.update(f"#{met[id(value)][0]},".encode())
        else:
            if not isinstance(value, (tuple, frozenset, CodeType)):  # Python may merge equal ones.
                met[id(value)] = len(met), value
            digest.update(f"{type(value).__name__}(".encode())
            for part in parts_of(value):
                absorb(part)
            digest.update(b")")

    absorb(values)
    return digest.hexdigest()


def records_among(values: Iterable[object]) -> list[type]:
    """Those that are classes of named tuples."""
    return [kind for kind in values if isinstance(kind, type) and issubclass(kind, tuple)]


@singledispatch
def parts_of(value: object) -> Iterable[object]:
    """What a value's behaviour rests on."""
    attributes = getattr(value, "__dict__", {})
    if "__wrapped__" in attributes:  # Such as a function that Numba compiles.
        return attributes["__wrapped__"], attributes.get("targetoptions")
    if _in_library(type(value).__module__):
        return [re.sub(r" at 0x\w+", "", repr(value))]
    return type(value), attributes


@parts_of.register
def _function(function: FunctionType) -> Iterator[object]:
    code, scope = function.__code__, function.__globals__
    if _in_library(function.__module__ or ""):
        yield from (function.__module__, function.__qualname__)
        return
    yield from (code, function.__defaults__, function.__kwdefaults__, scope.get(MODULE_CODE))
    read, attributes = _names(code)
    reached = [scope.get(name) for name in read]
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # The cell is still empty.
            reached.append(cell.cell_contents)
    opened = set()
    for value in reached:  # The list grows: a module of the user's gives each name that is used.
        if isinstance(value, ModuleType) and not (value in opened or _in_library(value.__name__)):
            opened.add(value)
            reached += [vars(value).get(name) for name in attributes]
        yield value


@parts_of.register
@cache
def _code(code: CodeType) -> Iterable[object]:
    shape = code.co_argcount, code.co_kwonlyargcount, code.co_exceptiontable
    return [fingerprint(code.co_code, code.co_consts, code.co_names, shape)]


@parts_of.register
def _class(kind: type) -> Iterable[object]:
    if _in_library(kind.__module__):
        return kind.__module__, kind.__qualname__
    if issubclass(kind, tuple):  # Numba sees a named tuple's fields, and none of its methods.
        held = [part for hint in kind.__annotations__.values() for part in (hint, *get_args(hint))]
        layout = [getattr(kind, name, None) for name in ("_fields", "_field_defaults")]
        return kind.__name__, layout, records_among(held)
    members = {
        name: member
        for name, member in vars(kind).items()
        if not name.startswith("__") or isinstance(member, FunctionType)
    }
    return kind.__name__, kind.__bases__, members


@parts_of.register
def _module(module: ModuleType) -> Iterable[object]:
    return [module.__name__]


@parts_of.register
def _array(array: np.ndarray | np.generic) -> Iterable[object]:
    return str(array.dtype), array.shape, hashlib.sha256(array.tobytes()).digest()


@parts_of.register
def _sequence(items: tuple | list) -> Iterable[object]:
    return type(items), *items


@parts_of.register
def _set(items: set | frozenset) -> Iterable[object]:
    return sorted(map(fingerprint, items))


@parts_of.register
def _mapping(items: Mapping) -> Iterable[object]:
    return items.items()


def _in_library(module: str) -> bool:
    return module.partition(".")[0] in LIBRARIES


@cache
def _names(code: CodeType) -> tuple[list[str], list[str]]:
    """The globals that the code and any nested in it read, and all the names that they use."""
    read, used, operand = set(), set(code.co_names), 0
    # The module `dis` would do this too, but adds tens of milliseconds to every start.
    for operation, byte in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == LOAD_GLOBAL:
            read.add(code.co_names[(operand | byte) >> 1])
        operand = (operand | byte) << 8 if operation == EXTENDED_ARG else 0
    for nested in code.co_consts:
        if isinstance(nested, CodeType):
            read.update(_names(nested)[0])
            used.update(_names(nested)[1])
    return sorted(read), sorted(used)
