"""Leaving out the slips that cannot show in a variant."""

from collections.abc import Mapping

from kiai_engine.expressions import Expr
from kiai_engine.work import Work


def that_differ(work: Work, right: Expr, slips: Mapping[str, Expr | None]) -> dict[str, Expr]:
    """A wrong method does not show where it gives the right value, as with variables that are independent."""
    return {name: x for name, x in slips.items() if x is not None and work.value(x) != work.value(right)}
