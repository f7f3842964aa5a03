"""The nodes of a network among typed words: by letter or by name, and in LaTeX too."""

import re
from collections.abc import Mapping

from grader.names import Names
from grader.table_words import Words

_LATEX = {
    "|": r"\\(?:mid|vert)",
    "*": r"\\(?:cdot|times)",
    ":": r"\\(?:leftarrow|gets)",
    "∅": r"\\(?:emptyset|varnothing)",
    " ": r"\\(?:left|right)(?![a-z])|\\[,;! ]|\\(?=[{}])|\$",
}
_AND = (",", "∧", "∩", "and", "en")


def without_latex(text: str) -> str:
    for sign, command in _LATEX.items():
        text = re.sub(command, sign, text)
    return text


class NodeWords(Words):
    def __init__(self, text: str, nodes: Mapping[str, str], names: Names, kind: str) -> None:
        """`nodes` has the English name of each letter."""
        super().__init__(text, names, kind)
        self.nodes = nodes
        self._letter = {name: letter for letter, name in nodes.items()} | {x: x for x in nodes}

    def take_and(self) -> bool:
        return self.take(*_AND)

    def next_nodes(self) -> list[str]:
        """One node, or several letters run together. With a letter twice, that is more likely a word."""
        if name := self.take_name(self._letter):
            return [self._letter[name]]
        word = self.peek()
        if word and len(self.nodes.keys() & set(word.upper())) == len(word):
            self.take(word.casefold())
            return list(word.upper())
        return [self.name(self.nodes)]
