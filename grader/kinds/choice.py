"""One of some named options. Several may be typed, and are right if all of them are tied winners."""

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from grader.marks import Fit, Reading, Verdict
from grader.names import Names, folded
from grader.notes import Note
from grader.reading.mentions import NEGATION, named_in
from grader.trail import Candidate, Trail
from kiai_engine.keys.choice import ChoiceKey
from templates.vocabulary import pattern

_BETWEEN = re.compile(rf"[,;/&+\n]|{pattern('or', 'and')}", re.IGNORECASE)
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")
_NUMBERED = re.compile(r"^\s*x(?=\d)", re.IGNORECASE)
_RESTATED = {x: re.compile(pattern(f"says-{x}"), re.IGNORECASE) for x in ("yes", "no", "higher", "lower")}
_CLAUSE = re.compile(r"[^.,;:\n]+")

is_single = True


def read(text: str, key: ChoiceKey, names: Names) -> Reading:
    whole = names.find(text, key.options) or names.find(text.strip("()[]{} ."), key.options)
    whole = whole or _by_sentence(text, key) or names.find(_DECIMAL_COMMA.sub(".", text), key.options)
    if whole:
        return Reading((whole,), names.shown(whole))
    pieces = [piece for piece in _BETWEEN.split(text) if piece.strip()] or [text]
    chosen = tuple(dict.fromkeys(_option(piece, key, names) for piece in pieces))
    return Reading(chosen, ", ".join(map(names.shown, chosen)))


def _by_sentence(text: str, key: ChoiceKey) -> str | None:
    printed = zip(key.options, key.sentences, strict=False)
    found = [option for option, sentence in printed if folded(sentence) == folded(text)]
    return found[0] if len(found) == 1 else None


def _option(text: str, key: ChoiceKey, names: Names) -> str:
    """`X2` is example 2, and `up ↑` names one option twice."""
    twice = {names.find(piece, key.options) for piece in re.split(r"[()\s]+", text) if piece}
    found = names.find(text, key.options) or names.find(_NUMBERED.sub("", text), key.options)
    return found or (len(twice) == 1 and twice.pop()) or names.read(text, key.options)


def rivals(text: str, reading: Reading, key: ChoiceKey, names: Names) -> bool:
    return not named_in(text, key.options, names) <= set(reading.value)


def contradicts(text: str, reading: Reading, key: ChoiceKey) -> bool:
    """Whether a clause affirms an option that was not chosen, or denies the one that was."""
    return any(
        bool(NEGATION.search(clause)) == (option in reading.value)
        for clause in _CLAUSE.findall(text)
        for option in key.options
        if option in _RESTATED and _RESTATED[option].search(clause)
    )


def check(reading: Reading, key: ChoiceKey, names: Names) -> Fit:
    if set(reading.value) <= set(key.right):
        return Fit(Verdict.CORRECT)
    return Fit(Verdict.WRONG, note=Note("several-chosen") if len(reading.value) > 1 else None)


def follow(reading: Reading, key: ChoiceKey, trail: Trail) -> Iterator[Candidate]:
    """The options that can be best by the student's own numbers."""
    for bands in trail.own_workings(key.scores):
        try:
            own = [bands[step] for step in key.scores]
        except ArithmeticError:
            continue
        if key.lowest:
            own = [(-high, -low) for low, high in own]
        bar = max(low for low, _ in own)
        best = tuple(option for option, (_, high) in zip(key.options, own, strict=True) if high >= bar)
        yield Candidate(replace(key, right=best), trail.earns(key.scores))
    if key.if_equal and trail.wrong_inputs(key.scores):
        yield Candidate(replace(key, right=tuple(_with_a_gap(key, trail))), trail.earns(key.scores))


def _with_a_gap(key: ChoiceKey, trail: Trail) -> Iterator[str]:
    """After an error, a student who finds that two numbers differ is right however small the gap is."""
    for option, step in zip(key.options, key.scores, strict=True):
        with suppress(ArithmeticError):
            if option != key.if_equal and trail.exactly(step) > 0:
                yield option
