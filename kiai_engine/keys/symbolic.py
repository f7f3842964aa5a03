"""The key of a formula in symbols or probabilities: any formula that is identical to it is right."""

from kiai_engine.keys.base import BaseKey, Namer
from kiai_engine.symbolic.printing import as_text
from kiai_engine.symbolic.terms import Chance, Leaf, Notation, Term, in_order


class SymbolicKey(BaseKey, frozen=True, tag="symbolic"):
    wide = True

    notation: Notation
    subject: Leaf
    """What the formula is for: the left side of its equation."""
    formula: Term
    known: tuple[Chance, ...] | None = None
    """The probabilities that a finished answer may use, with their complements. None allows any."""
    knows_tables: bool = False
    """Whether it may use every entry of the network's tables too."""

    def answer(self, name: Namer = str) -> str:
        return as_text(self.formula, name)

    def knows(self, leaf: Leaf) -> bool:
        """Whether a finished answer may use it."""
        if self.known is None or not isinstance(leaf, Chance):
            return True
        if self.knows_tables and self.notation.is_entry(leaf):
            return True
        known = set(map(in_order, self.known))
        return any(x and in_order(x) in known for x in (leaf, self.notation.complement(leaf)))
