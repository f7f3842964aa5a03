"""What stands between the brackets of a probability or a symbol."""

import re
from collections.abc import Collection, Iterator

from grader.names import Names
from grader.notes import Unreadable
from grader.reading.factors import BAR, NOT
from grader.reading.node_words import NodeWords
from grader.reading.table_words import truth_values
from kiai_engine.bayes.network import BOOLEAN
from kiai_engine.symbolic.terms import INDEX, Chance, Notation, Outcome, Symbol

_DISJUNCTION = re.compile(r"[∨⋁]|\\(?:vee|lor)|\|\|")
_ARGUMENT = re.compile(r"[(\[]? ?([0-9]{1,4}) ?[,;] ?([0-9]{1,4}) ?[)\]]?|([^,; ][^,;]*)")


def read_chance(text: str, notation: Notation, names: Names, indices: Collection[str]) -> Chance:
    """A variable that a sum around it runs over gets its index for a state."""
    if _DISJUNCTION.search(text):
        raise Unreadable("symbolic-unexpected", text=text)
    words = NodeWords(text, notation.names, names, "symbolic")
    asked = tuple(_outcomes(words, notation, indices))
    given = tuple(_outcomes(words, notation, indices)) if words.take(*BAR) else ()
    if not words.at_end:
        raise words.stuck()
    if any(len(dict(side)) < len(side) for side in (asked, given)):
        raise Unreadable("symbolic-unexpected", text=text)
    return Chance(asked, given)


def _outcomes(words: NodeWords, notation: Notation, indices: Collection[str]) -> Iterator[Outcome]:
    while True:
        negated = not words.take("+") and words.take(*NOT)
        *others, node = words.next_literals(negated)
        yield from ((x, _state(words, x, notation, indices, is_last=False)) for x in others)
        state = _state(words, node, notation, indices, is_last=True)
        yield node, _other_state(node, state, notation) if negated else state
        if not words.take_and() and (words.at_end or words.peek().casefold() in BAR):
            return


def _state(words: NodeWords, node: str, notation: Notation, indices: Collection[str], is_last: bool) -> str:
    states = notation.states[node]
    is_stated = is_last and words.take("=")
    if is_stated and not (_is_summed(node, indices) and words.take(node.lower())):
        if states == BOOLEAN:
            return BOOLEAN[words.name(("T", "F")) == "F"]
        return words.name(states)
    is_primed = is_last and words.take("'")
    index = INDEX + node.lower() + ("'" if is_primed else "")
    if index in indices:
        return index
    if is_primed or not (states == BOOLEAN or truth_values(states)):
        raise Unreadable("symbolic-no-state", variable=node)
    return BOOLEAN[0] if states == BOOLEAN else truth_values(states)["true"]


def _is_summed(node: str, indices: Collection[str]) -> bool:
    return any(index.rstrip("'") == INDEX + node.lower() for index in indices)


def _other_state(node: str, state: str, notation: Notation) -> str:
    states = notation.states[node]
    if len(states) != 2:
        raise Unreadable("symbolic-no-state", variable=node)
    return states[states.index(state) - 1] if state in states else f"¬{state}"


def read_symbol(name: str, text: str, notation: Notation, names: Names, indices: Collection[str]) -> Symbol:
    """The action and the cell come in the notation's order, however they were typed. R alone is R(s)."""
    name = next(x for x in notation.symbols if x.lower() == name)
    if not text and name == "R" and notation.symbols[name]:
        text = "s"
    arguments = [_argument(found, notation, names, indices) for found in _ARGUMENT.finditer(text)]
    actions, cells = [x for x in arguments if x[0] != "("], [x for x in arguments if x[0] == "("]
    count = notation.symbols[name]
    if len(arguments) != count or len(cells) != min(count, 1):
        raise Unreadable("symbolic-arguments", text=f"{name}({text})" if text else name)
    return Symbol(name, (*cells, *actions) if notation.state_first else (*actions, *cells))


def _argument(found: re.Match[str], notation: Notation, names: Names, indices: Collection[str]) -> str:
    if not found[3]:
        return f"({int(found[1])},{int(found[2])})"
    word = found[3].strip()
    if INDEX + word in indices:
        return INDEX + word
    if argument := notation.arguments.get(word) or names.find(word, notation.actions):
        return argument
    raise Unreadable("symbolic-arguments", text=found.string)
