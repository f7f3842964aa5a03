"""Reading a set of hypotheses such as `(red, ?, ?), (?, ?, soft)`."""

import re
from collections.abc import Iterator, Sequence

from grader.names import Names, folded
from grader.notes import Unreadable
from grader.reading.signed_names import spelling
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
_ONE_WORD = re.compile(r"\w+(?:-\w+)*")


def read_hypotheses(text: str, key: HypothesesKey, names: Names) -> tuple[Hypothesis, ...]:
    plain, names = _with_one_word_values(text, key, names)
    try:
        return _hypotheses(plain, key, names)
    except Unreadable:
        if plain == text:
            raise
        raise _wrong_length(text, key, names) from None  # The message quotes what was typed


def _hypotheses(text: str, key: HypothesesKey, names: Names) -> tuple[Hypothesis, ...]:
    groups = _BRACKET.split(text.replace("？", "?"))
    if "=" in text:
        return (_from_tests(" ".join(groups), key, names),)
    if folded("".join(groups)) in _NO_HYPOTHESES and folded(text) and "*" not in text:
        return ()
    rows = [row for group in groups for row in _rows(group.strip(" ."), key, names)]
    if not rows:
        raise _wrong_length(text, key, names)
    return tuple(dict.fromkeys(_hypothesis(row, key, names) for row in rows))


def _with_one_word_values(text: str, key: HypothesesKey, names: Names) -> tuple[str, Names]:
    """A value with signs or spaces, such as `<=30`, is replaced by a word that stands for it."""
    values = {value for _, domain in key.domains for value in domain}
    awkward = sorted(
        (x for x in values if not _ONE_WORD.fullmatch(names.shown(x))), key=lambda x: (-len(x), x)
    )
    stand_ins = {value: f"value{place}" for place, value in enumerate(awkward)}
    plain = text
    for value, stand_in in stand_ins.items():
        found = re.compile(r"(?<!\w)" + spelling(names.shown(value)).pattern, re.IGNORECASE)
        plain = found.sub(f" {stand_in} ", plain)
    # In `<30, ?>` the first sign may be a bracket, where 30 and <30 are both values.
    if plain.count("<") != plain.count(">") and any(x[0] == "<" and x[1:].strip() in values for x in awkward):
        raise _wrong_length(text, key, names)
    return plain, names.with_synonyms(stand_ins)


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
    attributes = names.listed(attribute for attribute, _ in key.domains)
    return Unreadable("hypotheses-places", text=text.strip(), attributes=attributes)


def _hypothesis(row: Sequence[str], key: HypothesesKey, names: Names) -> Hypothesis:
    found = tuple(_value(typed, *domain, names) for typed, domain in zip(row, key.domains, strict=True))
    return (NOTHING,) * len(found) if NOTHING in found else found


def _value(typed: str, attribute: str, values: tuple[str, ...], names: Names) -> str:
    if value := names.find(typed, values):
        return value if values[1:] else ANY  # To demand the only value is to demand nothing
    if typed.lower() in _ANY | _NOTHING:
        return ANY if typed.lower() in _ANY else NOTHING
    listed = names.listed(values)
    raise Unreadable("hypotheses-value", text=typed, attribute=names.shown(attribute), values=listed)
