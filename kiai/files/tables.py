"""Tables as rows of text: CSV with any separator, and xlsx, xls and ods workbooks."""

import csv
import json
import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from io import StringIO
from pathlib import Path

from msgspec import Struct

from kiai.files.findings import finding
from kiai.files.kinds import Kind, is_binary, kind_of
from kiai.files.refusal import MB, Reason, UnusableFile, damaged, encrypted, too_large
from kiai.files.text import decode

MAX_TABLE = 32 * MB
_WORKBOOK_SECONDS = 60
_OUT_OF_ROOM = re.compile(rb"MemoryError|memory allocation|Cell limit")
_SEPARATORS = "\t;,|"  # A tie goes to the first: a comma is the likeliest to be part of a value
_SEPARATOR_LINE = re.compile(r'"?sep=([^\r\n"])"?[\t;,]*(?=[\r\n])', re.IGNORECASE)
_FENCE = re.compile(r"^```\w*(?=\r?$)", re.MULTILINE)
_INVISIBLE = re.compile("[\x00\x1a\u200b\u200e\u200f\ufeff]")


class Row(Struct, frozen=True):
    number: int  # The row of a workbook, or the line of a text file
    cells: tuple[str, ...]  # Without spaces around them
    raw: tuple[str, ...]  # As they came

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


def read_table(name: str, data: bytes) -> list[Row]:
    """The rows that hold something; of a workbook, those of the first sheet that has any."""
    return next(iter(read_worksheets(name, data).values()), [])


def read_worksheets(name: str, data: bytes) -> dict[str, list[Row]]:
    """Each visible sheet that holds something, by name. A text file is one sheet without a name."""
    try:
        sheets = _worksheets(data)
    except UnusableFile as error:
        raise UnusableFile(error.refusal.reason, error.refusal.message, name) from error
    return {title: rows for title, rows in sheets.items() if rows}


def _worksheets(data: bytes) -> dict[str, list[Row]]:
    if len(data) > MAX_TABLE:
        raise too_large("the-table", MAX_TABLE)
    kind = kind_of(data)
    if kind is Kind.WORKBOOK:
        return {title: _rows(enumerate(cells, 1)) for title, cells in _workbook(data).items()}
    if kind is not Kind.TEXT or is_binary(text := decode(data)):
        raise UnusableFile(Reason.UNSUPPORTED, finding("not-a-table"))
    return {"": split_table(text)}


def _workbook(data: bytes) -> dict[str, list[list[str]]]:
    import subprocess

    command = [sys.executable, "-P", str(Path(__file__).with_name("workbook.py"))]
    oversized = UnusableFile(Reason.TOO_LARGE, finding("too-many-cells"))
    try:
        done = subprocess.run(command, input=data, capture_output=True, timeout=_WORKBOOK_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise oversized from error
    if done.returncode:
        raise oversized if _OUT_OF_ROOM.search(done.stderr) else damaged("the-workbook")
    sheets: dict[str, list[list[str]]] | None = json.loads(done.stdout)
    if sheets is None:
        raise encrypted()
    return sheets


def split_table(text: str) -> list[Row]:
    """The rows of separated text."""
    text = _FENCE.sub("", text)
    if stated := _SEPARATOR_LINE.match(text):
        return _rows(_records(text[stated.end() :], stated[1]))
    sample = text[:50_000]
    return _rows(_records(text, max(_SEPARATORS, key=lambda separator: _fit(sample, separator))))


def _fit(sample: str, separator: str) -> int:
    """How well a separator explains the text: it splits many rows, and into equally many cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for cells in csv.reader(StringIO(sample, newline=""), delimiter=separator):
            if len(cells) > 1 and not any(cell.count('"') % 2 for cell in cells):
                widths[len(cells)] += 1
    return widths.total() + max(widths.values(), default=0)


def _records(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    # Unless it is strict, the reader lets one open quotation mark swallow all the rows below it.
    spaced = f'{separator} "' in text
    reader = csv.reader(StringIO(text, newline=""), delimiter=separator, skipinitialspace=spaced, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise UnusableFile(Reason.DAMAGED, finding("open-quote", line=line)) from error


def _rows(records: Iterable[tuple[int, Sequence[str]]]) -> list[Row]:
    rows = (Row(number, tuple(map(_tidy, raw)), tuple(raw)) for number, raw in records if any(raw))
    return [row for row in rows if any(row.cells)]


def _tidy(cell: str) -> str:
    if not (cell.isascii() and cell.isprintable()):
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
    return cell.strip()
