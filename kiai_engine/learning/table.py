"""A table of examples: attributes with their values, and a class per row."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from kiai_engine.errors import ModelError

Example = Mapping[str, str]


@dataclass(frozen=True)
class Table:
    """Examples over fixed domains. The target is one of the columns; its first value is the positive one."""

    domains: Mapping[str, tuple[str, ...]]
    target: str
    rows: tuple[Example, ...]

    @classmethod
    def of(cls, header: Sequence[str], rows: Iterable[Sequence[str]], target: str | None = None) -> "Table":
        """A table whose domains are the values that occur. The target is the last column by default."""
        if not header or len(set(header)) < len(header):
            raise ModelError("a table needs a header with a different name for each column")
        examples = []
        for number, row in enumerate(rows, 1):
            if len(row) != len(header):
                raise ModelError(f"row {number} has {len(row)} values under a header of {len(header)}")
            examples.append(dict(zip(header, row, strict=True)))
        domains = {name: tuple(dict.fromkeys(row[name] for row in examples)) for name in header}
        table = cls(domains, header[-1] if target is None else target, tuple(examples))
        table.values(table.target)
        return table

    @property
    def attributes(self) -> tuple[str, ...]:
        return tuple(name for name in self.domains if name != self.target)

    @property
    def classes(self) -> tuple[str, ...]:
        return self.domains[self.target]

    def values(self, column: str) -> tuple[str, ...]:
        if column not in self.domains:
            raise ModelError(f"there is no column {column!r}; the columns are {', '.join(self.domains)}")
        return self.domains[column]

    def counts(self) -> tuple[int, ...]:
        """The number of examples per class: (p, n) for two classes."""
        seen = [row[self.target] for row in self.rows]
        return tuple(map(seen.count, self.classes))

    def split(self, attribute: str) -> dict[str, tuple[int, ...]]:
        """The class counts for each value of an attribute, also for values that no example has."""
        values = self.values(attribute)
        seen = Counter((row[attribute], row[self.target]) for row in self.rows)
        return {value: tuple(seen[value, label] for label in self.classes) for value in values}

    def where(self, attribute: str, value: str) -> "Table":
        """The examples that go down one branch, without the attribute that was tested."""
        if value not in self.values(attribute):
            raise ModelError(
                f"{attribute} has no value {value!r}; it has {', '.join(self.values(attribute))}"
            )
        domains = {name: values for name, values in self.domains.items() if name != attribute}
        return replace(self, domains=domains, rows=tuple(row for row in self.rows if row[attribute] == value))
