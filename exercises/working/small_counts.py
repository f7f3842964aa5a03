"""Slips for results that are small counts or their quotients, where different methods often agree."""

from collections import Counter
from collections.abc import Mapping

from kiai_engine.expressions import Operand
from kiai_engine.work import Work


def telling(work: Work, right: Operand, slips: Mapping[str, Operand]) -> dict[str, Operand]:
    """Those whose value no other slip gives, and that is not the right one."""
    values = {name: work.value(expr) for name, expr in slips.items()}
    times = Counter([work.value(right), *values.values()])
    return {name: expr for name, expr in slips.items() if times[values[name]] == 1}
