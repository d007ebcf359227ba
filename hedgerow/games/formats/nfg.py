"""Gambit's `.nfg` format for matrix games. The first player's strategy changes fastest."""

from pathlib import Path
from typing import Any

import numpy as np

from hedgerow.files.disk import read_text
from hedgerow.files.numerals import parse_all, written_exactly
from hedgerow.games.formats.tokens import Tokens, exact_number, gambit_labels
from hedgerow.games.sequence.matrix import MatrixGame


def read_nfg(path: Any) -> MatrixGame:
    """The game in a `.nfg` file."""
    tokens = Tokens(read_text(path))
    tokens.header("NFG", "1")
    tokens.require("{")
    labels: list[Any] = [None, None]
    if tokens.peek() == "{":
        labels = [tokens.strings(), tokens.strings()]
        rows, columns = map(len, labels)
    else:
        rows, columns = (tokens.count("a number of strategies") for _ in range(2))
    tokens.require("}")
    if not rows or not columns:
        raise tokens.error("a player has no strategies", back=1)
    tokens.maybe_string()
    read = _outcomes if tokens.accept("{") else _flat_payoffs
    payoffs = read(tokens, rows, columns).reshape(columns, rows, 2).T
    game = MatrixGame(payoffs[0], labels[0], labels[1], Path(path).name)
    return game.check_constant_sum(payoffs[1])


def _check_length(tokens: Tokens, rows: int, columns: int, each: int, what: str) -> None:
    """Compare the header's claim with what is there, before anything is allocated."""
    wanted, found = rows * columns * each, len(tokens.tokens) - 1 - tokens.at
    if found != wanted:
        message = (
            f"{rows:,} x {columns:,} strategies need {wanted:,} {what}, but the file has {found:,}"
        )
        raise tokens.error(message, back=-min(found, wanted))


def _flat_payoffs(tokens: Tokens, rows: int, columns: int) -> np.ndarray:
    _check_length(tokens, rows, columns, 2, "payoffs")
    payoffs = parse_all(tokens.tokens[tokens.at : -1], exact_number)
    while payoffs is None:
        tokens.number("a payoff")  # This stops at the first that is none, and names its line.
    return payoffs


def _outcomes(tokens: Tokens, rows: int, columns: int) -> np.ndarray:
    outcomes = [(0, 0)]
    while not tokens.accept("}"):
        tokens.require("{")
        tokens.string()
        outcomes.append(tokens.payoffs())
    _check_length(tokens, rows, columns, 1, "outcome numbers")
    chosen = []
    for _ in range(rows * columns):
        chosen.append(tokens.count("an outcome's number"))
        if chosen[-1] >= len(outcomes):
            raise tokens.error(f"there is no outcome {chosen[-1]}", back=1)
    return np.array(outcomes, object)[chosen]


def nfg_text(game: MatrixGame) -> str:
    """A matrix game as a `.nfg` file."""
    strategies = " ".join("{ " + " ".join(gambit_labels(labels)) + " }" for labels in game.labels)
    lines = [
        f'NFG 1 R {gambit_labels([game.name])[0]} {{ "Player 0" "Player 1" }}',
        f"{{ {strategies} }}",
        '""',
        "",
    ]
    for column in written_exactly(game).T.tolist():
        lines.append(" ".join(map(_both_payoffs, column)))
    return "\n".join(lines) + "\n"


def _both_payoffs(payoff: Any) -> str:
    """Gambit takes no plus sign in an exponent."""
    text = str(payoff).replace("e+", "e")
    negated = text[1:] if text[0] == "-" else text if text == "0" else "-" + text
    return f"{text} {negated}"
