"""The counts of a table as givens, which know the rows that they count."""

from collections import defaultdict
from collections.abc import Mapping

from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Expr, Rows, op, total
from kiai_engine.learning.table import Table


class Tallies:
    """Counts in one table. With these, marking can tell what one miscounted example would give."""

    def __init__(self, table: Table, whole: Table | None = None) -> None:
        """`whole` is the table that is printed, where `table` holds only the examples of one node."""
        self.table, self._printed = table, (whole or table).rows
        self._node = [("", "".join("1" if x in table.rows else "0" for x in whole.rows))] if whole else []
        self._marks: defaultdict[str, dict[str, str]] = defaultdict(dict)

    def rows(self, where: Mapping[str, str]) -> Const:
        """The number of examples that have these values."""
        conditions = [(column, self._marked(column, value)) for column, value in where.items()]
        counted = Rows((*self._node, *conditions) or (("", "1" * len(self._printed)),))
        return Const(Rational(counted.members().bit_count()), origin=counted)

    def distinct(self) -> Const:
        """The number of examples, without those that repeat an earlier one."""
        rows = self.table.rows
        marks = "".join("0" if row in rows[:place] else "1" for place, row in enumerate(rows))
        return Const(Rational(marks.count("1")), origin=Rows((("", marks),)))

    def class_entropy(self, where: Mapping[str, str]) -> Expr:
        """The entropy of the classes among the examples that have these values."""
        return op("entropy", *(self.rows({**where, self.table.target: x}) for x in self.table.classes))

    def split_entropy(self, attribute: str) -> Expr:
        """The entropy of the sizes of an attribute's branches."""
        return op("entropy", *(self.rows({attribute: value}) for value in self.table.values(attribute)))

    def entropy_after(self, attribute: str, known: Mapping[str, Expr] | None = None) -> Expr:
        """The weighted mean of the branches' entropies, some of which are `known` from earlier steps."""
        size, known = self.rows({}), known or {}
        return total(
            self.rows({attribute: x})
            / size
            * (known[x] if x in known else self.class_entropy({attribute: x}))
            for x in self.table.values(attribute)
        )

    def _marked(self, column: str, value: str) -> str:
        marks = self._marks[column]
        if value not in marks:
            marks[value] = "".join(["1" if row[column] == value else "0" for row in self._printed])
        return marks[value]
