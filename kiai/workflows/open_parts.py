"""Reading a file with the open parts of its own sheet, whose answers are prose."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

from kiai.classroom.codes import read_code
from kiai.classroom.form import Form
from kiai.classroom.submissions import read_upload
from kiai.classroom.uploads import Upload
from kiai.files.refusal import Refusal
from kiai.spec import Paper
from kiai.store.records import Issued
from kiai.store.sheet import Sheet
from kiai_engine.keys.open import OpenKey


class FormReader:
    """In a long question, the letter of an open part depends on how many parts were drawn before it."""

    def __init__(self, paper: Paper, issued: Sequence[Issued], sheet: Callable[[str], Sheet]) -> None:
        may_differ = any(item.parts and item.has_open for item in paper.items)
        self._sheets = issued if may_differ else issued[:1]
        self._codes = {name: x.code for x in self._sheets for name in (x.code, x.version) if name}
        self._open_on = cache(lambda code: frozenset(open_parts(sheet(code))))

    def read(self, upload: Upload) -> list[Form] | Refusal:
        """Without a code, what is open on any sheet is taken whole, so that no word of an essay is lost."""
        content = read_upload(upload, self._open_anywhere)
        if isinstance(content, Refusal) or content[0].row:
            return content
        typed = content[0].sheet or ""
        code = self._codes.get(read_code(typed) or typed.upper())
        if code and self._open_on(code) != self._open_anywhere:
            return read_upload(upload, self._open_on(code))
        return content

    @cached_property
    def _open_anywhere(self) -> frozenset[str]:
        return frozenset(name for issued in self._sheets for name in self._open_on(issued.code))


def open_parts(sheet: Sheet) -> list[str]:
    return [name for name, _, part in sheet.parts() if isinstance(part.key, OpenKey)]
