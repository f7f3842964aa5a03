"""Marking all that an assignment holds: a pure function of its sheets, submissions, rules and overrides."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from kiai.classroom.origin import Origin
from kiai.files.findings import finding
from kiai.results import doubting
from kiai.results.attempts import Attempt, Proof, attempts_of, current, web_attempts
from kiai.results.corrections import Corrections, Ruling
from kiai.results.fitting import Fitter
from kiai.results.gathering import Gatherer, came_after
from kiai.results.placing import OwnSheets, Placer, doubt_shared_accounts, hold_back
from kiai.results.records import Doubt, Result, ReviewItem
from kiai.results.review import Weighed, item_of, weigh
from kiai.results.scoring import Scorer, score_for
from kiai.results.timing import Deadlines
from kiai.results.work import CountedWork, Stake
from kiai.store import Store
from kiai.store.records import Release, Saved, SetGrade
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ZERO
from kiai_engine.grouping import grouped


class Grading(NamedTuple):
    results: list[Result]
    review: list[ReviewItem]
    attempts: list[Attempt]

    @property
    def pending(self) -> set[str]:
        """Those whose grade waits for a review item."""
        return {item.who for item in self.review if item.who}

    @property
    def unread(self) -> set[str]:
        """Those of them who may have work that nobody has read. No bulk command lets their grade out."""
        return {item.who for item in self.review if item.who and any(x.is_unread for x in item.doubts)}


def mark_all(store: Store, remarks: bool = True) -> Grading:
    """Every student on the class list gets a result, and at most one review item.

    The points are the same without `remarks`, which only feedback needs.
    """
    marker = Marker(store, remarks)
    removed = marker.corrections.removed
    results, review, strays = [], [], list(marker.strays)
    for who in marker.uploads:
        result, doubts, others = marker.mark(who)
        if doubts or who not in removed:
            results.append(result)
        if doubts:
            review.append(item_of(doubts, result))
        strays += others
    by_file = grouped(strays, lambda stray: stray.file)
    return Grading(results, [*map(item_of, by_file.values()), *review], marker.attempts)


class Marker:
    """Every file placed with its student, ready to be marked one student at a time."""

    def __init__(self, store: Store, remarks: bool = True) -> None:
        spec, self.issued, self.roster = store.spec, store.issued(), store.roster()
        if not self.issued:
            raise KiaiError(
                f"{store.folder} holds no sheets yet; run `kiai sheet --out {store.folder}` again"
            )
        self.corrections = Corrections(store.overrides())
        self.students = {student.key: student for student in self.roster}
        versions = {x.code: x.version for x in self.issued if x.version}
        self.sheet = lru_cache(2 + len(versions))(store.sheet_to_mark)
        self.sheet_of = OwnSheets(self.issued)
        self.scorer = Scorer(spec, self.corrections, remarks=remarks)
        self.deadlines = Deadlines(spec.rules, self.corrections.deadlines)
        self._fitter = Fitter(self.sheet, versions, self.corrections)
        self._gatherer = Gatherer(self.deadlines, self.corrections, self._fitter)
        self.uploads: dict[str, list[Attempt]] = {key: [] for key in self.students}
        """The files that are each student's, or probably so."""
        self.strays: list[Doubt] = []
        """The open doubts about files that are nobody's."""
        self._stakes: defaultdict[str, list[Stake]] = defaultdict(list)
        files = [x for x in store.submissions() if x.number not in self.corrections.withdrawn]
        from_files = attempts_of(files, store.all("first-download", float))
        self.attempts = self._place(
            [*from_files, *web_attempts(store.all("web", Saved), store.last_run() + 1)]
        )
        # Someone who practises alone may read the solutions and try again, and staff type an exam's answers.
        is_class = self.students or spec.rules.deadline or any(x.origin for x in files)
        self._releases = store.all("release", Release) if is_class and not spec.paper.exam else {}

    def _place(self, every: Sequence[Attempt]) -> list[Attempt]:
        placer = Placer(self.roster, self.issued, self.corrections, every)
        for attempt in every:
            placer.place(attempt)
        attempts, left_out = current(every)
        in_play = [x for x in attempts if x.id not in self.corrections.dropped]
        doubt_shared_accounts(in_play)
        hold_back(every)
        in_play += list(placer.for_partners(in_play))
        for attempt in in_play:
            if attempt.who and not attempt.doubt:
                self.uploads.setdefault(attempt.who, [])
        for attempt in in_play:
            who = attempt.doubt.who if attempt.doubt else attempt.who
            if who in self.uploads:
                self.uploads[who].append(attempt)
            elif attempt.doubt:
                self._note(attempt.doubt)
            for doubt in self._about_partners(attempt) if attempt.partners else ():
                self._note(doubt)
        for doubt in (*left_out, *self._lost_choices(every, attempts)):
            if doubt.attempt not in self.corrections.dropped:
                self._note(doubt)
        return attempts

    def _note(self, doubt: Doubt) -> None:
        """A doubt about whether a file is a student's at all, which can change any of their marks."""
        if doubt.who in self.uploads:
            parts = self._fitter.part_ids(self._sheet_for(doubt.who))
            may_lose = doubt.reason != "pair" or not self.students
            self._stakes[doubt.who].append(Stake(doubt, parts, parts if may_lose else ()))
        elif doubt.id not in self.corrections.settled:
            self.strays.append(replace(doubt, who=None))

    def _about_partners(self, attempt: Attempt) -> list[Doubt]:
        doubt = attempt.doubt_for("pair", names=", ".join(x.id for x in attempt.partners))
        return (
            [replace(doubt, who=x.key, student=x.id) for x in attempt.partners] if self.students else [doubt]
        )

    def _lost_choices(self, every: Sequence[Attempt], attempts: Sequence[Attempt]) -> Iterator[Doubt]:
        used = self.corrections.used
        chosen = sorted((x for x in every if x.id in used), key=lambda x: used[x.id])
        standing = {attempt.id for attempt in attempts}
        for attempt in {x.who: x for x in chosen}.values():
            if attempt.id not in standing:
                message = finding("chosen-then-edited")
                yield attempt.doubt_about("override-outdated", message)

    def known_sheet(self, who: str) -> str | None:
        """The sheet that they had, as far as anything says."""
        marked = (mark.sheet for mark, _ in reversed(self.corrections.marks[who].values()) if not mark.typed)
        answered = (x.sheet for x in self.uploads[who] if not x.doubt)
        return next(marked, None) or next(answered, None) or self.sheet_of(who)

    def _sheet_for(self, who: str) -> str:
        """Exam versions are worth the same, so for someone who is absent any one gives the maximum."""
        return self.known_sheet(who) or self.issued[0].code

    def work(self, who: str) -> CountedWork:
        student = self.students.get(who) or next((x.student for x in self.uploads[who] if not x.doubt), None)
        work = CountedWork(who, student, self._sheet_for(who))
        self._gatherer.gather(work, self.uploads[who])
        return work

    def mark(self, who: str) -> Weighed:
        work = self.work(who)
        sheet, corrections = self.sheet(work.sheet), self.corrections
        result = replace(self.scorer.score(work, sheet), origin=self._address(work))
        stakes = [*work.stakes, *self._stakes[who]]
        stakes += doubting.about_unread(
            work, doubting.decided_parts(work, result.parts, corrections), self._fitter
        )
        stakes += self._about_time(work)
        has_marks = any(not mark.typed for mark, _ in corrections.marks[who].values())
        if work.attempts or has_marks:
            stakes += doubting.about_answers(work, result.parts, corrections)
        else:
            result = replace(result, score=None)

        def with_rival(rival: Attempt) -> Result:
            sources = {**work.sources, **dict.fromkeys(self._fitter.given(rival), rival)}
            return self.scorer.score(dataclasses.replace(work, sources=sources), sheet)

        weighed = weigh(result, (x for x in stakes if x.doubt.id not in corrections.settled), with_rival)
        if result.score is None:
            weighed = weighed._replace(
                result=replace(weighed.result, parts=(), sheet=self.known_sheet(who) or "")
            )
        ruling = corrections.rulings.get(who)
        return self._ruled(weighed, ruling) if ruling else weighed

    def _about_time(self, work: CountedWork) -> list[Stake]:
        """Such uploads are all left out together, so that one cannot vouch for another."""
        found = doubting.about_time(work, self.deadlines, self._releases.get(work.sheet))
        used, settled = self.corrections.used, self.corrections.settled
        doubts = [(form, x) for form, x in found if form.id not in used and x.id not in settled]
        if not doubts:
            return []
        rest = self._gatherer.without(work, dict(doubts))
        left = {x.id: x.points for x in self.scorer.score(rest, self.sheet(work.sheet)).parts}
        return [
            Stake(x, losses=work.parts_from(form), left=left) for form, x in doubts if form in work.attempts
        ]

    def _address(self, work: CountedWork) -> Origin | None:
        """Also for answers that staff typed from a photo."""
        vouched = (x for x in self.uploads[work.who] if x.who and x.proof is Proof.VOUCHED)
        return next((x.address for x in reversed([*vouched, *work.attempts]) if x.address), None)

    def _ruled(self, weighed: Weighed, ruling: Ruling) -> Weighed:
        """A decision about the whole grade closes every doubt, until more work comes in."""
        result, decision = weighed.result, ruling.decision
        score = (
            score_for(decision.grade, decision.scale, result.max) if isinstance(decision, SetGrade) else None
        )
        message = finding("after-the-grade")
        later = (x for x in self.uploads[result.who] if came_after(x, decision.run, ruling.time))
        doubts = [x.doubt_about("after-override", message) for x in later]
        doubts = [x for x in doubts if x.id not in self.corrections.settled]
        parts, best = () if score is None else result.parts, result.max if doubts else score
        ruled = replace(
            result, score=score, sure=score, best=best, parts=parts, penalty=ZERO, staff_note=ruling.reason
        )
        return Weighed(ruled, doubts, weighed.strays)
