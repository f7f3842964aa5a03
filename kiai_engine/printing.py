"""An expression as LaTeX, as it was written."""

from collections.abc import Callable

from msgspec import Struct

from kiai_engine.expressions import Const, Expr, Op, Ref


class Printed(Struct, frozen=True, gc=False):
    """LaTeX, with what decides the brackets around it."""

    text: str
    starts_with_minus: bool = False
    has_fraction: bool = False


Leaf = Callable[[Const | Ref], Printed]

_SUM, _SIGNED, _PRODUCT, _FUNCTION, _ATOM = range(5)
_LEVELS = {"+": _SUM, "-": _SUM, "neg": _SIGNED, "*": _PRODUCT}
_LOGS = {"log2": r"\log_2", "ln": r"\ln", "log10": r"\log_{10}"}


def written(expr: Expr, leaf: Leaf) -> Printed:
    """`leaf` prints a number or an earlier step: as its label, or as its value."""
    if not isinstance(expr, Op):
        return leaf(expr)
    operands = [written(operand, leaf) for operand in expr.operands]
    return Printed(
        _text(expr, operands),
        expr.operator == "neg" or (expr.operator in ("+", "-") and operands[0].starts_with_minus),
        expr.operator == "/" or any(operand.has_fraction for operand in operands),
    )


def _text(expr: Op, operands: list[Printed]) -> str:
    def at(place: int, level: int) -> str:
        return _bracketed(expr.operands[place], operands[place], level)

    first, later = operands[0].text, range(1, len(operands))
    match expr.operator:
        case "+" | "-":
            return f" {expr.operator} ".join([first, *(at(place, _PRODUCT) for place in later)])
        case "neg":
            return f"-{at(0, _PRODUCT)}"
        case "*":
            factors = [(" " if _is_log(expr.operands[x]) else r" \cdot ") + at(x, _PRODUCT) for x in later]
            return at(0, _PRODUCT) + "".join(factors)
        case "/":
            return rf"\frac{{{first}}}{{{operands[1].text}}}"
        case "^":
            return f"{at(0, _ATOM)}^{{{operands[1].text}}}"
        case "max" | "min":
            listed = r",\, ".join(operand.text for operand in operands)
            return f"\\{expr.operator}({listed})"
    return f"{_LOGS[expr.operator]} {at(0, _FUNCTION)}"


def _is_log(expr: Expr) -> bool:
    return isinstance(expr, Op) and expr.operator in _LOGS


def _bracketed(expr: Expr, printed: Printed, level: int) -> str:
    """An operand, in brackets if it binds less tightly than its place asks for, or starts with a minus."""
    own = _LEVELS.get(expr.operator, _FUNCTION) if isinstance(expr, Op) else _ATOM
    if own >= level and not printed.starts_with_minus:
        return printed.text
    return rf"\left({printed.text}\right)" if printed.has_fraction else f"({printed.text})"
