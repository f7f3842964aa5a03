"""Class lists: a plain list of ids, any table, or the gradebook export of a platform."""

import re
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from kiai.classroom.origin import Platform, platform_alias
from kiai.classroom.roster_columns import (
    ID_ROLES,
    NAME_ROLES,
    Columns,
    find_layout,
    has_id_shape,
    is_student_number,
)
from kiai.classroom.students import Roster, Student, digits_of, name_words, plain_id, spelling
from kiai.files.headings import ColumnRole, is_filler
from kiai.files.tables import Row, read_worksheets
from kiai_engine.errors import KiaiError
from kiai_engine.grouping import grouped

_MAX_ID = 200
_NO_VALUE = {"-", "n/a", "na", "nan", "null", "none", "nvt", "n.v.t."}
_GROUPED = re.compile(r"[0-9]{1,3}(?:([.,\s])[0-9]{3})(?:\1[0-9]{3})+")
_SCIENTIFIC = re.compile(r"([0-9])[.,]([0-9]+)[eE]\+?([0-9]{1,2})")
_WHOLE_NUMBER = re.compile(r"([0-9]+)[.,]0+")
_RUINED = re.compile(r"[0-9][.,][0-9]+[eE]\+?[0-9]+|\[date .*|#(?:N/A|N/B|\w+[!?]|DIV/0!)")
_TEST_STUDENT = {"Test Student", "Teststudent", "Student Test"}


class ClassList(Struct, frozen=True):
    layout: Columns
    roster: Roster
    students: dict[int, Student]  # By the number of their row


def read_roster(name: str, data: bytes) -> Roster:
    return read_class_list(name, data).roster


def read_class_list(name: str, data: bytes) -> ClassList:
    """The class, with the table that it came from."""
    worksheets = read_worksheets(name, data)
    layouts = {title: find_layout(_spread(rows)) for title, rows in worksheets.items()}
    if not layouts:
        raise KiaiError(f"{name}: the class list is empty")
    title = max(layouts, key=lambda title: layouts[title].header is not None)
    notes = [f'only the worksheet "{title}" was read'] if len(layouts) > 1 else []
    try:
        students = _merge(_students(layouts[title], notes), notes)
    except KiaiError as error:
        raise KiaiError(f"{name}, {error}") from error
    if not students:
        raise KiaiError(f'{name}: found no students; give one id per line, or a column "Student number"')
    roster = Roster(dict.fromkeys(students.values()), [f"{name}: {note}" for note in notes])
    return ClassList(layouts[title], roster, students)


def _spread(rows: list[Row]) -> list[Row]:
    """Lists that are typed rather than exported: all ids on one line, or a space before each name."""
    if len(rows) == 1:
        ids = " ".join(rows[0].cells).split()
        if all(map(is_student_number, ids)):
            return [Row(number, (text,), (text,)) for number, text in enumerate(ids, 1)]
    if all(len(row.cells) == 1 for row in rows):
        split = [tuple(row.cells[0].split(maxsplit=1)) for row in rows]
        if sum(len(cells) == 2 and is_student_number(cells[0]) for cells in split) > len(rows) / 2:
            return [replace(row, cells=cells) for row, cells in zip(rows, split, strict=True)]
    return rows


def _students(layout: Columns, notes: list[str]) -> dict[int, Student]:
    read = [(row, _student(row, layout)) for row in layout.body if not _is_canvas_extra(row, layout)]
    numbered = sum(has_id_shape(student.id) for _, student in read) >= len(read) / 2
    students: dict[int, Student] = {}
    for row, student in read:
        is_sentence = numbered and len(student.id.split()) > 1 and not digits_of(student.id)
        is_heading = numbered and not (students or layout.header or has_id_shape(student.id))
        if _is_remark(row, student, is_sentence) or (is_heading and len(row.cells) > 1):
            notes.append(f'row {row.number} is not a student and was skipped: "{_shown(row)}"')
        elif not student.id:
            raise KiaiError(f'row {row.number}: "{_shown(row)}" has no id; add one or remove the row')
        elif is_sentence or _RUINED.fullmatch(student.id) or len(student.id) > _MAX_ID:
            raise KiaiError(
                f'row {row.number}: "{student.id[:60]}" is not an id; correct it, or export the list '
                "again if a spreadsheet has changed it"
            )
        else:
            students[row.number] = student
    return students


def _shown(row: Row) -> str:
    return ", ".join(filter(None, row.cells))[:60]


def _is_canvas_extra(row: Row, layout: Columns) -> bool:
    """Points Possible and the like have no id. The test student has no SIS id."""
    if layout.platform is not Platform.CANVAS:
        return False
    is_test = _name(row, layout) in _TEST_STUDENT and not row.cell(
        layout.columns.get(ColumnRole.INSTITUTION_ID)
    )
    return is_test or not any(row.cell(column) for column in (layout.platform_id, *_id_columns(layout)))


def _is_remark(row: Row, student: Student, is_sentence: bool) -> bool:
    """A title, a footer, a total, or a row of units."""
    if row.cell(0).startswith("# ") or (is_filler(row.cells) and not is_student_number(student.id)):
        return True
    return (is_sentence or not student.id) and not (student.name or student.email)


def _id_columns(layout: Columns) -> list[int]:
    return [layout.columns[role] for role in ID_ROLES if role in layout.columns]


def _student(row: Row, layout: Columns) -> Student:
    ids = [text for column in _id_columns(layout) if (text := _id(row.cell(column)))]
    name, email = _name(row, layout), row.cell(layout.columns.get(ColumnRole.EMAIL))
    own_number = re.sub(r"\D", "", row.cell(layout.platform_id))
    # A list of names only is a class too.
    has_ids = bool(_id_columns(layout)) or ColumnRole.EMAIL in layout.columns
    main = next(iter(ids), "") or email or own_number or ("" if has_ids else name)
    aliases = ids[1:]
    if layout.platform and own_number:
        aliases.append(platform_alias(layout.platform, own_number))
    email = email if "@" in email else next((text for text in ids if "@" in text), "")
    return Student(main, name, email, tuple(dict.fromkeys(aliases)))


def _id(cell: str) -> str:
    """An id without what a spreadsheet or a platform has added to it."""
    if cell.lower() in _NO_VALUE:
        return ""
    if _GROUPED.fullmatch(cell):
        return re.sub(r"\D", "", cell)
    if (number := _SCIENTIFIC.fullmatch(cell)) and len(number[2]) == int(number[3]):  # No digit is lost
        return number[1] + number[2]
    if whole := _WHOLE_NUMBER.fullmatch(cell):
        return whole[1]
    return cell if _RUINED.fullmatch(cell) else cell.lstrip("#'").strip()


def _name(row: Row, layout: Columns) -> str:
    """The student's name, with the first name first."""
    parts = [row.cell(layout.columns.get(role)) for role in NAME_ROLES]
    whole = row.cell(layout.columns.get(ColumnRole.NAME))
    if parts[0] and not parts[-1]:  # Beside a first name, "Naam" is the family name
        parts[-1] = "" if parts[0] in whole.split() else whole
        whole = "" if parts[-1] else whole
    name = whole or " ".join(parts)
    if name.count(",") == 1:
        name = " ".join(reversed(name.split(",")))
    return " ".join(name.split())


def _merge(students: dict[int, Student], notes: list[str]) -> dict[int, Student]:
    """Rows whose ids are spellings of each other are one student, unless the list shows otherwise."""
    groups = grouped(students, lambda number: plain_id(students[number].id))
    merged = dict(students)
    for numbers in (numbers for numbers in groups.values() if len(numbers) > 1):
        clash = _are_different([students[number] for number in numbers])
        spellings = grouped(numbers, lambda number: spelling(students[number].id))
        for rows in spellings.values() if clash else [numbers]:
            merged |= dict.fromkeys(rows, replace(_one_student(rows, students, notes), distinct=clash))
    return merged


def _are_different(students: Sequence[Student]) -> bool:
    """Names decide. Without any, so do addresses, and zeros in front: 007 is not 7."""
    if names := {tuple(sorted(name_words(student.name))) for student in students if student.name}:
        return len(names) > 1
    addresses = {plain_id(student.email) for student in students if student.email}
    return len(addresses) > 1 or len({digits_of(student.id) for student in students}) > 1


def _one_student(rows: Sequence[int], students: dict[int, Student], notes: list[str]) -> Student:
    same = [students[number] for number in rows]
    first = same[0]
    listed = f"rows {', '.join(map(str, rows[:-1][:5]))} and {rows[-1]}"
    if _are_different(same):
        raise KiaiError(f'{listed}: different people have the id "{first.id}"; give each their own')
    if len(rows) > 1:
        notes.append(f"{listed} are one student, {first.id}")
    email = next((student.email for student in same if student.email), "")
    others = (text for student in same for text in student.ids if text not in (first.id, email))
    return Student(first.id, max(student.name for student in same), email, tuple(dict.fromkeys(others)))
