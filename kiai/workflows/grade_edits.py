"""Telling what a person typed into a copy of the grade table from what kiai had put there."""

import zlib
from collections.abc import Mapping, Sequence
from decimal import Decimal, InvalidOperation
from functools import lru_cache
from pathlib import Path

from msgspec import Struct

from kiai.files.tables import read_table
from kiai.results.grading import Grading
from kiai.results.records import Result
from kiai.results.scoring import grade_of
from kiai.spec import Scale
from kiai.store import Store
from kiai.workflows.folder import GRADES, WORKBOOK, Written, digest_at
from kiai_engine.errors import KiaiError
from kiai_engine.rounding import amount


class Shown(Struct, frozen=True, array_like=True):
    """A student's row, as some grade table had it."""

    cells: dict[str, str]
    """The grade, the score and the points of each part that had any."""
    essays: dict[str, int]
    """A checksum of each open answer that had no mark."""


def shown(result: Result, scale: Scale) -> Shown:
    numbers = {"grade": grade_of(result, scale), "score": result.score}
    numbers |= {part.id: part.points for part in result.parts if part.max and not part.is_unmarked}
    essays = {part.id: checksum(part.mark.typed) for part in result.parts if part.is_unmarked}
    return Shown({name: _amount(x) for name, x in numbers.items() if x is not None}, essays)


_amount = lru_cache(1024)(amount)


def checksum(answer: str) -> int:
    return zlib.crc32(answer.encode(errors="replace"))


def remember(store: Store, rows: Mapping[str, Shown]) -> None:
    """Keeps each different row that was ever written, the latest last."""
    history = store.all("shown", list[Shown])
    for who, row in rows.items():
        before = history.get(who, [])
        if before[-1:] != [row]:
            store.put("shown", who, [*(x for x in before if x != row), row])


def copied_from(cells: Mapping[str, str], rows: Sequence[Shown]) -> Shown:
    """The row that these cells agree with most; of equals, the latest."""
    return min(
        reversed(rows),
        key=lambda row: sum(not is_same(x, row.cells.get(name, x)) for name, x in cells.items()),
    )


def is_same(cell: str, written: str) -> bool:
    """A spreadsheet may have saved 7.5 as 7,50."""
    try:
        return Decimal(cell.replace(",", ".")) == Decimal(written)
    except InvalidOperation:
        return cell == written


def saved_by_others(store: Store) -> list[Path]:
    """The grade tables that are not as kiai left them."""
    tables = ((store.folder / name, store.get("written", name, Written)) for name in (GRADES, WORKBOOK))
    return [path for path, x in tables if x and digest_at(path) not in (None, x.digest, x.replaces)]


def check_unedited(store: Store, grading: Grading) -> None:
    """Refuses to go on while a grade table holds a number that kiai has not been told of."""
    results, scale = {x.student.id: x for x in grading.results if x.student}, store.spec.rules.scale
    for path in saved_by_others(store):
        table = read_table(str(path), path.read_bytes())
        for row in table[1:]:
            cells = dict(zip(table[0].cells, row.cells, strict=False))
            result = results.get(cells.get("student", "")) or _by_plain_id(results, cells.get("student", ""))
            if result and (
                column := _edited(
                    cells, store.get("shown", result.who, list[Shown]) or [], shown(result, scale)
                )
            ):
                action = f"grade {result.label} GRADE --reason WHY" if column.isalpha() else f"marks {path}"
                raise KiaiError(
                    f"{path}, row {row.number}: the column {column} of "
                    f"{result.label} was edited to {cells[column]!r}, and kiai does not take it from there. "
                    f"Set it with `kiai override {store.folder} {action}`, or delete that file"
                )


def _by_plain_id(results: Mapping[str, Result], text: str) -> Result | None:
    """A spreadsheet drops the zeros in front of a student number."""
    return next((x for name, x in results.items() if text and name.lstrip("0") == text), None)


def _edited(cells: Mapping[str, str], history: Sequence[Shown], now: Shown) -> str | None:
    columns = {*now.cells, *now.essays, "grade", "score"}
    filled = {name: text for name, text in cells.items() if name in columns and text}
    source = copied_from(filled, history or [now])
    changed = (name for name, text in filled.items() if not is_same(text, source.cells.get(name, "")))
    return next((name for name in changed if not is_same(filled[name], now.cells.get(name, ""))), None)
