"""A formula in symbols as one line that can be typed back, and as LaTeX."""

from collections.abc import Callable

from kiai_engine import latex
from kiai_engine.bayes.network import FALSE, TRUE
from kiai_engine.rounding import decimal, decimals
from kiai_engine.symbolic.terms import INDEX, Apply, Chance, Number, Outcome, Over, Symbol, Term, nodes

_SUM, _OVER, _QUOTIENT, _PRODUCT, _ATOM = range(5)
_LEVELS = {"+": _SUM, "neg": _SUM, "/": _QUOTIENT, "*": _PRODUCT, "^": _PRODUCT}
_COMMANDS = {"α": r"\alpha", "γ": r"\gamma", "log2": r"\log_2", "log10": r"\log_{10}"}


def as_text(formula: Term, name: Callable[[str], str] = str) -> str:
    """`name` gives a state or an action in the sheet's language."""
    return _Text(name).printed(formula)


def as_latex(formula: Term) -> latex.Tex:
    return latex.Tex(_Latex(latex.word).printed(formula))


class _Text:
    minus, negation, bar, comma = "−", "¬", "|", ","

    def __init__(self, name: Callable[[str], str]) -> None:
        self.name = name

    def printed(self, formula: Term) -> str:
        match formula:
            case Number():
                return self.number(formula)
            case Symbol():
                return self.symbol(formula)
            case Chance(asked, given):
                sides = (self.comma.join(map(self.outcome, side)) for side in (asked, given) if side)
                return f"P({self.bar.join(sides)})"
            case Over(operator, index, _, body):
                return f"{self.over(operator, index.removeprefix(INDEX))} {self.at(body, _OVER)}"
        return self.applied(formula)

    def applied(self, formula: Apply) -> str:
        first, *rest = operands = formula.operands
        match formula.operator:
            case "+":
                return " ".join([self.printed(first), *map(self.signed, rest)])
            case "neg":
                return self.minus + self.at(first, _QUOTIENT)
            case "*":
                return self.product(operands)
            case "/":
                return self.quotient(first, rest[0])
            case "^":
                return self.power(self.at(first, _ATOM), self.printed(rest[0]))
        return self.function(formula.operator, operands)

    def signed(self, formula: Term) -> str:
        if isinstance(formula, Apply) and formula.operator == "neg":
            return f"{self.minus} {self.at(formula.operands[0], _QUOTIENT)}"
        return f"+ {self.at(formula, _QUOTIENT)}"

    def at(self, formula: Term, level: int) -> str:
        """The formula, in brackets if it binds less tightly than its place asks for."""
        return self.printed(formula) if self.level(formula) >= level else self.bracketed(formula)

    def level(self, formula: Term) -> int:
        if isinstance(formula, Number):
            return _SUM if formula.value < 0 or decimals(formula.value) is None else _ATOM
        if isinstance(formula, Apply):
            return _LEVELS.get(formula.operator, _ATOM)
        return _OVER if isinstance(formula, Over) else _ATOM

    def outcome(self, outcome: Outcome) -> str:
        variable, state = outcome
        if state in (TRUE, FALSE):
            return variable.lower() if state == TRUE else self.negation + variable.lower()
        if state.removeprefix("¬").startswith(INDEX):
            return state.replace(INDEX, "")
        return f"{variable} = {self.name(state)}"

    def symbol(self, symbol: Symbol) -> str:
        """A cell that is the only argument lends its own brackets."""
        shown = [x if x[0] == "(" else x[1:] if x[0] == INDEX else self.name(x) for x in symbol.arguments]
        listed = ", ".join(shown)
        return self.letter(symbol.name) + (f"({listed})" if len(shown) > 1 else listed)

    def letter(self, name: str) -> str:
        return name

    def number(self, number: Number) -> str:
        return str(number.value) if decimals(number.value) is None else decimal(number.value)

    def bracketed(self, formula: Term) -> str:
        return f"({self.printed(formula)})"

    def product(self, factors: tuple[Term, ...]) -> str:
        """Probabilities stand side by side, as on the slides."""
        sign = " " if any(isinstance(x, Chance) for x in factors) else "·"
        first, *rest = factors
        later = (("·" if isinstance(x, Number) else sign) + self.at(x, _PRODUCT) for x in rest)
        return self.at(first, _PRODUCT) + "".join(later)

    def quotient(self, top: Term, bottom: Term) -> str:
        return f"{self.at(top, _PRODUCT)} / {self.at(bottom, _ATOM)}"

    def power(self, base: str, exponent: str) -> str:
        return f"{base}^({exponent})"

    def function(self, name: str, operands: tuple[Term, ...]) -> str:
        return f"{name}({'; '.join(map(self.printed, operands))})"

    def over(self, operator: str, index: str) -> str:
        return f"{'Σ' if operator == '+' else operator}_{index}"


class _Latex(_Text):
    minus, negation, bar, comma = "-", r"\neg ", r" \mid ", ", "

    def level(self, formula: Term) -> int:
        is_fraction = isinstance(formula, Apply) and formula.operator == "/"
        return _PRODUCT if is_fraction else super().level(formula)

    def bracketed(self, formula: Term) -> str:
        if any(isinstance(node, Apply) and node.operator == "/" for node in nodes(formula)):
            return rf"\left({self.printed(formula)}\right)"
        return super().bracketed(formula)

    def letter(self, name: str) -> str:
        return _COMMANDS.get(name, name if len(name) == 1 else f"{name[0]}_{{{name[1:]}}}")

    def number(self, number: Number) -> str:
        return latex.number(number.value)

    def product(self, factors: tuple[Term, ...]) -> str:
        first, *rest = factors
        later = (
            (r" \cdot " if isinstance(x, Number) else r" \, ")
            + self.at(x, _OVER if x is factors[-1] else _PRODUCT)
            for x in rest
        )
        return self.at(first, _PRODUCT) + "".join(later)

    def signed(self, formula: Term) -> str:
        return f"+ {self.printed(formula)}" if isinstance(formula, Over) else super().signed(formula)

    def quotient(self, top: Term, bottom: Term) -> str:
        return rf"\frac{{{self.printed(top)}}}{{{self.printed(bottom)}}}"

    def power(self, base: str, exponent: str) -> str:
        return f"{base}^{{{exponent}}}"

    def function(self, name: str, operands: tuple[Term, ...]) -> str:
        command = _COMMANDS.get(name, f"\\{name}")
        if len(operands) == 1:
            return f"{command} {self.at(operands[0], _PRODUCT)}"
        listed = r",\, ".join(map(self.printed, operands))
        return f"{command}({listed})"

    def over(self, operator: str, index: str) -> str:
        command = r"\sum" if operator == "+" else r"\max"
        return f"{command}_{{{index}}}"
