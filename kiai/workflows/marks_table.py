"""Marks that staff gave, from a table with a row per student and a column per part."""

from collections.abc import Iterator
from pathlib import Path

from kiai.classroom.answer_table import read_answer_tables
from kiai.classroom.form import Form
from kiai.files.tables import read_worksheets
from kiai.store import Store
from kiai.store.records import SetMark
from kiai.workflows.correcting import mark_for, part_of
from kiai.workflows.grade_edits import Shown, checksum, copied_from, is_same, shown
from kiai.workflows.lookup import Finder
from kiai_engine.errors import KiaiError
from kiai_engine.rounding import amount, rounded

_ERRORS_SHOWN = 20
_NO_MARK = ("-", "–")


def read_marks(store: Store, table: Path) -> tuple[list[SetMark], list[str]]:
    """The marks that staff changed, and notes on cells that were left. One faulty row refuses the table."""
    finder, errors = Finder(store), []
    notes: list[str] = []
    given: dict[tuple[str, str], tuple[SetMark, str]] = {}
    marks = []
    for row in _rows(table):
        place = f"{row.worksheet}, row {row.row}" if row.worksheet else f"row {row.row}"
        try:
            for mark, is_new in _marks(finder, row, notes):
                first, where = given.setdefault((mark.who, mark.part), (mark, place))
                if first != mark:
                    raise KiaiError(f"{where} gives this student another mark for {mark.part}")
                if is_new and first is mark:
                    marks.append(mark)
        except KiaiError as error:
            errors.append(f"\n  {place}: {error}")
    if errors:
        more = f"\n  … and {len(errors) - _ERRORS_SHOWN:,} more" if errors[_ERRORS_SHOWN:] else ""
        raise KiaiError(f"{table}: no marks were taken, because of:{''.join(errors[:_ERRORS_SHOWN])}{more}")
    return marks, notes


def _rows(table: Path) -> list[Form]:
    rows = read_answer_tables(read_worksheets(str(table), table.read_bytes()), of_marks=True)
    if not any(row.answers or row.problems for row in rows):
        raise KiaiError(
            f"{table} holds no marks; it needs a header such as student,3a,3b and a row per student"
        )
    return rows


def _marks(finder: Finder, row: Form, notes: list[str]) -> Iterator[tuple[SetMark, bool]]:
    if row.problems:
        raise KiaiError(str(row.problems[0].message))
    cells = {part: text for part, text in row.answers.items() if text not in _NO_MARK}
    if not cells:
        return
    student = row.student or row.name
    if not student:
        raise KiaiError("it names no student")
    work = finder.work(student, row.sheet)
    result = finder.score(work)
    history = finder.store.get("shown", work.who, list[Shown]) or []
    source = _source(cells, [*history, shown(result, "points")] if work.attempts else history)
    for name, text in cells.items():
        part = part_of(result.parts, name)
        if source and is_same(text, source.cells.get(part.id, "")):
            if not is_same(text, amount(part.points)):
                notes.append(f"{part.id} of {student} is as an earlier grade table had it")
        elif source and source.essays.get(part.id) not in (None, checksum(part.mark.typed)):
            notes.append(f"{part.id} of {student} has been answered anew since that table was written")
        else:
            mark = mark_for(work, part, text)
            is_decided = not part.is_unmarked and bool(work.attempts or part.staff_note is not None)
            yield (
                mark,
                not (is_decided and mark.points * mark.weight in (part.points, rounded(part.points, 2))),
            )


def _source(cells: dict[str, str], rows: list[Shown]) -> Shown | None:
    """The row of a grade table that these cells are a copy of: most of its marks stand there unchanged."""
    if not (rows := [row for row in rows if row.cells]):
        return None
    row = copied_from(cells, rows)
    same = sum(is_same(text, row.cells.get(name, "")) for name, text in cells.items())
    return row if 2 * same > len(row.cells.keys() - {"grade", "score"}) else None
