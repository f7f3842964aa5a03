"""Binary prefix codes. A code is also a plan of yes/no questions, one for each bit."""

import heapq
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Exact, Rational, rational

Code: TypeAlias = Mapping[str, str]
"""Each symbol's word of 0s and 1s."""


class Merge(NamedTuple):
    """A step of Huffman's method: the two least likely groups of symbols, and their joint probability."""

    zero: tuple[str, ...]
    one: tuple[str, ...]
    probability: Rational


def merges(weights: Mapping[str, Exact]) -> list[Merge]:
    """The steps of Huffman's method, for counts or probabilities. On a tie the later group goes first."""
    shares = _probabilities(weights)
    groups: list[tuple[Rational, int, tuple[str, ...]]]
    groups = sorted((share, -index, (symbol,)) for index, (symbol, share) in enumerate(shares.items()))
    steps: list[Merge] = []
    while len(groups) > 1:
        (least, _, zero), (second, _, one) = heapq.heappop(groups), heapq.heappop(groups)
        heapq.heappush(groups, (least + second, -len(shares) - len(steps), one + zero))
        steps.append(Merge(zero, one, least + second))
    return steps


def huffman(weights: Mapping[str, Exact]) -> dict[str, str]:
    """A prefix code of the least mean length. A lone symbol needs no question, and gets the empty word."""
    code = dict.fromkeys(weights, "")
    for step in reversed(merges(weights)):
        for bit, group in ("0", step.zero), ("1", step.one):
            for symbol in group:
                code[symbol] += bit
    return code


def one_by_one(symbols: Sequence[str]) -> dict[str, str]:
    """The code of asking for each symbol in turn: 1, 01, 001, … The last needs no question of its own."""
    return {x: "0" * place + ("" if x == symbols[-1] else "1") for place, x in enumerate(symbols)}


def blind_length(weights: Mapping[str, Exact]) -> Rational:
    """The least mean length without a look at the weights: even words or one by one, down or up the list."""
    even = sorted(huffman(dict.fromkeys(weights, 1)).values(), key=len)
    orders = list(weights), list(weights)[::-1]
    codes = [code for order in orders for code in (one_by_one(order), dict(zip(order, even, strict=True)))]
    return min(mean_length(code, weights) for code in codes)


def prefix_clash(code: Code) -> tuple[str, str] | None:
    """Two symbols such that the word of the second starts with that of the first, if there are any."""
    for symbol, word in code.items():
        if word.strip("01"):
            raise ModelError(f"the word for {symbol} is {word!r}; it may hold only 0 and 1")
    neighbours = pairwise(sorted(code, key=code.__getitem__))
    return next(((short, long) for short, long in neighbours if code[long].startswith(code[short])), None)


def is_prefix_free(code: Code) -> bool:
    return prefix_clash(code) is None


def mean_length(code: Code, weights: Mapping[str, Exact]) -> Rational:
    """The expected number of bits, or of questions, per symbol."""
    if code.keys() != weights.keys():
        raise ModelError(f"the code needs a word for each of {', '.join(weights)}, and for nothing else")
    return sum((share * len(code[symbol]) for symbol, share in _probabilities(weights).items()), ZERO)


def is_optimal(code: Code, weights: Mapping[str, Exact]) -> bool:
    """Whether it is a prefix code as short as Huffman's. Some such codes never come out of his method."""
    return mean_length(code, weights) == mean_length(huffman(weights), weights) and is_prefix_free(code)


def _probabilities(weights: Mapping[str, Exact]) -> dict[str, Rational]:
    numbers = {symbol: rational(weight) for symbol, weight in weights.items()}
    total = sum(numbers.values())
    if total <= 0 or min(numbers.values()) < 0:
        raise ModelError("a code needs counts or probabilities of 0 or more, and at least one above 0")
    return {symbol: number / total for symbol, number in numbers.items()}
