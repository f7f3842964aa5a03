"""The nodes of a network among typed words: by letter or by name, and in LaTeX too."""

import re
from collections.abc import Mapping

from grader.names import Names, folded
from grader.notes import Unreadable
from grader.reading.mentions import named_in
from grader.reading.table_words import WordCursor
from templates import vocabulary

_LATEX = {
    "|": r"\\(?:mid|vert)",
    "*": r"\\(?:cdot|times)",
    ":": r"\\(?:leftarrow|gets)",
    "∅": r"\\(?:emptyset|varnothing)",
    " ": r"\\(?:left|right)(?![a-z])|\\[,;! ]|\\(?=[{}])|\$",
}
_AND = (",", "∧", "∩", *vocabulary.words("and"))
_DENIALS = vocabulary.words("not", "denial")


def without_latex(text: str) -> str:
    for sign, command in _LATEX.items():
        text = re.sub(command, sign, text)
    return text


def node_spellings(nodes: Mapping[str, str], names: Names) -> dict[str, str]:
    """The letter for `M` and `Mary calls`, and for `MaryCalls` and `Mary` if they fit no other node."""
    full = {name: letter for letter, name in nodes.items()} | {x: x for x in nodes}
    worded = [
        (x, re.findall(r"\w+", folded(y))) for x, name in nodes.items() for y in (name, names.shown(name))
    ]
    short: dict[str, set[str]] = {}
    for letter, words in worded:
        for spelling in (" ".join(words), "".join(words), *words):
            short.setdefault(spelling, set()).add(letter)
    wanted = (x for _, words in worded for x in (" ".join(words), "".join(words), *words[:1]))
    taken = names.spellings(full)
    return full | {
        x: min(short[x])
        for x in wanted
        # A short word is too easily something else, such as letters that are run together.
        if len(short[x]) == 1 and len(x) > 3 and x not in _DENIALS and not set(x.upper()) <= nodes.keys()
        if folded(x) not in taken
    }


def names_a_node(text: str, nodes: Mapping[str, str], names: Names) -> bool:
    return bool(named_in(text, node_spellings(nodes, names), names))


class NodeWords(WordCursor):
    def __init__(self, text: str, nodes: Mapping[str, str], names: Names, kind: str) -> None:
        """`nodes` has the English name of each letter."""
        super().__init__(text, names, kind)
        self.nodes = nodes
        self._letter = node_spellings(nodes, names)

    def take_and(self) -> bool:
        return self.take(*_AND)

    def next_literals(self, negated: bool) -> list[str]:
        """The nodes in a probability. `¬ab` and `ab = F` may be about one variable, or about both."""
        typed, nodes = self.peek(), self.next_nodes()
        if len(nodes) > 1 and (negated or self.peek() == "="):
            raise Unreadable("run-together", text=f"¬{typed}" if negated else typed, letters=",".join(typed))
        return nodes

    def next_nodes(self) -> list[str]:
        """One node, or several letters run together. With a letter twice, that is more likely a word."""
        if name := self.take_name(self._letter):
            return [self._letter[name]]
        word = self.peek()
        if word and len(self.nodes.keys() & set(word.upper())) == len(word):
            self.take(word.casefold())
            return list(word.upper())
        return [self.name(self.nodes)]
