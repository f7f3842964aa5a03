"""The worked solution for independence by the numbers, from the joint table of three variables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from exercises.working.joint_table import Joint
from exercises.working.notation import chance_label, literals
from exercises.working.slips import that_differ
from kiai_engine.bayes.inference import JointTable
from kiai_engine.bayes.network import BOOLEAN, FALSE, TRUE, Event
from kiai_engine.exact import Rational
from kiai_engine.expressions import Expr, Operand, Ref, largest
from kiai_engine.freezing import require
from kiai_engine.latex import Tex
from kiai_engine.work import Ask, Work

_NOTICEABLE = Rational(5, 1000)
"""Rounding parts equal values by less than this. Tables must part unequal ones by well over it."""


@dataclass(frozen=True)
class Triple:
    """X and Y are compared, and Z is the third variable."""

    x: str
    y: str
    z: str
    table: JointTable
    """The joint probabilities, by the states of X, Y and Z."""
    states: Sequence[str]
    """The values of X and Y that the test uses."""

    @property
    def tested(self) -> tuple[dict[str, str], dict[str, str]]:
        return {self.x: self.states[0]}, {self.y: self.states[1]}

    @property
    def header(self) -> list[Tex | str]:
        return ["", *(literals({self.x: x, self.y: y}) for x in BOOLEAN for y in BOOLEAN)]

    @property
    def rows(self) -> list[list[Tex | Rational]]:
        return [
            [literals({self.z: z}), *(cell.value for cell in self.joint.cells({self.z: z}))] for z in BOOLEAN
        ]

    @property
    def joint(self) -> Joint:
        return Joint((self.x, self.y, self.z), self.table)


def compare_outright(work: Work, triple: Triple) -> None:
    """P(x, y) against P(x) P(y); and then what knowing the common effect does."""
    x, y = triple.tested
    apart = _marginal(work, triple, x, True) * _marginal(work, triple, y, True)
    together = _marginal(work, triple, x | y, "final", apart)
    product = work.step("product", rf"{chance_label(x)} \cdot {chance_label(y)}", apart)
    _decide(work, "outright", [(together, product)])
    without, given_y = _pair(work, triple, {triple.z: TRUE}, True)
    require(abs(work.value(without - given_y)) > 4 * _NOTICEABLE, "nothing is explained away")
    work.say("explained-away")


def compare_given(work: Work, triple: Triple) -> None:
    """P(x | z) against P(x | y, z), for both values of Z."""
    true, false = _pair(work, triple, {triple.z: TRUE}, True), _pair(work, triple, {triple.z: FALSE}, "final")
    _decide(work, "conditionally", [true, false])


def _marginal(work: Work, triple: Triple, event: Event, ask: Ask, assumed: Expr | None = None) -> Ref:
    expr, label = triple.joint.chance(event), chance_label(event)
    slips = {"row-left-out": triple.joint.chance({**event, triple.z: TRUE})}
    slips |= that_differ(work, expr, {"independence-assumed": assumed})
    return work.chance("marginal", label, expr, ask=ask, slips=slips, rule="", event=literals(event))


def _pair(work: Work, triple: Triple, case: Event, ask: Ask) -> tuple[Ref, Ref]:
    without = _conditional(work, triple, case, True, None)
    return without, _conditional(work, triple, {**triple.tested[1], **case}, ask, without)


def _conditional(work: Work, triple: Triple, given: Event, ask: Ask, assumed: Expr | None) -> Ref:
    x = triple.tested[0]
    joint = triple.joint.chance({**x, **given})
    expr = joint / triple.joint.chance(given)
    slips = {"not-normalised": joint, "reversed-condition": joint / triple.joint.chance(x)}
    slips |= that_differ(work, expr, {"independence-assumed": assumed})
    label, rule = chance_label(x, given), rf"\frac{{{chance_label({**x, **given})}}}{{{chance_label(given)}}}"
    return work.chance("conditional", label, expr, ask=ask, slips=slips, rule=rule)


def _decide(work: Work, name: str, pairs: Iterable[tuple[Ref, Ref]]) -> None:
    gaps = [gap for one, other in pairs for gap in (one - other, other - one)]
    equal = [not work.value(gap) for gap in gaps[::2]]
    slips = {"one-case-checked": "yes" if any(equal) else None}
    scores: dict[str, Operand] = {"yes": _NOTICEABLE, "no": largest(gaps)}
    work.choose(name, scores, if_equal="yes", ask="final", slips=slips, equal=equal)
