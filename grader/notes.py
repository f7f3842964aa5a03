"""What the grader has to say, as data. The words are in `templates/<language>/common/`."""

from msgspec import Struct


class Note(Struct, frozen=True):
    """A message: its code, and the plain text that fills its blanks."""

    code: str
    facts: dict[str, str] = {}


class Unreadable(Exception):
    """An answer that cannot be read, or that can be read in two ways."""

    def __init__(self, code: str, **facts: str) -> None:
        super().__init__(code)
        self.note = Note(code, facts)
