"""Reading a decision tree such as `Wind(weak: yes, strong: Sky(clear: yes, wet: no))`, or its outline."""

import re
from typing import NamedTuple

from grader.limits import check_depth, check_size
from grader.names import Names
from grader.notes import Unreadable
from grader.reading.table_words import WordCursor
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Leaf, Split, Tree
from templates import vocabulary

_LINKS = (":", "→", "=", "-")
_INDENT = re.compile(r"[\s|│├└─]*(?:(?:[+`]?--+|[-*•◦])\s+(?=\w))?")


class _Line(NamedTuple):
    indent: int
    text: str
    below: list["_Line"]


def read_tree(text: str, table: Table, names: Names) -> Tree:
    """The tree may be wrong or lack branches, but all its names are the table's."""
    try:
        return _bracketed(text, table, names)
    except Unreadable:
        lines = _outline(text)
        if not lines or "\n" not in text.strip():
            raise
    return _bracketed(_in_brackets(lines, table, names), table, names)


def _outline(text: str) -> list[_Line]:
    """Each line belongs to the nearest line above it that is indented less."""
    path = [_Line(-1, "", [])]
    for typed in text.expandtabs().splitlines():
        content = _INDENT.sub("", typed, count=1)
        if content:
            line = _Line(len(typed) - len(content), content.rstrip(" ,;"), [])
            while path[-1].indent >= line.indent:
                path.pop()
            path[-1].below.append(line)
            path.append(line)
            check_depth(len(path))
    return path[0].below


def _in_brackets(lines: list[_Line], table: Table, names: Names) -> str:
    """Lines such as `Wind = weak` name the attribute of their split themselves."""
    branches = ", ".join(
        f"{x.text} {_in_brackets(x.below, table, names)}" if x.below else x.text for x in lines
    )
    tested, sign, _ = lines[0].text.partition("=")
    return f"{tested}({branches})" if sign and names.find(tested, table.attributes) else f"({branches})"


def _bracketed(text: str, table: Table, names: Names) -> Tree:
    check_size(text)
    words = WordCursor(text, names, "tree")
    tree = _node(words, table, is_root=True)
    if not words.at_end:
        raise words.stuck()
    return tree


def _node(words: WordCursor, table: Table, is_root: bool = False) -> Tree:
    if not words.is_next(table.classes) and words.take("("):
        tree = _node(words, table, is_root=True)
        words.expect(")")
        return tree
    if attribute := words.take_name(table.attributes):
        return _split(words, table, attribute, is_root)
    if words.take_name([table.target]):
        words.expect("=", ":")
        return Leaf(words.name(table.classes))
    return Leaf(words.take_name(table.classes) or words.name([*table.attributes, *table.classes]))


def _split(words: WordCursor, table: Table, attribute: str, is_root: bool) -> Split:
    """Only where nothing can follow a split may its brackets be left out."""
    words.take("?")
    words.take_link(table.values(attribute), *_LINKS)
    bracketed = not words.is_next(table.values(attribute)) and words.take("(")
    if not bracketed and not is_root:
        raise Unreadable("tree-no-brackets", attribute=words.names.shown(attribute))
    branches: dict[str, Tree] = {}
    while not branches or not (words.at_end or words.peek() == ")"):
        values, child = _branch(words, table, attribute)
        for value in values:
            if value in branches:
                shown = words.names.shown
                raise Unreadable("tree-branch-twice", attribute=shown(attribute), value=shown(value))
            branches[value] = child
        words.take(",", "∨", "/")
    if bracketed:
        words.expect(")")
    return Split.of(attribute, branches)


def _branch(words: WordCursor, table: Table, attribute: str) -> tuple[list[str], Tree]:
    """Several values may share a leaf. If they could share a subtree, a short line could be a huge tree."""
    if words.take_name([attribute]) and not words.take_link(table.values(attribute), "="):
        raise words.stuck()
    values = [words.name(table.values(attribute))]
    while words.take("/", ",", "∨", *vocabulary.words("or")):
        values.append(words.name(table.values(attribute)))
    # A dash is the link, unless it is the class and the branch ends after it.
    if not (words.is_next(table.classes) and words.peek(1) in ("", ",", ")")):
        words.take(*_LINKS)
    child = _node(words, table)
    if values[1:] and isinstance(child, Split):
        raise Unreadable("tree-shared-subtree", values=words.names.listed(values))
    return values, child
