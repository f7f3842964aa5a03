"""Marking all that an assignment holds: a pure function of its sheets, submissions, rules and overrides."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from kiai.results.attempts import Attempt, Proof, attempts_of, current, web_attempts
from kiai.results.choosing import Choice, Chooser
from kiai.results.corrections import Corrections
from kiai.results.placing import OwnSheets, Placer, doubt_shared_accounts, hold_back
from kiai.results.records import Result, ReviewItem
from kiai.results.scoring import Scorer
from kiai.store import Store
from kiai.store.records import Release, Saved, Submission
from kiai_engine.errors import KiaiError

_NO_FILE = Submission(0, 0, "", "", b"")


class Grading(NamedTuple):
    results: list[Result]
    review: list[ReviewItem]
    attempts: list[Attempt]

    @property
    def pending(self) -> set[str]:
        """Those whose grade waits for a review item."""
        return {item.who for item in self.review if item.who}


def mark_all(store: Store) -> Grading:
    """Every student on the class list gets a result, and every file is marked or up for review."""
    marker = Marker(store)
    results, review = [], list(marker.strays)
    for who in marker.work:
        result, doubts = marker.mark(who)
        results.append(result)
        review += doubts
    open_items = {item.id: item for item in review if item.id not in marker.corrections.settled}
    return Grading(results, list(open_items.values()), marker.attempts)


class Marker:
    """Everything placed, ready to be marked one student at a time."""

    def __init__(self, store: Store) -> None:
        spec, self.issued, self.roster = store.spec, store.issued(), store.roster()
        if not self.issued:
            raise KiaiError(
                f"{store.folder} holds no sheets yet; run `kiai sheet --out {store.folder}` again"
            )
        self.corrections = Corrections(store.overrides())
        self.students = {student.key: student for student in self.roster}
        self.sheet, self.sheet_of = lru_cache(maxsize=8)(store.sheet), OwnSheets(self.issued)
        self.scorer = Scorer(spec, self.corrections)
        self._chooser = Chooser(
            spec.rules, self.corrections, store.all("release", Release), bool(self.students)
        )
        on_the_web = web_attempts(store.all("web", Saved), store.last_run() + 1)
        self.attempts, self.strays = self._placed([*attempts_of(store.submissions()), *on_the_web])
        self.work: dict[str, list[Attempt]] = {key: [] for key in self.students}
        """For each who, the attempts that can count."""
        self._vouched: defaultdict[str, list[Attempt]] = defaultdict(list)
        for attempt in self.attempts:
            if attempt.who and not attempt.doubt and attempt.id not in self.corrections.dropped:
                self.work.setdefault(attempt.who, []).append(attempt)
            if attempt.who and attempt.address and attempt.proof is Proof.VOUCHED:
                self._vouched[attempt.who].append(attempt)

    def _placed(self, every: Sequence[Attempt]) -> tuple[list[Attempt], list[ReviewItem]]:
        Placer(self.roster, self.issued, self.corrections, every).place_all()
        attempts, left_out = current(every)
        doubt_shared_accounts(x for x in attempts if x.id not in self.corrections.dropped)
        hold_back(every)
        review = [*(x.doubt for x in attempts if x.doubt), *left_out, *self._lost_choices(every, attempts)]
        return attempts, [item for item in review if item.attempt not in self.corrections.dropped]

    def _lost_choices(self, every: Sequence[Attempt], attempts: Sequence[Attempt]) -> Iterator[ReviewItem]:
        used = self.corrections.used
        chosen = sorted((x for x in every if x.id in used), key=lambda x: used[x.id])
        standing = {attempt.id for attempt in attempts}
        for attempt in {x.who: x for x in chosen}.values():
            if attempt.id not in standing:
                message = "staff chose this attempt, but the file has been edited since; choose again"
                yield attempt.item("override-outdated", message)

    def choose(self, who: str) -> Choice:
        """For someone without work that counts, staff's marks make an attempt without answers."""
        choice = self._chooser.choose(self.work[who]) if self.work[who] else Choice(None, 0, [])
        marks = [mark for mark, _ in self.corrections.marks[who].values() if not mark.typed]
        if choice.attempt or not marks:
            return choice
        return choice._replace(attempt=self.without_answers(who, marks[-1].sheet))

    def without_answers(self, who: str, code: str) -> Attempt:
        student = self.students.get(who) or self.work[who][0].student
        return Attempt("", 0, _NO_FILE, student=student, sheet=code, who=who)

    def mark(self, who: str) -> tuple[Result, list[ReviewItem]]:
        counting, days_late, review = self.choose(who)
        if counting is None or counting.sheet is None:
            return self._absent(who), review
        result, doubts = self.scorer.score(counting, self.sheet(counting.sheet), days_late)
        if result.origin is None and self._vouched[who]:  # such as answers that staff typed from a photo
            result = replace(result, origin=self._vouched[who][-1].address)
        return result, review + doubts

    def _absent(self, who: str) -> Result:
        refused = self.work[who]
        code = (refused[0].sheet if refused else self.sheet_of(who)) or ""
        # Exam versions are worth the same, so any one gives the maximum.
        maximum = self.scorer.maximum(self.sheet(code or self.issued[0].code))
        return Result(who, self.students.get(who) or refused[0].student, code, maximum)
