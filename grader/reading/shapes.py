"""The regular shapes of a wordy answer: the ways to cut a text into an answer and the words beside it.

Nothing here knows a kind of answer. `grader.answers` decides whether a cut holds.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from grader.reading.lines import joined_lines
from templates.vocabulary import pattern


class AsideRole(Enum):
    """What words do beside an answer."""

    LABEL = auto()
    REMARK = auto()
    REASON = auto()
    STEP = auto()
    """Working that the answer merely follows."""
    PREMISE = auto()
    """Working that is followed by "so"."""
    TERM = auto()
    """Working that is followed by "total" or "answer"."""


class Aside(NamedTuple):
    role: AsideRole
    text: str
    after: str = ""
    """All that comes after this, if it is working."""


class Cut(NamedTuple):
    answer: str
    asides: tuple[Aside, ...] = ()
    is_final: bool = False
    """If this answer can be read, no other cut may be tried."""


_STRUCK = re.compile(r"(?<!\S)~~[^~\n]+(?<!\s)~~(?!\S)")
_STRESSED = re.compile(r"(?<!\S)\*\*([^*\s][^*\n]*)(?<!\s)\*\*(?![^\s.,])")
_BECAUSE = re.compile(pattern("because"), re.IGNORECASE)
_BRACKETS = re.compile(r"(?<=\s)(?:\(((?:[^()]|\([^()]*\))+)\)|\[([^\[\]]+)\])")
_SO = rf"{pattern('so')}|(?<!\S)(?:=>|⇒|∴)"
_BETWEEN_STEPS = re.compile(rf"\n|;\s|(?<=[^\s.])\.\s|(?={_SO})|,\s(?={pattern('result')})", re.IGNORECASE)
_CONCLUSION = re.compile(rf"{_SO}|{pattern('result')}", re.IGNORECASE)
_RESULT = re.compile(rf"(?:(?:{_SO}|{pattern('lead')})[\s,]+)*{pattern('result')}", re.IGNORECASE)
_LEAD = re.compile(
    rf"(?:(?:{_SO}|{pattern('lead', 'result')})(?:,?\s+(?=\S)|(?=\d))|#(?=\d)|[€£])+", re.IGNORECASE
)
_LINK = re.compile(rf":=?|(?<![<>!~/=:])=(?![>/=])|{pattern('link')}(?=[\s:]):?", re.IGNORECASE)
_TRAIL = re.compile(rf"(?:(?<=\s){pattern('trail')}[.!]?|(?<=\w)(?:\?|!!+))$", re.IGNORECASE)
_LETTERED = re.compile(r"\(?([^\W\d])[.):]\s+(.+)", re.DOTALL)
_PAUSE = re.compile(r"\n|[.:;!]\s|\s[-–—]\s|,\s")
_LONGEST_LABEL = 80
_MOST_PAUSES = 3


def cuts(text: str, is_single: bool) -> Iterator[Cut]:
    """Each cut takes off one layer. `is_single` says that the answer is one thing, and not a list."""
    if (unmarked := _STRESSED.sub(r"\1", _STRUCK.sub("", text))) != text:
        yield Cut(unmarked)
        return
    if is_single and (lettered := _LETTERED.fullmatch(text)):
        yield Cut(lettered[1], (_sentence(lettered[2]),), is_final=True)
    yield from _reason(text)
    yield from _lead_in(text)
    if trail := _TRAIL.search(text):
        yield Cut(
            text[: trail.start()], (Aside(AsideRole.REMARK, trail[0]),) if trail[0][0].isalpha() else ()
        )
    yield from _brackets(text)
    yield from _working(text)
    yield from _afterword(text, is_single)


def _reason(text: str) -> Iterator[Cut]:
    if because := _BECAUSE.search(text):
        answer, reason = text[: because.start()].rstrip(), text[because.end() :]
        if answer.endswith("("):
            answer, reason = answer[:-1], reason.rstrip(".").removesuffix(")")
        yield Cut(answer.rstrip().removesuffix(",").removesuffix(" -"), (Aside(AsideRole.REASON, reason),))


def _lead_in(text: str) -> Iterator[Cut]:
    """Words that say nothing, or a few of the student's own that end in a colon or a word such as "is"."""
    ends = [lead.end()] if (lead := _LEAD.match(text)) else []
    links = (link.end() for link in _LINK.finditer(text[:_LONGEST_LABEL]))
    ends += [end for end in links if _is_closed(text[:end])][:1]
    for end in ends:
        yield Cut(text[end:], (Aside(AsideRole.LABEL, text[:end]),))


def _brackets(text: str) -> Iterator[Cut]:
    """The last bracket, or else all that hold a word, since others may belong to the answer."""
    found = [x for x in _BRACKETS.finditer(text) if _stands_apart(x)]
    worded = [x for x in found if re.search(r"[^\W\d_]{3}", x[0])]
    for chosen in (worded, found[-1:]):
        if chosen:
            starts, ends = [0, *(x.end() for x in chosen)], [*(x.start() for x in chosen), len(text)]
            answer = "".join(text[start:end].rstrip(" ") for start, end in zip(starts, ends, strict=True))
            yield Cut(answer, tuple(Aside(AsideRole.REMARK, x[1] or x[2]) for x in chosen))


def _stands_apart(bracket: re.Match[str]) -> bool:
    """A bracket beside an operator is part of a calculation or a formula."""
    before, after = bracket.string[: bracket.start()].rstrip(), bracket.string[bracket.end() :].lstrip(" ")
    return not before.endswith((*"+*/×·^=:∧∨¬",)) and not after.startswith((*"+-*/×·^∧∨",))


def _working(text: str) -> Iterator[Cut]:
    """Steps that end in the result, which is the last line or all that follows a word such as "so"."""
    text = joined_lines(text)
    breaks = [x for x in _BETWEEN_STEPS.finditer(text) if x.start() and _is_closed(text[: x.start()])]
    concluding = [x for x in breaks if _CONCLUSION.match(text[x.end() :].lstrip())]
    for last in dict.fromkeys(breaks[-1:] + concluding[-1:] + breaks[:1]):
        answer = text[last.end() :].strip()
        role = (
            AsideRole.TERM
            if _RESULT.match(answer)
            else AsideRole.PREMISE
            if last in concluding
            else AsideRole.STEP
        )
        steps, start = [], 0
        for each in breaks[: breaks.index(last) + 1]:
            if step := text[start : each.start()].strip().rstrip(","):
                steps.append(Aside(role, step, text[each.end() :]))
            start = each.end()
        yield Cut(answer, tuple(steps))


def _afterword(text: str, is_single: bool) -> Iterator[Cut]:
    """A phrase after the answer. In a list, a short one is more likely a misspelt member."""
    pauses = list(_PAUSE.finditer(text))
    for pause in pauses[:_MOST_PAUSES] if is_single else [x for x in pauses if x[0][0] in "\n."][-1:]:
        answer, remark = text[: pause.start()], text[pause.end() :].strip()
        least = 3 if not is_single else 2 if pause[0][0] in ",;\n" else 1
        if len(remark.split()) >= least and re.search(r"[^\W\d_]{2}", remark):
            yield Cut(answer, (_sentence(remark),))


def _sentence(text: str) -> Aside:
    """A sentence as an aside, without its first capital, so that "A" may be the article."""
    return Aside(AsideRole.REMARK, text[0].lower() + text[1:])


def _is_closed(text: str) -> bool:
    return sum(map(text.count, "([{")) <= sum(map(text.count, ")]}"))
