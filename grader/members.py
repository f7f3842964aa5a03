"""A long question is marked exercise by exercise, so that each has an explanation of its own.

An exercise that loses points is marked again together with the earlier ones that went astray. So an answer
there, or the cause behind it, costs once in the whole question.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from string import ascii_lowercase

from msgspec.structs import replace

from grader.causes import NO_CAUSE, Supposing, feeding
from grader.marks import Mark, Verdict
from kiai_engine.derivation import EXACT, PROBABILITY
from kiai_engine.exact import ZERO, Rational, is_same
from kiai_engine.expressions import Expr, Op, Ref
from kiai_engine.keys.numbers import NumberKey
from kiai_engine.variant import Variant

Marker = Callable[[Variant, Sequence[str]], list[Mark]]

_IN_LINE = (Verdict.CORRECT, Verdict.BLANK, Verdict.UNREADABLE, Verdict.OPEN)
_ERRORS = (Verdict.WRONG, Verdict.SLIP, Verdict.PARTIAL)
_FORMULAS, _FROM_EXAMPLES = ("symbolic", "factorisation"), ("tree", "hypotheses")


def by_exercise(variant: Variant, answers: Sequence[str], mark: Marker) -> list[Mark]:
    def marked(whole: Variant, places: Sequence[int]) -> list[Mark]:
        parts = tuple(whole.parts[x] for x in places)
        marks = mark(replace(whole, parts=parts), [answers[x] for x in places])
        return [_relettered(x, places) for x in marks]

    marks: list[Mark] = []
    astray: list[list[int]] = []
    for _, run in groupby(range(len(variant.parts)), key=lambda place: variant.parts[place].exercise):
        own = list(run)
        best = alone = marked(variant, own)
        for earlier in _company(astray) if any(x.verdict in _ERRORS for x in alone) else ():
            strays = [x for x in earlier if marks[x].verdict not in _IN_LINE]
            together = marked(_linked(variant, strays, own), [*earlier, *own])[len(earlier) :]
            if _explains_an_error(together, alone):
                kept = list(map(_charged_for_rounding, together, alone))
                best = max(best, kept, key=lambda found: _points(variant, own, found))
        marks += _with_doubt(variant, marks, best)
        if any(x.verdict not in _IN_LINE for x in best):
            astray.append(own)
    return marks


def _relettered(mark: Mark, places: Sequence[int]) -> Mark:
    """A note that names one of these parts names it by its letter in the whole question."""
    if not mark.note or "part" not in mark.note.facts:
        return mark
    letter = ascii_lowercase[places[ascii_lowercase.index(mark.note.facts["part"])]]
    return replace(mark, note=replace(mark.note, facts=mark.note.facts | {"part": letter}))


def _company(astray: Sequence[list[int]]) -> Iterator[list[int]]:
    """Each exercise by itself, since one cause is looked for at a time, and then all of them."""
    yield from astray
    if astray[1:]:
        yield [place for places in astray for place in places]


def _explains_an_error(together: Sequence[Mark], alone: Sequence[Mark]) -> bool:
    """Work in an earlier exercise does not make up for follow-through that is refused in this one."""
    pairs = zip(together, alone, strict=True)
    return any(y.verdict in _ERRORS and not y.review and x.credit() > y.credit() for x, y in pairs)


def _charged_for_rounding(together: Mark, alone: Mark) -> Mark:
    """Each exercise pays for rounding too far."""
    return alone if alone.verdict is Verdict.COARSE and together.verdict is Verdict.ROUNDED else together


def _linked(variant: Variant, earlier: Sequence[int], own: Sequence[int]) -> Variant:
    """The variant in which this exercise may take an earlier answer for any calculation with that value."""
    steps, values = list(variant.steps), Supposing(variant.steps, EXACT, NO_CAUSE, {})
    parts = [variant.parts[x] for x in earlier]
    asked = [x.key for x in parts if isinstance(x.key, NumberKey) and not x.plain]
    taken: list[tuple[Rational, Expr]] = [(x.value, Ref(x.step)) for x in asked]
    taken += [(1 - x.value, 1 - Ref(x.step)) for x in asked if steps[x.step].bounds == PROBABILITY]

    def relinked(expr: Expr) -> Expr:
        if not isinstance(expr, Op):
            return expr
        value = values.of(expr)
        same = [answer for right, answer in taken if is_same(right, value)]
        return same[0] if same else Op(expr.operator, tuple(map(relinked, expr.operands)))

    ends = [x.key.step for x in (variant.parts[place] for place in own) if isinstance(x.key, NumberKey)]
    before = {x.step for x in asked} | feeding(steps, (x.step for x in asked), ())
    for index in feeding(steps, ends, ()).union(ends) - before if taken else ():
        with suppress(ArithmeticError):
            if (general := relinked(steps[index].in_general)) != steps[index].in_general:
                steps[index] = replace(steps[index], general=general)
    return replace(variant, steps=tuple(steps))


def _with_doubt(variant: Variant, earlier: Sequence[Mark], marks: list[Mark]) -> list[Mark]:
    """A wrong formula cannot be followed into numbers, nor a miscount into a tree. A person has to look."""
    doubted: set[str] = set()
    for part, mark in zip(variant.parts, earlier, strict=False):
        if part.key.kind in _FORMULAS and mark.verdict in _ERRORS:
            doubted.add("number")
        if mark.note and mark.note.code == "miscounted":
            doubted.update(_FROM_EXAMPLES)
    for place, (part, mark) in enumerate(zip(variant.parts[len(earlier) :], marks, strict=False)):
        if part.key.kind in doubted and mark.verdict in _ERRORS:
            return [*marks[:place], replace(mark, review=mark.review or "may-follow"), *marks[place + 1 :]]
    return marks


def _points(variant: Variant, places: Sequence[int], marks: Sequence[Mark]) -> Rational:
    return sum((variant.parts[x].points * mark.credit() for x, mark in zip(places, marks, strict=True)), ZERO)
