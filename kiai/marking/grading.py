"""Marking all that an assignment holds: a pure function of its sheets, submissions, rules and overrides."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from kiai.marking.choosing import Chooser, current
from kiai.marking.corrections import Corrections
from kiai.marking.placing import Attempt, Placer
from kiai.marking.results import Grading, Result, ReviewItem
from kiai.marking.scoring import Scorer
from kiai.store import Store
from kiai.store.records import Release


def attempts_in(store: Store, corrections: Corrections) -> list[Attempt]:
    submissions = store.submissions()
    placer = Placer(store.roster(), store.issued(), corrections, submissions)
    return current([attempt for submission in submissions for attempt in placer.attempts(submission)])


def mark_all(store: Store, only: Iterable[str] | None = None) -> Grading:
    """Every student on the class list gets a result, and every file is marked or up for review.

    `only` holds the `who` of the results that are wanted.
    """
    spec, corrections, roster = store.spec, Corrections(store.overrides()), store.roster()
    # Someone who practises alone may read the solutions and try again.
    releases = store.all("release", Release) if len(roster) or spec.rules.deadline else {}
    chooser, scorer = Chooser(spec.rules, corrections, releases), Scorer(spec, corrections)
    sheet = lru_cache(maxsize=32)(store.sheet)
    students = {student.key: student for student in roster}
    issued = store.issued()
    own_sheets = {each.student: each.code for each in issued}

    review: list[ReviewItem] = []
    work: defaultdict[str, list[Attempt]] = defaultdict(list, {key: [] for key in students})
    for attempt in attempts_in(store, corrections):
        if attempt.doubt:
            review.append(attempt.doubt)
        elif attempt.who:
            work[attempt.who].append(attempt)

    results = []
    for who in work if only is None else filter(work.__contains__, only):
        attempts = work[who]
        counting, days_late, doubts = chooser.choose(attempts) if attempts else (None, 0, [])
        review += doubts
        if counting and counting.sheet:
            result, doubts = scorer.score(counting, sheet(counting.sheet), days_late)
            review += doubts
        else:
            # Exam versions are worth the same, so any one gives the maximum of a student who was absent.
            code = own_sheets.get(who) or (attempts[0].sheet if attempts else None) or issued[0].code
            result = Result(who, students.get(who) or attempts[0].student, code, scorer.maximum(sheet(code)))
        results.append(result)
    return Grading(results, [item for item in review if item.id not in corrections.settled])
