"""A table of examples from CSV, a workbook or ARFF, with notes of all that was done to it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import islice
from typing import NamedTuple

from kiai.data.arff import IS_ARFF, read_arff
from kiai.data.cells import MAX_ROWS, Cells, Column, arranged, check_size, filled
from kiai.data.columns import absent, counts_rows, numbers, spellings
from kiai.data.source import LineError, Note, as_flag, find, listed, quoted, reading, some, text_of
from kiai.files.kinds import Kind, kind_of
from kiai.files.refusal import UnusableFile
from kiai.files.tables import Row, read_worksheets, split_table
from kiai_engine.errors import KiaiError
from kiai_engine.learning.information import MISSING
from kiai_engine.learning.table import Table
from kiai_engine.rounding import decimal

MAX_COLUMNS = 1_000
MAX_CLASSES = 100

_WANTED = "a table in CSV, xlsx, ods or ARFF"
_TOO_FEW_TO_TELL = 4
_CLASS_NAME = re.compile("class|classification|label|target|klasse|classificatie", re.IGNORECASE)
_FILLED_LINE = re.compile(r"\w.*")


class ColumnOptions(NamedTuple):
    """What the owner of a table may say about it. Columns go by name, or by number from 1."""

    header: bool | None = None
    names: Sequence[str] = ()
    """Names for the columns, in place of those in the file."""
    ignore: Collection[str] = ()
    keep: Collection[str] = ()
    """Columns that look like row numbers, and are not."""
    categories: Collection[str] = ()
    """Columns in which each spelling is a value of its own."""


class Examples(NamedTuple):
    table: Table
    """A missing value is `?`, which is then the last value of its column."""
    numeric: tuple[str, ...]
    """The attributes to split at a threshold. Their values are decimals, and rise in their domains."""
    notes: tuple[Note, ...]

    @property
    def incomplete(self) -> tuple[str, ...]:
        """The attributes that have missing values."""
        return tuple(name for name, values in self.table.inputs.items() if MISSING in values)


def read_examples(
    name: str,
    data: bytes,
    target: str | None = None,
    layout: ColumnOptions | None = None,
    spelt: Callable[[str], str] = as_flag,
) -> Examples:
    """The table in a file. Its class is the last column, unless `target` names another.

    `spelt` gives an option as an error is to name it.
    """
    layout = layout or ColumnOptions()
    with reading(name, spelt):
        return _examples(_named(read_cells(name, data, layout.header), layout.names), target, layout)


def read_cells(name: str, data: bytes, header: bool | None) -> Cells:
    """The columns of the table in a file, as text. Raises LineError."""
    try:
        return _cells(name, data, header)
    except UnusableFile as error:
        raise KiaiError(f"{name}: {error.refusal.message}") from None


def _cells(name: str, data: bytes, header: bool | None) -> Cells:
    if kind_of(data) is Kind.WORKBOOK:
        sheets = read_worksheets(name, data)
    elif IS_ARFF.match(text := text_of(name, data, _WANTED)):
        return read_arff(text)
    else:
        # Splitting takes far longer than counting. Titles and broken lines get ample room.
        if past := next(islice(_FILLED_LINE.finditer(text), 2 * MAX_ROWS, None), None):
            check_size(text.count("\n", 0, past.start()) + 1, 2 * MAX_ROWS, 1)
        sheets = {"": split_table(text)}
    if not any(sheets.values()):
        raise KiaiError(f"{name}: all cells are empty; give {_WANTED}")
    title = max(sheets, key=lambda title: _is_table(sheets[title]))
    cells = arranged(sheets[title], header)
    if len(sheets) > 1:
        cells.notes.insert(0, Note("worksheet", {"title": title}))
    return cells


def _is_table(rows: Sequence[Row]) -> bool:
    return sum(filled(row) > 1 for row in rows) > 2


def _named(cells: Cells, names: Sequence[str]) -> Cells:
    line, columns = cells.header_line, cells.columns
    if not 2 <= len(columns) <= MAX_COLUMNS:
        raise LineError(line, f"a table has 2 to {MAX_COLUMNS:,} columns, and this one has {len(columns):,}")
    if not cells.lines:
        raise LineError(line, "there are no examples under the header")
    if names and len(names) != len(columns):
        raise LineError(line, f"there are {len(columns)} columns, and {len(names)} names were given for them")
    if names:
        columns = [column._replace(name=name) for column, name in zip(columns, names, strict=True)]
    for name, times in Counter(column.name for column in columns).items():
        if times > 1:
            problem = f"{times} columns are called {quoted(name)}; give each its own name"
            raise LineError(line, f"{problem} or, if this line is an example, give", "no-header")
    return cells._replace(
        columns=columns, notes=[x for x in cells.notes if not names or x.code != "no-header"]
    )


def _examples(cells: Cells, target: str | None, layout: ColumnOptions) -> Examples:
    ignore, keep, categories = ({_column(cells, typed) for typed in names} for names in layout[2:])
    notes = list(cells.notes)
    columns = [column for column in cells.columns if column.name not in ignore]
    named = [column.name for column in columns if _CLASS_NAME.fullmatch(column.name)]
    if target is None and named and named[-1] != columns[-1].name:
        notes.append(Note("class-elsewhere", {"column": columns[-1].name, "other": named[-1]}))
    target = _column(cells, target) if target is not None else columns[-1].name if columns else ""
    columns = _attributes_and_class(cells._replace(columns=columns), target, keep | categories, notes)
    lines, columns = _with_class(cells.lines, columns, target, target in categories, notes)
    values, domains, numeric = {}, {}, []
    for column in columns:
        is_class = column.name == target
        meaning, is_numeric = _meanings(column, lines, is_class, column.name in categories, notes)
        values[column.name] = [meaning[cell] for cell in column.cells]
        domain = dict.fromkeys((*(column.declared or ()), *meaning.values()))
        domains[column.name] = tuple(sorted(domain, key=lambda value: value == MISSING))
        if is_numeric:
            numeric.append(column.name)
    if len(domains[target]) > MAX_CLASSES:
        problem = f"the class {target} has {len(domains[target]):,} values, and the limit is {MAX_CLASSES}"
        raise LineError(cells.header_line, f"{problem}; name the column of the class with", "target")
    if len(set(values[target])) == 1:
        notes.append(Note("one-class", {"column": target}))
    rows = tuple(dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True))
    return Examples(Table(domains, target, rows), tuple(numeric), tuple(notes))


def _column(cells: Cells, typed: str) -> str:
    names = [column.name for column in cells.columns]
    found = find(typed.strip(), names)
    if found is None:
        found = {str(place): name for place, name in enumerate(names, 1)}.get(typed)
    if found is None:
        raise LineError(cells.header_line, f"there is no column {quoted(typed)}; there are {listed(names)}")
    return found


def _attributes_and_class(
    cells: Cells, target: str, keep: Collection[str], notes: list[Note]
) -> list[Column]:
    line, columns = cells.header_line, []
    for place, column in enumerate(cells.columns, 1):
        is_counter = column.name not in keep and counts_rows(column)
        if is_counter and column.name == target:
            raise LineError(
                line, f"column {place} numbers the rows; name the column of the class with", "target"
            )
        if is_counter and len(cells.columns) > 2:
            notes.append(Note("row-numbers", {"column": column.name, "place": place}))
        elif not column.name:
            raise LineError(line, f"column {place} has no name; give it one, or give", f"ignore {place}")
        elif column.name != target and absent(column) == set(column.cells):
            notes.append(Note("empty-column", {"column": column.name}))
        else:
            columns.append(column)
    if len(columns) < 2 or all(column.name != target for column in columns):
        raise LineError(line, "a table needs a column for the class, and at least one attribute beside it")
    return columns


def _with_class(
    lines: list[int], columns: list[Column], target: str, as_written: bool, notes: list[Note]
) -> tuple[list[int], list[Column]]:
    """The lines and columns of the rows whose class is known."""
    classes = next(column for column in columns if column.name == target)
    unknown = {"", MISSING} if as_written else absent(classes)
    kept = [place for place, cell in enumerate(classes.cells) if cell not in unknown]
    if not kept:
        raise LineError(lines[0], f"no row has a value for the class {target}; name another with", "target")
    if len(kept) == len(lines):
        return lines, columns
    left_out = [line for line, cell in zip(lines, classes.cells, strict=True) if cell in unknown]
    notes.append(Note("no-class", {"lines": some(left_out), "count": len(left_out), "column": target}))
    columns = [column._replace(cells=[column.cells[place] for place in kept]) for column in columns]
    return [lines[place] for place in kept], columns


def _meanings(
    column: Column, lines: Sequence[int], is_class: bool, as_written: bool, notes: list[Note]
) -> tuple[dict[str, str], bool]:
    """The value that each spelling stands for, in the order of the domain, and whether they are numbers."""
    name = column.name
    unknown = set(column.cells) & {"", MISSING} if as_written else absent(column)
    first_lines: dict[str, int] = {}
    for cell, line in zip(column.cells, lines, strict=True):
        if cell not in unknown:
            first_lines.setdefault(cell, line)
    if odd := sorted(unknown - {"", MISSING}):
        notes.append(Note("taken-as-missing", {"column": name, "values": odd}))
    missing = dict.fromkeys(unknown, MISSING)
    read = None if as_written else numbers(column, first_lines)
    # With two values there is one threshold, and it makes the same split as the values themselves.
    if read and not is_class and len(set(read.values())) > 2:
        return {cell: decimal(read[cell]) for cell in sorted(read, key=read.__getitem__)} | missing, True
    if read and len(set(read.values())) < len(read):
        return {cell: decimal(value) for cell, value in read.items()} | missing, False
    return _categories(column, first_lines, as_written, notes) | missing, False


def _categories(
    column: Column, known: Collection[str], as_written: bool, notes: list[Note]
) -> dict[str, str]:
    meaning = {cell: " ".join(cell.split()) for cell in known}
    if as_written:
        return meaning
    for group in spellings([cell for cell in column.cells if cell in known]):
        if group[1:] and column.declared is None:
            meaning |= dict.fromkeys(group, meaning[group[0]])
        if group[1:]:
            code = "merged" if column.declared is None else "kept-apart"
            notes.append(Note(code, {"column": column.name, "values": some(group)}))
    if len(known) == len(column.cells) > _TOO_FEW_TO_TELL:
        notes.append(Note("all-different", {"column": column.name}))
    return meaning
