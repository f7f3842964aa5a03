r"""The trees of a typed answer, by recursive descent.

answer   = equation {break equation}
equation = sum {("=" | "∝") sum}
sum      = product {("+" | "-") product}
product  = factor {["*" | "/"] factor}
factor   = ["+" | "-"] atom ["^" factor]
atom     = number | chance | symbol | group | "\frac" group group | function atom | over product
group    = "(" sum ")"
"""

import re

from grader.limits import check_depth
from grader.names import Names
from grader.notes import Unreadable
from grader.numbers.numerals import read_numeral
from grader.reading.node_words import NodeWords
from grader.symbolic.leaves import read_chance, read_symbol
from grader.symbolic.tokens import Token, tokenise
from kiai_engine.symbolic.terms import (
    ALPHA,
    INDEX,
    Apply,
    Chance,
    Notation,
    Number,
    Operator,
    Over,
    Term,
    apply,
    joined,
)

MAX_EXPONENT = 9
MAX_DIGITS = 20

_STARTS_ATOM = frozenset({"number", "chance", "symbol", "(", "frac", "function", "over"})
_CLOSES = {"(": ")", "[": "]", "{": "}"}
_FUNCTIONS: dict[str, Operator] = {x: x for x in ("log2", "log10", "log", "ln", "max", "min")}
_NEXT_ACTION = "a'"
_STEP_REWARD = re.compile(r"[Rr] ?\( ?s ?[,;] ?a ?[,;] ?s ?['’′] ?\)")
_RANGE = re.compile(r" ?(?:∈|\\in) ?[a-z]$")


def equations(text: str, notation: Notation, names: Names) -> list[list[Term]]:
    """The sides of each equation. A formula by itself is an equation of one side."""
    if notation.one_reward:
        text = _STEP_REWARD.sub("R ", text)
    tokens = tokenise(text, tuple(notation.symbols.items()), bool(notation.parents))
    return _Parser(tokens, notation, names).answer()


class _Parser:
    def __init__(self, tokens: list[Token], notation: Notation, names: Names) -> None:
        self.tokens, self.notation, self.names = tokens, notation, names
        self.position = self.depth = 0
        self.indices: tuple[str, ...] = ()
        """The indices of the sums and maxima around this place."""
        self._chances: dict[tuple[str, tuple[str, ...]], Chance] = {}

    @property
    def kind(self) -> str:
        return self.tokens[self.position].kind

    def take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def stuck(self) -> Unreadable:
        if self.kind == "end":
            return Unreadable("symbolic-unfinished")
        return Unreadable("symbolic-unexpected", text=self.tokens[self.position].source)

    def answer(self) -> list[list[Term]]:
        found = []
        while self.kind != "end":
            if self.kind in ("break", ","):
                self.take()
                continue
            found.append(self.equation())
            if self.kind not in ("break", ",", "end"):
                raise Unreadable("unpaired-bracket") if self.kind == ")" else self.stuck()
        if not found:
            raise self.stuck()
        return found

    def equation(self) -> list[Term]:
        """What follows ∝ lacks its normalising constant, and so does what is equal to that."""
        if self.kind == "=":
            self.take()
        sides, is_proportional = [self.sum()], False
        while self.kind in ("=", "∝"):
            if self.take().kind == "∝":
                if ALPHA.name not in self.notation.symbols or not self.notation.parents:
                    raise Unreadable("symbolic-unexpected", text="∝")
                is_proportional = True
            sides.append(ALPHA * self.sum() if is_proportional else self.sum())
        return sides

    def sum(self) -> Term:
        terms = [self.product()]
        while self.kind in ("+", "-"):
            terms.append(-self.product() if self.take().kind == "-" else self.product())
        return joined("+", terms)

    def product(self, is_divisor: bool = False) -> Term:
        """`is_divisor` says that it is the body of a sum that stands after a division sign."""
        may_have_ended = self.kind == "("
        factors, after_divisor = [self.divisor() if is_divisor else self.factor()], False
        while self.kind in ("*", "/") or self.kind in _STARTS_ATOM:
            if is_divisor and (self.kind == "/" or (self.kind == "*" and may_have_ended)):
                raise Unreadable("symbolic-divisor-reach")
            if self.kind in ("*", "/"):
                after_divisor = self.take().kind == "/"
            elif after_divisor and self.kind not in ("function", "over"):
                raise Unreadable("symbolic-divisor-reach")
            elif self.kind == "number" and self.tokens[self.position - 1].kind in ("number", "symbol"):
                raise self.stuck()
            else:
                after_divisor, may_have_ended = False, True
            factors = [joined("*", factors) / self.divisor()] if after_divisor else [*factors, self.factor()]
        return joined("*", factors)

    def divisor(self) -> Term:
        return self.over(self.take(), is_divisor=True) if self.kind == "over" else self.factor()

    def factor(self) -> Term:
        self.depth += 1
        check_depth(self.depth)
        is_negative = self.kind in ("+", "-") and self.take().kind == "-"
        factor = self.atom()
        if self.kind == "^":
            self.take()
            factor = apply("^", factor, _exponent(self.factor()))
        self.depth -= 1
        return -factor if is_negative else factor

    def atom(self) -> Term:
        if self.kind not in _STARTS_ATOM:
            raise self.stuck()
        if self.kind == "(":
            return self.group()
        token = self.take()
        match token.kind:
            case "number":
                if len(token.text) > MAX_DIGITS:
                    raise Unreadable("symbolic-too-large")
                return Number(read_numeral(token.text, counting=False).value)
            case "chance":
                return self.chance(token.text)
            case "symbol":
                return read_symbol(token.text, token.extra, self.notation, self.names, self.indices)
            case "frac":
                return self.group() / self.group()
            case "over":
                return self.over(token)
        return self.function(_FUNCTIONS[token.text])

    def chance(self, text: str) -> Chance:
        if (text, self.indices) not in self._chances:
            self._chances[text, self.indices] = read_chance(text, self.notation, self.names, self.indices)
        return self._chances[text, self.indices]

    def group(self) -> Term:
        return self.bracketed(is_list=False)[0]

    def bracketed(self, is_list: bool) -> list[Term]:
        if self.kind != "(":
            raise self.stuck()
        closing, terms = _CLOSES[self.take().text], [self.sum()]
        while is_list and self.kind == ",":
            self.take()
            terms.append(self.sum())
        if self.tokens[self.position].text != closing:
            raise Unreadable("unpaired-bracket") if self.kind in (")", "end") else self.stuck()
        self.take()
        return terms

    def function(self, name: Operator) -> Term:
        if name in ("max", "min"):
            return self.extreme(name)
        if self.kind == "(":
            return apply(name, self.group())
        if self.kind in ("function", "over"):
            raise Unreadable("function-reach")
        argument = self.atom()
        if self.kind in ("*", "/", "^") or self.kind in _STARTS_ATOM:  # log2 p/(p+n) may end at the p
            raise Unreadable("function-reach")
        return apply(name, argument)

    def extreme(self, name: Operator) -> Term:
        """A list, or else a maximum over a′ that does not say so."""
        outer, index = self.indices, INDEX + _NEXT_ACTION
        start, self.indices = self.position, (*outer, index)
        operands = self.bracketed(is_list=True) if self.kind == "(" else [self.factor()]
        self.indices = outer
        has_index = any(_NEXT_ACTION in token.extra for token in self.tokens[start : self.position])
        if has_index != (len(operands) == 1) or (has_index and (name == "min" or not self.notation.actions)):
            raise Unreadable("symbolic-maximum")
        return Over("max", index, self.notation.actions, operands[0]) if has_index else apply(name, *operands)

    def over(self, token: Token, is_divisor: bool = False) -> Term:
        """Its body runs up to the next plus or minus. A list under a maximum has its actions written out."""
        ranges = self.variables(token.extra) if token.text == "+" else self.action(token.extra)
        outer, self.indices = self.indices, (*self.indices, *ranges)
        check_depth(len(self.indices))
        if token.text == "max" and self.kind == "(":
            body = joined("max", self.bracketed(is_list=True))
        else:
            body = self.product(is_divisor)
        self.indices = outer
        for index, values in reversed(ranges.items()):
            body = Over("+" if token.text == "+" else "max", index, values, body)
        return body

    def action(self, text: str) -> dict[str, tuple[str, ...]]:
        index = _RANGE.sub("", text)
        if not self.notation.actions or not re.fullmatch("[a-z]'?", index):
            raise Unreadable("symbolic-maximum")
        return {INDEX + index: self.notation.actions}

    def variables(self, text: str) -> dict[str, tuple[str, ...]]:
        if not self.notation.parents:
            raise Unreadable("symbolic-no-sum")
        words = NodeWords(text, self.notation.names, self.names, "symbolic")
        ranges: dict[str, tuple[str, ...]] = {}
        while not ranges or not words.at_end:
            *others, node = words.next_nodes()
            ranges |= {INDEX + x.lower(): self.notation.states[x] for x in others}
            ranges[INDEX + node.lower() + ("'" if words.take("'") else "")] = self.notation.states[node]
            words.take_and()
        return ranges


def _exponent(exponent: Term) -> Number:
    match exponent:
        case Number(value) if value.denominator == 1 and value <= MAX_EXPONENT:
            return exponent
        case Apply("neg", (Number() as size,)):
            return Number(-_exponent(size).value)
    raise Unreadable("symbolic-exponent", limit=str(MAX_EXPONENT))
