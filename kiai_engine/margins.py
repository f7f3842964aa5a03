"""A margin around the loose band, for the valid routes that nobody listed.

It is worked out when it is needed, so it costs nothing at issuing and holds for stored variants too.
"""

from collections.abc import Sequence

from kiai_engine.bands import Band
from kiai_engine.dependence import asking
from kiai_engine.derivation import Step, upstream
from kiai_engine.exact import HALF, ONE, ZERO, Rational
from kiai_engine.expressions import Expr, Op, operations
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.rounding import LOOSE, ONE_DIGIT, unit
from kiai_engine.variant import Part, Variant

_MOST_UNITS = 2
_MOST_SHARE, _MOST_SHARE_OF_SUM = Rational(2, 100), Rational(5, 100)
_WIDE = Rational(1, 20)
_ROUNDS_TO_IT = Rational(3, 100)
"""So near the key, its rounding to one digit may as well be two digits that end in 0."""
_LOG_UNITS = 10
"""By way of ln or log10, each rounding error is divided by 0.693 or 0.301."""
_WIDEST = _LOG_UNITS * unit(LOOSE.decimals)


def is_within_reach(band: Band, value: Rational) -> bool:
    """Whether any margin could take the band this far. Most wrong answers need no closer look."""
    reach = max(_WIDEST, band[1] - band[0])
    return band[0] - reach <= value <= band[1] + reach


def widened(band: Band, variant: Variant, step: int) -> Band:
    """A band of a step with its margin, which grows with the room that the step leaves for other routes."""
    calculation = _operations(variant.steps, step, set(asking(variant.parts)))
    count = sum(len(x.operands) - 1 for x in calculation if x.operator not in ("max", "min"))
    has_logs = any(x.operator in ("log2", "ln", "log10") for x in calculation)
    count += len(variant.steps[step].also) + len(variant.steps[step].via)
    is_product = all(x.operator == "*" for x in calculation)
    if count < (3 if is_product else 2) and not has_logs:
        return band  # it covers every order
    low, high = band
    if high - low > max(_WIDE, 2 * _MOST_SHARE * max(abs(low), abs(high))):
        return band  # the filter would not let this pass, and it has room enough
    is_sum = any(x.operator in ("+", "-") for x in calculation[:1])
    size = max(abs(low), abs(high))
    grid = unit(LOOSE.places(size))
    share = (_MOST_SHARE_OF_SUM if is_sum else _MOST_SHARE) * size  # a small value keeps its leading digits
    if has_logs and size:
        margin = max(_LOG_UNITS * grid if is_sum else min(_LOG_UNITS * grid, share), (high - low) / 4)
    elif is_product or (is_sum and high - low >= _MOST_UNITS * grid):
        margin = grid  # the band already allows for rounding on the way, and another route adds little
    else:
        margin = min(_MOST_UNITS * grid, share)
    return LOOSE.up(low - max(grid, margin)), LOOSE.down(high + max(grid, margin))


def accepted(variant: Variant, part: Part) -> Band:
    """All that earns full marks at a numeric part by itself."""
    key = part.key
    assert isinstance(key, NumberKey | CountKey)
    if isinstance(key, CountKey) or (part.plain and key.value != 1):
        return key.loose
    return kept_apart(widened(key.loose, variant, key.step), part)


def kept_apart(band: Band, part: Part) -> Band:
    """A range around the loose band, cut short of each slip's band and of what anyone might guess."""
    key, (low, high) = part.key, band
    assert isinstance(key, NumberKey)
    guesses = [ZERO, HALF, ONE]
    if abs((rough := ONE_DIGIT.nearest(key.value)) - key.value) > _ROUNDS_TO_IT * abs(key.value):
        guesses.append(rough)
    slips = (mistake.key.loose for mistake in part.mistakes if isinstance(mistake.key, NumberKey))
    gap = unit(LOOSE.places(key.value))
    for start, end in (*slips, *((guess, guess) for guess in guesses)):
        if start < key.loose[0]:
            low = max(low, end + gap)
        if end > key.loose[1]:
            high = min(high, start - gap)
    return min(low, key.loose[0]), max(high, key.loose[1])


def _operations(steps: Sequence[Step], step: int, asked: set[int]) -> list[Op]:
    """Those that lead to a step from the givens and the nearest answers."""
    hidden = upstream(steps, step, asked) - asked
    calculations: list[Expr] = [steps[x].expr for x in (step, *hidden)]
    return [x for expr in calculations for x in operations(expr)]
