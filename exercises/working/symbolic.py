"""Asking for a formula in symbols, and a recorded derivation as such formulas."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from exercises.working.notation import ChanceLabel
from exercises.working.slips import distinct
from kiai_engine.expressions import Const, Expr, Ref
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.symbolic.identity import are_identical
from kiai_engine.symbolic.printing import as_latex
from kiai_engine.symbolic.terms import Chance, Number, Term, joined
from kiai_engine.work import Work


def ask_symbolic(work: Work, name: str, key: SymbolicKey, slips: Mapping[str, Term], **options: Any) -> None:
    """A slip that comes to the key, or to an earlier slip, does not show and is left out.

    The line's sections see `label`, `subject`, `formula`, and in `known` the labels of what may be used.
    """
    shown = distinct(key.formula, slips, lambda x, y: are_identical(x, y, key.notation))
    wrong = {slip: replace(key, formula=formula, known=None) for slip, formula in shown.items()}
    facts: dict[str, Any] = {"label": as_latex(key.subject), "known": [as_latex(x) for x in key.known or ()]}
    work.ask(name, key, slips=wrong, subject=key.subject, formula=key.formula, **facts, **options)


def chance_of(label: str) -> Chance:
    assert isinstance(label, ChanceLabel)
    return Chance(label.event, label.given)


def in_symbols(expr: Expr, steps: Mapping[int, Term]) -> Term:
    """A calculation with probabilities, in which `steps` says what stands for each earlier step."""
    if isinstance(expr, Ref):
        return steps[expr.step]
    if isinstance(expr, Const):
        return chance_of(expr.label) if expr.label else Number(expr.value)
    operands = [in_symbols(operand, steps) for operand in expr.operands]
    match expr.operator:
        case "+" | "*":
            return joined(expr.operator, operands)
        case "-":
            return operands[0] - operands[1]
    assert expr.operator == "/"
    return operands[0] / operands[1]
