"""Reading a decision tree from one line: `Wind(weak: yes, strong: Sky(clear: yes, wet: no))`."""

from grader.names import Names
from grader.notes import Unreadable
from grader.reading.table_words import Words
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Leaf, Split, Tree

_LINKS = (":", "→", "=", "-")


def read_tree(text: str, table: Table, names: Names) -> Tree:
    """The tree may be wrong or lack branches, but all its names are the table's."""
    words = Words(text, names, "tree")
    tree = _node(words, table, is_root=True)
    if not words.at_end:
        raise words.stuck()
    return tree


def _node(words: Words, table: Table, is_root: bool = False) -> Tree:
    if words.take("("):
        tree = _node(words, table, is_root=True)
        words.expect(")")
        return tree
    if attribute := words.take_name(table.attributes):
        return _split(words, table, attribute, is_root)
    if words.take_name([table.target]):
        words.expect("=", ":")
        return Leaf(words.name(table.classes))
    return Leaf(words.take_name(table.classes) or words.name([*table.attributes, *table.classes]))


def _split(words: Words, table: Table, attribute: str, is_root: bool) -> Split:
    """Only where nothing can follow a split may its brackets be left out."""
    words.take("?")
    words.take(*_LINKS)
    bracketed = words.take("(")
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


def _branch(words: Words, table: Table, attribute: str) -> tuple[list[str], Tree]:
    """Several values may share a leaf. If they could share a subtree, a short line could be a huge tree."""
    if words.take_name([attribute]):
        words.expect("=")
    values = [words.name(table.values(attribute))]
    while words.take("/", ",", "∨", "or", "of"):
        values.append(words.name(table.values(attribute)))
    words.take(*_LINKS)
    child = _node(words, table)
    if values[1:] and isinstance(child, Split):
        raise Unreadable("tree-shared-subtree", values=", ".join(map(words.names.shown, values)))
    return values, child
