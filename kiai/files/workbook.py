"""A program of its own: a workbook on standard input, its visible sheets as JSON on standard output.

calamine allocates a sheet's whole rectangle, so a tiny file with one far-away cell takes gigabytes, and
a failed allocation aborts the process. Only a separate process keeps that from stopping a class.
"""

import datetime
import json
import sys
from contextlib import suppress
from io import BytesIO

from python_calamine import CalamineWorkbook, CellError, PasswordError, SheetTypeEnum, SheetVisibleEnum

_MAX_MEMORY = 2**29
_MAX_CELLS = 5_000_000


def cell_text(value: object) -> str:
    """A date is spelled so that it cannot be taken for a sum: it may once have been the fraction 1/2."""
    match value:
        case bool():
            return str(value).upper()
        case float():
            return f"{value:.15g}"  # The digits that a spreadsheet keeps
        case datetime.datetime():
            return f"[date {value:%d %b %Y %H:%M:%S}]"
        case datetime.date():
            return f"[date {value:%d %b %Y}]"
        case datetime.time() | datetime.timedelta():
            return f"[time {value}]"
        case CellError():
            return value.value
    return str(value)


def _sheets(data: bytes) -> dict[str, list[list[str]]]:
    book = CalamineWorkbook.from_filelike(BytesIO(data))
    sheets = {}
    cells = 0
    for about in book.sheets_metadata:
        if about.visible == SheetVisibleEnum.Visible and about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            cells += (last_row + 1) * (last_column + 1)
            if cells > _MAX_CELLS:
                raise MemoryError
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            sheets[about.name] = [[cell_text(value) for value in row] for row in rows]
    return sheets


def _limit_resources() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            resource.setrlimit(resource.RLIMIT_DATA, (_MAX_MEMORY, _MAX_MEMORY))


if __name__ == "__main__":
    _limit_resources()
    try:
        print(json.dumps(_sheets(sys.stdin.buffer.read())))
    except PasswordError:
        print("null")
