"""Why a file gives nothing to read."""

from enum import StrEnum

from msgspec import Struct

from kiai.files.findings import Message, finding
from kiai_engine.errors import KiaiError

MB = 2**20


class Reason(StrEnum):
    EMPTY = "empty"
    DAMAGED = "damaged"
    ENCRYPTED = "encrypted"
    TOO_LARGE = "too-large"
    NO_ACCESS = "no-access"
    PHOTO = "photo"
    SCAN = "scan"
    UNSUPPORTED = "unsupported"
    NOT_A_FORM = "not-a-form"
    COVER_NOTE = "cover-note"  # It holds no answers for sure
    FLATTENED = "flattened"
    UNTOUCHED = "untouched"


class Refusal(Struct, frozen=True):
    reason: Reason
    message: Message  # Without the file's name


class UnusableFile(KiaiError):
    """A Refusal on its way up, with the name of the file where that is known."""

    def __init__(self, reason: Reason, message: Message, name: str = "") -> None:
        super().__init__(reason, message, name)
        self.refusal = Refusal(reason, message)
        self.name = name

    @property
    def message(self) -> Message:
        return (
            finding("in-a-file", file=self.name, what=self.refusal.message)
            if self.name
            else self.refusal.message
        )

    def __str__(self) -> str:
        return str(self.message)


def too_large(what: str, limit: int) -> UnusableFile:
    return UnusableFile(Reason.TOO_LARGE, finding("too-large", what=finding(what), limit=limit // MB))


def encrypted() -> UnusableFile:
    return UnusableFile(Reason.ENCRYPTED, finding("encrypted"))


def damaged(what: str) -> UnusableFile:
    return UnusableFile(Reason.DAMAGED, finding("damaged", what=finding(what)))
