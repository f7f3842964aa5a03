"""Decision trees as data, and the walks over them."""

from collections.abc import Callable, Iterator, Mapping
from typing import TypeAlias

import msgspec

from kiai_engine.errors import ModelError
from kiai_engine.learning.table import Domains, Example, value_of, values_of

Path: TypeAlias = tuple[tuple[str, str], ...]
"""The attribute and value of each branch from the root down to a node. The root's path is ()."""


class Leaf(msgspec.Struct, frozen=True, tag="leaf"):
    label: str


class Split(msgspec.Struct, frozen=True, tag="split"):
    attribute: str
    branches: "tuple[tuple[str, Leaf | Split], ...]"
    """Each value with its subtree, from left to right."""

    def __post_init__(self) -> None:
        if len(dict(self.branches)) < len(self.branches):
            raise ModelError(f"the split on {self.attribute} has two branches for one value")

    @classmethod
    def of(cls, attribute: str, branches: "Mapping[str, Tree | str]") -> "Split":
        """A split from a mapping, in which a bare label stands for its leaf."""
        pairs = branches.items()
        return cls(attribute, tuple((value, Leaf(to) if isinstance(to, str) else to) for value, to in pairs))

    def child(self, value: str) -> "Tree | None":
        return dict(self.branches).get(value)


Tree: TypeAlias = Leaf | Split


def nodes(tree: Tree, path: Path = ()) -> Iterator[tuple[Path, Tree]]:
    """Each node with its path: a parent before its children, and those from left to right."""
    yield path, tree
    if isinstance(tree, Split):
        for value, child in tree.branches:
            yield from nodes(child, (*path, (tree.attribute, value)))


def leaves(tree: Tree) -> list[tuple[Path, Leaf]]:
    return [(path, node) for path, node in nodes(tree) if isinstance(node, Leaf)]


def size(tree: Tree) -> int:
    """The number of nodes, leaves included."""
    return 1 if isinstance(tree, Leaf) else 1 + sum(size(child) for _, child in tree.branches)


def leaf_count(tree: Tree) -> int:
    return 1 if isinstance(tree, Leaf) else sum(leaf_count(child) for _, child in tree.branches)


def split_count(tree: Tree) -> int:
    return size(tree) - leaf_count(tree)


def depth(tree: Tree) -> int:
    """The number of tests on the longest path."""
    return 0 if isinstance(tree, Leaf) else 1 + max((depth(child) for _, child in tree.branches), default=0)


def route(tree: Tree, example: Example) -> tuple[Path, Leaf | None]:
    """The path that an example takes and the leaf at its end, which is None if that branch is missing."""
    path: Path = ()
    node: Tree | None = tree
    while isinstance(node, Split):
        value = value_of(example, node.attribute)
        path, node = (*path, (node.attribute, value)), node.child(value)
    return path, node


def classify(tree: Tree, example: Example) -> str | None:
    """The class that the tree gives an example, or None if it has no branch for it."""
    _, leaf = route(tree, example)
    return None if leaf is None else leaf.label


def missing_branches(tree: Tree, domains: Domains) -> list[Path]:
    """The paths that end in nothing. A tree without any gives a class to every example."""
    return [
        (*path, (node.attribute, value))
        for path, node in nodes(tree)
        if isinstance(node, Split)
        for value in values_of(domains, node.attribute)
        if node.child(value) is None
    ]


def grafted(tree: Tree, path: Path, subtree: Tree) -> Tree:
    """The tree with another subtree at the end of a path."""
    if not path:
        return subtree
    attribute, value = path[0]
    if isinstance(tree, Leaf) or tree.attribute != attribute or (child := tree.child(value)) is None:
        raise ModelError(f"the path leaves the tree: there is no branch {attribute} = {value} at that point")
    return Split.of(attribute, dict(tree.branches) | {value: grafted(child, path[1:], subtree)})


def one_line(tree: Tree, name: Callable[[str], str] = str) -> str:
    """The tree as a student types it: `Wind(weak: yes, strong: no)`."""
    if isinstance(tree, Leaf):
        return name(tree.label)
    branches = ", ".join(f"{name(value)}: {one_line(child, name)}" for value, child in tree.branches)
    return f"{name(tree.attribute)}({branches})"


def outline(tree: Tree) -> str:
    """A line per branch, indented by its depth."""
    lines = []
    for path, node in nodes(tree):
        label = [node.label] if isinstance(node, Leaf) else []
        branch = ["  " * (len(path) - 1) + " = ".join(path[-1])] if path else []
        lines.append(": ".join(branch + label))
    return "\n".join(filter(None, lines))
