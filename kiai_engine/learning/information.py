"""Entropy, gain and gain ratio in exact bits, and the Gini index.

A measure of a split takes a table and an attribute or, if its name ends in `_of`, the bare class counts per
branch, such as `[(2, 3), (4, 0), (3, 2)]`.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, total_ordering
from math import log2
from typing import Literal, TypeAlias, TypeVar

from kiai_engine.bits import Bits
from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Exact, Rational, rational
from kiai_engine.learning.table import Table

MISSING = "?"

Branches: TypeAlias = Iterable[Iterable[int | Rational]]
Counts: TypeAlias = tuple[int | Rational, ...]
_Counts: TypeAlias = tuple[Counts, ...]

Measure: TypeAlias = Literal["entropy", "gini"]

ROUGHNESS = 1e-11
"""A margin far above the error of floats in an entropy."""


@total_ordering
@dataclass(frozen=True, eq=False)
class Ratio:
    """A gain over a split information. It is 0 for a split that sends everything down one branch."""

    gain: Bits
    split_information: Bits
    """The entropy of the sizes of the branches."""

    @property
    def approximation(self) -> Rational:
        """The value to about 40 digits. Each logarithm has one stand-in, so a tie stays an exact tie."""
        divisor = self.split_information.approximation
        return self.gain.approximation / divisor if divisor else ZERO

    def __eq__(self, other: object) -> bool:
        return self.approximation == (other.approximation if isinstance(other, Ratio) else other)

    def __lt__(self, other: "Ratio | Rational | Fraction | int") -> bool:
        return self.approximation < (other.approximation if isinstance(other, Ratio) else other)

    def __hash__(self) -> int:
        return hash(self.approximation)

    def __float__(self) -> float:
        return float(self.approximation)


_Impurity = TypeVar("_Impurity", Bits, Rational)
_Key = TypeVar("_Key")
_Score = TypeVar("_Score", Bits, Ratio, int | Rational, Rational)


def entropy(weights: Iterable[Exact]) -> Bits:
    """−Σ p·log2 p, for counts or probabilities; they are scaled to add up to 1. No examples have 0 bits."""
    return _entropy(tuple(map(rational, weights)))


def remainder_of(branches: Branches) -> Bits:
    """The entropy after a split: that of each branch, weighted by its share of the examples."""
    return _weighted_mean(entropy, branches)


def gini(weights: Iterable[Exact]) -> Rational:
    """1 − Σ p²: the chance that two examples, drawn with replacement, differ in class. None have 0."""
    counts = tuple(map(rational, weights))
    return 1 - sum(((count / sum(counts)) ** 2 for count in counts), ZERO) if any(counts) else ZERO


def gini_after_of(branches: Branches) -> Rational:
    return _weighted_mean(gini, branches)


def _weighted_mean(impurity: Callable[[Counts], _Impurity], branches: Branches) -> _Impurity:
    counts = _counts(branches)
    if len(set(map(len, counts))) > 1:
        raise ModelError("each branch needs a count for every class, like (2, 3) or (4, 0)")
    weighted = sum((impurity(branch) * sum(branch) for branch in counts), impurity(()))
    return weighted / (sum(map(sum, counts)) or 1)


def gain_of(branches: Branches) -> Bits:
    """The entropy before a split minus the entropy after it."""
    return _gain(_counts(branches))


def gain_ratio_of(branches: Branches) -> Ratio:
    counts = _counts(branches)
    return Ratio(_gain(counts), entropy(map(sum, counts)))


def gain(table: Table, attribute: str) -> Bits:
    return gain_of(table.split(attribute).values())


def gain_ratio(table: Table, attribute: str) -> Ratio:
    return gain_ratio_of(table.split(attribute).values())


def spread_missing(table: Table, attribute: str, missing: str = MISSING) -> list[tuple[Rational, ...]]:
    """Counts per branch, with the rows that lack a value shared out in proportion to the branches' sizes."""
    known = table.split(attribute)
    unknown = known.pop(missing, (0,) * len(table.classes))
    return spread(list(known.values()), unknown)


def spread(known: Sequence[Counts], unknown: Counts) -> list[tuple[Rational, ...]]:
    """The same for bare counts: those of each branch, and those of the rows without a value."""
    total = sum(map(sum, known)) or 1
    return [
        tuple(
            count + Rational(extra * sum(counts), total) for count, extra in zip(counts, unknown, strict=True)
        )
        for counts in known
    ]


def best_attributes(table: Table) -> frozenset[str]:
    """Every attribute of maximal gain: ID3 may split on any of them."""
    return frozenset(best_splits({name: list(table.split(name).values()) for name in table.attributes}))


def best_splits(splits: Mapping[_Key, Sequence[Counts]], measure: Measure = "entropy") -> tuple[_Key, ...]:
    """The splits of the same examples that leave the least. Floats only rule out what is clearly worse."""
    if measure == "gini":
        return winners({key: -gini_after_of(branches) for key, branches in splits.items()})
    rough = {key: rough_remainder(branches) for key, branches in splits.items()}
    most = min(rough.values(), default=0.0) + ROUGHNESS
    near = tuple(key for key, left in rough.items() if left <= most)
    return near if len(near) < 2 else winners({key: gain_of(splits[key]) for key in near})


def rough_remainder(branches: Branches) -> float:
    """The entropy after a split in floats, for ruling a split out. That of one branch is its entropy."""
    rough = [[float(count) for count in counts if count] for counts in branches]
    sizes = list(map(sum, rough))
    left = sum(x * log2(size / x) for counts, size in zip(rough, sizes, strict=True) for x in counts)
    return left / (sum(sizes) or 1)


def winners(scores: Mapping[_Key, _Score]) -> tuple[_Key, ...]:
    """The keys that share the highest score, in their own order."""
    best = max(scores.values(), default=None)
    return tuple(key for key, score in scores.items() if score == best)


def _counts(branches: Branches) -> _Counts:
    """The branches sorted: their order changes no measure, and the cache of gains then hits more often."""
    return tuple(sorted(map(tuple, branches)))


@lru_cache(maxsize=1 << 12)
def _entropy(weights: tuple[Rational, ...]) -> Bits:
    if any(weight < 0 for weight in weights):
        raise ModelError(f"{min(weights)} is not a count or a probability: it must be 0 or more")
    total = sum(weights)
    shares = Counter(weight / total for weight in weights if weight)
    return sum((Bits.log2(share) * (-share * times) for share, times in shares.items()), Bits())


@lru_cache(maxsize=1 << 13)
def _gain(branches: _Counts) -> Bits:
    after = remainder_of(branches)
    return entropy(map(sum, zip(*branches, strict=True))) - after
