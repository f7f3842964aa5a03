"""An order of all nodes of a network: `B, E, A`, `B → E → A` or `BEA`. A given start may be left out."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from grader.marks import Fit, Reading, Verdict
from grader.names import Names
from grader.notes import Note, Unreadable
from grader.reading.node_words import NodeWords, names_a_node, without_latex
from kiai_engine.bayes.construction import order_numbers
from kiai_engine.exact import Rational
from kiai_engine.keys import Key
from kiai_engine.keys.numbers import CountKey
from kiai_engine.keys.order import OrderKey
from templates import vocabulary

_HYPHEN = re.compile(r"(?<=\b\w)-(?=\w\b)")
_BETWEEN = ("→", "<", ">", "-", "(", ")", *vocabulary.words("then"))


def read(text: str, key: OrderKey, names: Names) -> Reading:
    words = NodeWords(_HYPHEN.sub(" ", without_latex(text)), key.names, names, "order")
    order: list[str] = []
    while not words.at_end:
        if not (words.take_and() or words.take(*_BETWEEN)):
            order += words.next_nodes()
    if not order:
        raise words.stuck()
    if twice := [node for node in order if order.count(node) > 1]:
        raise Unreadable("order-twice", node=twice[0])
    if set(order).isdisjoint(key.start):
        order = [*key.start, *order]
    return Reading(tuple(order), ", ".join(order))


def rivals(text: str, reading: Reading, key: OrderKey, names: Names) -> bool:
    return names_a_node(text, key.names, names)


def check(reading: Reading, key: OrderKey, names: Names) -> Fit:
    order = reading.value
    if missing := [node for node in key.names if node not in order]:
        return Fit(Verdict.WRONG, note=Note("order-incomplete", {"missing": ", ".join(missing)}))
    if order[: len(key.start)] != key.start:
        return Fit(Verdict.WRONG, note=Note("order-start", {"start": ", ".join(key.start)}))
    if (numbers := order_numbers(key.graph, order)) in key.numbers:
        return Fit(Verdict.CORRECT)
    return Fit(Verdict.WRONG, note=Note("order-numbers", {"numbers": str(numbers)}))


def imply(reading: Reading, key: OrderKey, later: Key, facts: Mapping[str, str]) -> Key | None:
    """The numbers that the student's own order needs."""
    if not isinstance(later, CountKey) or len(reading.value) < len(key.graph):
        return None
    return replace(later, value=Rational(order_numbers(key.graph, reading.value)))
