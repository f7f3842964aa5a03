"""What can be said for sure about the wrong answers of an exercise. A remark never changes a mark."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

from msgspec.structs import replace

from grader.causes import feeding, sources
from grader.explanations import Explanation, Numeric
from grader.marks import RIGHT, Mark, Verdict
from grader.notes import Note
from grader.typos import as_text, digit_changes, swaps
from kiai_engine.bands import holds
from kiai_engine.derivation import within
from kiai_engine.expressions import Rows
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.margins import accepted, is_within_reach
from kiai_engine.rounding import decimal, rounded
from kiai_engine.variant import Part, Variant
from kiai_engine.work import NOT_THE_EXTREME

_TELLING_DIGITS = 3
"""The fewest digits that tell: with fewer, a number meets that of a slip by chance too often."""


def with_remarks(explanation: Explanation) -> list[Mark]:
    remarks = _Remarks(explanation)
    return list(map(remarks.added, explanation.variant.parts, explanation.marks))


class _Remarks:
    def __init__(self, explanation: Explanation) -> None:
        self.variant, self.steps = explanation.variant, explanation.trail.steps
        self.numbers, self.explained = explanation.numbers, explanation.trail.explained
        self.slips = Counter(mark.slip for mark in explanation.marks if mark.slip)
        self.has_other_errors = any(
            x.mark.verdict in (Verdict.WRONG, Verdict.COARSE) for x in self.numbers.values()
        )

    def added(self, part: Part, mark: Mark) -> Mark:
        key = part.key
        answer = self.numbers.get(key.step) if isinstance(key, NumberKey | CountKey) else None
        steps = [answer.key.step] if answer else key.scores if isinstance(key, ChoiceKey) else ()
        if mark.verdict is Verdict.SLIP and mark.note is None:
            return mark if self._is_sure(part, mark, answer) else replace(mark, note=Note("probably"))
        if mark.verdict is Verdict.FOLLOW_THROUGH and mark.note is None and steps:
            return self._followed(mark, steps, answer)
        if mark.verdict is Verdict.WRONG and answer:
            return replace(mark, note=self._found(part, answer))
        return mark

    def _is_sure(self, part: Part, mark: Mark, answer: Numeric | None) -> bool:
        """A slip is stated as sure unless something else gives the same answer."""
        if isinstance(part.key, ChoiceKey):  # an error in a score that is not shown can give any option
            return not self.has_other_errors and all(x in self.numbers for x in part.key.scores)
        if answer is None:
            return True
        if mark.slip in NOT_THE_EXTREME.values():  # one misread value can lose a maximum, again and again
            return False
        if self.slips[mark.slip or ""] > 1 and answer.value not in (0, 1):
            return True
        # Counts give few different results: one factor too many looks like a method.
        if answer.number is None or not answer.value or self.has_other_errors or len(self.slips) > 1:
            return False
        digits = answer.number.significant
        is_counted = any(isinstance(x, Rows) for x in sources(self.steps, answer.key.step, self.numbers))
        if is_counted or (digits is not None and digits < _TELLING_DIGITS):
            return False
        typo = slip_of_the_pen(self.variant, part, answer)
        return typo is None or typo.code == "sign"

    def _followed(self, mark: Mark, steps: Sequence[int], answer: Numeric | None) -> Mark:
        """Names the first error that leads here. Without one, only rounding set the answer apart."""
        inputs = feeding(self.steps, steps, ()).union(() if answer else steps)
        for letter, part in zip(ascii_lowercase, self.variant.parts, strict=False):
            if isinstance(part.key, NumberKey | CountKey) and part.key.step in inputs:
                earlier = self.numbers.get(part.key.step)
                if earlier and earlier.mark.credit() < 1:
                    return replace(mark, note=Note("follows-from", {"part": letter}))
        return mark

    def _found(self, part: Part, answer: Numeric) -> Note | None:
        note, step = answer.mark.note, answer.key.step
        if note and (step not in self.explained or len(self.explained) > 1):
            return note
        if typo := slip_of_the_pen(self.variant, part, answer):
            return typo if typo.code != "digit-off" or not note else _perhaps(note)
        if note:
            return _perhaps(note)
        low, high = bounds = self.steps[step].bounds
        if not within(bounds, answer.value):
            side, bound = ("below", low) if low is not None and answer.value < low else ("above", high)
            return Note(f"cannot-be-{side}", {"bound": decimal(bound)})
        inputs = [self.numbers[x] for x in feeding(self.steps, [step], self.numbers) if x in self.numbers]
        return Note("first-error") if inputs and all(x.mark.verdict in RIGHT for x in inputs) else None


def slip_of_the_pen(variant: Variant, part: Part, answer: Numeric) -> Note | None:
    """How the answer is the right one but for its sign, the order of two digits, or one digit."""
    places = max(answer.number.places or 0, 0) if answer.number else 0
    text, key = as_text(answer.value, places), answer.key
    near = key.loose if isinstance(key, NumberKey) else (key.value, key.value)
    for code, others in (("digits-swapped", swaps(text)), ("sign", [-answer.value])):
        if any(is_within_reach(near, x) and holds(accepted(variant, part), x) for x in others):
            return Note(code)
    right = rounded(key.value, places)
    if holds(near, right) and len(text.lstrip("-0.")) > 1 and right in digit_changes(text):
        return Note("digit-off")
    return None


def is_one_slip_of_the_pen(explanation: Explanation) -> bool:
    """Whether the only error is such a slip in a number of three figures, which few other numbers come to."""
    parts = zip(explanation.variant.parts, explanation.marks, strict=True)
    wrong = [part for part, mark in parts if mark.verdict is Verdict.WRONG]
    if len(wrong) != 1 or not isinstance(wrong[0].key, NumberKey):
        return False
    answer = explanation.numbers[wrong[0].key.step]
    is_telling = answer.number is not None and (answer.number.significant or 0) >= _TELLING_DIGITS
    return is_telling and slip_of_the_pen(explanation.variant, wrong[0], answer) is not None


def _perhaps(note: Note) -> Note:
    """The note as a guess, for a cause that no other answer confirms."""
    return Note(note.code, note.facts | {"confirmed": ""})
