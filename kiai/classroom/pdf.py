"""The text of a PDF, and many PDFs as one print job."""

import logging
import math
import re
from collections.abc import Iterable, Sequence
from io import BytesIO

import pypdf
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError

from kiai.classroom.labels import read_label
from kiai.files.flattening import LOWERED, RAISED, spell_powers
from kiai.files.refusal import MB, Reason, UnusableFile, damaged, encrypted

MAX_PAGES = 50
_MAX_OPERATORS = 300_000
_MAX_STREAM = 8 * MB
_INVISIBLE = 3  # The text mode in which scanners lay recognised text over a picture
_PAGE_NUMBER = re.compile(r"(?:page|pagina) \d+(?: (?:of|van) \d+)?", re.IGNORECASE)
_WRITTEN_ON = ("/FreeText", "/Ink", "/Text", "/Stamp", "/StrikeOut", "/Widget")

# pypdf reports each flaw that it repairs, which would land between our own messages.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def merge_for_printing(documents: Iterable[bytes]) -> bytes:
    """One PDF in which each document starts on an odd page, so on a new sheet of paper."""
    writer = pypdf.PdfWriter()
    for document in documents:
        for page in pypdf.PdfReader(BytesIO(document)).pages:
            writer.add_page(page)
        if len(writer.pages) % 2:
            writer.add_blank_page()
    merged = BytesIO()
    writer.write(merged)
    return merged.getvalue()


def pdf_text(data: bytes) -> str:
    try:
        with pypdf.apply_configuration(
            zlib_maximum_output_length=_MAX_STREAM,
            lzw_maximum_output_length=_MAX_STREAM,
            brotli_maximum_output_length=_MAX_STREAM,
            run_length_maximum_output_length=_MAX_STREAM,
            array_based_stream_maximum_output_length=_MAX_STREAM,
            stream_parsing_work_maximum_count=_MAX_OPERATORS,
        ):
            return _text(pypdf.PdfReader(BytesIO(data)).pages)
    except UnusableFile:
        raise
    except (FileNotDecryptedError, DependencyError) as error:
        raise encrypted() from error
    except LimitReachedError as error:
        raise UnusableFile(Reason.TOO_LARGE, "the PDF holds far more than a form needs") from error
    except Exception as error:  # A damaged file makes pypdf raise almost anything
        raise damaged("PDF") from error


def _text(pages: Sequence[pypdf.PageObject]) -> str:
    if len(pages) > MAX_PAGES:
        raise UnusableFile(Reason.TOO_LARGE, f"the PDF has more than the limit of {MAX_PAGES} pages")
    reader = _PageReader()
    texts = [reader.read(page) for page in pages]
    if reader.recognised or not any(map(str.strip, texts)):
        raise UnusableFile(Reason.SCAN, "the PDF is a scan or a drawing; its answers need to be typed in")
    lines = [line for number, text in enumerate(texts, 1) for line in _page_lines(text, number)]
    return "\n".join(lines + _annotations(pages))


def _page_lines(text: str, number: int) -> list[str]:
    """The lines of a page, such that no header or footer can be the answer to an empty label."""
    lines = [line for line in map(str.strip, text.splitlines()) if line and not _PAGE_NUMBER.fullmatch(line)]
    if lines and lines[-1] == str(number):
        lines[-1] = f"# {number}"
    elif lines and (label := read_label(lines[-1])) and not label.text:
        lines.append("#")
    return lines


def _annotations(pages: Sequence[pypdf.PageObject]) -> list[str]:
    """What was added in a PDF viewer belongs to no label, but must not go unnoticed."""
    lines = []
    for number, page in enumerate(pages, 1):
        if any(note.get_object().get("/Subtype") in _WRITTEN_ON for note in page.annotations or ()):
            lines += ["#", f"[something is written on top of page {number}]"]
    return lines


class _PageReader:
    """Follows pypdf through the pages, to bound its work and to see raised and invisible text."""

    def __init__(self) -> None:
        self.recognised = False
        self._operators = 0
        self._pieces: list[str] = []
        self._size = self._baseline = 0.0

    def read(self, page: pypdf.PageObject) -> str:
        self._pieces = []
        page.extract_text(visitor_operand_before=self._see_operator, visitor_text=self._see_text)
        return spell_powers("".join(self._pieces))

    def _see_operator(self, operator: bytes, operands: Sequence[object], *_: object) -> None:
        self._operators += 1
        if self._operators > _MAX_OPERATORS:
            raise LimitReachedError
        self.recognised |= operator == b"Tr" and list(operands) == [_INVISIBLE]

    def _see_text(self, text: str, page: list[float], line: list[float], _: object, points: float) -> None:
        if text.strip():
            matrix = pypdf.mult(line, page)
            size, height = points * math.hypot(matrix[2], matrix[3]), matrix[5]
            shift = (height - self._baseline) / self._size if abs(size) < 0.9 * self._size else 0
            if 0.05 < abs(shift) < 0.7:
                text = (RAISED if shift > 0 else LOWERED).format(text.strip()) + text[len(text.rstrip()) :]
            else:
                self._size, self._baseline = size, height
        self._pieces.append(text)
