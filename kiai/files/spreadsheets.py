"""Tables for people to open. Text never becomes a formula, and numbers stay numbers."""

import csv
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from decimal import Decimal
from io import BytesIO, StringIO
from typing import Any

Cell = str | int | float | Decimal | None

_NEGATIVE = re.compile(r"-[0-9]*[.,]?[0-9]+(?:[eE][-+]?[0-9]+)?")
# A spreadsheet that expects semicolons or tabs starts a new cell after each, whatever we meant.
_FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[ "]*[-=+@＝＋－＠])|^(?=[\t\r])')
_MAX_WIDTH = 50


def write_csv(rows: Iterable[Sequence[Cell]]) -> bytes:
    """UTF-8 with commas. Text that could start a formula gets an apostrophe in front."""
    text = join_rows([_harmless(cell) for cell in row] for row in rows)
    # Excel needs a byte order mark to show accents; other programs do better without one.
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")


def join_rows(rows: Iterable[Sequence[Cell]]) -> str:
    """CSV with every cell exactly as given."""
    text = StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _harmless(cell: Cell) -> Cell:
    return _FORMULA.sub("'", cell) if isinstance(cell, str) and not _NEGATIVE.fullmatch(cell) else cell


def write_xlsx(rows: Iterable[Sequence[Cell]]) -> bytes:
    """One sheet, whose first row is the header. The same rows always give the same bytes."""
    import xlsxwriter

    file = BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})
        sheet = book.add_worksheet()
        sheet.set_row(0, None, book.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        widths: dict[int, int] = {}
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    _write_text(sheet, number, column, cell)
                    widths[column] = max(widths.get(column, 5), len(cell))
                elif cell is not None:
                    sheet.write_number(number, column, float(cell))
        for column, width in widths.items():
            sheet.set_column(column, column, min(width + 2, _MAX_WIDTH))
    return file.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text:
        # xlsxwriter copies a string of the form <r>…</r> into the file as XML.
        sheet.write_string(row, column, f" {text}" if text.startswith("<r>") else text)
