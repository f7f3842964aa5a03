"""Numeric parts, for a platform that knows nothing but ranges."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import pairwise

from kiai.export.model import Number, Wrong
from kiai.render.document import Passage
from kiai_engine.bands import Band, Bands, meet
from kiai_engine.derivation import EXACT, Evaluation, Slip, upstream
from kiai_engine.exact import Rational
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.margins import accepted
from kiai_engine.rounding import LOOSE, TIGHT
from kiai_engine.variant import Part, Variant

# A calculator shows ten digits, and platforms compare floats, which lose the last digits of a long count.
_TOO_LONG = Rational(10**10)

TOO_LONG = "it has more than ten digits"
LIKE_A_SLIP = "a slip gives a number that is accepted"


def number(variant: Variant, part: Part, explanations: Mapping[str, Passage]) -> Number:
    """Where two slips overlap the nearer one wins, as in kiai's own marking."""
    assert isinstance(part.key, NumberKey | CountKey)
    slips = sorted(
        (TIGHT.nearest(x.key.value), x.key.loose, x.slip)
        for x in part.mistakes
        if isinstance(x.key, NumberKey | CountKey) and _can_be_typed(x.key)
    )
    cuts = [-_TOO_LONG, *((one[0] + other[0]) / 2 for one, other in pairwise(slips)), _TOO_LONG]
    wrong = tuple(
        Wrong((max(low, below), min(high, above)), explanations[name])
        for (_, (low, high), name), (below, above) in zip(slips, pairwise(cuts), strict=False)
    )
    return Number(
        TIGHT.nearest(part.key.value), accepted(variant, part), wrong, isinstance(part.key, CountKey)
    )


def unfit_numbers(variant: Variant, one_box: bool, choosy: bool = False) -> dict[int, str]:
    """The parts that no range marks fairly, by their place, each with the reason.

    A sheet keeps a slip apart from the key only at the first part that it reaches. Here it must stay apart
    at every part: when it is made there, and with `one_box` also when it is made anywhere on the way.
    A slip that gives exactly the key is no wrong answer, and counts only if one is `choosy`.
    """
    unfit, forms = {}, Counter(slip.name for slip in variant.slips)
    earlier: dict[int, NumberKey | CountKey] = {}
    for place, part in enumerate(variant.parts):
        key = part.key
        if not isinstance(key, NumberKey | CountKey):
            continue
        slipped = [(x.key.value, x.key.loose) for x in part.mistakes if isinstance(x.key, type(key))]
        listed = {x.slip for x in part.mistakes if forms[x.slip] == 1}
        slipped += _slipped(variant, [x for x in variant.slips if x.name not in listed], key.step, earlier)
        if one_box:
            slipped += (x for x in _slipped(variant, variant.slips, key.step, {}) if x[0] != key.value)
        harmless = None if choosy and not part.plain else key.value
        if not _can_be_typed(key):
            unfit[place] = TOO_LONG
        elif any(value != harmless and meet(band, accepted(variant, part)) for value, band in slipped):
            unfit[place] = LIKE_A_SLIP
        else:
            earlier[key.step] = key
    return unfit


def _slipped(
    variant: Variant, slips: Iterable[Slip], step: int, right: Mapping[int, NumberKey | CountKey]
) -> Iterator[tuple[Rational, Band]]:
    """The value and the loose band that each slip gives at a step, after these right answers."""
    on_the_way = {step, *upstream(variant.steps, step, right)} - right.keys()
    values, bands = {x: key.value for x, key in right.items()}, {x: key.loose for x, key in right.items()}
    for slip in slips:
        if not on_the_way.isdisjoint(slip.changes):
            with suppress(ArithmeticError):
                value = Evaluation(variant.steps, EXACT, values, slip.changes)[step]
                yield value, Bands(variant.steps, LOOSE, bands, slip.changes)[step]


def _can_be_typed(key: NumberKey | CountKey) -> bool:
    return abs(key.value) < _TOO_LONG and (isinstance(key, NumberKey) or key.value.denominator == 1)
