"""Marks that staff gave, from a table with a row per student and a column per part."""

from collections.abc import Iterator
from pathlib import Path

from kiai.classroom.answer_table import read_answer_table
from kiai.classroom.form import Form
from kiai.files.tables import read_worksheets
from kiai.store import Store
from kiai.store.records import SetMark
from kiai.workflows.correcting import mark_for, marked_parts, part_of
from kiai.workflows.lookup import Finder
from kiai_engine.errors import KiaiError
from kiai_engine.rounding import rounded

_ERRORS_SHOWN = 20
_NO_MARK = ("-", "–")


def read_marks(store: Store, table: Path) -> list[SetMark]:
    """The marks that differ from what a part has now. One faulty row refuses the whole table."""
    finder, errors = Finder(store), []
    given: dict[tuple[str, str], tuple[SetMark, str]] = {}
    marks = []
    for row in _rows(table):
        place = f"{row.worksheet}, row {row.row}" if row.worksheet else f"row {row.row}"
        try:
            for mark, is_new in _marks(finder, row):
                first, where = given.setdefault((mark.who, mark.part), (mark, place))
                if first != mark:
                    raise KiaiError(f"{where} gives this student another mark for {mark.part}")
                marks += [mark] * (is_new and first is mark)
        except KiaiError as error:
            errors.append(f"\n  {place}: {error}")
    if errors:
        more = f"\n  … and {len(errors) - _ERRORS_SHOWN:,} more" * (len(errors) > _ERRORS_SHOWN)
        raise KiaiError(f"{table}: no marks were taken, because of:{''.join(errors[:_ERRORS_SHOWN])}{more}")
    return marks


def _rows(table: Path) -> list[Form]:
    worksheets = read_worksheets(str(table), table.read_bytes())
    rows = [
        row
        for title, cells in worksheets.items()
        for row in read_answer_table(cells, title if len(worksheets) > 1 else "", of_marks=True) or ()
    ]
    if not any(row.answers or row.problems for row in rows):
        raise KiaiError(
            f"{table} holds no marks; it needs a header such as student,3a,3b and a row per student"
        )
    return rows


def _marks(finder: Finder, row: Form) -> Iterator[tuple[SetMark, bool]]:
    if row.problems:
        raise KiaiError(row.problems[0].message)
    cells = {part: text for part, text in row.answers.items() if text not in _NO_MARK}
    if not cells:
        return
    student = row.student or row.name
    if not student:
        raise KiaiError("it names no student")
    attempt = finder.work(student, row.sheet)
    parts = marked_parts(finder, attempt)
    for name, text in cells.items():
        part = part_of(parts, name)
        mark = mark_for(attempt, part, text)
        is_decided = not part.is_unmarked and bool(attempt.id or part.staff_note is not None)
        yield mark, not (is_decided and mark.points in (part.points, rounded(part.points, 2)))
