"""Zip files, read in memory. Word files and workbooks are zip files too."""

import unicodedata
import zipfile
import zlib
from contextlib import suppress
from typing import BinaryIO

from kiai.files.findings import finding
from kiai.files.refusal import MB, Reason, UnusableFile, damaged, encrypted, too_large

MAX_XML = 8 * MB

_BROKEN = (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, OverflowError, NotImplementedError)
_HAS_PASSWORD = 0x1
_HAS_UTF8_NAME = 0x800


def open_zip(file: BinaryIO) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except _BROKEN as error:
        raise damaged("the-file") from error


def unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, limit: int) -> bytes:
    """One entry. No more is ever unpacked than the size that the entry states."""
    if entry.flag_bits & _HAS_PASSWORD:
        raise encrypted()
    if entry.file_size > limit:
        raise too_large("the-unpacked-file", limit)
    # Python unpacks the other methods without a bound.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise UnusableFile(Reason.UNSUPPORTED, finding("odd-compression"))
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except _BROKEN as error:
        raise damaged("the-file") from error


def unpack_xml(archive: zipfile.ZipFile, name: str) -> bytes:
    """A part of a word processor's file. Those declare no entities, which can grow without bound."""
    xml = unpack(archive, archive.getinfo(name), MAX_XML)
    if b"<!DOCTYPE" in xml.replace(b"\0", b""):
        raise damaged("the-document")
    return xml


def entry_path(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    name = entry.filename
    if not entry.flag_bits & _HAS_UTF8_NAME and not name.isascii():
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return tuple(filter(None, unicodedata.normalize("NFC", name).replace("\\", "/").split("/")))
