"""Strategies from a table, by player. The player is None where the table does not say."""

from typing import Any

from hedgerow.errors import FileError, brief
from hedgerow.files.cells import Grid
from hedgerow.files.delimited import unescaped
from hedgerow.files.numerals import decimal_mark, looks_numeric, parse_number

PLAYERS = {"0": 0, "row": 0, "1": 1, "column": 1}
COLUMNS = ("player", "infoset", "action", "probability")


def from_table(grid: Grid) -> dict[Any, Any]:
    """Rows under a header that names the columns, or else a matrix game's bare probabilities."""
    for top, row in enumerate(grid.rows[:10]):
        header = [cell.lower() for cell in row]
        if "action" in header and "probability" in header:
            places = {name: header.index(name) for name in COLUMNS if name in header}
            return _under_header(grid, range(top + 1, len(grid.rows)), places)
    # pandas heads a Series with an empty cell and its name, and its index may be numbers.
    series = len(grid.rows[0]) == 2 and not grid.rows[0][0]
    return _bare(grid._replace(rows=grid.rows[series:], lines=grid.lines[series:]), series)


def _under_header(grid: Grid, rows: range, places: dict[str, int]) -> dict[Any, Any]:
    if not rows:
        raise FileError("there are no probabilities under the header")
    mark = decimal_mark((grid.cell(row, places["probability"]) for row in rows), "", None)
    given: dict[Any, Any] = {}
    for row in rows:
        cells = {name: unescaped(grid.cell(row, column)) for name, column in places.items()}
        player = PLAYERS.get(cells.get("player", "").lower().removesuffix(".0"))
        if player is None and "player" in places:
            place = grid.place(row, places["player"])
            raise FileError(f"{place} must be 0 or 1, not {brief(cells['player'])}")
        mix = given.setdefault(player, {}).setdefault(cells.get("infoset", ""), {})
        if cells["action"] in mix:
            raise FileError(f"line {grid.lines[row]} repeats the action {brief(cells['action'])}")
        mix[cells["action"]] = _probability(grid, row, places["probability"], mark)
    return given


def _bare(grid: Grid, labelled: bool) -> dict[Any, Any]:
    """A row or column of numbers, with or without labels beside it, or a row for each player."""
    labels, places = [], []
    for row, texts in enumerate(grid.rows):
        for column, text in enumerate(texts):
            if looks_numeric(text) and column >= labelled:
                places.append((row, column))
            elif text:
                labels.append(unescaped(text))
    mark = decimal_mark((grid.cell(*place) for place in places), "", None)
    chances = [_probability(grid, *place, mark) for place in places]
    if labels:
        if len(labels) != len(chances) or len(set(labels)) != len(labels):
            raise FileError(
                "expected the columns player, infoset, action and probability, or one "
                "probability for each action"
            )
        return {None: dict(zip(labels, chances, strict=True))}
    if len(grid.rows) == 2 and len(chances) > 2:
        first = sum(row == 0 for row, _ in places)
        return {0: chances[:first], 1: chances[first:]}
    return {None: chances}


def _probability(grid: Grid, row: int, column: int, mark: str) -> float:
    number = parse_number(grid.cell(row, column), mark)
    if number is None or abs(number) > 1e300:
        text = brief(grid.cell(row, column))
        raise FileError(f"{grid.place(row, column)} holds {text}, which is not a probability")
    return float(number)
