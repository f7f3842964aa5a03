"""A product of conditional probabilities: `P(A) P(B | A)`, or with values `P(¬a) P(b | ¬a)`."""

import re
from collections import Counter
from collections.abc import Mapping

from grader.marks import Fit, Reading, Verdict, partly
from grader.names import Names
from grader.notes import Note, Unreadable
from grader.reading.factors import PROBABILITY, names_a_factor, next_factor, without_complements
from grader.reading.node_words import NodeWords, without_latex
from kiai_engine.bands import BandsOfAllRoutes
from kiai_engine.derivation import EXACT, Evaluation, Step
from kiai_engine.exact import HALF, Rational
from kiai_engine.expressions import product
from kiai_engine.keys import Key
from kiai_engine.keys.factorisation import Factor, FactorisationKey
from kiai_engine.keys.numbers import NumberKey
from kiai_engine.rounding import LOOSE, TIGHT

_BETWEEN_SIDES = re.compile(r"[=≈](?![^()\[\]]*[)\]])")
_FACTOR = re.compile(r"pr?\s*[(\[]", re.IGNORECASE)
_WORDS = re.compile(r"[^\W\d]{2}|[≠!<>?]")
_TIMES = ("∧", "×", "x", ".", ",", "∙", "•", "∗")


def read(text: str, key: FactorisationKey, names: Names) -> Reading:
    """Reads a product of probabilities: of `a = b = c`, the last side that is one."""
    sides = _BETWEEN_SIDES.split(without_complements(without_latex(text)))
    side = max(reversed(sides), key=lambda side: min(2, len(_FACTOR.findall(side))))
    for other in sides:
        if other is not side and _WORDS.search(PROBABILITY.sub(" ", other)):
            raise Unreadable("factorisation-unexpected", text=other.strip()[:30])
    words = NodeWords(side, key.names, names, "factorisation")
    factors = [next_factor(words)]
    while not words.at_end:
        words.take(*_TIMES)
        factors.append(next_factor(words))
    return Reading(tuple(factors), key.written(factors))


def rivals(text: str, reading: Reading, key: FactorisationKey, names: Names) -> bool:
    return names_a_factor(text, key.names, names)


def check(reading: Reading, key: FactorisationKey, names: Names) -> Fit:
    """A wrong factor cancels a right one, so that P(A) P(B) … and the bare chain rule earn nothing."""
    typed, right = Counter(reading.value), Counter(key.factors)
    if typed == right:
        return Fit(Verdict.CORRECT)
    extra, missing = list((typed - right).elements()), list(right - typed)
    typed_shapes, right_shapes = Counter(map(_shape, extra)), Counter(map(_shape, missing))
    wrong_values = (typed_shapes & right_shapes).total()
    faults = max(len(extra), len(missing)) - wrong_values
    # The negations are half of the work, however few factors have one.
    negated = sum(_shape(factor) != factor for factor in right) or len(right)
    share = 1 - Rational(2 * faults, len(right)) - HALF * Rational(min(wrong_values, negated), negated)
    covered = {node for factor in extra for node, _ in factor.asked}
    facts = {
        "values": key.written(x for x in extra if _shape(x) in right_shapes),
        "extra": key.written(x for x in extra if _shape(x) not in right_shapes),
        "missing": ", ".join(node for factor in missing for node, _ in factor.asked if node not in covered),
    }
    return partly(share, Note("factorisation-differs", facts))


def _shape(factor: Factor) -> Factor:
    """The factor without its negations."""
    return Factor.of(*(((node, True) for node, _ in side) for side in factor))


def imply(reading: Reading, key: FactorisationKey, later: Key, facts: Mapping[str, str]) -> Key | None:
    """The product of the student's own factors, if all of them stand in the tables."""
    written = [key.written([factor]) for factor in reading.value]
    if not isinstance(later, NumberKey) or not facts.keys() >= set(written):
        return None
    steps = [Step("", product(facts[factor] for factor in written))]
    tight, loose = (BandsOfAllRoutes(steps, grid)[0] for grid in (TIGHT, LOOSE))
    return NumberKey(later.step, Evaluation(steps, EXACT)[0], tight, loose)
