"""One column of grades in the teacher's own export, ready to be imported again.

The upload holds the columns that identify a student and the one that is filled. Other grades stay out:
importing them would undo whatever has changed since the export was made.
"""

import codecs
import re
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal, InvalidOperation

from msgspec import Struct

from kiai.classroom.origin import Platform
from kiai.classroom.roster import ClassList, read_class_list
from kiai.classroom.roster_columns import ID_ROLES, Columns
from kiai.classroom.students import Roster, Student, spelling
from kiai.files.headings import squash
from kiai.files.spreadsheets import join_rows
from kiai.files.tables import Row
from kiai_engine.errors import KiaiError

Grade = Decimal | int | str

_BRIGHTSPACE_DETAILS = re.compile(r"\s*<[^<>]*>$")
_MAX_POINTS = re.compile(r"MaxPoints:\s*([0-9.,]+)")
# What each platform puts around the name of a grade item.
_DECORATION = {
    Platform.BRIGHTSPACE: re.compile(r" points grade$"),
    Platform.CANVAS: re.compile(r" \([0-9]+\)$"),
    Platform.MOODLE: re.compile(r"^(?:assignment|opdracht|quiz|test): | \((?:real|echt|reëel)\)$"),
}


class Filled(Struct, frozen=True):
    data: bytes  # CSV in UTF-8, with commas and decimal points
    platform: Platform
    heading: str
    added: bool  # The export had no such column, so the import makes a new grade item
    filled: int
    missing: tuple[Student, ...]  # Given, but not found in the export
    unknown: tuple[Student, ...]  # In the export, but not given: their cell stays as it was
    replaced: tuple[tuple[Student, str], ...]  # Whose cell held another grade, and which


class _Export(Struct, frozen=True):
    people: ClassList
    header: Row
    platform: Platform
    column: int | None
    maximum: Decimal | None


def column_maximum(name: str, data: bytes, column: str) -> Decimal | None:
    """What the platform marks this item out of, if the export says so."""
    return _read_export(name, data, column).maximum


def fill_gradebook(
    name: str, data: bytes, column: str, grades: Mapping[Student, Grade | None], maximum: Grade
) -> Filled:
    """A grade of None leaves the cell empty."""
    export = _read_export(name, data, column)
    if export.maximum and export.maximum != Decimal(maximum):
        raise KiaiError(
            f'{name}: "{column}" is out of {_plain(export.maximum)}, but these grades are out of '
            f"{_plain(maximum)}; change the item's maximum or the grade scale"
        )
    roster = export.people.roster
    matches = _match(roster, list(grades))
    if not matches:
        raise KiaiError(f"{name}: none of the students is in this export; is it of the right course?")
    old = {
        student: _old_grade(row, export.column)
        for row in export.people.layout.body
        if (student := export.people.students.get(row.number))
    }
    new = {theirs: _plain(grades[ours]) for ours, theirs in matches.items()}
    heading = _heading(export, column)
    text = join_rows(_rows(export, heading, old | new, _plain(maximum)))
    return Filled(
        data=text.encode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"),
        platform=export.platform,
        heading=heading,
        added=export.column is None,
        filled=sum(map(bool, new.values())),
        missing=tuple(student for student in grades if student not in matches),
        unknown=tuple(student for student in roster if student not in new),
        replaced=tuple(
            (ours, old[theirs]) for ours, theirs in matches.items() if old[theirs] not in ("", new[theirs])
        ),
    )


def _read_export(name: str, data: bytes, column: str) -> _Export:
    people = read_class_list(name, data)
    layout = people.layout
    platform = layout.platform or Platform.MOODLE
    if layout.header is None:
        raise KiaiError(f"{name} has no header; export the gradebook from Brightspace, Canvas or Moodle")
    if platform is Platform.BRIGHTSPACE and not layout.columns.keys() & set(ID_ROLES):
        raise KiaiError(f"{name}: Brightspace needs OrgDefinedId or Username; export again with either")
    if not column.strip():
        raise KiaiError("the grade column needs a name")
    found = _find_column(layout.header, layout, column)
    if len(found) > 1:
        options = " or ".join(f'"{layout.header.cells[index]}"' for index in found)
        raise KiaiError(f'{name}: "{column}" can be {options}; give the whole heading')
    index = found[0] if found else None
    if index in _identity(layout.header, layout) and not _is_worksheet(layout):
        raise KiaiError(f'{name}: "{column}" identifies the students; name a grade column')
    return _Export(people, layout.header, platform, index, _stated_maximum(layout.header, layout, index))


def _is_worksheet(layout: Columns) -> bool:
    """Moodle's grading worksheet belongs to one assignment, and has to go back whole."""
    return layout.platform is Platform.MOODLE


def _find_column(header: Row, layout: Columns, wanted: str) -> list[int]:
    def title(heading: str) -> str:
        heading = _BRIGHTSPACE_DETAILS.sub("", " ".join(heading.casefold().split()))
        return _DECORATION[layout.platform or Platform.MOODLE].sub("", heading)

    titles = ("grade", "cijfer") if _is_worksheet(layout) else (title(wanted),)
    exact = [index for index, cell in enumerate(header.cells) if cell == wanted]
    return exact or [index for index, cell in enumerate(header.cells) if title(cell) in titles]


def _points_row(layout: Columns) -> Row | None:
    return next((row for row in layout.body if "points possible" in row.cell(0).lower()), None)


def _stated_maximum(header: Row, layout: Columns, column: int | None) -> Decimal | None:
    if layout.platform is Platform.CANVAS:
        return _number(row.cell(column)) if (row := _points_row(layout)) else None
    if _is_worksheet(layout):
        stated = [index for index, cell in enumerate(header.cells) if squash(cell).startswith("maxim")]
        return _number(layout.body[0].cell(stated[0])) if stated else None
    points = _MAX_POINTS.search(header.cell(column))
    return _number(points[1]) if points else None


def _number(text: str) -> Decimal | None:
    try:
        number = Decimal(text.replace(",", "."))
    except InvalidOperation:
        return None
    return number if number.is_finite() and abs(number.adjusted()) < 20 else None


def _plain(grade: Grade | None) -> str:
    return "" if grade is None else f"{Decimal(str(grade)).normalize():f}"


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


def _heading(export: _Export, column: str) -> str:
    if export.column is not None:
        return export.header.raw[export.column]
    if export.platform is Platform.BRIGHTSPACE and "points grade" not in column.lower():
        return f"{column.strip()} Points Grade"
    return column.strip()


def _identity(header: Row, layout: Columns) -> list[int]:
    if layout.platform is Platform.BRIGHTSPACE:  # It asks to leave names and addresses out
        return sorted(column for role, column in layout.columns.items() if role in ID_ROLES)
    if layout.platform is Platform.CANVAS:
        return list(range([squash(cell) for cell in header.cells].index("section") + 1))
    return list(range(len(header.cells) if _is_worksheet(layout) else max(layout.columns.values()) + 1))


def _rows(export: _Export, heading: str, cells: dict[Student, str], maximum: str) -> list[list[str]]:
    layout = export.people.layout
    identity = _identity(export.header, layout)
    place = export.column if export.column in identity else len(identity)

    def line(row: Row, cell: str, end: str) -> list[str]:
        kept = [row.raw[column] if column < len(row.raw) else "" for column in identity]
        kept[place : place + 1] = [cell]
        return [*kept, end] if export.platform is Platform.BRIGHTSPACE else kept

    rows = [line(export.header, heading, "End-of-Line Indicator")]
    if export.platform is Platform.CANVAS:
        rows.append(["Points Possible", *[""] * (len(identity) - 1), maximum])
    students = export.people.students
    return rows + [
        line(row, cells[students[row.number]], "#") for row in layout.body if row.number in students
    ]
