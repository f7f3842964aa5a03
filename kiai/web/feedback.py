"""The feedback on one sheet, marked at the moment that it is asked for."""

from collections.abc import Collection
from typing import NamedTuple

from kiai.documents import sheets
from kiai.documents.feedback import feedback, part_in_full
from kiai.render.document import Document, Passage
from kiai.results.grading import Marker
from kiai.results.records import Result
from kiai.store import Store
from kiai.web.pages import words


class SheetFeedback(NamedTuple):
    """A document, with the notes that stand above it."""

    document: Document
    notes: list[str]
    result: Result | None
    """None if no work counts for this sheet."""


def of_sheet(store: Store, code: str, withheld: Collection[int | str] = ()) -> SheetFeedback:
    """It has every override. Without work that counts it has the solutions."""
    marker, contents = Marker(store), store.contents(code)
    owner = next(sheet.owner for sheet in marker.issued if sheet.code == code)
    on_the_web = (
        x.who for x in marker.attempts if x.on_the_web and x.sheet == code and x.who in marker.uploads
    )
    who = owner if owner in marker.uploads else next(on_the_web, None)
    result, doubts, _ = marker.mark(who) if who else (None, [], [])
    notes = [words("provisional")] if doubts else []
    if result and result.parts and result.sheet == code:
        return SheetFeedback(feedback(store.spec, *contents, result, withheld=withheld), notes, result)
    if withheld:
        return SheetFeedback(
            sheets.questions(store.spec.paper, *contents), [words("no-work-yet"), *notes], None
        )
    return SheetFeedback(sheets.solutions(store.spec.paper, *contents), [words("no-work"), *notes], None)


def of_part(store: Store, result: Result | None, part: str | None) -> Passage:
    """One part with its question and solution, for staff. It is empty if the result has no such part."""
    marked = next((x for x in result.parts if x.id == part), None) if result else None
    if not (result and marked):
        return ()
    return part_in_full(store.spec, *store.contents(result.sheet), marked)
