"""Solutions and solvers to and from files, each with its game."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from importlib import import_module
from typing import IO, Any

import numpy as np

from hedgerow.equilibria.solution import Check, Solution
from hedgerow.errors import FileError, TooLargeError
from hedgerow.files.archive import digest, holds, read_archive, write_archive
from hedgerow.files.disk import Kind, naming, replacing

# The only classes that a file can name, by the module that has them.
GAMES = {
    "matrix": ("games.sequence.matrix", "MatrixGame"),
    "tree": ("games.sequence.tree", "TreeGame"),
    "holdem": ("games.poker.spot", "Holdem"),
    "visited": ("games.visited", "VisitedGame"),
}
SOLUTIONS = {
    "Solution": "solution",
    "Estimate": "solution",
    "Match": "matches.match",
    "Proof": "minimax",
    "Regularised": "refinements.regularisation",
}

SOLUTION = Kind("a saved solution", lambda path: holds(path) in SOLUTIONS)
CHECKPOINT = Kind("a checkpoint", lambda path: holds(path) == "Solver")


def save_solution(solution: Solution, path: Any) -> None:
    """Write a solution."""
    with replacing(path, SOLUTION) as stream:
        write_solution(solution, stream)


def write_solution(solution: Solution, stream: IO[bytes]) -> None:
    """Write a solution to an open file."""
    content = {field.name: getattr(solution, field.name) for field in fields(solution)}
    content["game"] = solution.game.record()
    content["strategies"] = [strategy.record() for strategy in solution.strategies]
    write_archive(stream, {"holds": type(solution).__name__, **content})


def load_solution(path: Any) -> Solution:
    """Open a solution, or take the solution so far from a saved solver."""
    with naming(path), open(path, "rb") as stream:
        return read_solution(stream)


def read_solution(stream: IO[bytes]) -> Solution:
    """Read a solution from an open file."""
    with _unpacking():
        content = read_archive(stream)
        held = content.pop("holds")
        if held == "Solver":
            return _solver(content, None, None).solution()
        game = content["game"] = restore_game(content["game"])
        content["strategies"] = [game.restore_strategy(p, content["strategies"][p]) for p in (0, 1)]
        history = [Check(*line) for line in content.pop("history")]
        content = {
            name: tuple(value) if isinstance(value, list) else value
            for name, value in content.items()
        }
        kind = getattr(import_module(f"hedgerow.equilibria.{SOLUTIONS[held]}"), held)
        solution = kind(history=history, **content)
        if not solution.is_sound():
            raise ValueError("its figures do not hang together")
        return solution


def save_solver(solver: Any, path: Any) -> None:
    """Write a solver."""
    content = {"holds": "Solver", "game": solver.game.record(), **_settings(solver)}
    content |= {
        "iterations": solver.iterations,
        "target": solver.target,
        "history": solver.history,
        "state": solver.engine.state(),
    }
    with replacing(path, CHECKPOINT) as stream:
        write_archive(stream, content)


def load_solver(path: Any, method: Any, source: Any) -> Any:
    """Open a solver."""
    with solver_record(path) as record:
        return _solver(record, method, source)


@contextmanager
def solver_record(path: Any) -> Iterator[dict[str, Any]]:
    """What `save_solver` wrote. Any fault in making use of it is reported as the file's."""
    with naming(path), open(path, "rb") as stream, _unpacking():
        record = read_archive(stream)
        if record["holds"] != "Solver":
            raise FileError("it holds a finished solution, and not a solver that could go on")
        yield record


def restore_solver(solver: Any, record: dict[str, Any]) -> None:
    """Bring a new solver to where a record of the same run left off."""
    # A matrix or a tree is the same game under any name.
    mine, saved = solver.game.record(), record["game"]
    if digest(mine | {"name": ""}) != digest(saved | {"name": ""}):
        name = saved.get("name") or f"hold'em on {saved['board']}"
        changed = ", or of this one before it changed" * (name == solver.game.name)
        raise FileError(
            f"it is a checkpoint of another game ({name}){changed}: choose another file"
        )
    for name, value in _settings(solver).items():
        if digest(value) != digest(record[name]):
            label = "rule's parameters" if name == "rule" else name
            raise FileError(f"it was run with the {label} {record[name]!r}: give the same to go on")
    solver.engine.restore(record["state"])
    if any(np.isnan(x.sum()) for x in record["state"].values() if isinstance(x, np.ndarray)):
        raise ValueError("its state holds NaN")
    for strategy in solver.engine.strategies():
        strategy.game.restore_strategy(strategy.player, strategy.record())
    solver.target, solver.iterations = float(record["target"]), int(record["iterations"])
    solver.history = [Check(*line) for line in record["history"]]


def restore_game(record: dict[str, Any]) -> Any:
    """The game of a `Game.record`."""
    module, name = GAMES[record["kind"]]
    return getattr(import_module(f"hedgerow.{module}"), name).restore(record)


def _settings(solver: Any) -> dict[str, Any]:
    rule = solver.engine.rule
    numbers = [*map(float, rule.parameters), float(rule.slots), float(rule.averaging)]
    return {"method": solver.method, "rule": numbers, "locked": solver.locked, "seed": solver.seed}


def _solver(content: dict[str, Any], method: Any, source: Any) -> Any:
    from hedgerow.equilibria.iterative.solver import Solver
    from hedgerow.equilibria.methods import is_named

    if method is None and not is_named(content["method"]):
        raise FileError(
            f"it was run with your own rule {content['method']!r}: pass that as the method"
        )
    game = restore_game(content["game"])
    if content["game"]["kind"] == "visited":
        game = game.with_rules(source)
    solver = Solver(game, method or content["method"], content["seed"], locked=content["locked"])
    restore_solver(solver, content)
    return solver


@contextmanager
def _unpacking() -> Iterator[None]:
    """Whatever goes wrong in making sense of a file, the file is the cause."""
    try:
        yield
    except (FileError, TooLargeError, IsADirectoryError, PermissionError):
        raise
    except Exception as error:
        cause = str(error) or type(error).__name__
        raise FileError(
            f"this is damaged, cut short, or not a file that Hedgerow saved ({cause[:100]})"
        ) from None
