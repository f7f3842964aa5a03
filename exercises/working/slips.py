"""Leaving out the slips that cannot show in a variant."""

from kiai_engine.expressions import Expr, expression
from kiai_engine.work import Slips, Work


def that_differ(work: Work, right: Expr, slips: Slips) -> dict[str, Expr]:
    """A wrong method does not show where it gives the right value, as with variables that are independent."""
    value = work.value(right)
    return {name: expression(x) for name, x in slips.items() if x is not None and work.value(x) != value}
