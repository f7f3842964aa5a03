"""A table of examples: attributes with their values, and a class per row."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from kiai_engine.errors import ModelError

Example = Mapping[str, str]
Domains = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class Table:
    """Examples over fixed domains. The target is one of the columns; its first value is the positive one."""

    domains: Domains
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
    def inputs(self) -> Domains:
        """The domains without the target."""
        return {name: self.domains[name] for name in self.attributes}

    @property
    def classes(self) -> tuple[str, ...]:
        return self.domains[self.target]

    def values(self, column: str) -> tuple[str, ...]:
        return values_of(self.domains, column)

    def is_positive(self, row: Example) -> bool:
        return value_of(row, self.target) == self.classes[0]

    def with_rows(self, rows: Iterable[Example]) -> "Table":
        return replace(self, rows=tuple(rows))

    def counts(self) -> tuple[int, ...]:
        """The number of examples per class: (p, n) for two classes."""
        seen = [row[self.target] for row in self.rows]
        return tuple(map(seen.count, self.classes))

    def majority(self) -> tuple[str, ...]:
        """Every most frequent class."""
        counts = self.counts()
        if not counts:
            raise ModelError(f"the column {self.target} has no classes; the table needs at least one row")
        most = max(counts)
        return tuple(label for label, count in zip(self.classes, counts, strict=True) if count == most)

    def split(self, attribute: str) -> dict[str, tuple[int, ...]]:
        """The class counts for each value of an attribute, also for values that no example has."""
        values = self.values(attribute)
        seen = Counter((row[attribute], row[self.target]) for row in self.rows)
        return {value: tuple(seen[value, label] for label in self.classes) for value in values}

    def branches(self, attribute: str) -> dict[str, tuple[int, ...]]:
        """The same for only the values that some example has."""
        return {value: counts for value, counts in self.split(attribute).items() if any(counts)}

    def where(self, attribute: str, value: str) -> "Table":
        """The examples that go down one branch, without the attribute that was tested."""
        check_value(self.domains, attribute, value)
        domains = {name: values for name, values in self.domains.items() if name != attribute}
        return replace(self, domains=domains, rows=tuple(row for row in self.rows if row[attribute] == value))


def all_examples(domains: Domains) -> list[dict[str, str]]:
    """Every combination of values."""
    return [dict(zip(domains, values, strict=True)) for values in product(*domains.values())]


def values_of(domains: Domains, column: str) -> tuple[str, ...]:
    if column not in domains:
        raise ModelError(f"there is no column {column!r}; the columns are {', '.join(domains)}")
    return domains[column]


def check_value(domains: Domains, column: str, value: str) -> None:
    if value not in values_of(domains, column):
        raise ModelError(f"{column} has no value {value!r}; it has {', '.join(domains[column])}")


def value_of(example: Example, column: str) -> str:
    if column not in example:
        raise ModelError(f"the example has no value for {column}; it has {', '.join(example) or 'none'}")
    return example[column]
