"""The feedback on one sheet, marked at the moment that it is asked for."""

from collections.abc import Collection
from typing import NamedTuple

from kiai.documents import sheets
from kiai.documents.feedback import feedback
from kiai.render.document import Document
from kiai.results.grading import Marker
from kiai.results.records import Result
from kiai.store import Store
from kiai.web.pages import words


class Shown(NamedTuple):
    document: Document
    notes: list[str]
    result: Result | None
    """None if no work counts for this sheet."""


def of_sheet(store: Store, code: str, withheld: Collection[int | str] = ()) -> Shown:
    """It has every override. Without work that counts it has the solutions."""
    marker, contents = Marker(store), (store.sheet(code), store.wordings(code))
    owner = next(sheet.owner for sheet in marker.issued if sheet.code == code)
    on_the_web = (
        x.who for x in marker.attempts if x.on_the_web and x.sheet == code and x.who in marker.uploads
    )
    who = owner if owner in marker.uploads else next(on_the_web, None)
    result, doubts, _ = marker.mark(who) if who else (None, [], [])
    notes = [words("provisional")] if doubts else []
    if result and result.parts and result.sheet == code:
        return Shown(feedback(store.spec, *contents, result, withheld=withheld), notes, result)
    if withheld:
        return Shown(sheets.questions(store.spec.paper, *contents), [words("no-work-yet"), *notes], None)
    return Shown(sheets.solutions(store.spec.paper, *contents), [words("no-work"), *notes], None)
