"""The key of a list of entries from the tables of a network."""

from collections.abc import Iterable, Mapping

from kiai_engine.bayes.entries import Entry
from kiai_engine.bayes.network import TRUE
from kiai_engine.keys.base import BaseKey, Namer
from kiai_engine.keys.factorisation import Factor, written

TABLE, QUERY = "table", "query"
"""The facts of a `Basis` on a student's own network: the node whose table is asked, or the node of a query.
The other facts of a query are its evidence."""


class EntriesKey(BaseKey, frozen=True, tag="entries"):
    wide = True

    entries: tuple[Factor, ...]
    """Each as the probability that its node is true. Its complement is the same entry."""
    names: dict[str, str]
    """The English name of each letter."""

    @classmethod
    def of(cls, entries: Iterable[Entry], names: Mapping[str, str]) -> "EntriesKey":
        factors = (Factor.of([(node, True)], ((x, row[x] == TRUE) for x in row)) for node, row in entries)
        return cls(tuple(factors), dict(names))

    def written(self, entries: Iterable[Factor]) -> str:
        return ", ".join(written(entry, list(self.names), str.lower) for entry in entries)

    def answer(self, name: Namer = str) -> str:
        return self.written(self.entries)
