"""A list of pairings: on each line, two names and a number."""

import re
from collections.abc import Sequence

from hedgerow.errors import FileError, brief
from hedgerow.files.cells import Grid
from hedgerow.files.doubts import only, option
from hedgerow.files.headings import Body
from hedgerow.files.names import alike, is_name
from hedgerow.files.numerals import holds_number

LIST_WIDTH = 3
# Numbered names under a header could be a list if they hold this share of all their pairings.
COVERAGE = 0.75
# The first name is the row's, unless its heading says that it is the other player's.
OPPONENT = re.compile(r"opp(onent)?|against|versus|vs\.?|them|col(umn)?", re.IGNORECASE)


def find_list(grid: Grid, header: bool | None, labels: bool | None) -> Body | None:
    """The table that a list pivots to. None if the grid is no list, or `labels` says so."""
    # pandas writes its index first, under an empty cell.
    if len(grid.columns) == LIST_WIDTH + 1 and not grid.rows[0][0]:
        if not all(map(str.isdecimal, grid.column(0, 1))) or not is_name(grid.cell(-1, 1)):
            return None
        grid = grid.take(range(len(grid.rows)), range(1, LIST_WIDTH + 1))
    if len(grid.columns) != LIST_WIDTH or labels is False or not grid.rows[0][0]:
        return None
    top = int(not any(map(holds_number, grid.rows[0])) if header is None else header)
    columns = [grid.column(at, top) for at in range(LIST_WIDTH)]
    value = max(reversed(range(LIST_WIDTH)), key=lambda at: any(map(holds_number, columns[at])))
    own, other = (at for at in range(LIST_WIDTH) if at != value)
    if top and OPPONENT.fullmatch(grid.cell(0, own)):
        own, other = other, own
    first, second = columns[own], columns[other]
    named = [not any(map(holds_number, column)) for column in (first, second)]
    if all(named):
        is_list = len({*first, *second}) < 2 * len(first)
    else:
        is_list = could_be_list(first, second, grid.rows[0] if top else None)
        if is_list and not any(named) and labels is None:
            readings = {f"{option('labels', True)} for a list": True}
            readings[f"{option('labels', False)} for payoffs"] = False
            is_list = only("the first two columns could name pairings or be payoffs", readings)
    return _pivoted(grid, top, value, first, second) if is_list else None


def could_be_list(first: Sequence[str], second: Sequence[str], header: list[str] | None) -> bool:
    """Whether two columns, of which one or both are numbers, run through their pairings."""
    rows, columns, pairs = set(first), set(second), list(zip(first, second, strict=True))
    if min(len(rows), len(columns)) < 2 or any(name[:1] in "-" for name in rows | columns):
        return False
    share = len(set(pairs)) / (len(rows) * len(columns))
    if header is None:
        grouped = any([*names] == sorted(names, key=names.index) for names in (first, second))
        return grouped and share == 1 and len(set(pairs)) == len(pairs)
    met, players = {frozenset(pair) for pair in pairs if pair[0] != pair[1]}, len(rows | columns)
    round_robin = players > 2 and 2 * len(met) == players * (players - 1)
    return not alike(header) and len(pairs) > LIST_WIDTH and (share >= COVERAGE or round_robin)


def _pivoted(grid: Grid, top: int, value: int, first: list[str], second: list[str]) -> Body:
    found: dict[tuple[str, str], int] = {}
    for at, pair in enumerate(zip(first, second, strict=True), top):
        if found.setdefault(pair, at) != at:
            lines = f"lines {grid.lines[found[pair]]} and {grid.lines[at]}"
            raise FileError(f"{lines} both pair {brief(pair[0])} with {brief(pair[1])}")
    rows, columns = list(dict.fromkeys(first)), list(dict.fromkeys(second))
    columns = rows if set(rows) == set(columns) else columns
    wanted = ((a, b) for a in rows for b in columns if a != b or rows != columns)
    if absent := next((pair for pair in wanted if pair not in found), None):
        raise FileError(f"no line of the list pairs {brief(absent[0])} with {brief(absent[1])}")

    def place(row: int, column: int) -> str:
        at = found.get((rows[row], columns[column]))
        return f"{brief(rows[row])} against itself" if at is None else grid.place(at, value)

    texts = {pair: grid.cell(at, value) for pair, at in found.items()}
    return Body([[texts.get((a, b), "") for b in columns] for a in rows], rows, columns, place)
