"""Reading a logical formula over a table's attributes: `Pat = Some ∨ (Pat(x, Full) and not Hun)`."""

import re
from collections.abc import Sequence

from grader.names import Names
from grader.notes import Unreadable
from grader.reading.table_words import WordCursor, truth_values
from kiai_engine.learning.formula import FALSE, TRUE, Formula, Is, Not, all_of, any_of
from kiai_engine.learning.table import Table
from templates import vocabulary

_AND = ("∧", *vocabulary.words("and"))
_OR = ("∨", "+", "v", *vocabulary.words("or"))
_NOT = ("¬", "-", *vocabulary.words("not"))
_IFF = ("⇔", *vocabulary.words("iff"))
_LOWERED = re.compile(r"(?<=\b[Hh])_\{([0-9])\}")
_CONSTANTS: dict[str, Formula] = {"true": TRUE, "false": FALSE}


def read_formula(text: str, table: Table, names: Names, earlier: Sequence[Formula | None] = ()) -> Formula:
    """An answer may call the `earlier` hypotheses H1, H2 and so on."""
    words = WordCursor(_LOWERED.sub(r"\1", text), names, "formula")
    formula = _Reader(words, table, earlier).hypothesis()
    if not words.at_end:
        raise words.stuck()
    return formula


class _Reader:
    """¬ binds tightest, then ∧, then ∨."""

    def __init__(self, words: WordCursor, table: Table, earlier: Sequence[Formula | None]) -> None:
        self.words, self.table, self.earlier = words, table, earlier
        self._named: set[str] = set()

    def hypothesis(self) -> Formula:
        """A formula, which may start as the lecture's do: `∀x WillWait(x) ⇔`."""
        words, target = self.words, self.table.target
        if words.take("∀", *vocabulary.words("forall")):
            words.expect("x")
            words.take(":", ",", ".")
            if words.take("("):
                formula = self.hypothesis()
                words.expect(")")
                return formula
        if words.take_name([target]):
            self._variable()
            if not words.take("=", ":") or self._positive_class():
                words.expect(*_IFF)
        return self._disjunction()

    def _positive_class(self) -> bool:
        label = self.words.take_name(self.table.classes)
        if label not in (None, self.table.classes[0]):
            shown = self.words.names.shown
            raise Unreadable(
                "formula-other-class", target=shown(self.table.target), label=shown(self.table.classes[0])
            )
        return label is not None

    def _disjunction(self) -> Formula:
        operands = [self._conjunction()]
        while self.words.take(*_OR):
            operands.append(self._conjunction())
        return any_of(*operands)

    def _conjunction(self) -> Formula:
        operands = [self._literal()]
        while self.words.take(*_AND):
            operands.append(self._literal())
        return all_of(*operands)

    def _literal(self) -> Formula:
        negated = False
        while self.words.take(*_NOT):
            negated = not negated
        formula = self._atom()
        return Not(formula) if negated else formula

    def _atom(self) -> Formula:
        words, attributes = self.words, self.table.attributes
        if words.take("("):
            formula = self._disjunction()
            words.expect(")")
            return formula
        if attribute := words.take_name(attributes):
            self._named.add(attribute)
            return self._test(attribute)
        for number, hypothesis in enumerate(self.earlier, 1):
            if hypothesis and words.take(f"h{number}", f"h_{number}"):
                return hypothesis
        constant = _CONSTANTS.get(words.take_name(_CONSTANTS) or "")
        return constant or self._bare_value() or self._test(words.name(attributes))

    def _bare_value(self) -> Formula | None:
        """`sunny`, if only one attribute has that value. In `Pat = Some or Full` the grouping is unclear."""
        words, values = self.words, self.table.values
        owners = [name for name in self.table.attributes if words.names.find(words.peek(), values(name))]
        if len(owners) != 1 or owners[0] in self._named or truth_values(values(owners[0])):
            return None
        return Is(owners[0], words.name(values(owners[0])))

    def _test(self, attribute: str) -> Formula:
        words, values = self.words, self.table.values(attribute)
        if not self._variable() and not words.is_next(values) and words.take("("):
            if words.take("x"):
                words.expect(",")
            test = Is(attribute, words.name(values))
            words.expect(")")
            return test
        if words.take("≠"):
            return Not(Is(attribute, words.name(values)))
        if words.take_link(values, "=", ":", *vocabulary.words("is")):
            negated = not words.is_next(values) and words.take(*_NOT)
            test = Is(attribute, words.name(values))
            return Not(test) if negated else test
        if truth := truth_values(values):
            return Is(attribute, truth["true"])
        raise Unreadable("formula-no-value", attribute=words.names.shown(attribute))

    def _variable(self) -> bool:
        """Go past `(x)`."""
        if [self.words.peek(ahead).lower() for ahead in range(3)] != ["(", "x", ")"]:
            return False
        return all(map(self.words.take, "(x)"))
