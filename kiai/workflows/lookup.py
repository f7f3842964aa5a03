"""Finding the sheet or student that a member of staff names."""

from kiai.formats.codes import read_code
from kiai.store import Store
from kiai_engine.errors import KiaiError


def find_sheet(store: Store, text: str) -> str:
    """By its code, or by the student whose own it is."""
    code, student = read_code(text), store.roster().find(text)
    for issued in store.issued():
        if issued.code == code or (student and issued.owner == student.key):
            return issued.code
    raise KiaiError(f"{store.folder} has no sheet with the code {text!r}, nor a student with that id")
