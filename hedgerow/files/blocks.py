"""Where the table is, among the titles, notes and workings around it."""

import re
from itertools import zip_longest
from statistics import median_low
from typing import NamedTuple

from hedgerow.errors import FileError, HedgerowError, brief
from hedgerow.files.cells import Grid, letters
from hedgerow.files.names import alike, is_name
from hedgerow.files.numerals import holds_number
from hedgerow.files.pairings import LIST_WIDTH

# The table's width is judged on so many rows.
SAMPLE_ROWS = 50
RANGE = re.compile(r"([A-Z]{1,5})(\d{1,9}):([A-Z]{1,5})(\d{1,9})")


class Block(NamedTuple):
    """A table. If there is a `doubt`, the range `whole` could have been meant instead."""

    table: Grid
    doubt: str = ""
    whole: str = ""


def within(grid: Grid, cells: str) -> Grid:
    """The part of a grid in a range such as A1:D4."""
    match = RANGE.fullmatch(str(cells).upper().replace("$", "").replace(" ", ""))
    if match is None:
        raise HedgerowError(f"cells must be a range such as 'A1:D4', not {brief(cells)}")
    left, top, right, bottom = match.groups()
    order = [(len(name), name) for name in map(letters, grid.columns)]
    part = grid.take(
        (at for at, line in enumerate(grid.lines) if int(top) <= line <= int(bottom)),
        (at for at, name in enumerate(order) if (len(left), left) <= name <= (len(right), right)),
    )
    if not part.rows:
        raise FileError(f"the cells {cells} are empty: the file fills {grid.span()}")
    return part


def find_block(grid: Grid) -> Block:
    """The one table. Text beyond a blank row or column is a note, but a number is a doubt."""
    whole = table = _untitled(grid)
    # What stands beside the table can hide a blank row under it, and the other way about.
    for _ in range(2):
        part = _main_columns(_main_rows(table))
        if (part.lines, part.columns) != (table.lines, table.columns):
            table = _untitled(part)
    if stray := _stray_number(whole, table):
        return Block(table, f"{stray} holds a number outside the table", whole.span())
    above = sum(line < table.lines[0] for line in grid.lines) - 1
    title, row = grid.rows[above], table.rows[0]
    touching = above >= 0 and table.lines[0] - 1 not in grid.blanks and len(title) >= len(row) > 1
    if touching and title[0] and is_name(row[0]) and all(map(holds_number, row[1:])):
        doubt = f"line {grid.lines[above]} could be a title or a row with no payoffs"
        return Block(table, doubt, grid.span())
    return Block(table)


def _stray_number(whole: Grid, table: Grid) -> str:
    lines, columns = set(table.lines), set(table.columns)
    beside = [at for at, number in enumerate(whole.columns) if number not in columns]
    for row, line in enumerate(whole.lines):
        for column in beside if line in lines else range(len(whole.columns)):
            if holds_number(whole.cell(row, column)):
                return whole.place(row, column)
    return ""


def _main_rows(grid: Grid) -> Grid:
    starts = [at for at, line in enumerate(grid.lines) if at and line - 1 in grid.blanks]
    if not starts:
        return grid
    # Rows are merely spaced out if they are a list, or their labels go on or are the columns' too.
    body = [row for row in grid.rows[1:] if any(map(holds_number, row))]
    side = [row[0] for row in body]
    named = len(set(side)) == len(side) and all(map(is_name, side))
    listed = all(len(row) == LIST_WIDTH and is_name(row[0]) and is_name(row[1]) for row in body)
    spaced = listed or (named and (alike(side) or set(side) <= set(grid.rows[0])))
    # So is a header's first row, which is no table by itself.
    if starts[0] == 2 and not any(map(holds_number, grid.rows[0])) and body:
        fits = list(map(holds_number, grid.rows[1])) == list(map(holds_number, grid.rows[2]))
        starts = starts[fits and all(grid.rows[2]) :]
    return grid.take(_main_run(grid.rows, starts, len(grid.rows) if spaced else 1))


def _main_columns(grid: Grid) -> Grid:
    everything = range(len(grid.rows))
    packed = grid.take(everything)
    numbers = packed.columns
    starts = [at for at in range(1, len(numbers)) if numbers[at] > numbers[at - 1] + 1]
    if not starts:
        return packed
    columns = list(map(list, zip_longest(*packed.rows, fillvalue="")))
    # People space columns out with tabs or in a workbook. Between commas, values are missing.
    return packed.take(everything, _main_run(columns, starts, int(grid.delimiter in ("", "\t"))))


def _main_run(lines: list[list[str]], starts: list[int], spacing: int) -> range:
    """The table's rows or columns, given those that start a run after a blank one.

    The runs are one table if none has more than `spacing` lines of numbers.
    """
    runs = list(map(range, [0, *starts], [*starts, len(lines)]))
    numeric = [any(map(holds_number, line)) for line in lines]
    filled = [sum(map(bool, line)) for line in lines]
    runs = [run for run in runs if any(numeric[at] for at in run)] or runs
    if all(sum(numeric[at] for at in run) <= spacing for run in runs):
        main = range(runs[0].start, runs[-1].stop)
    else:
        main = max(runs, key=lambda run: sum(filled[at] for at in run if numeric[at]))
    # The labels may stand apart from their numbers.
    before = main.start - 1
    unlabelled = before >= 0 and sum(map(is_name, lines[main.start])) < 2
    has_labels = unlabelled and filled[before] >= filled[main.start] - 1 and not numeric[before]
    return range(main.start - has_labels, main.stop)


def _untitled(grid: Grid) -> Grid:
    """Without the titles above, or a player's name to the left of the rows' labels."""
    sample = grid.rows[:SAMPLE_ROWS]
    numeric = [row for row in sample if any(map(holds_number, row))]
    top, width = 0, median_low(len(row) - row.count("") for row in numeric or sample)
    while top < len(grid.rows) - 1 and _is_title(grid, top, width):
        top += 1
    first = [cell for cell in grid.column(0, top) if cell]
    below = grid.column(1, top + 1)
    left = len(first) == 1 < len(below) and is_name(first[0]) and all(map(is_name, below))
    if not top and not left:
        return grid
    return grid.take(range(top, len(grid.rows)), range(left, len(grid.columns)))


def _is_title(grid: Grid, at: int, width: int) -> bool:
    """A row of words that is too narrow for a header, stands over one, or is cut up by spaces."""
    row, following = grid.rows[at], grid.rows[at + 1]
    first, *rest = filter(None, row)
    count = 1 + len(rest)
    if not following[0] and len(following) > 2 and all(map(is_name, following[1:])):
        return count < width or not any(map(holds_number, row))
    labelled_payoffs = any(map(holds_number, rest[:1])) and not first.endswith(":")
    if holds_number(first) or (labelled_payoffs and all(map(holds_number, rest))):
        return False
    side = grid.column(0, at + 1)
    if (count > 1 and not row[0]) or (len(side) > 1 and row[-len(side) :] == side):
        return False
    alone = count == 1 < width and bool(row[0])
    return alone or count < width - 1 or (grid.delimiter == " " and count > width)
