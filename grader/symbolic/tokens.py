"""Cutting a formula in symbols into tokens. All that depends on spaces and line breaks is settled here."""

import re
from functools import lru_cache
from typing import NamedTuple

from grader.notes import Unreadable
from grader.numbers.spelling import plain_spelling
from grader.reading.node_words import without_latex
from templates.vocabulary import pattern, words


class Token(NamedTuple):
    kind: str
    """One of `+ - * / ^ = ∝ ( ) ,`, or number, chance, symbol, over, function, frac, break or end."""
    text: str
    """What stands between a probability's brackets, or the operator of a sum or maximum over something."""
    extra: str = ""
    """The arguments of a symbol, or the indices of a sum or maximum."""
    source: str = ""
    """The answer from here on, for a message."""


_BEFORE_PLAIN = {
    r"\\(?:begin|end)\{[a-z*]+\}|&(?=\s*(?:[=+-]|\\approx))|(?<==)\s*&": " ",
    r"\\\\": "\n",
    r"\\(?:bar|overline)\s*\{\s*(\w)\s*\}": r"¬\1",
    r"\b([a-zA-Z])(?:[\u0304\u0305]|\^c\b|\^\{c\})": r"¬\1",
    r"\\sum(?:\s*\\(?:no)?limits)?|[Σ∑]": "∑",
    r"\\propto": "∝",
    r"\\limits": "",
    r"\\cap(?![a-z])": "∩",
    r"\\Pr(?![a-z])": " P",
    r"\\?[aA]l(?:ph|f)a|[ɑ𝛼]": "α",
    r"\\?[gG]amma|[ɣ𝛾]": "γ",
    r"\^\s*\{?\\prime\}?": "'",
    r"\\(?:leftarrow|gets)|<-+|:=": "=",
    r"(?m)^[ \t]*[-*•][ \t]+(?=\w+ ?\([^()]*\) ?=)": "",  # a bullet before an equation is no minus
    rf"(?im)^\s*(?:{pattern('step')} ?[0-9]+[.:)]?|[0-9]{{1,2}}[.:)](?=\s))": "",
}
_SUMMED = re.compile(rf"(?:∑|(?i:{'|'.join(words('sum'))})) ?_? ?[({{]?([A-Za-z](?:, ?[A-Za-z](?![(\w]))*)")
_INNERMOST = re.compile(r"[(\[][^()\[\]]*[)\]]")
_LEFT_SIDE = re.compile(rf"({_INNERMOST.pattern}) ?=")
_RUNS_ON = re.compile(r"[-+*·/=∝^]$")
_CARRIES_ON = re.compile(r"[-+*·/=∝)\]}]")
_LINE_BREAK = " \N{PARAGRAPH SEPARATOR} "
_BASE_BEFORE = re.compile(r"\^(?:\(2\)|\{2\}) ?log(?![0-9_])")
_LOWERED = re.compile(r"(?<=[a-z]) ?_ ?(?:\(([0-9]+)\)|\{([0-9]+)\}|([0-9]+))")
_LETTERS = r"[a-z]'?(?:, ?[a-z]'?(?![a-z(]))*"
# Without a subscript, the p of `sum P(a)` and the q of `max Q(a,s)` are no index.
_INDICES = (
    rf"_ ?[({{][^(){{}}]*[)}}]|_ ?{_LETTERS}|[(\[{{]{_LETTERS}[)\]}}]|(?![pqu] ?[(\[]){_LETTERS}(?![a-z])"
)
_ARGUMENTS = r"[(\[](?:[^()\[\]]|\([^()]*\))*[)\]]"
_KINDS = {"·": "*", "x": "*", "[": "(", "{": "(", "]": ")", "}": ")", ";": ",", "\\frac": "frac"}
_QUOTED_LENGTH = 30


def tokenise(text: str, symbols: tuple[tuple[str, int], ...], has_chances: bool) -> list[Token]:
    """`symbols` has the name of each, with its number of arguments."""
    plain = _plain(text)
    scanner, tokens, place = _scanner(symbols, has_chances), [], 0
    while place < len(plain):
        source = plain[place : place + _QUOTED_LENGTH].partition(_LINE_BREAK[1])[0].strip()
        if not (found := scanner.match(plain, place)):
            raise Unreadable("symbolic-unexpected", text=source)
        tokens.append(_token(found)._replace(source=source))
        place = found.end()
    return [*tokens, Token("end", "")]


def general_letters(text: str) -> set[str]:
    """The capitals in the left side of an equation, where the answer writes values as small letters."""
    inside = " ".join(_INNERMOST.findall(_SUMMED.sub("", text)))
    left_sides = " ".join(_LEFT_SIDE.findall(text)) if re.search(r"\b[a-z]\b", inside) else ""
    return set(re.findall(r"\b[A-Z]\b(?! ?=)", left_sides))


def _plain(text: str) -> str:
    """The text in plain signs, and without the line breaks that stand in the middle of a formula."""
    for spelling, sign in _BEFORE_PLAIN.items():
        text = re.sub(spelling, sign, text)
    text = _with_fixed_values(text)
    lines = (plain_spelling(without_latex(line)).strip().removesuffix(".") for line in text.split("\n"))
    whole, depth = "", 0
    for line in filter(None, lines):
        is_joined = not whole or depth > 0 or _RUNS_ON.search(whole[-1]) or _CARRIES_ON.match(line)
        whole += (" " if is_joined else _LINE_BREAK) + line
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
    return _LOWERED.sub(r"\1\2\3 ", _BASE_BEFORE.sub(" log2 ", whole)).strip()


def _with_fixed_values(text: str) -> str:
    """Beside a sum over B with B in its terms, b is the value true. After this, case means nothing."""
    indices = {letter for found in _SUMMED.findall(text) for letter in found}
    inside = " ".join(_INNERMOST.findall(_SUMMED.sub("", text)))
    fixed = "".join(
        x.lower() for x in set(re.findall(r"\b[A-Z]\b", inside)) & indices if x.lower() not in indices
    )
    if not fixed:
        return text
    value = re.compile(rf"(?<![\w\\=])(?<!= )[{fixed}](?![\w']| ?=)")
    return _INNERMOST.sub(lambda found: value.sub(r"\g<0>=T", found[0]), text)


@lru_cache(maxsize=16)
def _scanner(symbols: tuple[tuple[str, int], ...], has_chances: bool) -> re.Pattern[str]:
    def names(with_arguments: bool) -> str:
        chosen = [name.lower() for name, count in symbols if count or not with_arguments]
        return "|".join(sorted(chosen, key=len, reverse=True)) or "(?!)"

    chance = r"pr? ?[(\[{](?P<events>[^()\[\]{}]*)[)\]}]" if has_chances else "(?!)"
    return re.compile(
        rf"(?:(?P<break>{_LINE_BREAK[1]}|{pattern('where', 'and', 'so')})"
        rf"|(?P<equals>{pattern('is')})"
        rf"|(?P<chance>{chance})"
        rf"|(?P<over>(?P<operator>∑|{'|'.join(words('sum'))}|max) ?(?P<indices>{_INDICES}))"
        r"|(?P<function>log(?:2|10)?|ln|ld|max|min)"
        rf"|(?P<applied>(?P<name>{names(True)}) ?(?P<arguments>{_ARGUMENTS}))"
        rf"|(?P<symbol>{names(False)})"
        r"|(?P<number>[0-9]+(?:[.,][0-9]+)?|\.[0-9]+)"
        r"|(?P<sign>\\frac|[-+*·x/^=∝()\[\]{},;])) *"
    )


def _token(found: re.Match[str]) -> Token:
    kind = found.lastgroup or ""
    text = found[kind]
    match kind:
        case "equals":
            return Token("=", text)
        case "chance":
            return Token(kind, found["events"])
        case "over":
            return Token(
                kind, "max" if found["operator"] == "max" else "+", found["indices"].strip(" _()[]{}")
            )
        case "function":
            return Token(kind, "log2" if text == "ld" else text)
        case "applied":
            return Token("symbol", found["name"], found["arguments"][1:-1])
        case "sign":
            return Token(_KINDS.get(text, text), text)
    return Token(kind, text)
