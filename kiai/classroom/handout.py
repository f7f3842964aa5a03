"""A handout PDF that was filled in: its form fields, and whatever else was put on its pages."""

import re
from collections.abc import Container, Iterator, Sequence

from msgspec.structs import replace

from kiai.classroom.codes import find_codes
from kiai.classroom.form import Entry, Form, Problem, gather, part_of, quote, visible
from kiai.classroom.labels import SHEET, STUDENT, read_label
from kiai.classroom.pdf import MAX_PAGES, Annotation, Footer, Page
from kiai.classroom.typed_form import read_form
from kiai.files.findings import finding
from kiai.files.refusal import Reason, UnusableFile

_ON_A_BOX = 0.3
"""The share of a note or a box, whichever is smaller, that must lie in the other."""
_NAME = re.compile(rf"{STUDENT}|[1-9][0-9]?[a-z]{{1,2}}")
_FOOTER = re.compile(r"\b(?P<code>\w{4}-\w{4}).{0,200}?(?P<page>[0-9]{1,3}) ?/ ?(?P<pages>[0-9]{1,2})")


def read_handout(pages: Sequence[Page], open_parts: Container[str]) -> Form | None:
    """The form in a handout; None if this PDF is something else."""
    if not any(_NAME.fullmatch(field.name) for page in pages for field in page.fields):
        if any(map(_footer, pages)) and not any(page.is_scan for page in pages):
            raise UnusableFile(Reason.FLATTENED, finding("no-fields"))
        return None
    reader = _Reader(open_parts)
    for page in pages:
        reader.read(page)
    if not any(entry.text and part_of(entry.name) for entry in reader.entries):
        if not reader.problems:
            raise UnusableFile(Reason.UNTOUCHED, finding("untouched"))
        raise UnusableFile(Reason.FLATTENED, finding("beside-the-boxes"))
    return gather(reader.entries, [*reader.problems, *_missing(pages)], reader.withheld)


def with_notes(form: Form, pages: Sequence[Page]) -> Form:
    """On any other PDF, what was added in a viewer belongs to no label, but must not go unnoticed."""
    marked = [page.number for page in pages if page.notes or any(field.text for field in page.fields)]
    if not marked:
        return form
    problem = Problem(marked[0], None, finding("written-on-top", pages=", ".join(map(str, marked))))
    return replace(form, problems=(*form.problems, problem))


def _missing(pages: Sequence[Page]) -> Iterator[Problem]:
    """The answers on a page that was left out are not blank."""
    footers = list(filter(None, map(_footer, pages)))
    count = min(max((x.pages for x in footers), default=0), MAX_PAGES)
    if len(pages) < count:
        absent = sorted(set(range(1, count + 1)) - {x.page for x in footers})
        yield Problem(1, None, finding("missing-page", absent=", ".join(map(str, absent)), count=count))


def _footer(page: Page) -> Footer | None:
    found = _printed_footer(page)
    return Footer(found["code"], int(found["page"]), int(found["pages"])) if found else page.seal


def _printed_footer(page: Page) -> re.Match[str] | None:
    found = [footer for footer in _FOOTER.finditer(page.text) if find_codes(footer["code"])]
    return found[-1] if found else None


def _typed(text: str) -> str:
    return "\n".join(line.rstrip() for line in visible(text).splitlines()).strip()


class _Reader:
    """Takes the pages of a handout in order."""

    def __init__(self, open_parts: Container[str]) -> None:
        self.entries: list[Entry] = []
        self.problems: list[Problem] = []
        self.withheld: set[str] = set()
        self._open_parts = open_parts

    def read(self, page: Page) -> None:
        number = page.number
        self.entries += [Entry(number, SHEET, x, finding("on-page", page=number)) for x in _codes(page)]
        self.problems += _changes(page)
        for field in page.fields:
            text = _typed(field.text)
            if _NAME.fullmatch(field.name) and not text.startswith(f"{field.name}:"):
                self.entries.append(Entry(number, field.name, text, finding("in-box")))
            elif text:  # With its label in front, it may go on to other parts
                self._read_note(page, Annotation(field.area, text))
            if field.shows_text:
                message = finding("box-not-saved", part=field.name)
                self.problems.append(Problem(number, part_of(field.name), message))
        for note in page.notes:
            self._read_note(page, note)

    def _read_note(self, page: Page, note: Annotation) -> None:
        number, text = page.number, _typed(note.text)
        boxes = [
            x.name for x in page.fields if _NAME.fullmatch(x.name) and x.area.shared(note.area) > _ON_A_BOX
        ]
        place = finding("in-note", page=number)
        label = read_label(text) if text else None
        if label and not label.doubtful:
            form = read_form(text, self._open_parts)
            named = {SHEET: form.sheet or "", STUDENT: form.student or "", **form.answers}
            self.entries += [Entry(number, name, answer, place) for name, answer in named.items()]
            self.problems += [replace(problem, line=number) for problem in form.problems]
        elif text and len(boxes) == 1:
            self.entries.append(Entry(number, boxes[0], text, place))
        else:
            what = finding("the-note", text=quote(text)) if text else finding("ink")
            parts = [name for name in boxes if name != STUDENT]
            self.withheld.update(parts)  # It may strike the answer out
            self.problems += [Problem(number, x, finding("over-a-box", what=what, part=x)) for x in parts]
            self.problems.append(Problem(number, None, finding("note-not-read", what=what, page=number)))


def _codes(page: Page) -> Sequence[str]:
    footer = _footer(page)
    return find_codes(footer.code if footer else page.text)


def _changes(page: Page) -> Iterator[Problem]:
    """What a viewer has made part of the page itself. We end each page with its footer."""
    number, footer = page.number, _printed_footer(page)
    if footer and (page.text[footer.end() :].strip() or page.ends_in_drawing):
        yield Problem(number, None, finding("outside-the-fields", page=number))
    elif not page.fields and not _codes(page):
        yield Problem(number, None, finding("added-page", page=number))
