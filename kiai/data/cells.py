"""Where a table stands in a file: its title, its header, and the rows under that."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from kiai.data.source import LineError, Note, plain, quoted, some, typed_number
from kiai.files.headings import MAX_TITLE_ROWS, is_filler
from kiai.files.tables import Row
from kiai_engine.learning.information import MISSING

MAX_ROWS, MAX_CELLS = 200_000, 2_000_000

_RULE = re.compile(r":?-{3,}:?")


class Column(NamedTuple):
    name: str
    cells: list[str]
    declared: Collection[str] | None = None
    """Its values, where the file lists them."""
    numeric: bool | None = None
    """Whether it holds numbers, if the file says so."""


class Cells(NamedTuple):
    header_line: int
    columns: list[Column]
    lines: list[int]
    """The line number of each row."""
    notes: list[Note]


def check_size(line: int, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        raise LineError(line, f"the table is past the limit of {MAX_ROWS:,} rows and {MAX_CELLS:,} cells")


def arranged(rows: Sequence[Row], header: bool | None) -> Cells:
    """`header` says whether the first row holds names. With None, that is told from the rows under it."""
    rows = [row for row in rows if not all(map(_RULE.fullmatch, filter(None, row.cells)))] or rows
    widest = max(filled(row) for row in rows[: MAX_TITLE_ROWS + 1])
    if widest < 2:
        raise LineError(
            rows[0].number, "there is only one column; put commas, semicolons or tabs between them"
        )
    start = next(place for place, row in enumerate(rows) if filled(row) > max(1, widest // 2))
    titles, rows = rows[:start], _rectangular(rows[start:])
    first = rows[0]
    notes = [Note("title", {"lines": some([row.number for row in titles])})] if titles else []
    if header is None:
        header = _has_header(rows, bool(titles), notes)
    if header:
        rows = _without_filler(first, rows[1:], notes)
    used = [place for place in range(len(first.cells)) if first.cells[place] or _any_at(rows, place)]
    names = [first.cells[place] if header else f"column {number}" for number, place in enumerate(used, 1)]
    columns = [
        Column(" ".join(name.split()), [row.cells[place] for row in rows])
        for name, place in zip(names, used, strict=True)
    ]
    return Cells(first.number, columns, [row.number for row in rows], notes)


def filled(row: Row) -> int:
    return len(row.cells) - row.cells.count("")


def _any_at(rows: Sequence[Row], place: int) -> bool:
    return any(row.cells[place] for row in rows)


def _length(row: Row) -> int:
    """The length of a row up to its last cell that holds something."""
    return next(size for size in range(len(row.cells), 0, -1) if row.cells[size - 1])


def _rectangular(rows: Sequence[Row]) -> list[Row]:
    """Empty cells at the end of a row do no harm. Any other difference in length shifts values."""
    first, *rest = rows
    if len(rest) > 1 and _lacks_corner(first, rest):
        first = Row(first.number, ("", *first.cells), first.raw)
    width = _length(first)
    check_size(rows[-1].number, len(rest), width)
    ragged = [row for row in rest if len(row.cells) < width or any(row.cells[width:])]
    if ragged:
        row, others = ragged[0], [row.number for row in ragged[1:]]
        problem = f"this row has {max(_length(row), min(len(row.cells), width))} cells, and line "
        problem += (
            f"{first.number} has {width}; give every row a cell for each column, and each column a name"
        )
        if others:
            problem += f" (also at line {', '.join(map(str, some(others)))})"
        raise LineError(row.number, problem)
    return [Row(row.number, row.cells[:width], ()) for row in (first, *rest)]


def _lacks_corner(first: Row, rest: Sequence[Row]) -> bool:
    """R numbers the rows, and writes no heading above those numbers."""
    width = len(first.cells) + 1
    return all(row.cells[0] == str(n) and _length(row) == width for n, row in enumerate(rest, 1))


def _has_header(rows: Sequence[Row], below_title: bool, notes: list[Note]) -> bool:
    """A name is not found again in its own column, and is no number above numbers."""
    first = rows[0]
    rest = [row for row in rows[1:] if row.cells != first.cells]
    echoes: list[str] = []
    telling = 0
    for place, cell in enumerate(first.cells):
        below = Counter(row.cells[place] for row in rest if row.cells[place] not in ("", MISSING))
        if cell in ("", MISSING) or not below:
            continue
        are_numbers = all(typed_number(value) is not None for value in below)
        fits = (are_numbers and typed_number(cell) is not None) or plain(cell) in map(plain, below)
        if fits:
            echoes.append(cell)
        telling += fits or are_numbers or len(below) < below.total()
    if 2 * len(echoes) < telling or not echoes:
        if echoes:
            notes.append(Note("header", {"line": first.number, "names": some(echoes)}))
        return True
    if len(echoes) < max(2, telling) or below_title:
        problem = f"this may be an example and not a header, as {quoted(echoes[0])} fits in with its column"
        raise LineError(first.number, f"{problem}; say which it is, with", "no-header", "header")
    notes.append(Note("no-header", {"line": first.number}))
    return False


def _without_filler(header: Row, rows: Sequence[Row], notes: list[Note]) -> list[Row]:
    """The rows without a repeated header, units right under the header, or totals at the bottom."""
    filler = {row.number for row in rows if row.cells == header.cells}
    for row in (*rows[:1], *rows[-1:]):
        place = next(place for place, cell in enumerate(row.cells) if cell)
        is_alone = sum(other.cells[place] == row.cells[place] for other in rows) == 1
        words = [cell for cell in row.cells if cell and typed_number(cell) is None]
        if is_alone and is_filler(row.cells) and (len(words) < 2 or is_filler(words[1:])):
            filler.add(row.number)
    if filler:
        notes.append(Note("filler", {"lines": some(sorted(filler))}))
    return [row for row in rows if row.number not in filler]
