"""What kind of file some bytes are. The content decides, because people rename files."""

import re
from enum import Enum, auto
from io import BytesIO

from kiai.files.archive import open_zip, unpack
from kiai.files.refusal import MB, encrypted

WORD_BODY = re.compile(r"word/document[0-9]*\.xml")

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_PICTURE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0|....ftyp(?:hei|mif1|avif)",
    re.DOTALL,
)
_NOTEBOOK = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:cells|nbformat|nbformat_minor|metadata)"\s*:')
_OTHER = (b"Rar!", b"7z\xbc\xaf", b"\x1f\x8b", b"%!PS")


class Kind(Enum):
    TEXT = auto()
    WORD = auto()
    OPEN_DOCUMENT = auto()
    RICH_TEXT = auto()
    NOTEBOOK = auto()
    WORKBOOK = auto()
    PDF = auto()
    PICTURE = auto()
    OTHER = auto()


def kind_of(data: bytes) -> Kind:
    if data.startswith(b"PK\x03\x04"):
        return _zipped_kind(data)
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise encrypted()
        return Kind.WORKBOOK if "Workbook\0".encode("utf-16-le") in data else Kind.OTHER
    if b"%PDF-" in data[:1024]:
        return Kind.PDF
    if data.startswith(b"{\\rtf"):
        return Kind.RICH_TEXT
    if _NOTEBOOK.match(data):
        return Kind.NOTEBOOK
    if _PICTURE.match(data):
        return Kind.PICTURE
    return Kind.OTHER if data.startswith(_OTHER) else Kind.TEXT


def _zipped_kind(data: bytes) -> Kind:
    archive = open_zip(BytesIO(data))
    names = archive.namelist()
    if any(map(WORD_BODY.fullmatch, names)):
        return Kind.WORD
    media_type = unpack(archive, archive.getinfo("mimetype"), MB) if "mimetype" in names else b""
    if any(name.startswith("xl/") for name in names) or b"opendocument.spreadsheet" in media_type:
        return Kind.WORKBOOK
    return Kind.OPEN_DOCUMENT if b"opendocument.text" in media_type else Kind.OTHER


def is_binary(text: str) -> bool:
    """Whether decoded bytes were no text after all."""
    sample = text[:4096]
    return sample.count("\0") + sample.count("\ufffd") > len(sample) // 10
