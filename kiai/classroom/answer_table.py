"""A table with a row per student: a form tool's export, or paper answers that were typed in."""

import re
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from kiai.classroom.form import Entry, Form, Problem, gather
from kiai.classroom.labels import SHEET, STUDENT, read_label
from kiai.classroom.roster_columns import NAME_ROLES
from kiai.files.findings import finding
from kiai.files.headings import MAX_TITLE_ROWS, ColumnRole, is_filler, role_of, squash
from kiai.files.refusal import Reason, UnusableFile
from kiai.files.tables import Row
from kiai.files.times import read_times

MAX_CELLS = 2_000_000

_IDS = (
    ColumnRole.NUMBER,
    ColumnRole.INSTITUTION_ID,
    ColumnRole.LOGIN,
    ColumnRole.STUDENT,
    ColumnRole.ID,
    ColumnRole.EMAIL,
)
_IDENTITY = {*_IDS, *NAME_ROLES, ColumnRole.NAME, ColumnRole.SHEET, ColumnRole.VERSION}
_QUIZ_EXTRA = re.compile(r"\[(?:score|feedback)\]$", re.IGNORECASE)
_MARKS = {"grade", "cijfer", "max", "maximum"}
# What a spreadsheet makes of 1/2 and then saves as CSV. It would also read as a sum or a quotient.
_DATE = re.compile(r"\d\d?([-/])\d\d?\1(?:19|20)\d\d|(?:19|20)\d\d([-/])\d\d?\2\d\d?")


class _Columns(Struct, frozen=True):
    header: Row
    parts: dict[int, str]
    roles: dict[ColumnRole, list[int]]
    unknown: list[int]

    def values(self, row: Row, *roles: ColumnRole) -> list[str]:
        return [cell for role in roles for column in self.roles.get(role, ()) if (cell := row.cell(column))]

    def first(self, row: Row, *roles: ColumnRole) -> str | None:
        return next(iter(self.values(row, *roles)), None)


def read_answer_tables(worksheets: Mapping[str, Sequence[Row]], of_marks: bool = False) -> list[Form]:
    """The forms of all worksheets. If there are several, each form says on which it stands."""
    return [
        form
        for title, rows in worksheets.items()
        for form in read_answer_table(rows, title if len(worksheets) > 1 else "", of_marks) or ()
    ]


def read_answer_table(rows: Sequence[Row], worksheet: str = "", of_marks: bool = False) -> list[Form] | None:
    """A form per row, or None when no row is the header of such a table. `of_marks` allows grades."""
    headers = [columns for row in rows[:MAX_TITLE_ROWS] if (columns := _columns(row))]
    if not headers:
        return None
    columns = max(headers, key=lambda columns: len(columns.parts))
    header = columns.header
    if not of_marks and _MARKS & set(map(squash, header.cells)):
        raise UnusableFile(Reason.NOT_A_FORM, finding("table-of-marks"))
    body = [row for row in rows if row.number > header.number and row.cells != header.cells]
    body = [row for row in body if not is_filler(row.cells)]
    if len(body) * len(header.cells) > MAX_CELLS:
        raise UnusableFile(Reason.TOO_LARGE, finding("large-table", limit=MAX_CELLS))
    columns = _without_row_numbers(columns, body)
    stamps = [
        columns.first(row, ColumnRole.SUBMITTED) or " ".join(columns.values(row, ColumnRole.TIME))
        for row in body
    ]
    width = max(len(header.cells), min((len(row.cells) for row in body), default=0))
    return [
        replace(
            _form(row, columns, width),
            row=row.number,
            worksheet=worksheet,
            name=columns.first(row, ColumnRole.NAME) or " ".join(columns.values(row, *NAME_ROLES)) or None,
            email=next((cell for cell in columns.values(row, ColumnRole.EMAIL) if "@" in cell), None),
            time=time,
            unclear_time=stamp if stamp and not time else None,
            unread_columns=tuple(header.cells[x][:40] for x in columns.unknown if row.cell(x)),
        )
        for row, stamp, time in zip(body, stamps, read_times(stamps), strict=True)
    ]


def _columns(row: Row) -> _Columns | None:
    parts: dict[int, str] = {}
    roles: dict[ColumnRole, list[int]] = {}
    unknown, bare_labels = [], 0
    for column, heading in enumerate(row.cells):
        label = read_label(heading.partition("\n")[0])
        if label and label.name not in (SHEET, STUDENT):
            bare_labels += not label.text
            if not _QUIZ_EXTRA.search(heading):
                parts[column] = label.name
        elif role := role_of(heading):
            roles.setdefault(role, []).append(column)
        elif heading:
            unknown.append(column)
    only_labels = bare_labels == sum(map(bool, row.cells)) > 1
    is_header = only_labels or bool(parts and _IDENTITY & roles.keys())
    return _Columns(row, parts, roles, unknown) if is_header and not row.cell(0).startswith("# ") else None


def _without_row_numbers(columns: _Columns, body: Sequence[Row]) -> _Columns:
    """A form tool numbers its rows in a column called ID."""
    ids = [cell for row in body for cell in columns.values(row, ColumnRole.ID)]
    if ColumnRole.SUBMITTED in columns.roles and all(cell.isdigit() and len(cell) < 5 for cell in ids):
        return replace(columns, roles=columns.roles | {ColumnRole.ID: []})
    return columns


def _form(row: Row, columns: _Columns, width: int) -> Form:
    students = [cell for cell in columns.values(row, *_IDS) if cell.lower() not in ("anonymous", "anoniem")]
    entries = [Entry(row.number, STUDENT, student) for student in students[:1]]
    codes = columns.roles.get(ColumnRole.SHEET) or columns.roles.get(ColumnRole.VERSION, [])
    entries += [Entry(row.number, SHEET, row.cell(column)) for column in codes]
    if len(row.cells) > width or any(row.cells[len(columns.header.cells) :]):
        message = finding("row-too-long", cells=len(row.cells), headings=len(columns.header.cells))
        return gather(entries, [Problem(row.number, part, message) for part in columns.parts.values()])
    entries += [Entry(row.number, part, _answer(row.cell(column))) for column, part in columns.parts.items()]
    unheaded = [
        Problem(row.number, None, finding("no-heading", column=column + 1))
        for column, cell in enumerate(row.cells)
        if cell and column > min(columns.parts) and not columns.header.cell(column)
    ]
    return gather(entries, unheaded)


def _answer(cell: str) -> str:
    return f"[date {cell}]" if _DATE.fullmatch(cell) else cell
