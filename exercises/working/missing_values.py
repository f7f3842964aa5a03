"""The entropy after a split with missing values. Its words are in `common/solve-tables.md`."""

from math import gcd, lcm

from exercises.working.entropy import entropy_step
from kiai_engine.derivation import NOT_NEGATIVE
from kiai_engine.expressions import Ref, ratio, total
from kiai_engine.latex import word
from kiai_engine.learning.information import Counts
from kiai_engine.learning.mixed import Test
from kiai_engine.work import Work


def spread_entropy_after(work: Work, test: Test) -> Ref:
    """Spreading leaves each branch's share of the examples as it was among those that have a value."""
    attribute, size = word(test.attribute), sum(map(sum, test.known.values()))
    work.say("spread", test=test, size=size)
    terms = [
        ratio(sum(known), size)
        * entropy_step(work, "branch", f"H({attribute} = {word(value)})", _whole(counts))
        for (value, known), counts in zip(test.known.items(), test.branches, strict=True)
    ]
    label = rf"H_{{{word('after')}}}({attribute})"
    return work.step("after", label, total(terms), rule="", within=NOT_NEGATIVE, attribute=test.attribute)


def _whole(counts: Counts) -> tuple[int, ...]:
    """The smallest whole numbers in the same proportion."""
    scale = lcm(*(count.denominator for count in counts))
    whole = [int(count * scale) for count in counts]
    return tuple(count // gcd(*whole) for count in whole)
