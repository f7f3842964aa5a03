"""A list of table entries: `P(b), P(a | b, ¬e)`. An entry and its complement are the same entry."""

import re

from grader.marks import Fit, Reading, Verdict, partly
from grader.names import Names
from grader.notes import Note, Unreadable
from grader.reading.factors import NOT, names_a_factor, next_factor, without_complements
from grader.reading.node_words import NodeWords, without_latex
from kiai_engine.exact import Rational
from kiai_engine.keys.entries import EntriesKey
from kiai_engine.keys.factorisation import Factor

_AROUND = ("(", ")", "-", "•")
_CAPITAL_GIVEN = re.compile(r"[|∣│¦/][^()\[\]{}]*?(?<![=\w])(?<!= )[A-Z]+\b")
_CAPITAL_WITH_VALUE = re.compile(
    rf"(?:{'|'.join(NOT)}|[~∼!]|\\(?:neg|lnot))\s*[A-Z]\b(?!\s*[(\[])|\b[A-Z]\s*="
)


def read(text: str, key: EntriesKey, names: Names) -> Reading:
    plain = without_latex(text)
    words = NodeWords(without_complements(plain), key.names, names, "entries")
    factors = []
    while not words.at_end:
        if not (words.take_and() or words.take(*_AROUND)):
            factors.append(next_factor(words))
    if not factors:
        raise words.stuck()
    # `P(M | S, R)` is how a whole table is written, unless this student writes values with capitals too.
    if _CAPITAL_GIVEN.search(plain) and not _CAPITAL_WITH_VALUE.search(plain):
        raise Unreadable("entries-whole-table")
    entries = dict.fromkeys(Factor.of(((node, True) for node, _ in x.asked), x.given) for x in factors)
    return Reading(frozenset(entries), key.written(entries))


def rivals(text: str, reading: Reading, key: EntriesKey, names: Names) -> bool:
    return names_a_factor(text, key.names, names)


def check(reading: Reading, key: EntriesKey, names: Names) -> Fit:
    """An entry too many cancels a right one, so that listing all of them earns nothing."""
    missing = [entry for entry in key.entries if entry not in reading.value]
    extra = sorted(reading.value.difference(key.entries))
    if not missing and not extra:
        return Fit(Verdict.CORRECT)
    note = Note("entries-differ", {"missing": key.written(missing), "extra": key.written(extra)})
    return partly(1 - Rational(len(missing) + len(extra), len(key.entries)), note)
