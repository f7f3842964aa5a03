"""One of some named options. Several may be typed, and are right if all of them are tied winners."""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from grader.marks import Fit, Reading, Verdict
from grader.names import Names, folded
from grader.notes import Note
from grader.reading.mentions import NEGATION, named_in
from grader.trail import Candidate, Trail, highest
from kiai_engine.keys.choice import ChoiceKey
from templates.vocabulary import pattern

_BETWEEN = re.compile(rf"[,;/&+\n]|{pattern('or', 'and')}", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_NUMBERED = re.compile(r"^\s*x(?=\d)", re.IGNORECASE)
_RESTATED = {x: re.compile(pattern(f"says-{x}"), re.IGNORECASE) for x in ("yes", "no", "higher", "lower")}
_CLAUSE = re.compile(r"[^.,;:\n]+")
_SIDELESS = ("neutral", "lead", "link", "trail", "because", "so", "result", "and", "not", "no", "absence")
_SYMBOL = re.compile(r"\b\w+\(\)|^\w+\s*[=:]$")
_SCORED = re.compile(r"\b\w+[\s=:≈(-]++\d+[.,/]\d+")
_WORD = re.compile(r"[^\W\d_]{2,}")

is_single = True


def read(text: str, key: ChoiceKey, names: Names) -> Reading:
    whole = names.find(text, key.options) or names.find(text.strip("()[]{} ."), key.options)
    whole = whole or _by_sentence(text, key) or names.find(_DECIMAL_COMMA.sub(".", text), key.options)
    if whole:
        return Reading((whole,), names.shown(whole))
    if key.scores and not key.lowest and (best := _first_of_ranking(text, key, names)):
        return Reading((best,), names.shown(best))
    pieces = [piece for piece in _BETWEEN.split(text) if piece.strip()] or [text]
    chosen = tuple(dict.fromkeys(_option(piece, key, names) for piece in pieces))
    return Reading(chosen, names.listed(chosen))


def _by_sentence(text: str, key: ChoiceKey) -> str | None:
    printed = zip(key.options, key.sentences, strict=False)
    found = [option for option, sentence in printed if folded(sentence) == folded(text)]
    return found[0] if len(found) == 1 else None


def _first_of_ranking(text: str, key: ChoiceKey, names: Names) -> str | None:
    """`A > B > C` says that A has the highest score."""
    ranked = [names.find(piece, key.options) for piece in text.split(" > ")]
    return ranked[0] if all(ranked) and len(set(ranked)) == len(ranked) else None


def _option(text: str, key: ChoiceKey, names: Names) -> str:
    """`X2` is example 2, and `up ↑` names one option twice."""
    twice = {names.find(piece, key.options) for piece in re.split(r"[()\s]+", text) if piece}
    found = names.find(text, key.options) or names.find(_NUMBERED.sub("", text), key.options)
    return found or (len(twice) == 1 and twice.pop()) or names.read(text, key.options)


def rivals(text: str, reading: Reading, key: ChoiceKey, names: Names) -> bool:
    return not named_in(text, key.options, names) <= set(reading.value)


def contradicts(text: str, reading: Reading, key: ChoiceKey, names: Names) -> bool:
    """Whether the words may speak for another option, or against the chosen one. Stating scores does not."""
    if rivals(_SCORED.sub(" ", text), reading, key, names):
        return True
    return (_is_statement(key) and _has_unknown_words(text, reading, key, names)) or any(
        bool(NEGATION.search(clause)) == (option in reading.value)
        for clause in _CLAUSE.findall(text)
        for option in key.options
        if option in _RESTATED and _RESTATED[option].search(clause)
    )


def _is_statement(key: ChoiceKey) -> bool:
    """Whether an option can be said in other words. The best of several things has to be named."""
    return not key.scores or len(key.options) == 2


def _has_unknown_words(text: str, reading: Reading, key: ChoiceKey, names: Names) -> bool:
    """Only those are known that take no side, restate an option, or belong to the one that was chosen."""
    restating = [f"says-{option}" for option in key.options if option in _RESTATED]
    sentences = (x for option, x in zip(key.options, key.sentences, strict=False) if option in reading.value)
    own = {*_WORD.findall(folded(" ".join([*reading.value, reading.shown, *sentences])))}
    left = re.sub(pattern(*_SIDELESS, *restating), " ", folded(_SYMBOL.sub(" ", text)))
    return any(word not in own and not names.find(word, reading.value) for word in _WORD.findall(left))


def check(reading: Reading, key: ChoiceKey, names: Names) -> Fit:
    if set(reading.value) <= set(key.right):
        return Fit(Verdict.CORRECT)
    return Fit(Verdict.WRONG, note=Note("several-chosen") if len(reading.value) > 1 else None)


def follow(reading: Reading, key: ChoiceKey, trail: Trail) -> Iterator[Candidate]:
    """The options that can be best by the student's own numbers."""
    for bands in trail.own_workings(key.scores):
        with suppress(ArithmeticError):
            own = [bands[step] for step in key.scores]
            if key.lowest:
                own = [(-high, -low) for low, high in own]
            best = highest(dict(zip(key.options, own, strict=True)))
            yield Candidate(replace(key, right=best), trail.earns(key.scores))
    if key.if_equal and trail.wrong_inputs(key.scores):
        yield Candidate(replace(key, right=tuple(_with_a_gap(key, trail))), trail.earns(key.scores))


def _with_a_gap(key: ChoiceKey, trail: Trail) -> Iterator[str]:
    """After an error, a student who finds that two numbers differ is right however small the gap is."""
    for option, step in zip(key.options, key.scores, strict=True):
        with suppress(ArithmeticError):
            if option != key.if_equal and trail.exactly(step) > 0:
                yield option
