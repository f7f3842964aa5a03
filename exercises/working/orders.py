"""A long product of probabilities can be multiplied in any order, and each order rounds differently."""

from collections.abc import Iterable
from itertools import permutations

from kiai_engine.expressions import Expr, product
from kiai_engine.work import Work


def roughest_orders(work: Work, factors: Iterable[Expr]) -> list[Expr]:
    """Routes for `also`. Rounding on the way does most harm when the largest factors come last."""
    rising = sorted(factors, key=work.value)
    return [product([*rising[:-3], *last]) for last in permutations(rising[-3:])]
