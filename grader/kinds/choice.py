"""One of some named options. Several may be typed, and are right if all of them are tied winners."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from grader.marks import Fit, Reading, Verdict
from grader.names import Names
from grader.notes import Note
from grader.trail import Candidate, Trail
from kiai_engine.keys.choice import ChoiceKey

_BETWEEN = re.compile(r"[,;/&+]|\b(?:or|of|and|en)\b", re.IGNORECASE)
_LABEL = re.compile(r"^[^=]*=\s*(?=\S)")
# Words that say what sort of thing is chosen. "A" may be an option itself, and so needs a word after it.
_SORT = re.compile(
    r"^\s*(?:(?:an?|the|de|het|een)\s+(?=\w{3})|(?:option|optie|case|geval|example|voorbeeld|row|rij"
    r"|attribute|attribuut|action|actie|policy|distribution|verdeling|answer|antwoord|threshold|drempel"
    r"|number|nummer|nr\.?|stump on|stump op)\s+|[x#](?=\d))+|\s+(?:inference|inferentie)\s*$",
    re.IGNORECASE,
)
_REASON = re.compile(r"[\s,(]+(?:because|since|want|omdat)\s.*", re.IGNORECASE)
_LETTERED = re.compile(r"\s*\(?([a-z])[.):]\s+(\w{2}.*|a \w{3}.*)", re.IGNORECASE)
# A letter on its own that is not the English article.
_LETTER = re.compile(r"(?<![\w'’])(?:[b-z]\b|a\b(?! (?!and\b)\w{3}))", re.IGNORECASE)


def read(text: str, key: ChoiceKey, names: Names) -> Reading:
    whole = names.find(text, key.options) or names.find(text.strip("()[]{} ."), key.options)
    if whole:
        return Reading((whole,), names.shown(whole))
    text = _unexplained(text, key, names)
    pieces = [piece for piece in _BETWEEN.split(_unlabelled(text, key, names)) if piece.strip()] or [text]
    chosen = tuple(dict.fromkeys(_option(piece, key, names) for piece in pieces))
    return Reading(chosen, ", ".join(map(names.shown, chosen)))


def _unexplained(text: str, key: ChoiceKey, names: Names) -> str:
    """Without a reason, or the words that were copied with a letter, unless those name another letter."""
    text = _REASON.sub("", text) or text
    lettered = _LETTERED.fullmatch(text)
    if not lettered or lettered[1].upper() not in key.options:
        return text
    return text if any(names.find(x, key.options) for x in _LETTER.findall(lettered[2])) else lettered[1]


def _unlabelled(text: str, key: ChoiceKey, names: Names) -> str:
    """`π(s) = up` is `up`. With an option on the left, the text says something else."""
    return text if names.find(text.partition("=")[0], key.options) else _LABEL.sub("", text)


def _option(text: str, key: ChoiceKey, names: Names) -> str:
    """`case 2` is `2`, and `up (↑)` names one option twice."""
    twice = {names.find(piece, key.options) for piece in re.split(r"[()\s]+", text) if piece}
    found = names.find(text, key.options) or names.find(_SORT.sub("", text), key.options)
    return found or (len(twice) == 1 and twice.pop()) or names.read(text, key.options)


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
