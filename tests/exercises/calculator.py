"""A pocket calculator for the LaTeX of a printed calculation. It shares no code with the printer."""

import math
import re

TOKEN = re.compile(r"\\log_2|\\log_\{10\}|\\[a-z]+|\\,|[0-9.]+|\S")
SKIPPED = {r"\left", r"\right", r"\,"}
LOGS = {r"\log_2": math.log2, r"\ln": math.log, r"\log_{10}": math.log10}
EXTREMES = {r"\max": max, r"\min": min}


def calculate(latex):
    calculator = Calculator(latex)
    value = calculator.sum()
    assert not calculator.tokens, latex
    return value


class Calculator:
    def __init__(self, latex):
        self.tokens = [token for token in TOKEN.findall(latex) if token not in SKIPPED]

    def take(self, *wanted):
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else None

    def sum(self):
        value = -self.product() if self.take("-") else self.product()
        while sign := self.take("+", "-"):
            value += self.product() if sign == "+" else -self.product()
        return value

    def product(self):
        value = self.power()
        while self.take(r"\cdot") or (self.tokens and self.tokens[0] in LOGS):
            value *= self.power()
        return value

    def power(self):
        value = self.atom()
        return value ** self.atom() if self.take("^") else value

    def atom(self):
        token = self.tokens.pop(0)
        if token in ("(", "{"):
            value = self.sum()
            assert self.take(")", "}")
            return value
        if token == r"\frac":
            return self.atom() / self.atom()
        if token in LOGS:
            return LOGS[token](self.power())
        if token in EXTREMES:
            values = []
            while self.take("(", ","):
                values.append(self.sum())
            assert self.take(")")
            return EXTREMES[token](values)
        return float(token)
