"""Reading one probability of true/false variables, such as `P(a | b, ¬e)`."""

import re
from collections.abc import Iterator, Mapping

from grader.names import Names
from grader.reading.node_words import NodeWords, names_a_node
from kiai_engine.keys.factorisation import Factor, Literal
from templates import vocabulary

PROBABILITY = re.compile(r"pr?\s*[(\[][^()\[\]]*[)\]]", re.IGNORECASE)
_P = ("p", "pr", "xp")
_COMPLEMENT = re.compile(r"\(\s*1\s*[-−–]\s*p\s*\(\s*(\w\s*(?:[|∣][^()]*)?)\)\s*\)", re.IGNORECASE)
BAR = ("∨", "∣", "│", "¦", "/", *vocabulary.words("given"))
NOT = ("¬", "-", *vocabulary.words("not"))


def without_complements(text: str) -> str:
    """The text with `P(¬a)` for `(1 − P(a))`."""
    return _COMPLEMENT.sub(r" P(¬\1)", text)


def names_a_factor(text: str, nodes: Mapping[str, str], names: Names) -> bool:
    return bool(PROBABILITY.search(text)) or names_a_node(text, nodes, names)


def next_factor(words: NodeWords) -> Factor:
    words.expect(*_P)
    words.expect("(")
    asked = list(_literals(words))
    given = list(_literals(words)) if words.take(*BAR) else []
    words.expect(")")
    return Factor.of(asked, given)


def _literals(words: NodeWords) -> Iterator[Literal]:
    while True:
        negated = words.take(*NOT)
        *others, node = words.next_literals(negated)
        true = words.name(("T", "F")) == "T" if words.take("=") else True
        yield from ((other, True) for other in others)
        yield node, true != negated
        if not words.take_and() and words.peek().casefold() in (")", *BAR):
            return
