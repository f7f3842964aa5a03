"""One page on the term, for staff: who is falling behind, and which mistakes persist."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kiai.compose import sections
from kiai.compose.mistakes import mistake_name
from kiai.compose.voice import Voice
from kiai.course.overview import Caution, Overview
from kiai.course.totals import Cell, Standing, Status, grade, standing
from kiai.render.document import Block, Callout, Document, Heading, escape
from kiai_engine.exact import ZERO, Rational
from kiai_engine.rounding import amount

TERM = "term.html"

_ENOUGH = Rational(1, 2)
_A_FALL = Rational(1, 4)
_RECENT = 2
_MISTAKES_SHOWN = 15
_NAMES_SHOWN = 10


class Mistake(NamedTuple):
    slip: str
    again: int
    """The number of students who made it in more than one assignment."""
    students: Counter[str]
    """How many made it, by assignment."""


def signs(course: Overview, own: Standing) -> list[str]:
    """What shows that a student is falling behind. The course's order is taken for that of the term."""
    duties = (own.cells[name] for name, x in course.plan.assignments.items() if x.is_a_duty)
    past = [x for x in duties if x.status in (Status.MARKED, Status.MISSING) and not x.is_running]
    shares = [x.share for x in past if x.share is not None]
    earlier, recent = shares[:-_RECENT], shares[-_RECENT:]
    ended = {name: Cell(Status.OPEN) if x.is_running else x for name, x in own.cells.items()}
    so_far = standing(course.plan, own.student, ended).share
    found = {
        "low": so_far is not None and so_far < _ENOUGH,
        "absent": bool(past) and all(x.status is Status.MISSING for x in past[-_RECENT:]),
        "falling": bool(earlier) and _mean(earlier) - max(recent) >= _A_FALL,
    }
    return [sign for sign, shows in found.items() if shows]


def mistakes(course: Overview) -> list[Mistake]:
    """Those that cost points in more than one assignment; first those that the same students repeat."""
    students: defaultdict[str, Counter[str]] = defaultdict(Counter)
    again: Counter[str] = Counter()
    for own in course.standings:
        times: Counter[str] = Counter()
        for name, cell in own.cells.items():
            for slip in cell.marked.slips if cell.marked else ():
                times[slip] += 1
                students[slip][name] += 1
        again.update(slip for slip, count in times.items() if count > 1)
    found = (Mistake(x, again[x], where) for x, where in students.items() if len(where) > 1)
    return sorted(found, key=lambda x: (-x.again, -x.students.total(), x.slip))


def voice_in(language: str) -> Voice:
    return Voice(language, sections.ours(language, "term.md"))


def caution_in_words(caution: Caution, voice: Voice) -> str:
    names = ", ".join([*caution.students[:_NAMES_SHOWN], *("…" for _ in caution.students[_NAMES_SHOWN:][:1])])
    return voice.plain(
        f"caution {caution.kind}", name=caution.assignment, count=len(caution.students), names=names
    )


def document(course: Overview, language: str) -> Document:
    voice = voice_in(language)
    statuses = Counter(own.status for own in course.standings)
    blocks = [*voice.passage("counts", students=len(course.standings), statuses=statuses)]
    if cautions := tuple(escape(caution_in_words(x, voice)) for x in course.cautions()):
        blocks.append(Callout("neutral", voice.plain("cautions"), cautions))
    blocks += [*_assignments(course, voice), *_mistakes(course, voice), *_behind(course, voice)]
    return Document(language, course.plan.title, tuple(blocks), voice.plain("title"))


def _assignments(course: Overview, voice: Voice) -> Iterator[Block]:
    def row(name: str) -> tuple[object, ...]:
        cells = [own.cells[name] for own in course.standings]
        shares, counts = [x.share for x in cells if x.share is not None], Counter(x.status for x in cells)
        mean = _shown(course, _mean(shares) if shares else None)
        return name, mean, counts[Status.MARKED], counts[Status.MISSING], counts[Status.REVIEW]

    yield Heading(voice.plain("assignments"))
    yield from voice.passage("assignment-table", rows=map(row, course.columns))


def _behind(course: Overview, voice: Voice) -> Iterator[Block]:
    flagged = [(own, found) for own in course.standings if (found := signs(course, own))]
    flagged.sort(key=lambda x: (-len(x[1]), x[0].share or ZERO))
    yield Heading(voice.plain("behind"))
    yield from voice.passage("behind-intro" if flagged else "nobody-behind", count=len(flagged))
    rows = [
        (own.student.id, own.student.name, _reasons(found, course, voice), _shown(course, own.share))
        for own, found in flagged
    ]
    if rows:
        yield from voice.passage("behind-table", rows=rows)


def _reasons(found: Sequence[str], course: Overview, voice: Voice) -> str:
    return "; ".join(voice.plain(f"sign {x}", enough=_shown(course, _ENOUGH)) for x in found)


def _mistakes(course: Overview, voice: Voice) -> Iterator[Block]:
    def line(x: Mistake) -> str:
        where = ", ".join(f"{name} ({x.students[name]})" for name in course.columns if name in x.students)
        said = mistake_name(x.slip, voice.language)
        return f"- {voice.say('mistake', name=said, again=x.again, where=where)}"

    found = mistakes(course)[:_MISTAKES_SHOWN]
    yield Heading(voice.plain("mistakes"))
    yield from voice.passage("mistakes-intro" if found else "no-mistakes")
    if found:
        yield "\n".join(map(line, found))


def _shown(course: Overview, share: Rational | None) -> str:
    number = grade(share, course.plan.scale)
    return "–" if number is None else amount(number)


def _mean(shares: Sequence[Rational]) -> Rational:
    return sum(shares, ZERO) / len(shares)
