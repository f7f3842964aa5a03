"""A word of bits per symbol. It is right if it is a prefix code, and none is shorter on average."""

import re
from collections.abc import Mapping

from grader.marks import Fit, Reading, Verdict, partly
from grader.names import Names
from grader.notes import Note, Unreadable
from grader.reading.mentions import named_in
from kiai_engine.exact import HALF, ZERO, Rational
from kiai_engine.keys import Key
from kiai_engine.keys.code import CodeKey, written
from kiai_engine.keys.numbers import NumberKey
from kiai_engine.learning.codes import Code, blind_length, mean_length, prefix_clash
from kiai_engine.rounding import LOOSE, TIGHT
from templates import vocabulary

_TOKEN = re.compile(r"\d+|[^\W\d_]+")
_DENYING = re.compile(r"[≠¬~]|[!/]=|<>")
_BITS = re.compile(r"(?<![\w.,])[01]+(?![.,]?\d| [^\W\d])")
_FILLERS = vocabulary.words("and", "is", "in-code")


def read(text: str, key: CodeKey, names: Names) -> Reading:
    """Names and words take turns, whichever goes first and whatever signs join them."""
    if _DENYING.search(text):
        raise Unreadable("code-unpaired")
    tokens = [x for x in _TOKEN.findall(text) if x.lower() not in _FILLERS or names.find(x, key.weights)]
    symbols, words = sorted((tokens[::2], tokens[1::2]), key=lambda found: "".join(found).isdecimal())
    if not words or len(symbols) != len(words) or list(filter(str.isdecimal, tokens)) != words:
        raise Unreadable("code-unpaired")
    code: dict[str, str] = {}
    for typed, word in zip(symbols, words, strict=True):
        symbol = names.read(typed, key.weights)
        if word.strip("01"):
            raise Unreadable("code-not-bits", word=word)
        if code.setdefault(symbol, word) != word:
            raise Unreadable("code-twice", symbol=names.shown(symbol))
    code = {symbol: code[symbol] for symbol in key.weights if symbol in code}
    return Reading(code, written(code, names.shown))


def rivals(text: str, reading: Reading, key: CodeKey, names: Names) -> bool:
    return bool(_BITS.search(text) or named_in(text, key.weights, names))


def check(reading: Reading, key: CodeKey, names: Names) -> Fit:
    code: Code = reading.value
    if missing := [symbol for symbol in key.weights if symbol not in code]:
        return Fit(Verdict.WRONG, note=Note("code-missing", {"symbols": names.listed(missing)}))
    if key.by_lengths:
        alike = all(len(code[symbol]) == len(word) for symbol, word in key.words.items())
        return Fit(Verdict.CORRECT if alike else Verdict.WRONG)
    own, least = mean_length(code, key.weights), mean_length(key.words, key.weights)
    if clash := prefix_clash(code):
        short, long = (written({symbol: code[symbol]}, names.shown) for symbol in clash)
        note = Note("code-prefix", {"short": short, "long": long})
        share = HALF if own == least and _can_be_mended(code) else ZERO
    elif own == least:
        return Fit(Verdict.CORRECT)
    else:
        note, blind = _too_long(code, key, names, own, least), blind_length(key.weights)
        share = HALF * (blind - own) / (blind - least) if own < blind else ZERO
    return partly(share, note)


def _can_be_mended(code: Code) -> bool:
    """Kraft's inequality: whether some prefix code has words of these lengths."""
    return sum(Rational(1, 2 ** len(word)) for word in code.values()) <= 1


def _too_long(code: Code, key: CodeKey, names: Names, own: Rational, least: Rational) -> Note:
    """The note that the code is too long, with a simple change that shortens it if there is one."""
    facts = {"own": TIGHT.text(own), "least": TIGHT.text(least)}
    for symbol, word in code.items():
        if prefix_clash({**code, symbol: word[:-1]}) is None:
            return Note("code-spare-bit", facts | {"symbol": names.shown(symbol)})
        for other, weight in key.weights.items():
            if weight < key.weights[symbol] and len(code[other]) < len(word):
                return Note("code-swap", facts | {"common": names.shown(symbol), "rare": names.shown(other)})
    return Note("code-too-long", facts)


def imply(reading: Reading, key: CodeKey, later: Key, facts: Mapping[str, str]) -> Key | None:
    """A later number is the mean length of the student's own code."""
    if not isinstance(later, NumberKey) or reading.value.keys() != key.weights.keys():
        return None
    value = mean_length(reading.value, key.weights)
    # Each probability may have been rounded, and that error is multiplied by the length of its word.
    size = sum(key.weights.values())
    terms = [(Rational(weight, size), len(reading.value[symbol])) for symbol, weight in key.weights.items()]
    tight, loose = (
        (sum((grid.down(p) * n for p, n in terms), ZERO), sum((grid.up(p) * n for p, n in terms), ZERO))
        for grid in (TIGHT, LOOSE)
    )
    return NumberKey(later.step, value, tight, loose)
