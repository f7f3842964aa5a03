"""A query or an example as a person writes it: `P(b | j, ¬m)`, or `Outlook = sunny, Wind = strong`."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from kiai.data.source import find, listed, plain, quoted
from kiai.data.truth import true_and_false, truth_state
from kiai_engine.bayes.independence import Claim
from kiai_engine.bayes.network import BOOLEAN, Network
from kiai_engine.errors import KiaiError
from kiai_engine.messages import did_you_mean

MAX_LENGTH = 20_000

_WRAPPED = re.compile(r"(?:pr?|prob) ?(?:\((.*)\)|\[(.*)\])(?: ?= ?\??)?", re.IGNORECASE)
_BAR = re.compile(r"\||∣|\\mid\b")
_GIVEN = re.compile(rf"{_BAR.pattern}| given | gegeven ", re.IGNORECASE)
_INDEPENDENT = re.compile("[⊥⟂⫫]+")
_AND = re.compile(r"((?<![0-9]),|,(?![0-9])|[;∧&]| and | en )", re.IGNORECASE)
_NOT = re.compile(r"[¬~!−-]|(?:not|niet) |\\(?:neg|lnot)\b", re.IGNORECASE)
_RELATION = re.compile(r"==|!=|≠|[=:]|(?=[<>≤≥])")
_MOST_SEPARATORS = 3
"""The most separators within one name, as in the state (0,5]."""

Domains = Mapping[str, Sequence[str]]
Literal = tuple[str, str | None]
"""A variable and its state. Without a state, all of its states are meant."""


class Query(NamedTuple):
    asked: tuple[str, ...]
    event: dict[str, str]
    """The states that are asked for. Empty where the whole distribution of one variable is."""
    given: dict[str, str]


def read_query(text: str, network: Network) -> Query:
    text = _one_line(text).strip("$")
    wrapped = _WRAPPED.fullmatch(text)
    asked, *evidence = _BAR.split("".join(wrapped.groups("")) if wrapped else text)
    if not asked.strip() or evidence[1:]:
        raise KiaiError(f"cannot read the query {quoted(text)}; write it like P(X=x | Y=y, Z=z)")
    domains = {name: variable.states for name, variable in network.items()}
    given, literals = read_states("".join(evidence), domains), list(_literals(asked, domains))
    if len(literals) == 1 and literals[0][1] is None:
        return Query((literals[0][0],), {}, given)
    if not (event := _event(literals, domains)):
        raise KiaiError(f"the query {quoted(text)} asks for nothing; write it like P(X=x | Y=y, Z=z)")
    return Query(tuple(event), event, given)


def read_states(text: str, domains: Domains) -> dict[str, str]:
    """A state for each of some variables. One without any states listed may have any."""
    return _event(list(_literals(_one_line(text), domains)), domains)


def read_variables(text: str, names: Collection[str]) -> list[str]:
    """Some variables in their order, each by its name or its initial."""
    typed = [piece.strip() for piece in _AND.split(_one_line(text).strip("{}()[]"))[::2] if piece.strip()]
    return [find(x, names) or _by_initial(x, dict.fromkeys(names, BOOLEAN))[0] for x in typed]


def read_claims(text: str, names: Collection[str]) -> list[Claim]:
    """Statements of independence such as `A, B | C; A ⊥ D`."""
    claims = []
    for statement in filter(str.strip, re.split("[;\n]", text)):
        pair, *evidence = _GIVEN.split(statement)
        two, given = (
            read_variables(_INDEPENDENT.sub(",", pair), names),
            read_variables(",".join(evidence), names),
        )
        if len(two) != 2 or evidence[1:] or len({*two, *given}) < 2 + len(given):
            raise KiaiError(f"cannot read the statement {quoted(statement)}; write it like A, B | C, D")
        claims.append(Claim(two[0], two[1], tuple(given)))
    if not claims:
        raise KiaiError("give a statement, such as A, B | C, D")
    return claims


def _one_line(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise KiaiError(f"{quoted(text)} is longer than the limit of {MAX_LENGTH:,} characters")
    return " ".join(text.split())


def _event(literals: Sequence[Literal], domains: Domains) -> dict[str, str]:
    event: dict[str, str] = {}
    for name, state in literals:
        if state is None:
            raise KiaiError(f"say which value {name} has, as in {name}={''.join(domains[name][:1]) or 1}")
        if event.setdefault(name, state) != state:
            raise KiaiError(f"it is impossible that {name} is both {event[name]} and {state}; keep one")
    return event


def _literals(text: str, domains: Domains) -> Iterator[Literal]:
    """A separator may be part of a name, so where a piece means nothing it takes in the next ones."""
    pieces = _AND.split(text)
    start = 0
    while start < len(pieces):
        if not pieces[start].strip():
            start += 2
            continue
        errors = []
        for end in range(start + 1, min(start + 2 * _MOST_SEPARATORS + 1, len(pieces)) + 1, 2):
            try:
                yield _literal("".join(pieces[start:end]).strip(), domains)
                break
            except KiaiError as error:
                errors.append(error)
        else:
            raise errors[0]
        start = end + 1


def _literal(text: str, domains: Domains) -> Literal:
    if found := _spelled_out(text, domains):
        return found
    negated = _NOT.match(text)
    text = text[negated.end() :].strip() if negated else text.removeprefix("+")
    name, state = _spelled_out(text, domains) or _by_initial(text, domains)
    return _other(name, state, domains) if negated else (name, state)


def _spelled_out(text: str, domains: Domains) -> Literal | None:
    """A variable, a variable with its state, or a state that only one variable has."""
    if name := find(_unquoted(text), domains):
        return name, true_and_false(domains[name]).get(True)
    for relation in islice(_RELATION.finditer(text), _MOST_SEPARATORS):
        if name := find(_unquoted(text[: relation.start()]), domains):
            literal = name, _state(name, _unquoted(text[relation.end() :]), domains)
            return _other(*literal, domains) if relation[0] in ("!=", "≠") else literal
    owners = [(name, state) for name, states in domains.items() if (state := find(_unquoted(text), states))]
    if len(text) < 2:  # Likelier to be short for a variable
        return None
    if owners[1:]:
        raise _ambiguous(text, [f"{name}={state}" for name, state in owners])
    return owners[0] if owners else None


def _by_initial(text: str, domains: Domains) -> Literal:
    """A variable named by its first letter, as JohnCalls is by j."""
    typed = _RELATION.split(text)[0].strip()
    names = [name for name in domains if len(typed) == 1 and plain(name).startswith(plain(typed))]
    if names[1:]:
        raise _ambiguous(typed, names)
    if names and (found := _spelled_out(names[0] + text.lstrip()[1:], domains)):
        return found
    hint = did_you_mean(typed, domains)
    raise KiaiError(f"there is nothing called {quoted(typed or text)}.{hint} The names are {listed(domains)}")


def _ambiguous(typed: str, options: Sequence[str]) -> KiaiError:
    return KiaiError(f"{quoted(typed)} could be any of {listed(options)}; write the one that you mean")


def _state(name: str, typed: str, domains: Domains) -> str:
    states = domains[name]
    spelled = typed.replace("≥", ">=").replace("≤", "<=").replace(" ", "")
    state = find(typed, states) or find(spelled, states) or truth_state(typed, states) if states else typed
    if not state:
        raise KiaiError(f"{name} has no value {quoted(typed)}; it has {listed(states) or 'numbers'}")
    return state


def _other(name: str, state: str | None, domains: Domains) -> Literal:
    others = [other for other in domains[name] if other != state]
    if state is None or len(others) != 1:
        raise KiaiError(f"{name} is not true or false; say which it is, of {listed(domains[name])}")
    return name, others[0]


def _unquoted(text: str) -> str:
    text = text.strip()
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
