"""Sampling from given random numbers.

Variables take their turn in the network's order, and each uses one number u with 0 ≤ u < 1. A true/false
variable is true if u < P(true | parents). In general the states share out [0, 1) in their order.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from kiai_engine.bayes.network import Event, Network, Variable, describe
from kiai_engine.errors import ModelError
from kiai_engine.exact import ONE, ZERO, Exact, Rational, rational


@dataclass(frozen=True)
class Sample:
    event: Event
    weight: Rational = ONE

    def agrees(self, event: Event) -> bool:
        for name in event:
            if name not in self.event:
                raise ModelError(f"the sample ({describe(self.event)}) has no variable {name!r}")
        return event.items() <= self.event.items()


def prior_sample(network: Network, numbers: Sequence[Exact]) -> Sample:
    """One state for every variable, from one number for each."""
    return weighted_sample(network, {}, numbers)


def weighted_sample(network: Network, given: Event, numbers: Sequence[Exact]) -> Sample:
    """Likelihood weighting: an evidence variable uses no number, but multiplies the weight by its chance."""
    network.check(given)
    free = [name for name in network if name not in given]
    if len(numbers) != len(free):
        raise ModelError(f"a sample needs a number for each of ({', '.join(free)}), and has {len(numbers)}")
    number_of = dict(zip(free, numbers, strict=True))
    event, weight = {}, ONE
    for name, variable in network.items():
        if name in given:
            event[name] = given[name]
            weight *= variable.chance(event)
        else:
            event[name] = _pick(variable, event, number_of[name])
    return Sample(event, weight)


def kept(samples: Iterable[Sample], given: Event) -> tuple[Sample, ...]:
    """Rejection sampling: the samples that agree with the evidence."""
    return tuple(sample for sample in samples if sample.agrees(given))


def estimate(samples: Iterable[Sample], event: Event, given: Event | None = None) -> Rational:
    """P(event | given), as the event's share of the weight of the samples that are kept."""
    usable = kept(samples, given or {})
    total = sum((sample.weight for sample in usable), ZERO)
    if not total:
        raise ModelError("no sample with any weight agrees with the evidence; draw more samples")
    return sum(sample.weight for sample in kept(usable, event)) / total


def _pick(variable: Variable, parents: Event, number: Exact) -> str:
    exact = rational(number)
    if not 0 <= exact < 1:
        raise ModelError(f"the random number for {variable.name} is {number}; it must be from 0 to below 1")
    return variable.states[bisect_right(list(accumulate(variable.row(parents))), exact)]
