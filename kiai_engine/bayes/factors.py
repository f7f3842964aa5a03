"""The arithmetic of variable elimination, on whole numbers: no fraction is reduced until the very end."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from math import prod
from operator import itemgetter, mul
from typing import NamedTuple

from kiai_engine.bayes.network import Event, Network

_SMALL = 512
"""Up to this many entries, the way to line a factor up is worth remembering."""

Axes = tuple[tuple[int, int], ...]
"""The number of states and the stride of each variable."""


class Factor(NamedTuple):
    """A flat table. The next state of a variable lies its stride further on."""

    strides: dict[str, int]
    entries: Sequence[int]


def of_table(network: Network, name: str, given: Event) -> Factor:
    """A variable's table times its `Network.whole` scale, with the evidence filled in."""
    strides, entries, _ = network.whole(name)
    free, start = {}, 0
    for other, stride in strides.items():
        if other in given:
            start += stride * network[other].states.index(given[other])
        else:
            free[other] = stride
    return Factor(free, entries[start:])


def multiply(factors: Iterable[Factor], scope: Sequence[str], sizes: Mapping[str, int]) -> Iterable[int]:
    """The entries of the product over these variables, of which the last one changes fastest."""
    size = prod([sizes[name] for name in scope])
    reader = _remembered_reader if size <= _SMALL else _reader
    product: Iterable[int] | None = None
    for strides, entries in factors:
        lined_up = reader(tuple([(sizes[name], strides.get(name, 0)) for name in scope]))(entries)
        product = lined_up if product is None else list(map(mul, product, lined_up))
    return [1] * size if product is None else product


def sum_out(factors: Sequence[Factor], name: str, sizes: Mapping[str, int]) -> Factor:
    """The product of the factors, summed over the states of one variable."""
    strides, stride = {}, 1
    for factor in factors:
        for other in factor.strides:
            if other != name and other not in strides:
                strides[other] = stride
                stride *= sizes[other]
    product = iter(multiply(factors, [*reversed(strides), name], sizes))
    return Factor(strides, list(map(sum, zip(*[product] * sizes[name], strict=True))))


def _reader(axes: Axes) -> Callable[[Sequence[int]], Sequence[int]]:
    """Picks a factor's entry for each combination of states. It repeats along an axis of stride 0."""
    places = [0]
    for size, stride in axes:
        steps = [state * stride for state in range(size)]
        places = [place + step for place in places for step in steps]
    return itemgetter(*places) if len(places) > 1 else itemgetter(slice(1))


_remembered_reader = lru_cache(maxsize=4096)(_reader)
