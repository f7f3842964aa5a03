"""The key of a logical formula: one with a given meaning, or any that revises a hypothesis."""

from msgspec import Struct

from kiai_engine.keys.base import BaseKey, Namer
from kiai_engine.learning.formula import Formula, text
from kiai_engine.learning.table import Table


class Revision(Struct, frozen=True, omit_defaults=True):
    """The answer must fit the examples, and compare with the old hypothesis as `change` says."""

    mended: tuple[int, ...] = ()
    """The rows, counted from 0, that the old hypothesis gets wrong."""
    old: Formula | None = None
    """The formula to revise, or None for the student's earlier answer, which the part's `Basis` puts in."""
    change: str = ""
    """A `current_best.Change`."""
    earlier: tuple[Formula | None, ...] = ()
    """The hypotheses that an answer may name, which the grader puts in. None is one that was not read."""


class FormulaKey(BaseKey, frozen=True, tag="formula"):
    wide = True

    table: Table
    """The attributes and values to choose from, and for a revision the examples."""
    formula: Formula
    """One of the right formulas. It says when the target has its first class."""
    revision: Revision | None = None
    """The revision that is asked. Without one, the answer must mean the same as `formula`."""

    def answer(self, name: Namer = str) -> str:
        return text(self.formula, self.table.domains, name)
