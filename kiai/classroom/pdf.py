"""What stands on the pages of a PDF, and many PDFs as one print job."""

import logging
import math
import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any, NamedTuple

import pypdf
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError
from pypdf.generic import StreamObject

from kiai.files.findings import finding
from kiai.files.flattening import LOWERED, RAISED, spell_powers
from kiai.files.refusal import MB, Reason, UnusableFile, damaged, encrypted
from kiai.files.text import decode

MAX_PAGES = 50
_MAX_OPERATORS = 300_000
_MAX_STREAM = 8 * MB
_INVISIBLE = 3  # The text mode in which scanners lay recognised text over a picture
_PAGE_NUMBER = re.compile(r"(?:page|pagina) \d+(?: (?:of|van) \d+)?", re.IGNORECASE)
_PAINTING = {b"S", b"s", b"f", b"f*", b"B", b"B*", b"b", b"b*", b"Do", b"INLINE IMAGE"}
_SHOWS_TEXT = re.compile(rb"[^(<][)>]\s*(?:\]\s*TJ|Tj)")
_NOTES = ("/FreeText", "/Text")
_SAYS_NOTHING = ("/Link", "/Popup", "/Highlight", "/Underline")

# pypdf reports each flaw that it repairs, which would land between our own messages.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


class Area(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @property
    def size(self) -> float:
        return max(0, self.right - self.left) * max(0, self.top - self.bottom)

    def shared(self, other: "Area") -> float:
        """The part of the smaller of the two that lies in both."""
        both = Area(*map(max, self[:2], other[:2]), *map(min, self[2:], other[2:]))
        return both.size / max(1, min(self.size, other.size))


class Field(NamedTuple):
    name: str
    area: Area
    text: str
    shows_text: bool


class Annotation(NamedTuple):
    """Something that was put on top of a page. Ink and stamps have no text."""

    area: Area
    text: str


class Page(NamedTuple):
    number: int
    text: str
    fields: list[Field]
    notes: list[Annotation]
    is_scan: bool
    ends_in_drawing: bool  # Something is painted after its last text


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


def read_pages(data: bytes) -> list[Page]:
    # Viewers save by appending. Cut off there, the file would open as it was before the answers.
    if b"obj" in data.rpartition(b"%%EOF")[2]:
        raise damaged("the-pdf")
    try:
        with pypdf.apply_configuration(
            zlib_maximum_output_length=_MAX_STREAM,
            lzw_maximum_output_length=_MAX_STREAM,
            brotli_maximum_output_length=_MAX_STREAM,
            run_length_maximum_output_length=_MAX_STREAM,
            array_based_stream_maximum_output_length=_MAX_STREAM,
            stream_parsing_work_maximum_count=_MAX_OPERATORS,
        ):
            return _pages(pypdf.PdfReader(BytesIO(data)).pages)
    except UnusableFile:
        raise
    except (FileNotDecryptedError, DependencyError) as error:
        raise encrypted() from error
    except LimitReachedError as error:
        raise UnusableFile(Reason.TOO_LARGE, finding("heavy-pdf")) from error
    except Exception as error:  # A damaged file makes pypdf raise almost anything
        raise damaged("the-pdf") from error


def _pages(pages: Sequence[pypdf.PageObject]) -> list[Page]:
    if len(pages) > MAX_PAGES:
        raise UnusableFile(Reason.TOO_LARGE, finding("too-many-pages", limit=MAX_PAGES))
    reader = _PageReader()
    return [reader.read(page, number) for number, page in enumerate(pages, 1)]


def text_of(pages: Sequence[Page]) -> str:
    """The lines of a PDF that was made from a typed text."""
    if any(page.is_scan for page in pages) or not any(page.text.strip() for page in pages):
        raise UnusableFile(Reason.SCAN, finding("scan"))
    return "\n".join(line for page in pages for line in _lines(page))


def _lines(page: Page) -> list[str]:
    """A page ends in a closed comment, so that the header of the next cannot become part of an answer."""
    lines = [line for line in map(str.strip, page.text.splitlines()) if not _PAGE_NUMBER.fullmatch(line)]
    if lines and lines[-1] == str(page.number):
        lines[-1] = f"# {page.number}"
    return [*lines, "# #"]


def _annotations(page: pypdf.PageObject) -> tuple[list[Field], list[Annotation]]:
    fields, notes = [], []
    for reference in page.annotations or ():
        annotation = reference.get_object()
        if not isinstance(annotation, pypdf.generic.DictionaryObject) or "/Rect" not in annotation:
            continue
        kind, text = annotation.get("/Subtype"), _string(annotation.get("/Contents"))
        corners: Any = annotation["/Rect"]
        left, right = sorted(float(x.get_object()) for x in corners[::2])
        bottom, top = sorted(float(y.get_object()) for y in corners[1::2])
        area = Area(left, bottom, right, top)
        if kind == "/Widget":
            name, value = (_string(annotation.get_inherited(key)) for key in ("/T", "/V"))
            fields.append(Field(name, area, value, _shows_text(annotation)))
        elif kind in _NOTES:
            if text.strip() or "/RC" in annotation or _shows_text(annotation):
                notes.append(Annotation(area, text))
        elif kind not in _SAYS_NOTHING or (text.strip() and kind not in ("/Link", "/Popup")):
            notes.append(Annotation(area, ""))
    return fields, notes


def _string(value: Any) -> str:
    value = value.get_object() if value else ""
    if isinstance(value, StreamObject):
        value = pypdf.generic.create_string_object(value.get_data())
    if isinstance(value, bytes):
        return decode(value)
    return str(value) if isinstance(value, str) else ""


def _shows_text(annotation: Any) -> bool:
    look = annotation["/AP"].get("/N") if "/AP" in annotation else None
    stream = look.get_object() if look is not None else None
    return isinstance(stream, StreamObject) and bool(_SHOWS_TEXT.search(stream.get_data()))


class _PageReader:
    """Follows pypdf through the pages, to bound its work and to see raised and invisible text."""

    def __init__(self) -> None:
        self._recognised = self._painted = False
        self._operators = 0
        self._pieces: list[str] = []
        self._size = self._baseline = 0.0

    def read(self, page: pypdf.PageObject, number: int) -> Page:
        self._pieces = []
        self._recognised = self._painted = False
        page.extract_text(visitor_operand_before=self._see_operator, visitor_text=self._see_text)
        text = spell_powers("".join(self._pieces))
        return Page(number, text, *_annotations(page), self._recognised, self._painted)

    def _see_operator(self, operator: bytes, operands: Sequence[object], *_: object) -> None:
        self._operators += 1
        if self._operators > _MAX_OPERATORS:
            raise LimitReachedError
        self._recognised |= operator == b"Tr" and list(operands) == [_INVISIBLE]
        if operator in _PAINTING or operator in (b"Tj", b"TJ"):
            self._painted = operator in _PAINTING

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
