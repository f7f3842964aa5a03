"""A grid world from a file: a row per line, `.` for a free cell, `#` for a wall, a number for a terminal.

A number in brackets is a free cell with a reward of its own. `S` marks the start in many books, and is free.
"""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from kiai.data.source import MINUS_SIGNS, LineError, quoted, reading, text_of, typed_number
from kiai.files.kinds import Kind, kind_of
from kiai.files.refusal import UnusableFile
from kiai.files.tables import Row, read_table, split_table
from kiai_engine.errors import KiaiError
from kiai_engine.exact import Exact
from kiai_engine.mdp.grid import MAX_CELLS, Grid

_SIGNS = {".": ".", "_": ".", "·": ".", "S": ".", "#": "#"}
_WANTED = "a grid with a row per line, such as: . . # +1"
_MOST_CHARACTERS = 100 * MAX_CELLS
_BETWEEN_SPACES = re.compile(r"[^\s;|]+")
_PACKED = re.compile(r"[-+]?[0-9]+|\S")
_DECIMAL_MARK = re.compile(r"[0-9][.,][0-9]")

_Rows = Mapping[int, list[str]]


def read_grid(name: str, data: bytes, noise: Exact = "0.2") -> Grid:
    with reading(name):
        rows = (_workbook_rows if kind_of(data) is Kind.WORKBOOK else _text_rows)(name, data)
        _check(rows)
    try:
        grid = Grid.of(*(" ".join(_mark(cell) or "" for cell in row) for row in rows.values()), noise=noise)
    except KiaiError as error:
        raise KiaiError(f"{name}: {error}") from None
    if not grid.free:
        raise KiaiError(
            f"{name}: the grid has no free cell; write a . for one, or put its reward in brackets"
        )
    return grid


def _workbook_rows(name: str, data: bytes) -> _Rows:
    if not (rows := read_table(name, data)):
        raise KiaiError(f"{name}: the file is empty; give {_WANTED}")
    return _table_rows(rows)


def _table_rows(rows: Sequence[Row]) -> _Rows:
    """An empty cell is not taken as a free one, since empty rows at the edge of a grid cannot be seen."""
    used = [place for row in rows for place, cell in enumerate(row.cells) if cell]
    places = range(min(used), max(used) + 1)
    for row in rows:
        if not all(map(row.cell, places)):
            raise LineError(row.number, "this row has an empty cell; write . in every free cell")
    return {row.number: [row.cell(place) for place in places] for row in rows}


def _text_rows(name: str, data: bytes) -> _Rows:
    """Cells stand as in a CSV file, between spaces, or packed together where no number has decimals."""
    text = text_of(name, data, _WANTED).translate(MINUS_SIGNS)
    if len(text) > _MOST_CHARACTERS:
        raise LineError(1, f"this is too long for a grid, which has at most {MAX_CELLS:,} cells")
    with suppress(UnusableFile):
        table = split_table(text)
        if any(row.cells[1:] for row in table) and all(_are_cells(filter(None, x.cells)) for x in table):
            return _table_rows(table)
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    ways = [_BETWEEN_SPACES, *([] if _DECIMAL_MARK.search(text) else [_PACKED])]
    readings = [{number: way.findall(line) for number, line in lines.items()} for way in ways]
    return next((rows for rows in readings if all(map(_are_cells, rows.values()))), readings[0])


def _are_cells(row: Iterable[str]) -> bool:
    # In a packed row, .1 and 1. are two cells.
    return all(_mark(cell) and (cell == "." or cell == cell.strip(".")) for cell in row)


def _mark(cell: str) -> str | None:
    if cell[0] + cell[-1] == "()" and (own := typed_number(cell[1:-1])) is not None:
        return f"({own})"
    reward = typed_number(cell)
    return _SIGNS.get(cell) if reward is None else str(reward)


def _check(rows: _Rows) -> None:
    for line, row in rows.items():
        if odd := next((cell for cell in row if not _mark(cell)), None):
            advice = "write . for a free cell, # for a wall and a number for a terminal, with spaces between"
            raise LineError(line, f"{quoted(odd)} is not a cell; {advice}")
    widths = Counter(map(len, rows.values()))
    width = max(widths, key=lambda size: (widths[size], -size))
    for place, (line, row) in enumerate(rows.items()):
        if len(row) != width:
            cell = (min(len(row), width) + 1, len(rows) - place)
            fault = "is missing" if len(row) < width else f"lies outside the {width}x{len(rows)} grid"
            raise LineError(line, f"cell {cell} {fault}: this row has {len(row)} cells, and others {width}")
