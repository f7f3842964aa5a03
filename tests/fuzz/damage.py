"""Strategies for text that is nearly valid: samples with a few edits, and their words in any order."""

import re

from hypothesis import strategies as st

NUMBERS = "0 -1 1 2 0.5 1,5 1/0 0/0 1e999 1e-999 1e99999999 9^9^9 1_0 0x10 nan inf -0.0 100% ² ½ ٣ ①"
SIGNS = r"""( ) [ ] { } < > , ; : . = == != -> | & ! ¬ + - − * / ^ # % $ ? ' " ` \ \\ \u0000 // /* */ _ … ↑"""
WORDS = "true false yes not and or of en if then else log ln sqrt P H ∅ ß İ ǆ é 𝟘 😀 2027-02-30 0001-01-01"
UNSEEN = ["", " ", "\t", "\n", "\r", "\0", "\x0c", "\x1c", "\x85", "\xa0", "\u0301", "\u200b", "\u2028"]
ODD = [*NUMBERS.split(), *SIGNS.split(), *WORDS.split(), *UNSEEN, "9" * 40, "9" * 5000, "0." + "3" * 400]

_WORD = re.compile(r"[0-9]+(?:\.[0-9]+)?|\w+|\s+|.", re.DOTALL)
_EDITS = {
    "replace": lambda span, new: [new, *span[1:]],
    "insert": lambda span, new: [new, *span],
    "delete": lambda span, _: span[1:],
    "cut": lambda *_: [],
    "reverse": lambda span, _: span[::-1],
    "capitals": lambda span, _: [word.upper() for word in span],
    "double": lambda span, _: span * 2,
    "pile up": lambda span, _: span[:1] * 45 + span,
    "flood": lambda span, _: span[:2] * 1500 + span,
}


def damaged(samples, extra=()):
    """`extra` are words of the format that the samples lack."""
    split = [_WORD.findall(sample) for sample in samples]
    own = list(dict.fromkeys([*(word for words in split for word in words), *extra]))
    word = st.sampled_from(own) | st.sampled_from(ODD) | st.characters(codec="utf-8")
    kinds = st.sampled_from([*_EDITS, "replace", "replace", "insert"])
    edits = st.lists(st.tuples(kinds, st.integers(0, 9999), st.integers(1, 12), word), min_size=1, max_size=3)
    edited = st.builds(_edited, st.sampled_from(split), edits)
    jumbled = st.builds(str.join, st.sampled_from(["", " "]), st.lists(word, max_size=12))
    return st.sampled_from([edited, edited, edited, jumbled]).flatmap(lambda chosen: chosen)


def _edited(sample, edits):
    words = list(sample)
    for kind, place, length, new in edits:
        start = place % (len(words) + 1)
        words[start : start + length] = _EDITS[kind](words[start : start + length], new)
    return "".join(words)
