"""Cutting the sides of an answer into tokens. All that depends on spaces or on a comma is settled here."""

import re

from msgspec import Struct

from grader.limits import check_depth
from grader.notes import Unreadable
from grader.numbers.numerals import Numeral, decimal_mark, doubtful_mark, read_numeral
from grader.numbers.spelling import unknown
from templates.vocabulary import words


class Token(Struct, frozen=True):
    kind: str
    """One of `+ - * / ^ % ; ( )`, or number, mixed, frac, function or end."""
    text: str
    numeral: Numeral | None = None


END = Token("end", "")

_OPEN, _CLOSE = r"[(\[{]", r"[)\]}]"
_DIGITS = r"[1-9][0-9]{0,2}(?:[ '_][0-9]{3})+(?![0-9])[0-9.,]*|[.,]?[0-9](?:[.,]*[0-9])*"
_TIMES_TEN_TO = r" ?[*·x] ?10 ?\^ ?"
_TOKEN = re.compile(
    rf"""
    (?P<mixed> [0-9]+ (?: [ ][1-9][0-9]?/[0-9]+ (?![.,]?[0-9]) | [ ]?\\frac\{{[0-9]+\}}\{{[0-9]+\}} ) )
    | (?P<number> (?:{_DIGITS}) (?: [ ]?e[ ]?[-+]?[ ]?[0-9]+ )? )
    | (?P<log> log (?: [ ]?_[ ]?(?:[0-9]+|e) | [0-9]+ ) (?= [ ]?[(\[{{\\] | [ ][.,]?[0-9] ) )
    | (?P<word> x(?=log|l[nd]|sqrt|max|min) | \\?[^\W\d_]+ )
    | (?P<sign> \S )
    """,
    re.VERBOSE,
)
_FIXED = {
    text: Token(kind, text)
    for kind, texts in {
        "*": "* · x",
        "/": "/ :",
        "(": "( [ {",
        ")": ") ] }",
        "frac": "\\frac",
        "function": "log lg ln sqrt max min",
        **{sign: sign for sign in "+-^%;"},
    }.items()
    for text in texts.split()
} | {"ld": Token("function", "log2"), "lb": Token("function", "log2")}
_FIXED |= dict.fromkeys(words("root"), Token("function", "sqrt"))

_WHOLE = rf"(?:([-+]? ?[0-9]+)|{_OPEN}([-+]? ?[0-9]+){_CLOSE})"
_SCIENTIFIC = re.compile(rf"([-+ (\[{{]*[0-9.,]+){_TIMES_TEN_TO}{_WHOLE}([ %)\]}}]*)")
_POWER_OF_TEN = re.compile(_TIMES_TEN_TO)
_RAISED_BASE = re.compile(rf"(?<![0-9)\]}}])\^(?:([0-9]+)|{_OPEN}([0-9]+){_CLOSE}) ?log(?![0-9_]) ?")
_LOWERED_BASE = re.compile(rf"log ?_ ?{_OPEN}([0-9]+|e){_CLOSE} ?")
_BRACKET = re.compile(f"{_OPEN}|{_CLOSE}")
_LIST = re.compile(rf"(?:max|min) ?(?={_OPEN})")
_THREE_DIGITS = re.compile(r"[1-9]0*[.,][0-9]{3}")
_DIVIDES = re.compile(r"[/:]|\}\{")
_TIGHT_COMMA = re.compile(r"(?<=[0-9]),(?=[0-9])")

_TWO_READINGS = {
    # 2log(3): Dutch for base 2, or twice a logarithm
    "number-before-log": r"(?<![0-9.,/])[0-9]+ ?log(?![0-9]| ?_)",
    # log²(3): a base or a square. In \log_23 the base is 2 or 23
    "log-base": r"log ?\^|log ?_ ?[0-9.,]+(?![0-9.,]| ?[(\[{\\]| [.,]?[0-9])",
    # 0·541 has a raised decimal point or is a product, and in 2.10^-4 the point may multiply
    "point-or-times": r"^-?[01]·[0-9]+%?$|[1-9]\.10 ?\^",
    # 0.375 (3/8) and (1) 0.5: a product, or a remark
    "several-numbers": rf"^-?[0-9.,]+ ?%? \(-?[0-9.,/]+ ?%?\)$|{_CLOSE}(?: ?[.,]| )[0-9]",
    # 0.5 +- 0.1: a margin
    "two-signs": r"\+- ",
    # 1 250/500: a mixed number, or a group of thousands
    "mixed-number": r"(?<![0-9a-z_])[0-9]+ [1-9][0-9]{2}/",
    # 100/3 % and 10^2%: a percentage of the whole, or of the last number. 33 1/3% is clear
    "percent-reach": r"^(?![0-9]+ [0-9]+/)[^%]*[/:] ?[0-9.,]+ ?%|\^[-+ ]*[0-9.,]+ ?%",
    # 8*10^-4/5*10^-2: the last power of ten may belong to the divisor
    "divisor-reach": rf"10 ?\^[^/]{{1,7}}/ ?[0-9.,]+{_TIMES_TEN_TO}",
    # \sqrt[3]{8}: a cube root, or a product
    "function-reach": r"sqrt ?\[",
}
_DOUBT = re.compile("|".join(_TWO_READINGS.values()))


def tokenise(sides: list[str], *, counting: bool) -> list[list[Token]]:
    """The tokens of each side. They are read together, as one side can show the other's decimal mark."""
    tokens = [_tokens(side, counting) for side in sides]
    if not counting and any(map(_THREE_DIGITS.search, sides)):
        _check_thousands(tokens)
    return tokens


def has_unknown_name(side: str) -> bool:
    return any(match.lastgroup == "word" and match[0] not in _FIXED for match in _TOKEN.finditer(side))


def outside_brackets(text: str) -> str:
    """The text with a # for each character that stands between brackets."""
    pieces, start, depth = [], 0, 0
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in "([{":
            depth += 1
            check_depth(depth)
            if depth == 1:
                pieces.append(text[start : bracket.end()])
                start = bracket.end()
        elif depth:
            depth -= 1
            if depth == 0:
                pieces.append("#" * (bracket.start() - start))
                start = bracket.start()
    return "".join(pieces) + text[start:]


def _tokens(side: str, counting: bool) -> list[Token]:
    if "^" in side:
        scientific = _SCIENTIFIC.fullmatch(side)
        side = scientific.expand(r"\1e\2\3\4") if scientific else _RAISED_BASE.sub(r"log_\1\2 ", side)
    if "_" in side:
        side = _LOWERED_BASE.sub(r"log_\1 ", side)
    if "," in side and "m" in side:
        side = _with_semicolons(side)
    if _DOUBT.search(side):
        raise Unreadable(next(code for code, pattern in _TWO_READINGS.items() if re.search(pattern, side)))
    return [_FIXED.get(match[0]) or _token(match, counting) for match in _TOKEN.finditer(side)] + [END]


def _token(match: re.Match[str], counting: bool) -> Token:
    text = match[0]
    match match.lastgroup:
        case "number":
            grouping = counting and not _POWER_OF_TEN.match(match.string, match.end())
            return Token("number", text, read_numeral(text, counting=grouping))
        case "mixed":
            return Token("mixed", " ".join(re.findall("[0-9]+", text)))
        case "log":
            base = text.removeprefix("log").strip(" _")
            return Token("function", "ln" if base == "e" else f"log{base}")
    raise Unreadable("several-numbers") if text in (",", *words("or", "and")) else unknown(text)


def _with_semicolons(side: str) -> str:
    """In the lists of max and min, each comma that separates becomes a semicolon. Inner lists go first."""
    for function in reversed(list(_LIST.finditer(side))):
        start = function.end() + 1
        outline = outside_brackets(side[function.end() :])[1:]
        end = start + len(outline) - len(outline.lstrip("#"))
        side = side[:start] + _separated(side[start:end]) + side[end:]
    return side


def _separated(items: str) -> str:
    if ";" in outside_brackets(items):
        return items
    if not _TIGHT_COMMA.search(items) or ("." in items and ", " not in items):
        return items.replace(",", ";")
    spaced = items.replace(", ", "; ")
    if "." in items or ";" not in spaced or "," in _TIGHT_COMMA.sub("", spaced):
        raise Unreadable("list-commas")
    return spaced


def _check_thousands(sides: list[list[Token]]) -> None:
    """Alone, 1,585 has decimals. In a calculation, a divisor or a round number such as 50,000 may just as
    well be a whole number, unless another number shows what the mark means."""
    decimal_marks = {decimal_mark(token.text) for tokens in sides for token in tokens if token.numeral}
    for tokens in sides:
        numbers = [index for index, token in enumerate(tokens) if token.numeral]
        for previous, index in zip([None, *numbers], numbers, strict=False):
            text = tokens[index].text
            mark = doubtful_mark(text) if len(numbers) > 1 else None
            if not mark or mark in decimal_marks:
                continue
            if text.endswith("00") or (previous is not None and _is_divisor(tokens[previous : index + 1])):
                raise _thousands(text, mark)


def _is_divisor(tokens: list[Token]) -> bool:
    """Whether the last token divides the first. 1.459/1.585 does not count: it is the same either way."""
    first, *between, last = (token.text for token in tokens)
    return bool(_DIVIDES.search("".join(between))) and doubtful_mark(first) != doubtful_mark(last)


def _thousands(text: str, mark: str) -> Unreadable:
    whole, decimals = text.split(mark)
    decimals = decimals.rstrip("0") if decimals.endswith("0") else f"{decimals}0"
    clear = f"{whole}.{decimals}" if decimals else whole
    return Unreadable("thousands", text=text, whole=text.replace(mark, ""), decimal=clear)
