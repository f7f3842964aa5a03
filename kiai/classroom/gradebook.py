"""Grades in the teacher's own export, ready to be imported again.

The upload holds the columns that identify a student and the one that is filled, and only the rows of those
who get a grade. An empty cell would erase a grade, and one that is copied from the export would undo whatever
has changed since the export was made. With several columns, a row can have a cell without a new grade, and
that one has to be copied.
"""

import codecs
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation

from msgspec import Struct

from kiai.classroom.origin import Platform
from kiai.classroom.roster import ClassList, read_class_list
from kiai.classroom.roster_columns import ID_ROLES, Columns
from kiai.classroom.students import Roster, Student, spelling
from kiai.files.findings import finding
from kiai.files.headings import squash
from kiai.files.spreadsheets import join_rows
from kiai.files.tables import Row
from kiai_engine.errors import KiaiError

Grade = Decimal | int | str

_BRIGHTSPACE_DETAILS = re.compile(r"\s*<[^<>]*>$")
# The first detail, in the language of the interface: `<Numeric MaxPoints:10`, `<Numeriek MaxAantalPunten:10`.
_MAX_POINTS = re.compile(r"<[^<>:]*m[aá]x[^<>:]*:\s*([0-9.,]+)(?! ?[0-9.,])[^<>]*>$", re.IGNORECASE)
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{3}")
# Canvas's importer takes the second kind for its own totals, and is reported to skip the first too.
_SKIPPED_BY_CANVAS = re.compile(r"^Final|(?:Current|Final) (?:Score|Points|Grade)|Override (?:Score|Grade)")
_CAN_BE_CHANGED = ("gradecanbechanged", "hetcijferkangewijzigdworden")
# What each platform puts around the name of a grade item.
_DECORATION = {
    Platform.BRIGHTSPACE: re.compile(r" points grade$"),
    Platform.CANVAS: re.compile(r" \([0-9]+\)$"),
    Platform.MOODLE: re.compile(r"^(?:assignment|opdracht|quiz|test): | \((?:real|echt|reëel)\)$"),
}


class Export(Struct, frozen=True):
    """A gradebook as a platform wrote it, with the grade item that is to be filled."""

    name: str
    people: ClassList
    header: Row
    platform: Platform
    column: int | None  # None if the export has no such item, so that the import makes it
    heading: str
    maximum: Decimal | None  # None unless the export states it beyond doubt
    encoding: str

    @property
    def is_new(self) -> bool:
        return self.column is None

    @property
    def takes_any_maximum(self) -> bool:
        """Canvas and Brightspace give a new item its maximum on import, and Moodle does not."""
        return self.is_new and self.platform is not Platform.MOODLE

    @property
    def may_be_skipped(self) -> bool:
        return self.platform is Platform.CANVAS and bool(_SKIPPED_BY_CANVAS.search(self.heading))


class Filled(Struct, frozen=True):
    data: bytes  # CSV in UTF-8, with commas and decimal points
    filled: int
    missing: tuple[Student, ...]  # Given, but not found in the export
    unknown: tuple[Student, ...]  # In the export, but not given
    replaced: tuple[tuple[Student, str], ...]  # Whose cell held another grade, and which
    kept: tuple[tuple[Student, str], ...]  # Who gets no grade from us but has one in the export, and which
    locked: tuple[Student, ...]  # Whose grade Moodle's worksheet cannot change
    cells: dict[Student, str]  # The grades that were written, by the export's own students
    maximum: str


def fill_gradebook(export: Export, grades: Mapping[Student, Grade | None], maximum: Grade) -> Filled:
    """A student whose grade is None gets no row, so their cell on the platform stays as it is."""
    roster = export.people.roster
    matches = _match(roster, list(grades))
    if not matches:
        raise KiaiError(finding("other-course", file=export.name))
    rows = {
        student: row
        for row in export.people.layout.body
        if (student := export.people.students.get(row.number))
    }
    old = {student: _old_grade(row, export.column) for student, row in rows.items()}
    given = {ours: grade for ours in matches if (grade := grades[ours]) is not None}
    locked = tuple(ours for ours in given if _is_locked(export, rows[matches[ours]]))
    new = {matches[ours]: _plain(grade) for ours, grade in given.items() if ours not in locked}
    before = [(ours, old[theirs], new.get(theirs)) for ours, theirs in matches.items() if old[theirs]]
    matched = set(matches.values())
    return Filled(
        data=_upload([(export, new, _plain(maximum))]),
        filled=len(new),
        missing=tuple(student for student in grades if student not in matches),
        unknown=tuple(student for student in roster if student not in matched),
        replaced=tuple((student, was) for student, was, now in before if now not in (None, was)),
        kept=tuple((student, was) for student, was, now in before if now is None),
        locked=locked,
        cells=new,
        maximum=_plain(maximum),
    )


def combine(columns: Sequence[tuple[Export, Filled]]) -> tuple[bytes, int]:
    """One upload for several items of one export, and how many cells in it are copied from the export."""
    export = columns[0][0]
    if _is_worksheet(export.people.layout):
        raise KiaiError(finding("one-worksheet", file=export.name))
    students = {student for _, filled in columns for student in filled.cells}
    copied = sum(len(students) - filled.filled for _, filled in columns)
    return _upload([(item, filled.cells, filled.maximum) for item, filled in columns]), copied


def read_export(name: str, data: bytes, column: str) -> Export:
    people = read_class_list(name, data)
    layout = people.layout
    platform = layout.platform or Platform.MOODLE
    if layout.header is None:
        raise KiaiError(finding("no-header", file=name))
    if platform is Platform.BRIGHTSPACE and not layout.columns.keys() & set(ID_ROLES):
        raise KiaiError(finding("no-id-column", file=name))
    if not column.strip():
        raise KiaiError(finding("nameless-column"))
    found = _find_column(layout.header, layout, column)
    if len(found) > 1:
        *some, last = (f'"{layout.header.cells[index]}"' for index in found)
        raise KiaiError(finding("several-columns", file=name, column=column, some=", ".join(some), last=last))
    index = found[0] if found else None
    if index in _identity(layout.header, layout) and not _is_worksheet(layout):
        raise KiaiError(finding("column-of-ids", file=name, column=column))
    heading = _new_heading(platform, column) if index is None else layout.header.raw[index]
    maximum = _maximum(_stated_maximum(layout.header, layout, index))
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    return Export(name, people, layout.header, platform, index, heading, maximum, encoding)


def _is_worksheet(layout: Columns) -> bool:
    """Moodle's grading worksheet belongs to one assignment, and has to go back with all its columns."""
    return layout.platform is Platform.MOODLE


def _is_locked(export: Export, row: Row) -> bool:
    """Moodle skips such a row in silence: its grade was locked or overridden in the gradebook."""
    return any(
        squash(heading) in _CAN_BE_CHANGED and row.cell(index).lower() in ("no", "nee")
        for index, heading in enumerate(export.header.cells)
    )


def _find_column(header: Row, layout: Columns, wanted: str) -> list[int]:
    def title(heading: str) -> str:
        heading = _BRIGHTSPACE_DETAILS.sub("", " ".join(heading.casefold().split()))
        return _DECORATION[layout.platform or Platform.MOODLE].sub("", heading)

    titles = ("grade", "cijfer") if _is_worksheet(layout) else (title(wanted),)
    exact = [index for index, cell in enumerate(header.cells) if cell == wanted]
    return exact or [index for index, cell in enumerate(header.cells) if title(cell) in titles]


def _stated_maximum(header: Row, layout: Columns, column: int | None) -> str:
    if layout.platform is Platform.CANVAS:
        return next((x.cell(column) for x in layout.body if "points possible" in x.cell(0).lower()), "")
    if _is_worksheet(layout):
        stated = [index for index, cell in enumerate(header.cells) if squash(cell).startswith("maxim")]
        return layout.body[0].cell(stated[0]) if stated else ""
    points = _MAX_POINTS.search(header.cell(column))
    return points[1] if points else ""


def _maximum(text: str) -> Decimal | None:
    number = None if _THOUSANDS_OR_DECIMALS.fullmatch(text) else _number(text)
    return number if number and number > 0 else None


def _number(text: str) -> Decimal | None:
    try:
        number = Decimal(text.replace(",", "."))
    except InvalidOperation:
        return None
    return number if number.is_finite() and abs(number.adjusted()) < 20 else None


def _plain(grade: Grade) -> str:
    return f"{Decimal(str(grade)).normalize():f}"


def _old_grade(row: Row, column: int | None) -> str:
    cell = row.cell(column)
    number = _number(cell)
    return _plain(number) if number is not None else "" if cell == "-" else cell  # Moodle's "no grade"


def _match(export: Roster, students: list[Student]) -> dict[Student, Student]:
    """Our students with theirs. Ids that point at two people, or two who claim one row, match nobody."""
    claims = {}
    for student in students:
        found = {theirs for text in student.ids if (theirs := export.find(text))}
        if student.distinct:
            found = {theirs for theirs in found if spelling(student.id) in map(spelling, theirs.ids)}
        if len(found) == 1:
            claims[student] = found.pop()
    claimed = Counter(claims.values())
    return {ours: theirs for ours, theirs in claims.items() if claimed[theirs] == 1}


def _new_heading(platform: Platform, column: str) -> str:
    if platform is Platform.BRIGHTSPACE and "points grade" not in column.lower():
        return f"{column.strip()} Points Grade"
    return column.strip()


def _identity(header: Row, layout: Columns) -> list[int]:
    if layout.platform is Platform.BRIGHTSPACE:  # It asks to leave names and addresses out
        return sorted(column for role, column in layout.columns.items() if role in ID_ROLES)
    if layout.platform is Platform.CANVAS:
        return list(range([squash(cell) for cell in header.cells].index("section") + 1))
    return list(range(len(header.cells) if _is_worksheet(layout) else max(layout.columns.values()) + 1))


def _upload(columns: Sequence[tuple[Export, Mapping[Student, str], str]]) -> bytes:
    """Each column is an item of the same export, its new grades, and its maximum."""
    export = columns[0][0]
    layout = export.people.layout
    identity = _identity(export.header, layout)
    place = export.column if export.column in identity else len(identity)

    def line(row: Row, cells: list[str], end: str) -> list[str]:
        kept = [row.raw[column] if column < len(row.raw) else "" for column in identity]
        kept[place : place + 1] = cells
        return [*kept, end] if export.platform is Platform.BRIGHTSPACE else kept

    rows = [line(export.header, [item.heading for item, _, _ in columns], "End-of-Line Indicator")]
    if export.platform is Platform.CANVAS:
        rows.append(["Points Possible", *[""] * (len(identity) - 1), *(maximum for _, _, maximum in columns)])
    for row in layout.body:
        student = export.people.students.get(row.number)
        if student and any(student in new for _, new, _ in columns):
            cells = [new.get(student) or _old_grade(row, item.column) for item, new, _ in columns]
            rows.append(line(row, cells, "#"))
    return join_rows(rows).encode(export.encoding)
