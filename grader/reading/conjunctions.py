"""Reading a set of hypotheses such as `(red, ?, ?), (?, ?, soft)`."""

import re
from collections.abc import Iterator, Sequence

from grader.names import Names, folded
from grader.notes import Unreadable
from kiai_engine.keys.hypotheses import HypothesesKey
from kiai_engine.learning.version_space import ANY, NOTHING, Hypothesis
from templates.vocabulary import pattern, words

_BRACKET = re.compile(r"\\[lr]angle|\\?[{}]|[()\[\]<>⟨⟩〈〉〈〉‹›«»$]")
_BETWEEN = re.compile(rf"[;|/\n]|{pattern('and', 'or')}", re.IGNORECASE)
_PLACE = re.compile(r"[?*]|[^\s,;?*'\"‘’“”`]+")
_ANY = frozenset({"?", "*", "_", *words("any")})
_NOTHING = frozenset({NOTHING, "ø", "0"})
_NO_HYPOTHESES = _NOTHING | {"", "-", *words("empty")}
_BETWEEN_TESTS = re.compile(rf"[,∧&\n]|{pattern('and')}", re.IGNORECASE)


def read_hypotheses(text: str, key: HypothesesKey, names: Names) -> tuple[Hypothesis, ...]:
    groups = _BRACKET.split(text.replace("？", "?"))
    if "=" in text:
        return (_from_tests(" ".join(groups), key, names),)
    if folded("".join(groups)) in _NO_HYPOTHESES and folded(text) and "*" not in text:
        return ()
    rows = [row for group in groups for row in _rows(group.strip(" ."), key, names)]
    if not rows:
        raise _wrong_length(text, key, names)
    return tuple(dict.fromkeys(_hypothesis(row, key, names) for row in rows))


def _from_tests(text: str, key: HypothesesKey, names: Names) -> Hypothesis:
    """`Sky = sunny and Wind = weak`. Only for S is it sure that several tests make one hypothesis."""
    domains, tests = dict(key.domains), _BETWEEN_TESTS.split(text.strip())
    values: dict[str, str] = {}
    for typed, _, value in (test.partition("=") for test in tests):
        attribute = names.find(typed, domains)
        if not attribute or attribute in values or (tests[1:] and key.role != "specific"):
            raise _wrong_length(text, key, names)
        values[attribute] = value.strip()
    return _hypothesis([values.get(attribute, ANY) for attribute in domains], key, names)


def _rows(group: str, key: HypothesesKey, names: Names) -> Iterator[Sequence[str]]:
    """A semicolon may stand between places or between hypotheses: the number of places tells which."""
    size = len(key.domains)
    pieces = _BETWEEN.split(group)
    if len(_PLACE.findall(joined := " ".join(pieces))) == size:
        pieces = [joined]
    for piece in pieces:
        places = _PLACE.findall(piece)
        if len(places) % size:
            raise _wrong_length(piece, key, names)
        yield from (places[start : start + size] for start in range(0, len(places), size))


def _wrong_length(text: str, key: HypothesesKey, names: Names) -> Unreadable:
    attributes = ", ".join(names.shown(attribute) for attribute, _ in key.domains)
    return Unreadable("hypotheses-places", text=text.strip(), attributes=attributes)


def _hypothesis(row: Sequence[str], key: HypothesesKey, names: Names) -> Hypothesis:
    found = tuple(_value(typed, *domain, names) for typed, domain in zip(row, key.domains, strict=True))
    return (NOTHING,) * len(found) if NOTHING in found else found


def _value(typed: str, attribute: str, values: tuple[str, ...], names: Names) -> str:
    if value := names.find(typed, values):
        return value
    if typed.lower() in _ANY | _NOTHING:
        return ANY if typed.lower() in _ANY else NOTHING
    listed = ", ".join(map(names.shown, values))
    raise Unreadable("hypotheses-value", text=typed, attribute=names.shown(attribute), values=listed)
