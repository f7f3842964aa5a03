"""Reading one typed answer, of any kind.

A kind reads a plain answer, and refuses any word that it does not know. A wordy answer is cut into a plain
one and the words beside it, by `reading.shapes`. Those words are passed over only if they hold no negation,
correction or rival answer.
"""

import re
from contextlib import suppress

from grader.kinds import Kind, kind
from grader.limits import MAX_CUTS, MAX_REREAD, check_size
from grader.marks import Reading
from grader.names import Names, folded
from grader.notes import Unreadable
from grader.numbers import Number
from grader.reading.mentions import CORRECTION, DOUBT, NEGATION
from grader.reading.shapes import Aside, AsideRole, cuts
from kiai_engine.keys import Key
from kiai_engine.keys.open import OpenKey
from templates.vocabulary import pattern, words

_BLANK = re.compile(rf"[-–—?.…_/\s]*+(?:{pattern('blank')}[\s.!?:()]*)?", re.IGNORECASE)
_ARGUMENTS = re.compile(r"(?<=\w)\([^()]*\)")
_TALLY = re.compile(rf"(?<![\d.,])\d+ {pattern('no')}(?=$|,| {pattern('and')})", re.IGNORECASE)
_ABSENCE = re.compile(rf"{pattern('absence')}(?= [^\W\d]{{3}})", re.IGNORECASE)
_CLAUSE_END = re.compile(rf"[.,;:!?…]\s|\n|\s[-–—(]|{pattern('so')}|(?={pattern('or')})", re.IGNORECASE)
_ALTERNATIVE = re.compile(pattern("or"), re.IGNORECASE)
_LAST_NUMBER = re.compile(r"(\d[\d.,/]*+)(?<![.,])\D*$")
_WORD = re.compile(r"[^\W\d]{2}")
_QUOTED_LENGTH = 40


def is_blank(text: str, key: Key, names: Names) -> bool:
    """Whether the text is nothing, or says so. Where `-` or `?` can be an answer, it is one."""
    if not _BLANK.fullmatch(text):
        return False
    if text.strip() and not isinstance(key, OpenKey):
        with suppress(Unreadable):
            check_size(text)
            kind(key.kind).read(text, key, names)
            return False
    return True


def read(text: str, key: Key, names: Names) -> Reading:
    """What an answer means, whether or not it is right. Raises Unreadable."""
    return _read(text, kind(key.kind), key, names)


def read_numeric(text: str, kind_name: str) -> Reading:
    """The exact value of a `number` or a `count`, which can be read without their question."""
    value, shown = _read(text, kind(kind_name), None, Names({}, {}))
    return Reading(value.value if isinstance(value, Number) else value, shown)


def _read(text: str, own_kind: Kind, key: Key | None, names: Names) -> Reading:
    check_size(text)
    if not text.isprintable():
        text = "\n".join(text.splitlines())
    try:
        return own_kind.read(text, key, names)
    except Unreadable as refusal:
        wordy = _Wordy(own_kind, key, names)
        if reading := wordy.cut(text.strip()):
            return reading
        if wordy.obstacle:
            raise Unreadable("beside-answer", text=wordy.obstacle[:_QUOTED_LENGTH]) from None
        raise refusal from None


class _Wordy:
    """The search for the plain answer in one wordy text."""

    def __init__(self, own_kind: Kind, key: Key | None, names: Names) -> None:
        self.kind, self.key, self.names = own_kind, key, names
        self.obstacle = ""
        """The first remark or reason that stood beside a readable answer, and could not be passed over."""
        self._known: dict[str, Reading | None] = {"": None}

    def cut(self, text: str) -> Reading | None:
        for answer, asides, is_final in cuts(text, self.kind.is_single):
            if not (reading := self._answer(answer)):
                continue
            kept = next((aside for aside in asides if not self._may_pass(aside, reading)), None)
            if kept is None:
                return reading
            if kept.role in (AsideRole.REMARK, AsideRole.REASON) and _WORD.search(kept.text):
                self.obstacle = self.obstacle or " ".join(kept.text.split())
            if is_final:
                break
        return None

    def _answer(self, text: str) -> Reading | None:
        text = text.strip()
        if text not in self._known:
            if len(self._known) > MAX_CUTS or sum(map(len, self._known)) > MAX_REREAD:
                raise Unreadable("too-wordy")
            self._known[text] = None
            try:
                self._known[text] = self.kind.read(text, self.key, self.names)
            except Unreadable:
                self._known[text] = self.cut(text)
        return self._known[text]

    def _may_pass(self, aside: Aside, reading: Reading) -> bool:
        text = aside.text.strip()
        bare = _ARGUMENTS.sub("()", text)
        if self.kind.contradicts(bare, reading, self.key, self.names):
            return False
        if aside.role is AsideRole.LABEL:
            return self._is_idle(bare, reading)
        if other := self._other_answer(text):
            return self.kind.agrees(other, reading) or (self.kind.is_single and _is_worked_on(aside))
        match aside.role:
            case AsideRole.REASON:
                return self._is_reason(text, reading)
            case AsideRole.PREMISE | AsideRole.TERM:
                return not self._objects(text, reading)
        return any(map(str.isalnum, text)) and self._is_idle(text, reading)

    def _other_answer(self, text: str) -> Reading | None:
        """What words beside the answer would be read as by themselves. This leaves no obstacle behind."""
        obstacle, other = self.obstacle, self._answer(text)
        self.obstacle = obstacle
        return other

    def _is_reason(self, text: str, reading: Reading) -> bool:
        """Its first clause may hold working, or a piece of the answer. What follows may take it back."""
        first, *later = _CLAUSE_END.split(text)
        if self._objects(_ABSENCE.sub("", first), reading):
            return False
        # "of" is Dutch for "or", so only what follows the word can tell.
        clauses = (_ALTERNATIVE.sub("", clause, count=1) for clause in later)
        return all(self._is_idle(clause, reading) for clause in clauses)

    def _is_idle(self, text: str, reading: Reading) -> bool:
        return not self._objects(text, reading) and not self.kind.rivals(text, reading, self.key, self.names)

    def _objects(self, text: str, reading: Reading) -> bool:
        """`P(¬b)` and `5 no` deny nothing, and a negation beside the answer "no" says the same again."""
        plain = _TALLY.sub("", _ARGUMENTS.sub("()", text))
        is_no = folded(reading.shown) in words("no")
        return bool(CORRECTION.search(text) or DOUBT.search(text) or (not is_no and NEGATION.search(plain)))


def _is_worked_on(aside: Aside) -> bool:
    """Whether a step with an outcome of its own leads on to the result, and so is no rival to it."""
    outcome = _LAST_NUMBER.search(aside.text.rstrip("."))
    if not outcome or "=" not in aside.text or not aside.after:
        return False
    label = aside.text.partition("=")[0].strip()
    if re.search(rf"(?<!\S){re.escape(label)}\s*[=≈]", aside.after):
        return False
    is_used = re.search(rf"(?<![\d.,]){re.escape(outcome[1])}(?!\d)", aside.after)
    return bool(is_used) or aside.role is AsideRole.TERM
