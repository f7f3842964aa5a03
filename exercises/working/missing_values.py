"""The entropy after a split with missing values. Its words are in `common/solve-tables.md`."""

from exercises.working.branches import weighted_mean_step
from exercises.working.entropy import entropy_step, in_proportion
from kiai_engine.expressions import Ref, ratio
from kiai_engine.latex import word
from kiai_engine.learning.mixed import Test
from kiai_engine.work import Work


def spread_entropy_after(work: Work, test: Test) -> Ref:
    """Spreading leaves each branch's share of the examples as it was among those that have a value."""
    attribute, size = word(test.attribute), sum(map(sum, test.known.values()))
    work.say("spread", test=test, size=size)
    entropies = [
        entropy_step(work, "branch", f"H({attribute} = {word(value)})", in_proportion(counts))
        for value, counts in zip(test.known, test.branches, strict=True)
    ]
    shares = [ratio(sum(known), size) for known in test.known.values()]
    label = rf"H_{{{word('after')}}}({attribute})"
    return weighted_mean_step(work, "after", label, shares, entropies, attribute=test.attribute)
