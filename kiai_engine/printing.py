"""An expression as LaTeX, as it was written."""

from collections.abc import Callable

from kiai_engine.expressions import Const, Expr, Op, Ref

Leaf = Callable[[Const | Ref], str]

_SUM, _SIGNED, _PRODUCT, _FUNCTION, _ATOM = range(5)
_LEVELS = {"+": _SUM, "-": _SUM, "neg": _SIGNED, "*": _PRODUCT}
_LOGS = {"log2": r"\log_2", "ln": r"\ln", "log10": r"\log_{10}"}


def written(expr: Expr, leaf: Leaf) -> str:
    """`leaf` prints a number or an earlier step: as its label, or as its value."""
    if not isinstance(expr, Op):
        return leaf(expr)
    first, *rest = expr.operands
    match expr.operator:
        case "+":
            return " + ".join([written(first, leaf), *(_operand(x, leaf, _PRODUCT) for x in rest)])
        case "-":
            return f"{written(first, leaf)} - {_operand(rest[0], leaf, _PRODUCT)}"
        case "neg":
            return f"-{_operand(first, leaf, _PRODUCT)}"
        case "*":
            factors = [(" " if _is_log(x) else r" \cdot ") + _operand(x, leaf, _PRODUCT) for x in rest]
            return _operand(first, leaf, _PRODUCT) + "".join(factors)
        case "/":
            return rf"\frac{{{written(first, leaf)}}}{{{written(rest[0], leaf)}}}"
        case "^":
            return f"{_operand(first, leaf, _ATOM)}^{{{written(rest[0], leaf)}}}"
        case "max" | "min":
            listed = r",\, ".join(written(x, leaf) for x in expr.operands)
            return f"\\{expr.operator}({listed})"
    return f"{_LOGS[expr.operator]} {_operand(first, leaf, _FUNCTION)}"


def _is_log(expr: Expr) -> bool:
    return isinstance(expr, Op) and expr.operator in _LOGS


def _operand(expr: Expr, leaf: Leaf, level: int) -> str:
    """In brackets if it binds less tightly than its place asks for, or starts with a minus sign."""
    text = written(expr, leaf)
    own = _LEVELS.get(expr.operator, _FUNCTION) if isinstance(expr, Op) else _ATOM
    if own >= level and not text.startswith("-"):
        return text
    return rf"\left({text}\right)" if r"\frac" in text else f"({text})"
