"""Finding the sheet, student, file or part that a member of staff names."""

import re
from collections import defaultdict
from functools import cached_property

from kiai.classroom.codes import read_code
from kiai.classroom.students import Student, name_words, plain_id
from kiai.results.attempts import Attempt
from kiai.results.corrections import selectors
from kiai.results.grading import Marker
from kiai.results.records import Result
from kiai.results.work import CountedWork
from kiai.store import Store
from kiai.workflows.refusals import Refused


def find_sheet(store: Store, text: str) -> str:
    """The code of the sheet that this names: by its code or version, or by the student whose own it is."""
    code, student = read_code(text), store.roster().find(text)
    for issued in store.issued():
        if issued.code == code or issued.version == text.upper() or (student and issued.owner == student.key):
            return issued.code
    raise Refused("no-sheet", folder=store.folder, text=repr(text))


def find_part(store: Store, text: str, code: str | None = None) -> str:
    """One of the `selectors`, on one sheet or on all. A letter has to be the same question on each."""
    wanted = part_id(text)
    parts = {
        selectors(name, part.name)
        for each in ([code] if code else [issued.code for issued in store.issued()])
        for name, _, part in store.sheet(each).parts()
    }
    names = sorted({part[1] for part in parts if wanted in part})
    if not names:
        known = sorted({part[1] for part in parts if part[2] == re.sub(r"\D.*", "", wanted)})
        raise Refused("no-part", text=repr(text), known=", ".join(known))
    if names[1:] and not wanted.isdigit():
        raise Refused("part-differs", part=wanted, names=names)
    return wanted


def part_id(text: str) -> str:
    return re.sub(r"[\s.()]", "", text).lower()


class Finder:
    def __init__(self, store: Store) -> None:
        self.store, self.marker = store, Marker(store)

    def student(self, text: str) -> Student:
        """The student with this id, e-mail address or name. Without a class list, any id is a student."""
        roster = self.marker.roster
        if not len(roster):
            return Student(text)
        found = (student,) if (student := roster.find(text)) else roster.named(text)
        if len(found) == 1:
            return found[0]
        words = set(name_words(text))
        alike = (f"{x.id} ({x.name})" for x in roster if words and words <= set(name_words(x.name)))
        if ids := [x.id for x in found] or list(alike):
            raise Refused("which-student", text=repr(text), ids=ids)
        raise Refused("not-on-list", text=repr(text))

    def attempt(self, text: str) -> Attempt:
        """The attempt with this number, such as F12, or whose path ends like this."""
        attempts = self.marker.attempts
        tail = "/" + text.replace("\\", "/").removeprefix("./").lstrip("/")
        found = [x for x in attempts if x.id == text.upper()] or [
            x
            for x in attempts
            if any(f"/{y}".endswith(tail) for y in (x.submission.path, x.submission.source))
        ]
        if len(found) != 1:
            raise Refused("which-file", text=repr(text), files=", ".join(x.id for x in found[:8]))
        return found[0]

    def in_play(self, text: str) -> Attempt:
        attempt = self.attempt(text)
        if attempt.id in self.marker.corrections.dropped:
            raise Refused("dropped", file=attempt.id)
        return attempt

    def work(self, text: str, sheet: str | None = None) -> CountedWork:
        """What counts for a student, or for a file that names nobody. It may hold no answers."""
        work = self.marker.work(self.who(text))
        if not work.attempts:
            work.sheet = self.marker.known_sheet(work.who) or (find_sheet(self.store, sheet) if sheet else "")
        if not work.sheet:
            raise Refused("sheet-unknown", student=text)
        return work

    def score(self, work: CountedWork) -> Result:
        return self.marker.scorer.score(work, self.marker.sheet(work.sheet))

    def who(self, text: str) -> str:
        if self.marker.students:
            return self.student(text).key
        whos = self._answered.get(plain_id(text)) or [self.attempt(text).who or ""]
        if whos[1:]:
            files = ", ".join(self.marker.uploads[who][-1].id for who in whos)
            raise Refused("several-sheets", student=text, files=files)
        if whos[0] not in self.marker.uploads:
            raise Refused("not-placed", file=text, folder=self.store.folder)
        return whos[0]

    @cached_property
    def _answered(self) -> dict[str, list[str]]:
        whos = defaultdict(list)
        for who, uploads in self.marker.uploads.items():
            if student := next((x.student for x in uploads if not x.doubt), None):
                whos[student.key].append(who)
        return whos
