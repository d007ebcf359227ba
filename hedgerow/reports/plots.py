"""Plots. Each draws on the axes given, or on new ones, and returns them."""

from typing import Any

import numpy as np

from hedgerow.errors import HedgerowError, whole
from hedgerow.reports.wording import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#f0e442")
PLAYERS = ("row player", "column player")


def plot_solution(solution: Any, ax: Any = None) -> Any:
    """The convergence, or the strategies if nothing was iterated."""
    iterated = len(solution.history) > 1 and solution.certified
    plot = plot_gap if iterated or solution.game.kind == "holdem" else plot_strategies
    return plot(solution, ax)


def plot_gap(solution: Any, ax: Any = None) -> Any:
    """The gap by iteration. A match also has its envelope: the regret bounds over the rounds."""
    ax, matched = _axes(ax), hasattr(_solution(solution), "marks")
    steps, _, _, gaps = np.array(solution.history).T
    if matched:
        steps, gaps = solution.marks, solution.gaps
    steps, gaps = np.maximum(steps, 1), np.maximum(gaps, 1e-16 * (solution.game.spread or 1))
    ax.loglog(steps, gaps, "-" if matched else ".-", color=COLOURS[0], label="gap")
    if matched and np.isfinite(solution.bound_paths).all():
        promised = solution.bound_paths.sum(axis=0) / steps
        ax.loglog(steps, promised, "--", color=COLOURS[1], label="what theory promises")
    if 0 < solution.target < np.inf:
        ax.axhline(solution.target, color="grey", linestyle=":", label="target")
    title = f"{solution.game.name}: {solution.method}"
    return _finish(ax, title, "round" if matched else "iteration", "upper - lower")


def plot_regret(played: Any, ax: Any = None) -> Any:
    """Regret against its bound, for a match, or for a learner made with `history=True`."""
    if hasattr(played, "marks"):
        steps = played.marks
        curves = list(zip(PLAYERS, played.regret_paths, played.bound_paths, strict=True))
    else:
        _, regrets, bounds = zip(*_history(played), strict=True)
        if played.is_bandit:
            raise HedgerowError("a bandit learner cannot see its regret: plot a match from hr.play")
        steps, curves = np.arange(len(regrets)) + 1, [(type(played).__name__, regrets, bounds)]
    ax = _axes(ax)
    for colour, dashes, (name, regrets, bounds) in zip(COLOURS, ("--", ":"), curves, strict=False):
        ax.plot(steps, regrets, color=colour, label=name)
        if np.isfinite(bounds).all():
            ax.plot(steps, bounds, dashes, color=colour, label=f"{name}'s bound")
    return _finish(ax, "Regret", "round", "regret")


def plot_weights(played: Any, player: int = 0, ax: Any = None) -> Any:
    """Weights over time, of a match's player, a learner with `history=True`, or a forecast."""
    if hasattr(played, "marks"):
        weights, names, across = _path(played.paths, player), played.game.labels[player], "round"
    elif hasattr(played, "names"):
        weights, names, across = played.weights, played.names, "row"
    else:
        weights = np.array([step.strategy for step in _history(played)])
        names, across = range(played.n), "round"
    steps = getattr(played, "marks", np.arange(len(weights)) + 1)
    ax, every = _axes(ax), max(len(steps) // 4000, 1)
    heaviest = np.sort(np.argsort(-np.nanmean(abs(weights), axis=0))[: len(COLOURS) - 1])
    for colour, at in zip(COLOURS, heaviest, strict=False):
        ax.plot(steps[::every], weights[::every, at], color=colour, label=_literal(names[at]))
    if len(heaviest) < weights.shape[1]:
        rest = np.delete(weights[::every], heaviest, axis=1)
        ax.plot(steps[::every], rest.sum(axis=1), color="grey", label=f"the other {rest.shape[1]}")
    return _finish(ax, "Weights", across, "weight")


def plot_simplex(match: Any, player: int = 0, ax: Any = None) -> Any:
    """The path of a player with three actions: each round's strategy, and the running average."""
    if not hasattr(match, "paths"):
        raise HedgerowError("there is no path to plot: pass a match, from hr.play")
    path, average = _path(match.paths, player), _path(match.average_paths, player)
    if path.shape[1] != 3:
        raise HedgerowError(
            f"the simplex plot is for 3 actions, and this player has {path.shape[1]}"
        )
    ax, corners = _axes(ax), np.array([[0, 0], [1, 0], [0.5, 3**0.5 / 2]])
    ax.fill(*corners.T, fill=False, edgecolor="grey")
    ax.plot(*(path @ corners).T, color=COLOURS[4], linewidth=0.8, label="last iterate")
    ax.plot(*(average @ corners).T, color=COLOURS[0], label="average")
    ax.plot(*average[-1] @ corners, "o", color=COLOURS[0])
    for corner, name in zip(corners, match.game.labels[player], strict=True):
        offset = (0, 6 if corner[1] else -14)
        ax.annotate(_literal(name), corner, offset, textcoords="offset points", ha="center")
    ax.set(aspect="equal", ylim=(-0.08, 0.95))
    ax.set_axis_off()
    return _finish(ax, f"{match.game.name}: the {PLAYERS[player]}", "", "")


def plot_strategies(solution: Any, ax: Any = None) -> Any:
    """Bars for each player's 12 most played actions: in a tree, by their chance of being played."""
    game = _solution(solution).game
    ax, table = _axes(ax), game.table(*solution.strategies)
    often = table["probability"] * np.nan_to_num(table["reach"], nan=1.0)
    name = "{1}" if game.kind == "matrix" else "{0}: {1}"
    labels: list[str] = []
    for player in (0, 1):
        own = np.flatnonzero((table["player"] == player) & (often > 0))
        shown = np.sort(own[np.argsort(-often[own], kind="stable")[:12]])
        places, chances = len(labels) + np.arange(len(shown)), table["probability"][shown]
        ax.barh(places, chances, color=COLOURS[player], label=f"player {player}")
        names = map(name.format, table["infoset"][shown], table["action"][shown])
        labels += [_literal(text[-40:]) for text in names]
    ax.set_yticks(range(len(labels)), labels)
    ax.invert_yaxis()
    return _finish(ax, f"{game.name}: value {float(solution.value):.6g}", "probability", "")


def _axes(ax: Any) -> Any:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def _finish(ax: Any, title: str, across: str, up: str) -> Any:
    ax.set(title=_literal(title), xlabel=across, ylabel=up)
    ax.spines[["top", "right"]].set_visible(False)
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return ax


def _literal(text: object) -> str:
    """Text that Matplotlib takes neither for mathematics nor for a hidden label."""
    text = printable(text).replace("$", r"\$")
    return " " + text if text.startswith("_") else text


def _solution(given: Any) -> Any:
    if not hasattr(given, "strategies"):
        raise HedgerowError("there is nothing to plot: pass a solution or a match")
    return given


def _history(learner: Any) -> list[Any]:
    if not getattr(learner, "history", None) or not hasattr(learner, "update"):
        raise HedgerowError(
            "there is nothing to plot: pass a match, or a learner made with history=True"
        )
    return learner.history


def _path(paths: Any, player: int) -> np.ndarray:
    path = paths[whole("player", player, 0, 1)]
    if not len(path):
        raise HedgerowError("a match keeps the path only of a player with at most 50 actions")
    return path
