"""Leaving out the slips that cannot show in a variant, or cannot be told apart."""

from collections import Counter
from collections.abc import Callable, Mapping
from operator import eq
from typing import TypeVar

from kiai_engine.expressions import Expr, Operand, expression
from kiai_engine.work import Slips, Work

T = TypeVar("T")


def that_differ(work: Work, right: Operand, slips: Slips) -> dict[str, Expr]:
    """A wrong method does not show where it gives the right value, as with variables that are independent."""
    value = work.value(right)
    return {name: expression(x) for name, x in slips.items() if x is not None and work.value(x) != value}


def telling(work: Work, right: Operand, slips: Slips) -> dict[str, Expr]:
    """Those with a wrong value that no other slip gives. On small counts, different methods often agree."""
    wrong = that_differ(work, right, slips)
    times = Counter(map(work.value, wrong.values()))
    return {name: x for name, x in wrong.items() if times[work.value(x)] == 1}


def distinct(right: T, slips: Mapping[str, T], same: Callable[[T, T], bool] = eq) -> dict[str, T]:
    """Those that give a wrong answer. Where several give the same one, the first names it."""
    kept: dict[str, T] = {}
    for name, answer in slips.items():
        if not any(same(answer, other) for other in (right, *kept.values())):
            kept[name] = answer
    return kept
