"""A student who knows no method: they copy a number from the question, or ignore the updates."""

import re
from collections.abc import Iterator

from kiai.audit.errors import Outcome
from kiai.audit.students import chosen
from kiai.compose.words import Wording
from kiai.render.text import text
from kiai_engine.bands import holds
from kiai_engine.derivation import EXACT, Evaluation, upstream
from kiai_engine.exact import Rational, rational
from kiai_engine.exercise import Drawn
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import NumberKey
from kiai_engine.margins import accepted
from kiai_engine.rounding import TIGHT
from kiai_engine.variant import Part, Variant

_DECIMAL = re.compile(r"-?[0-9]+\.[0-9]+")


def shortcut_outcomes(drawn: Drawn, wording: Wording) -> Iterator[Outcome]:
    """The student takes the better short cut at each part. Copying is no short cut at a plain one."""
    variant, printed = drawn.variant, printed_numbers(wording)
    old = {x.step: x.replaces for x in drawn.work.lines if x.step is not None and x.replaces is not None}
    stale = Evaluation(variant.steps, EXACT, changes=old)

    def is_updated(step: int) -> bool:
        return step in old or not upstream(variant.steps, step).isdisjoint(old)

    for part in variant.parts:
        key = part.key
        if isinstance(key, NumberKey) and (is_updated(key.step) or not part.plain):
            is_stale = is_updated(key.step) and holds(key.loose, stale[key.step])
            yield Outcome("shortcuts", is_stale or (not part.plain and _luck(variant, part, printed)))
        elif isinstance(key, ChoiceKey) and any(map(is_updated, key.scores)):
            is_right = chosen(key, stale) in key.right
            yield Outcome("stale_choice", is_right - len(key.right) / len(key.options))


def printed_numbers(wording: Wording) -> set[Rational]:
    """The decimals on the page, with 1 minus each that may be a probability."""
    page = text((*wording.question, *(block for part in wording.parts for block in part.prompt)))
    numbers = set(map(rational, _DECIMAL.findall(page.replace("−", "-"))))
    return numbers | {1 - number for number in numbers if 0 < number < 1}


def _luck(variant: Variant, part: Part, printed: set[Rational]) -> float:
    """The chance to copy a right number. Where one of them is the answer itself, the student finds it."""
    assert isinstance(part.key, NumberKey)
    if TIGHT.nearest(part.key.value) in printed:
        return 1
    low, high = accepted(variant, part)
    return sum(low <= number <= high for number in printed) / max(1, len(printed))
