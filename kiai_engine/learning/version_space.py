"""Candidate elimination: all conjunctions that fit the examples, kept as the boundaries S and G.

A hypothesis has a value or `?` for each attribute, in the order of the domains. Hypotheses that mean the
same count once: the one that covers nothing is `∅` throughout, and an attribute with one value is `?`.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import product
from math import prod
from typing import Literal, TypeAlias

from kiai_engine.errors import ModelError
from kiai_engine.learning.table import Domains, Example, Table, check_value, value_of

Hypothesis: TypeAlias = tuple[str, ...]
Role: TypeAlias = Literal["specific", "general", "between"]

ANY, NOTHING = "?", "∅"

MAX_BOUNDARY = 2_000
MAX_MEMBERS = 500_000


class Verdict(StrEnum):
    """What all members of a version space say of an example."""

    POSITIVE = "positive"
    NEGATIVE = "negative"
    UNDECIDED = "undecided"


def includes(general: Hypothesis, specific: Hypothesis) -> bool:
    """Whether the first covers all that the second does. The second may be the values of an example."""
    return NOTHING in specific or all(a in (ANY, b) for a, b in zip(general, specific, strict=True))


@dataclass(frozen=True)
class VersionSpace:
    """S has one member, because these are conjunctions. When no hypothesis fits, S and G are both empty."""

    domains: Domains
    specific: tuple[Hypothesis, ...]
    general: tuple[Hypothesis, ...]

    @classmethod
    def of(cls, domains: Domains) -> "VersionSpace":
        """The space before any example."""
        if not domains:
            raise ModelError("a version space needs at least one attribute")
        for name, values in domains.items():
            if ANY in values or NOTHING in values:
                raise ModelError(f"{name} has {ANY} or {NOTHING} as a value; fill in or rename that value")
        return cls(domains, ((NOTHING,) * len(domains),), ((ANY,) * len(domains),))

    def after(self, example: Example, *, positive: bool) -> "VersionSpace":
        point = self._point(example)
        if positive:
            specific = [self._widened(hypothesis, point) for hypothesis in self.specific]
            general = [hypothesis for hypothesis in self.general if includes(hypothesis, point)]
        else:
            specific = [hypothesis for hypothesis in self.specific if not includes(hypothesis, point)]
            narrowed = (new for old in self.general for new in self._narrowed(old, point))
            general = _most_general(new for new in narrowed if any(includes(new, s) for s in specific))
        return replace(self, specific=tuple(specific if general else ()), general=tuple(general))

    def members(self) -> list[Hypothesis]:
        """Every hypothesis between S and G, the more specific ones first."""
        found: dict[Hypothesis, None] = {}
        for specific, general in product(self.specific, self.general):
            if not includes(general, specific):  # boundaries that someone worked out by hand
                continue
            found[specific] = None
            options = [*map(_between, specific, general, self.domains.values())]
            _check_count(prod(map(len, options)), MAX_MEMBERS)
            found |= dict.fromkeys(product(*options))
            _check_count(len(found), MAX_MEMBERS)
        return sorted(found, key=lambda hypothesis: hypothesis.count(ANY))

    def part(self, role: Role) -> tuple[Hypothesis, ...]:
        """A boundary, or the members that are in neither."""
        if role == "between":
            return tuple(one for one in self.members() if one not in self.specific + self.general)
        return self.specific if role == "specific" else self.general

    def size(self) -> int:
        return len(self.members())

    def votes(self, example: Example) -> tuple[int, int]:
        """How many members call the example positive, and how many negative."""
        point = self._point(example)
        votes = [includes(hypothesis, point) for hypothesis in self.members()]
        return votes.count(True), votes.count(False)

    def verdict(self, example: Example) -> Verdict:
        """Read off the boundaries: positive if S covers the example, negative if nothing in G does."""
        if not self.general:
            raise ModelError("no conjunction fits the examples, so the version space says nothing")
        point = self._point(example)
        if all(includes(hypothesis, point) for hypothesis in self.specific):
            return Verdict.POSITIVE
        covered = any(includes(hypothesis, point) for hypothesis in self.general)
        return Verdict.UNDECIDED if covered else Verdict.NEGATIVE

    def _point(self, example: Example) -> Hypothesis:
        """The most specific hypothesis that covers the example."""
        for name in self.domains:
            check_value(self.domains, name, value_of(example, name))
        return tuple(example[name] if len(values) > 1 else ANY for name, values in self.domains.items())

    def _widened(self, hypothesis: Hypothesis, point: Hypothesis) -> Hypothesis:
        pairs = zip(hypothesis, point, strict=True)
        return tuple(value if wanted in (NOTHING, value) else ANY for wanted, value in pairs)

    def _narrowed(self, hypothesis: Hypothesis, point: Hypothesis) -> Iterator[Hypothesis]:
        """Specialisations that do not cover the example, among them all the most general ones."""
        if not includes(hypothesis, point):
            yield hypothesis
            return
        for index, values in enumerate(self.domains.values()):
            if hypothesis[index] == ANY != point[index]:
                before, after = hypothesis[:index], hypothesis[index + 1 :]
                yield from ((*before, value, *after) for value in values if value != point[index])
        yield (NOTHING,) * len(point)


def candidate_elimination(table: Table) -> list[VersionSpace]:
    """The version space before the first row, and after each row."""
    spaces = [VersionSpace.of(table.inputs)]
    for row in table.rows:
        spaces.append(spaces[-1].after(row, positive=table.is_positive(row)))
    return spaces


def _most_general(hypotheses: Iterable[Hypothesis]) -> list[Hypothesis]:
    """Compared as sets of conditions, because G can grow large and `includes` is slow by comparison."""
    conditions = {one: {pair for pair in enumerate(one) if pair[1] != ANY} for one in hypotheses}
    _check_count(len(conditions), MAX_BOUNDARY)
    kept = [one for one, own in conditions.items() if not any(map(own.__gt__, conditions.values()))]
    return [one for one in kept if NOTHING not in one] or kept


def _between(specific: str, general: str, values: tuple[str, ...]) -> tuple[str, ...]:
    """What a member may have in one place."""
    if general != ANY or specific == ANY or len(values) == 1:
        return (general,)
    return (*values, ANY) if specific == NOTHING else (specific, ANY)


def _check_count(count: int, limit: int) -> None:
    if count > limit:
        raise ModelError(f"this takes over {limit} hypotheses; use fewer attributes, or positive rows first")
