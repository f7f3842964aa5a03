"""What stands on the pages of a PDF, and many PDFs as one print job."""

import logging
import math
import re
from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any, NamedTuple

import pypdf
from pypdf.errors import DependencyError, FileNotDecryptedError, LimitReachedError
from pypdf.generic import DictionaryObject, StreamObject

from kiai.files.findings import finding
from kiai.files.flattening import LOWERED, RAISED, spell_powers
from kiai.files.page_seal import SEAL, checksum
from kiai.files.refusal import MB, Reason, UnusableFile, damaged, encrypted
from kiai.files.text import decode

MAX_PAGES = 50
_MAX_OPERATORS = 300_000
_BYTES_PER_OPERATOR = 8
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
    shows_text: bool  # It is empty, but its appearance is not


class Annotation(NamedTuple):
    """Something that was put on top of a page. Ink and stamps have no text."""

    area: Area
    text: str


class Footer(NamedTuple):
    """What ends each page of a sheet."""

    code: str
    page: int
    pages: int


class Page(NamedTuple):
    number: int
    text: str
    fields: list[Field]
    notes: list[Annotation]
    is_scan: bool
    ends_in_drawing: bool  # Something is painted after its last text
    seal: Footer | None = None  # It is a handout's page as we made it, so its text was left unread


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


def _seal(page: pypdf.PageObject) -> Footer | None:
    """A viewer that merges something into a page changes its content, or adds to it."""
    content = page["/Contents"] if SEAL in page and "/Contents" in page else None
    if isinstance(content, StreamObject):
        seal: Any = page[SEAL]
        match seal:
            case [str(code), int(number), int(count), stated] if stated == checksum(content.get_data()):
                return Footer(str(code), int(number), int(count))
    return None


def _area(annotation: Any) -> Area:
    corners = [float(x.get_object()) for x in annotation["/Rect"][:4]]
    (left, right), (bottom, top) = sorted(corners[::2]), sorted(corners[1::2])
    return Area(left, bottom, right, top)


def _string(value: Any) -> str:
    value = value.get_object() if value else ""
    if isinstance(value, StreamObject):
        value = pypdf.generic.create_string_object(value.get_data())
    if isinstance(value, bytes):
        return decode(value)
    return str(value) if isinstance(value, str) else ""


def _look(annotation: Any) -> bytes:
    """What a viewer draws for it."""
    look = annotation["/AP"].get("/N") if "/AP" in annotation else None
    stream = look.get_object() if look is not None else None
    return stream.get_data() if isinstance(stream, StreamObject) else b""


class _PageReader:
    """Follows pypdf through the pages, to bound its work and to see raised and invisible text."""

    def __init__(self) -> None:
        self._recognised = self._painted = False
        self._operators = 0
        self._pieces: list[str] = []
        self._size = self._baseline = 0.0

    def read(self, page: pypdf.PageObject, number: int) -> Page:
        if seal := _seal(page):
            return Page(number, "", *self._annotations(page), False, False, seal)
        self._pieces = []
        self._recognised = self._painted = False
        page.extract_text(visitor_operand_before=self._see_operator, visitor_text=self._see_text)
        text = spell_powers("".join(self._pieces))
        return Page(number, text, *self._annotations(page), self._recognised, self._painted)

    def _annotations(self, page: pypdf.PageObject) -> tuple[list[Field], list[Annotation]]:
        fields, notes = [], []
        for reference in page.annotations or ():
            annotation = reference.get_object()
            if not isinstance(annotation, DictionaryObject) or "/Rect" not in annotation:
                continue
            kind, text, look = annotation.get("/Subtype"), _string(annotation.get("/Contents")), b""
            if kind == "/Widget":
                name, text = (_string(annotation.get_inherited(key)) for key in ("/T", "/V"))
                look = b"" if text else _look(annotation)
                fields.append(Field(name, _area(annotation), text, bool(_SHOWS_TEXT.search(look))))
            elif kind in _NOTES:
                look = b"" if text.strip() else _look(annotation)
                if text.strip() or "/RC" in annotation or _SHOWS_TEXT.search(look):
                    notes.append(Annotation(_area(annotation), text))
            elif kind not in _SAYS_NOTHING or (text.strip() and kind not in ("/Link", "/Popup")):
                notes.append(Annotation(_area(annotation), ""))
            # Many annotations can share one long text, and each is held against every field.
            self._spend(1 + len(fields) + (len(text) + len(look)) // _BYTES_PER_OPERATOR)
        return fields, notes

    def _spend(self, operators: int) -> None:
        self._operators += operators
        if self._operators > _MAX_OPERATORS:
            raise LimitReachedError

    def _see_operator(self, operator: bytes, operands: Sequence[object], *_: object) -> None:
        self._spend(1)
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
