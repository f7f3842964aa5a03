"""The key of a decision tree: one that ID3 can produce, or one with the fewest leaves or least depth."""

from typing import Literal

from kiai_engine.keys.base import BaseKey, Namer
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Tree, one_line

ASKS = "?"
"""The fact of a `Basis` that says what is asked of a student's own tree. It is `class` or `case` for the
example that the other facts describe, `misclassified`, or `at-least` with the fact `leaves`."""


class TreeKey(BaseKey, frozen=True, tag="tree"):
    wide = True

    table: Table
    """The examples. Its domains are the attributes, branches and classes to choose from."""
    tree: Tree
    """One of the right trees."""
    goal: Literal["id3", "fewest-leaves", "least-depth"] = "id3"
    barred_root: str | None = None
    slip: str | None = None
    """The slip in ID3 that this key stands for. Any tree fits whose first flaw is that slip."""
    own_roots: tuple[str, ...] = ()
    """Further attributes that may be the root, because the student's own earlier answers make them best."""

    def answer(self, name: Namer = str) -> str:
        return one_line(self.tree, name)
