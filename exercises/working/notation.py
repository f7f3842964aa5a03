"""Probabilities as the lecture writes them, and table entries as the givens of a derivation."""

from functools import lru_cache

from kiai_engine.bayes.graph import Graph
from kiai_engine.bayes.network import BOOLEAN, FALSE, TRUE, Event, Network
from kiai_engine.expressions import Const
from kiai_engine.latex import Tex, word


def literal(name: str, state: str) -> Tex:
    """b and ¬b for the values of a one-letter B, and otherwise `Name = state`."""
    if len(name) == 1 and name.isascii() and name.isupper() and state in (TRUE, FALSE):
        return Tex(name.lower() if state == TRUE else rf"\neg {name.lower()}")
    return Tex(f"{word(name)} = {word(state)}")


def literals(event: Event) -> Tex:
    return Tex(", ".join(map(literal, event, event.values())))


def symbol(name: str) -> Tex:
    """A variable in a formula."""
    return Tex(name) if len(name) == 1 and name.isalpha() else word(name)


def table_label(graph: Graph, name: str, event: Event) -> Tex:
    """P(variable | parents), with the states that the event has filled in."""
    own, *parents = (literal(x, event[x]) if x in event else symbol(x) for x in (name, *graph[name]))
    return Tex(rf"P({own} \mid {', '.join(parents)})" if parents else f"P({own})")


class ChanceLabel(Tex):
    """The label of a probability, which keeps what it is the probability of."""

    event: tuple[tuple[str, str], ...]
    given: tuple[tuple[str, str], ...]


def chance_label(event: Event, given: Event | None = None) -> Tex:
    return _label(tuple(event.items()), tuple(given.items()) if given else ())


@lru_cache(maxsize=1 << 12)
def _label(event: tuple[tuple[str, str], ...], given: tuple[tuple[str, str], ...]) -> Tex:
    asked = literals(dict(event))
    label = ChanceLabel(rf"P({asked} \mid {literals(dict(given))})" if given else f"P({asked})")
    label.event, label.given = event, given
    return label


def entry(network: Network, name: str, event: Event) -> Const:
    """P(state | parents' states), with all of these taken from the event."""
    variable = network[name]
    given = tuple([(parent, event[parent]) for parent in variable.parents])
    chance, label = variable.chance(event), _label(((name, event[name]),), given)
    if event[name] == FALSE and variable.states == BOOLEAN:  # a table prints only the probability of true
        return Const(chance, label, 1 - Const(1 - chance, _label(((name, TRUE),), given)))
    return Const(chance, label)
