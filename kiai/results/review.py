"""Weighing doubts: a person is asked only where a decision can change the score."""

import shlex
from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

from msgspec.structs import asdict, replace

from kiai.files.findings import Finding
from kiai.files.refusal import Reason
from kiai.results.attempts import Attempt
from kiai.results.records import OPEN_QUESTION, Doubt, Result, ReviewItem
from kiai.results.work import Stake
from kiai_engine.exact import ZERO, Rational
from kiai_engine.rounding import amount


class Weighed(NamedTuple):
    result: Result
    """The result, with its sure and its best possible score."""
    doubts: list[Doubt]
    """Those that can change it."""
    strays: list[Doubt]
    """Those that cannot, but may change another student's."""


def weigh(result: Result, stakes: Iterable[Stake], with_rival: Callable[[Attempt], Result]) -> Weighed:
    """A result without a score comes with blank parts. For it any doubt matters, as none is not zero."""
    now = {part.id: part.points for part in result.parts}
    typed = {part.id: part.mark.typed for part in result.parts}
    undecided = [part for part in result.parts if part.staff_note is None]
    least, most, penalty = dict(now), dict(now), result.penalty
    doubts, strays = [], []
    for stake in stakes:
        ends = [(x.id, x.max) for x in undecided if x.id in stake.gains]
        exposed = result.parts if stake.left else undecided  # a mark of staff goes with its upload
        ends += [(x.id, min(stake.left.get(x.id, ZERO), x.points)) for x in exposed if x.id in stake.losses]
        if stake.rival and stake.rival.sheet != result.sheet:
            ends += [(x.id, x.max) for x in undecided]
        elif stake.rival:
            for part in with_rival(stake.rival).parts:
                is_unsure = part.mark.review and part.staff_note is None
                if is_unsure and stake.rival.answers.get(part.id) not in (None, typed[part.id]):
                    ends.append((part.id, part.max))
                if stake.rival_may_cost or part.points > now[part.id]:
                    ends.append((part.id, part.points))
        changes = [(part, points) for part, points in ends if points != now[part]]
        for name, points in changes:
            least[name], most[name] = min(least[name], points), max(most[name], points)
        penalty = ZERO if stake.on_penalty else penalty
        if changes or (stake.on_penalty and result.penalty) or result.score is None:
            doubts.append(stake.doubt)
        elif stake.is_stray:
            strays.append(replace(stake.doubt, who=None))
    if not doubts:
        return Weighed(replace(result, sure=result.score, best=result.score), [], strays)
    sure = None if result.score is None else _total(least.values(), result.penalty)
    return Weighed(replace(result, sure=sure, best=_total(most.values(), penalty)), doubts, strays)


def _total(points: Iterable[Rational], penalty: Rational) -> Rational:
    return max(sum(points, ZERO) - penalty, ZERO)


def item_of(doubts: Sequence[Doubt], result: Result | None = None) -> ReviewItem:
    """Its id changes with its doubts, so that nobody settles one that they were not shown."""
    ordered = sorted({x.id: x for x in doubts}.values(), key=lambda x: x.reason == OPEN_QUESTION)
    fields = asdict(ordered[0])
    if ordered[1:]:
        fields["id"] = "R" + sha256(" ".join(x.id for x in ordered).encode()).hexdigest()[:9].upper()
    if result:
        fields |= {"sure": result.sure, "best": result.best, "max": result.max, "who": result.who}
        fields |= {"student": result.student.id} if result.student else {}
    return ReviewItem(**fields, doubts=tuple(ordered))


_ASSIGN = "assign {file} {whose}"
_REMEDIES = {
    OPEN_QUESTION: "mark {student} {part} POINTS --reason WHY",
    "unreadable": "read {student} {part} ANSWER",
    "late": "extend {whose} TIME",
    "pair": "pair {file}",
    "copy-unclear": "copy {file} ORIGINAL",
    "marks-only": "marks TABLE",
    "other-version": _ASSIGN + " --sheet VERSION-THEY-ANSWERED",
    **dict.fromkeys(("wrong-sheet", "two-sheets"), _ASSIGN + " --sheet CODE-OF-THE-SHEET-THEY-ANSWERED"),
    **dict.fromkeys(
        ("unknown-student", "other-student", "missing-code", "mistyped-code", "foreign-sheet"), _ASSIGN
    ),
    **dict.fromkeys(("two-senders", "order-unclear", "after-override"), "use {file}"),
    **dict.fromkeys(("time-unclear", "after-feedback", "gone-from-file", "fits-no-sheet"), "drop {file}"),
}
_REMEDIES_BY_FINDING = {"within-extension": "settle {item}"}
_NEEDS_A_COPY = frozenset({*Reason, "form-problem", "unknown-part", "no-answers"})


def needs_a_copy(doubt: Doubt) -> bool:
    """Whether the work counts only once staff have typed it into a form."""
    return doubt.reason in _NEEDS_A_COPY and not (doubt.reason == "form-problem" and doubt.part)


def _usual(doubt: Doubt) -> str | None:
    """What was found may call for something else than its reason usually does."""
    found = doubt.message.code if isinstance(doubt.message, Finding) else ""
    return _REMEDIES_BY_FINDING.get(found) or _REMEDIES.get(doubt.reason)


def remedy(doubt: Doubt, folder: object) -> str:
    """The command that changes what is in doubt. Words in capitals are for staff to fill in."""
    home = shlex.quote(str(folder))
    if needs_a_copy(doubt):
        return f"kiai grade {home} TYPED-COPY"
    usual = "unreadable" if doubt.reason == "form-problem" else OPEN_QUESTION
    action = _usual(doubt) or (_REMEDIES[usual] if doubt.part else "use {file}")
    student = doubt.student if doubt.who and doubt.reason != "unknown-student" else None
    names = {"student": student or doubt.attempt, "whose": student or "STUDENT", "file": doubt.attempt}
    return f"kiai override {home} " + action.format(
        part=doubt.part, item=doubt.id, **{x: shlex.quote(y) for x, y in names.items()}
    )


def actions_for(doubt: Doubt) -> list[str]:
    """The overrides that can settle a doubt, the usual one first."""
    if doubt.reason == OPEN_QUESTION:
        return ["mark"]
    if doubt.part and doubt.reason != "unknown-part":
        return [*(["read"] if doubt.reason in ("unreadable", "form-problem") else []), "mark", "settle"]
    if not doubt.attempt:
        return ["settle"]
    if needs_a_copy(doubt):
        return ["drop", "settle"] if doubt.who else ["assign", "drop", "settle"]
    usual = (_usual(doubt) or "use").split()[0]
    return list(dict.fromkeys([usual, *(["use"] if doubt.reason == "late" else ["drop"]), "settle"]))


def settling(item: ReviewItem, folder: object) -> str:
    return f"kiai override {shlex.quote(str(folder))} settle {item.id}"


def at_stake(item: ReviewItem) -> str:
    if item.best is None or item.max is None:
        return "it counts for nobody"
    if item.sure is None:
        return f"no work counts yet; at best {amount(item.best)} of {amount(item.max)} points"
    return f"sure of {amount(item.sure)}, at best {amount(item.best)} of {amount(item.max)} points"
