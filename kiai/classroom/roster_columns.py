"""Where a class list keeps its ids, names and addresses: by its header, or else by what the cells hold."""

import re
from collections.abc import Callable, Sequence

from msgspec import Struct

from kiai.classroom.origin import Platform
from kiai.files.headings import MAX_TITLE_ROWS, ColumnRole, role_of, squash
from kiai.files.tables import Row

ID_ROLES = (ColumnRole.NUMBER, ColumnRole.INSTITUTION_ID, ColumnRole.LOGIN, ColumnRole.ID)
NAME_ROLES = (ColumnRole.FIRST_NAME, ColumnRole.INFIX, ColumnRole.LAST_NAME)

_STUDENT_NUMBER = re.compile(r"#?(?:[sS][0-9]+|[0-9]{5,})(?:@\S+)?")
_EMAIL = re.compile(r"[^\s@#][^\s@]*@[^\s@]+")
_DIGIT = re.compile(r"[0-9]")
_NOT_AN_ID = re.compile(r"[-+]?[0-9]+(?:[-.,/:][0-9]+)+%?")  # A grade or a date
_PERSONAL = {
    *ID_ROLES,
    *NAME_ROLES,
    ColumnRole.EMAIL,
    ColumnRole.STUDENT,
    ColumnRole.PARTICIPANT,
    ColumnRole.NAME,
}


class Columns(Struct, frozen=True):
    header: Row | None
    body: list[Row]
    columns: dict[ColumnRole, int]
    platform: Platform | None  # Moodle only for its grading worksheet: its gradebook is a plain table
    platform_id: int | None


def has_id_shape(cell: str) -> bool:
    return bool(_DIGIT.search(cell)) and len(cell.split()) == 1 and not _NOT_AN_ID.fullmatch(cell)


def is_student_number(cell: str) -> bool:
    return bool(_STUDENT_NUMBER.fullmatch(cell))


def find_layout(rows: Sequence[Row]) -> Columns:
    header = _header(rows)
    body = [row for row in rows if not header or (row.number > header.number and row.cells != header.cells)]
    columns = _roles(header) if header else {}
    platform = _platform(header, columns, body) if header else None
    platform_id = None
    if platform is Platform.CANVAS:
        platform_id = columns.pop(ColumnRole.ID)
    elif platform is Platform.MOODLE:
        platform_id = 0
        columns = {role: column for role, column in columns.items() if column != platform_id}
    _settle(columns, body, platform)
    if not platform:
        _infer(columns, body, named=header is not None)
    return Columns(header, body, columns, platform, platform_id)


def _roles(row: Row) -> dict[ColumnRole, int]:
    columns: dict[ColumnRole, int] = {}
    for column, cell in enumerate(row.cells):
        if (role := role_of(cell)) in _PERSONAL and role:
            columns.setdefault(role, column)
    return columns


def _header(rows: Sequence[Row]) -> Row | None:
    """The row with the most known headings, above the first student."""
    best, most = None, 1
    for row in rows[:MAX_TITLE_ROWS]:
        known = len(_roles(row))
        is_student = any(is_student_number(cell) or _EMAIL.fullmatch(cell) for cell in row.cells)
        if known >= most + is_student:
            best, most = row, known
        elif is_student and best:
            break
    return best


def _platform(header: Row, columns: dict[ColumnRole, int], body: Sequence[Row]) -> Platform | None:
    headings = [squash(cell) for cell in header.cells]
    if "orgdefinedid" in headings or "endoflineindicator" in headings:
        return Platform.BRIGHTSPACE
    if headings[0] in ("student", "lastname") and "id" in headings[1:3] and "section" in headings:
        return Platform.CANVAS if ColumnRole.ID in columns else None
    if body and re.fullmatch(r"(?:Participant|Deelnemer) ?\d+", body[0].cell(0)):
        return Platform.MOODLE
    # Brightspace in another language still ends each row in #.
    return Platform.BRIGHTSPACE if body and all(row.cells[-1] == "#" for row in body) else None


def _share(body: Sequence[Row], column: int, test: Callable[[str], object]) -> float:
    sample = body[:200]
    return sum(bool(test(row.cell(column))) for row in sample) / max(len(sample), 1)


def _settle(columns: dict[ColumnRole, int], body: Sequence[Row], platform: Platform | None) -> None:
    """Give the headings that can mean two things their meaning here."""
    if (column := columns.pop(ColumnRole.PARTICIPANT, None)) is not None:
        columns.setdefault(ColumnRole.INSTITUTION_ID, column)
    if (column := columns.pop(ColumnRole.STUDENT, None)) is not None:
        holds_ids = platform is not Platform.CANVAS and _share(body, column, has_id_shape) > 0.5
        holds_ids |= ColumnRole.NAME in columns
        columns.setdefault(ColumnRole.LOGIN if holds_ids else ColumnRole.NAME, column)
    if ColumnRole.ID in columns and _counts_rows(body, columns[ColumnRole.ID]):
        others = [column for role, column in columns.items() if role in (*ID_ROLES[:-1], ColumnRole.EMAIL)]
        if others:  # Otherwise sorting the list would change who is who
            del columns[ColumnRole.ID]


def _counts_rows(body: Sequence[Row], column: int) -> bool:
    return all(row.cell(column) == str(number) for number, row in enumerate(body, 1))


def _infer(columns: dict[ColumnRole, int], body: Sequence[Row], *, named: bool) -> None:
    """Add the columns that no heading names."""

    def free(test: Callable[[str], object]) -> list[int]:
        width = max((len(row.cells) for row in body[:200]), default=0)
        unused = (column for column in range(width) if column not in columns.values())
        return [column for column in unused if _share(body, column, test) >= 0.5]

    if ColumnRole.EMAIL not in columns and (addresses := free(_EMAIL.fullmatch)):
        columns[ColumnRole.EMAIL] = addresses[0]
    if not columns.keys() & set(ID_ROLES):
        ids = free(is_student_number)
        if not ids and ColumnRole.EMAIL not in columns:
            ids = [column for column in free(has_id_shape) if _identifies(body, column)]
            ids = sorted(ids, key=lambda column: _counts_rows(body, column))
        if ids or not columns:
            columns[ColumnRole.ID] = ids[0] if ids else next(iter(free(bool)), 0)
    if not named:
        words = free(lambda cell: cell and not _DIGIT.search(cell))
        names = words[:1] + [column for column in words[1:3] if _identifies(body, column)]
        columns.update(zip(NAME_ROLES, names, strict=False))


def _identifies(body: Sequence[Row], column: int) -> bool:
    """Whether a column tells most rows apart, as a group or a programme does not."""
    return len({row.cell(column) for row in body[:200]}) > 0.6 * len(body[:200])
