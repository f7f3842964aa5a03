"""The other ways in which anyone might work out the same line: in another order, or with brackets opened."""

from functools import lru_cache

from kiai_engine.expressions import Expr, Op, product


@lru_cache(maxsize=1 << 10)
def regroupings(expr: Expr) -> list[Expr]:
    """Expressions of equal value that round at other places."""
    if not _can_regroup(expr):
        return []
    others = (_rotated(expr, 1), _rotated(expr, 2), _opened(expr))
    return [other for other in dict.fromkeys(others) if other != expr]


def _is(expr: Expr, *operators: str) -> bool:
    return isinstance(expr, Op) and expr.operator in operators


def _can_regroup(expr: Expr) -> bool:
    if not isinstance(expr, Op):
        return False
    if expr.operator == "*" and (len(expr.operands) > 2 or any(_is(x, "+", "-") for x in expr.operands)):
        return True
    return (expr.operator == "/" and _is(expr.operands[0], "*", "+")) or any(map(_can_regroup, expr.operands))


def _rotated(expr: Expr, turns: int) -> Expr:
    """Each long product starts at another factor, and a division comes before the last multiplication."""
    if not isinstance(expr, Op):
        return expr
    operands = [_rotated(operand, turns) for operand in expr.operands]
    first = operands[0]
    if expr.operator == "*" and len(operands) > 2:
        operands = operands[turns:] + operands[:turns]
    elif expr.operator == "/" and isinstance(first, Op) and first.operator == "*":
        rest = list(first.operands)
        return product([rest.pop(turns - 1) / operands[1], *rest])
    return Op(expr.operator, tuple(operands))


def _opened(expr: Expr) -> Expr:
    """The expression with one pair of brackets per product multiplied out, and sums divided term by term."""
    if not isinstance(expr, Op):
        return expr
    operands = [_opened(operand) for operand in expr.operands]
    places = {"*": range(len(operands)), "/": range(1)}.get(expr.operator, ())
    for place in places:
        inner = operands[place]
        if isinstance(inner, Op) and inner.operator in ("+", "-"):
            before, after = operands[:place], operands[place + 1 :]
            return Op(inner.operator, tuple(Op(expr.operator, (*before, x, *after)) for x in inner.operands))
    return Op(expr.operator, tuple(operands))
