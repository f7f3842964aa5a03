"""A list of table entries: `P(b), P(a | b, ¬e)`. An entry and its complement are the same entry."""

from grader.marks import Fit, Reading, Verdict, partly
from grader.names import Names
from grader.notes import Note
from grader.reading.factors import names_a_factor, next_factor, without_complements
from grader.reading.node_words import NodeWords, without_latex
from kiai_engine.exact import Rational
from kiai_engine.keys.entries import EntriesKey
from kiai_engine.keys.factorisation import Factor

_AROUND = ("(", ")", "-", "•")


def read(text: str, key: EntriesKey, names: Names) -> Reading:
    words = NodeWords(without_complements(without_latex(text)), key.names, names, "entries")
    factors = []
    while not words.at_end:
        if not (words.take_and() or words.take(*_AROUND)):
            factors.append(next_factor(words))
    if not factors:
        raise words.stuck()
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
