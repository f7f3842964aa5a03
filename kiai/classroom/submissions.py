"""From one file that was handed in to its forms, or to the reason why it has none."""

import re
from collections.abc import Container, Sequence
from importlib import import_module

from kiai.classroom.answer_table import read_answer_table, read_answer_tables
from kiai.classroom.form import Form
from kiai.classroom.labels import SHEET, STUDENT
from kiai.classroom.origin import Platform
from kiai.classroom.typed_form import read_form
from kiai.classroom.uploads import Upload
from kiai.classroom.vocabulary import is_cover_note
from kiai.files.findings import finding
from kiai.files.flattening import PICTURE
from kiai.files.kinds import Kind, is_binary, kind_of
from kiai.files.refusal import MB, Reason, Refusal, UnusableFile, too_large
from kiai.files.tables import Row, read_worksheets, split_table
from kiai.files.text import decode

MAX_FORM = 1 * MB

_DOCUMENTS = {
    Kind.WORD: "word",
    Kind.OPEN_DOCUMENT: "open_document",
    Kind.RICH_TEXT: "rich_text",
    Kind.NOTEBOOK: "notebook",
}
"""The module that gives the text of each, which is imported only when such a file comes."""
_HTML = re.compile(r"\s*<(?:!doctype|\?xml|!--|html|head|body|meta|p|div|span|pre|table)[\s>]", re.IGNORECASE)
_PICTURE_DATA = re.compile(r"data:image/[^\"'\s>]+")


def read_upload(upload: Upload, open_parts: Container[str] = ()) -> list[Form] | Refusal:
    """One form, or for a table one per row. Never an empty list. `open_parts` are answered in prose."""
    try:
        forms = upload.refusal or _forms(upload, open_parts)
    except UnusableFile as error:
        return error.refusal
    if isinstance(forms, list) and all(x.row and not x.answers and not x.problems for x in forms):
        return Refusal(Reason.EMPTY, finding("empty-rows"))
    return forms


def text_in(data: bytes) -> str:
    """What a file says, for a person to read. It is empty for a picture or a workbook."""
    kind = kind_of(data)
    if kind in _DOCUMENTS:
        return str(import_module(f"kiai.files.{_DOCUMENTS[kind]}").text_of(data))
    if kind is Kind.PDF:
        from kiai.classroom.pdf import read_pages, text_of

        return text_of(read_pages(data))
    text = decode(data) if kind is Kind.TEXT else ""
    return "" if is_binary(text) else text


def _forms(upload: Upload, open_parts: Container[str]) -> list[Form]:
    match kind_of(upload.data):
        case Kind.TEXT:
            return _from_text_file(upload, open_parts)
        case Kind.WORKBOOK:
            return _from_worksheets(read_worksheets(upload.name, upload.data), open_parts)
        case Kind.WORD | Kind.OPEN_DOCUMENT | Kind.RICH_TEXT | Kind.NOTEBOOK:
            return _from_text(text_in(upload.data), open_parts)
        case Kind.PDF:
            from kiai.classroom.handout import read_handout, with_notes
            from kiai.classroom.pdf import read_pages, text_of

            pages = read_pages(upload.data)
            form = read_handout(pages, open_parts)
            return [form] if form else [with_notes(x, pages) for x in _from_text(text_of(pages), open_parts)]
        case Kind.PICTURE:
            raise _photo()
        case Kind.OTHER:
            raise _unsupported()


def _from_text_file(upload: Upload, open_parts: Container[str]) -> list[Form]:
    name, text = upload.name.lower(), decode(upload.data)
    if is_binary(text):
        raise _unsupported()
    if upload.origin and upload.origin.platform is Platform.CANVAS and name.endswith("_link.html"):
        raise UnusableFile(Reason.UNSUPPORTED, finding("web-link"))
    if name.endswith((".html", ".htm")) or _HTML.match(text):
        from kiai.files.webpage import html_text

        return _from_text(html_text(_bounded(_PICTURE_DATA.sub("", text))), open_parts)
    if name.endswith((".csv", ".tsv")) or len(text) > MAX_FORM:
        rows = split_table(text)
        if forms := _table_forms(rows):
            return forms
        # A form that only has the name of a table, or one with its labels in the first column.
        readings = read_form(_bounded(text), open_parts), read_form(_as_lines(rows), open_parts)
        return _checked(min(readings, key=lambda form: len(form.problems)), text)
    return _from_text(text, open_parts)


def _from_text(text: str, open_parts: Container[str]) -> list[Form]:
    form = read_form(_bounded(text), open_parts)
    if form.problems or not form.answers or any("\n" in answer for answer in form.answers.values()):
        try:
            rows = split_table(text)
        except UnusableFile:
            rows = []
        if forms := _table_forms(rows):
            return forms
    return _checked(form, text)


def _from_worksheets(worksheets: dict[str, list[Row]], open_parts: Container[str]) -> list[Form]:
    if forms := read_answer_tables(worksheets):
        return forms
    rows = [row for rows in worksheets.values() for row in rows]
    text = _as_lines(rows)
    return _table_forms(rows) or _checked(read_form(_bounded(text), open_parts), text)


def _table_forms(rows: Sequence[Row]) -> list[Form] | None:
    forms = read_answer_table(rows)
    if forms == []:
        raise UnusableFile(Reason.EMPTY, finding("no-rows"))
    return forms


def _as_lines(rows: Sequence[Row]) -> str:
    """The rows as lines of a form, each on the line of its own number."""
    lines: list[str] = []
    for row in rows:
        lines += [""] * (row.number - 1 - len(lines))
        lines.append("\t".join(row.cells))
    return "\n".join(lines)


def _bounded(text: str) -> str:
    if len(text) > MAX_FORM:
        raise too_large("the-text", MAX_FORM)
    return text


def _checked(form: Form, text: str) -> list[Form]:
    if PICTURE in text and all(answer == PICTURE for answer in form.answers.values()):
        raise _photo()
    if form.sheet or form.lines.keys() - {SHEET, STUDENT}:
        return [form]
    if not text.strip():
        raise UnusableFile(Reason.EMPTY, finding("empty-file"))
    if is_cover_note(text):
        raise UnusableFile(Reason.COVER_NOTE, finding("cover-note"))
    raise UnusableFile(Reason.NOT_A_FORM, finding("not-a-form"))


def _photo() -> UnusableFile:
    return UnusableFile(Reason.PHOTO, finding("photo"))


def _unsupported() -> UnusableFile:
    return UnusableFile(Reason.UNSUPPORTED, finding("unsupported"))
