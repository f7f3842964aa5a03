r"""The value of one side of an answer, by recursive descent.

    sum     = product {("+" | "-") product}
    product = factor {["*" | "/"] factor}
    factor  = ["+" | "-"] atom ["%"] ["^" factor]
    atom    = number | mixed | group | "\frac" group group | function atom | ("max" | "min") list
    group   = "(" sum ")"
    list    = "(" sum ";" sum {";" sum} ")"

Each rule also writes down what it read, with brackets where they are needed.
"""

from collections.abc import Mapping

from msgspec import Struct

from grader.limits import check_depth
from grader.notes import Unreadable
from grader.numbers.arithmetic import divided, logarithm, plus, power, times
from grader.numbers.numerals import Digits
from grader.numbers.tokens import Token
from kiai_engine.exact import HALF, LN_2, LOG10_2, ONE, ZERO, Rational

_SUM, _PRODUCT, _POWER, _ATOM = range(4)
_STARTS_ATOM = frozenset({"number", "mixed", "(", "frac", "function"})
_CLOSES = {"(": ")", "[": "]", "{": "}"}

# What a logarithm without a base may mean, as a multiple of log2.
_ONE_READING = {"log": ONE, "lg": ONE}
_ANOTHER_READING = {"log": LN_2, "lg": LOG10_2}


class Term(Struct, frozen=True):
    value: Rational
    text: str
    binding: int = _ATOM
    digits: Digits | None = None
    """Only for one written number."""
    infinite: bool = False
    """A multiple of the logarithm of 0. It has no value until it is multiplied by 0."""


def calculate(tokens: list[Token]) -> Term:
    """A logarithm needs no base where the base makes no difference, as in log(3)/log(2)."""
    parser = _Parser(tokens, _ONE_READING)
    term = parser.side()
    if parser.assumed_a_base and _Parser(tokens, _ANOTHER_READING).side().value != term.value:
        raise Unreadable("log-base")
    return term


def calculate_in_any_base(tokens: list[Token]) -> list[Term]:
    """The value with base 2, e and 10, for working whose result shows what base was meant."""
    parser = _Parser(tokens, _ONE_READING)
    term = parser.side()
    others = (LN_2, LOG10_2) if parser.assumed_a_base else ()
    return [term, *(_Parser(tokens, dict.fromkeys(_ONE_READING, scale)).side() for scale in others)]


class _Parser:
    def __init__(self, tokens: list[Token], reading: Mapping[str, Rational]) -> None:
        self.tokens = tokens
        self.reading = reading
        self.assumed_a_base = False
        self.position = 0
        self.kind = tokens[0].kind
        self.depth = 0

    def take(self) -> Token:
        self.position += 1
        self.kind = self.tokens[self.position].kind
        return self.tokens[self.position - 1]

    def side(self) -> Term:
        term = self.sum()
        if self.kind != "end":
            raise self.unexpected()
        return _finite(term)

    def unexpected(self) -> Unreadable:
        """The error for a token that follows a complete sum."""
        codes = {";": "several-numbers", ")": "unpaired-bracket", "end": "unpaired-bracket"}
        return Unreadable(codes.get(self.kind, "incomplete"))

    def sum(self) -> Term:
        term = self.product()
        while self.kind in ("+", "-"):
            term = _added(term, self.take().kind, self.product())
        return term

    def product(self) -> Term:
        term = self.factor()
        after_divisor = False
        while True:
            if self.kind in ("*", "/"):
                after_divisor = self.take().kind == "/"
            elif self.kind in _STARTS_ATOM:
                self.check_unwritten_times(after_divisor)
                after_divisor = False
            else:
                return term
            term = (_quotient if after_divisor else _product)(term, self.factor())

    def check_unwritten_times(self, after_divisor: bool) -> None:
        if self.kind in ("number", "mixed") and self.tokens[self.position - 1].kind != ")":
            raise Unreadable("several-numbers")
        if after_divisor and self.kind != "function":
            raise Unreadable("divisor-reach")

    def factor(self) -> Term:
        check_depth(self.depth)
        self.depth += 1
        negative = self.kind in ("+", "-") and self.take().kind == "-"
        if self.kind in ("+", "-"):
            raise Unreadable("two-signs")
        term = self.atom()
        if self.kind == "%":
            self.take()
            term = _percentage(term)
        if self.kind == "^":
            self.take()
            term = _raised(term, self.factor())
        self.depth -= 1
        return _negated(term) if negative else term

    def atom(self) -> Term:
        if self.kind not in _STARTS_ATOM:
            raise Unreadable("incomplete")
        if self.kind == "(":
            return self.group()
        token = self.take()
        if numeral := token.numeral:
            return Term(numeral.value, numeral.text, _ATOM, numeral.digits)
        if token.kind == "frac":
            return _quotient(self.group(), self.group())
        return self.mixed(token.text) if token.kind == "mixed" else self.function(token.text)

    def group(self) -> Term:
        term, *others = self.bracketed()
        if others:
            raise Unreadable("several-numbers")
        return term

    def bracketed(self) -> list[Term]:
        if self.kind != "(":
            raise Unreadable("incomplete")
        closing = _CLOSES[self.take().text]
        terms = [self.sum()]
        while self.tokens[self.position].text == ";":
            self.take()
            terms.append(self.sum())
        if self.tokens[self.position].text != closing:
            raise self.unexpected()
        self.take()
        return terms

    def mixed(self, text: str) -> Term:
        whole, top, bottom = map(int, text.split())
        # In 1/2 1/2 and 2^3 1/2 the whole number belongs to what precedes it.
        before = [token.kind for token in self.tokens[: self.position - 1] if token.kind != "-"][-1:]
        if top >= bottom or self.kind == "^" or before in (["/"], ["^"]):
            raise Unreadable("mixed-number")
        return Term(whole + Rational(top, bottom), f"{whole} + {top}/{bottom}", _SUM)

    def function(self, name: str) -> Term:
        if name in ("max", "min"):
            return _extreme(name, self.bracketed())
        argument = _finite(self.group() if self.kind == "(" else self.bare_argument())
        text = f"{name}({argument.text})"
        if name == "sqrt":
            return Term(power(argument.value, HALF), text)
        scale = self.multiple_of_log2(name)
        if not argument.value:
            return Term(ONE, text, infinite=True)
        return Term(times(logarithm(argument.value), scale), text)

    def bare_argument(self) -> Term:
        """An argument as in `log2 3`. Whether `log2 2/6` ends at the 2 is open; `ln 3/ln 2` is clear."""
        if self.kind == "function":
            raise Unreadable("function-reach")
        argument = self.atom()
        following = self.tokens[self.position + (self.kind in ("*", "/"))]
        if following.kind != "function" and self.kind not in ("+", "-", ")", ";", "end"):
            raise Unreadable("function-reach")
        return argument

    def multiple_of_log2(self, name: str) -> Rational:
        if name in self.reading:
            self.assumed_a_base = True
            return self.reading[name]
        if name == "ln":
            return LN_2
        base = int(name.removeprefix("log"))
        if base < 2:
            raise Unreadable("no-value")
        return 1 / logarithm(Rational(base))


def _finite(term: Term) -> Term:
    if term.infinite:
        raise Unreadable("no-value")
    return term


def _left(term: Term, binding: int) -> str:
    return term.text if term.binding >= binding else f"({term.text})"


def _right(term: Term, binding: int) -> str:
    return f"({term.text})" if term.text[0] == "-" else _left(term, binding)


def _added(left: Term, sign: str, right: Term) -> Term:
    value = plus(_finite(left).value, _finite(right).value if sign == "+" else -_finite(right).value)
    return Term(value, f"{left.text} {sign} {_right(right, _PRODUCT)}", _SUM)


def _product(left: Term, right: Term) -> Term:
    value = times(left.value, right.value)
    infinite = (left.infinite or right.infinite) and value != ZERO
    return Term(value, f"{_left(left, _PRODUCT)} × {_right(right, _POWER)}", _PRODUCT, None, infinite)


def _quotient(left: Term, right: Term) -> Term:
    value = divided(left.value, _finite(right).value)
    return Term(value, f"{_left(left, _PRODUCT)}/{_right(right, _POWER)}", _PRODUCT, None, left.infinite)


def _raised(base: Term, exponent: Term) -> Term:
    value = power(_finite(base).value, _finite(exponent).value)
    return Term(value, f"{_left(base, _ATOM)}^{_right(exponent, _ATOM)}", _POWER)


def _negated(term: Term) -> Term:
    digits = None if term.text[0] == "-" else term.digits
    return Term(-term.value, f"-{_right(term, _PRODUCT)}", _PRODUCT, digits, term.infinite)


def _percentage(term: Term) -> Term:
    digits = term.digits and Digits(term.digits.places + 2, term.digits.significant)
    return Term(divided(_finite(term).value, Rational(100)), f"{_left(term, _ATOM)}%", _POWER, digits)


def _extreme(name: str, terms: list[Term]) -> Term:
    if len(terms) < 2:
        raise Unreadable("list-commas")
    value = (max if name == "max" else min)(_finite(term).value for term in terms)
    return Term(value, f"{name}({'; '.join(term.text for term in terms)})")
