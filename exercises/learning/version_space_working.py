"""Candidate elimination as parts of an exercise, with their slips. Their words are in `version-space.md`."""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from operator import sub
from typing import Any, NamedTuple

from msgspec.structs import replace

from exercises.working.slips import distinct, telling
from kiai_engine.expressions import Operand, op, total
from kiai_engine.keys.hypotheses import OWN_BOUNDARIES, HypothesesKey
from kiai_engine.learning.table import Example, Table
from kiai_engine.learning.version_space import (
    ANY,
    Hypothesis,
    Role,
    Verdict,
    VersionSpace,
    candidate_elimination,
    includes,
)
from kiai_engine.variant import Basis
from kiai_engine.work import Ask, Work
from templates.words import labels

UNDECIDED = "undecided"

_MOST_TYPED = 10
"""A slip that gives more hypotheses than this would not fit in an answer."""


class Update(NamedTuple):
    """What one example does to the version space."""

    number: int
    values: Hypothesis
    positive: bool
    before: VersionSpace
    after: VersionSpace

    def changes(self, role: Role) -> bool:
        return self.before.part(role) != self.after.part(role)

    @property
    def failing(self) -> list[Hypothesis]:
        """The members of G that get the example wrong."""
        return [one for one in self.before.general if includes(one, self.values) != self.positive]

    @property
    def differing(self) -> list[str]:
        """The attributes whose condition in S the example does not meet."""
        places = zip(self.before.domains, self.before.specific[0], self.values, strict=True)
        return [attribute for attribute, wanted, value in places if wanted not in (ANY, value)]

    @property
    def redundant(self) -> list[Hypothesis]:
        """The specialisations that fit the examples, but are less general than another member of G."""
        if self.positive:
            return []
        fitting = (one for one in self.narrowed(own=False) if includes(one, self.after.specific[0]))
        return [one for one in fitting if one not in self.after.general]

    def narrowed(self, own: bool) -> list[Hypothesis]:
        """G with each failing member specialised in every way: by the example's own values, or by others."""
        failing, domains = self.failing, self.before.domains.values()
        new = (
            (*one[:place], value, *one[place + 1 :])
            for one in failing
            for place, values in enumerate(domains)
            for value in values
            if one[place] == ANY and (value == self.values[place]) == own
        )
        return list(dict.fromkeys([*(one for one in self.before.general if one not in failing), *new]))


def updates(table: Table) -> list[Update]:
    spaces = candidate_elimination(table)
    return [
        Update(
            number,
            tuple(map(row.__getitem__, table.attributes)),
            table.is_positive(row),
            *spaces[number - 1 : number + 1],
        )
        for number, row in enumerate(table.rows, 1)
    ]


def ask_hypotheses(work: Work, trace: list[Update], role: Role, seen: int, since: int, ask: Ask) -> None:
    """A set after `seen` examples. The solution goes through those after the first `since`."""
    space = trace[seen - 1].after
    examples = tuple((update.values, update.positive) for update in trace)
    key = HypothesesKey(role, tuple(space.domains.items()), examples, seen, space.part(role))
    last = next(update for update in reversed(trace[:seen]) if update.changes(role))
    typed = {slip: tuple(x) for slip, x in _wrong_sets(last, role) if 0 < len(x) <= _MOST_TYPED}
    shown = distinct(key.members, typed, lambda x, y: set(x) == set(y))
    slips = {slip: replace(key, members=members) for slip, members in shown.items()}
    facts: dict[str, Any] = {"seen": seen, "since": since, "trace": trace[:seen], "space": space}
    work.ask(role, key, ask=ask, slips=slips, basis=Basis(OWN_BOUNDARIES), **facts)


def _wrong_sets(update: Update, role: Role) -> Iterator[tuple[str, Sequence[Hypothesis]]]:
    before, after = update.before, update.after
    if role == "between":
        yield "boundaries-listed", after.members()
        return
    yield "boundaries-swapped", after.general if role == "specific" else after.specific
    if role == "specific":
        yield "not-generalised", before.specific
        yield "last-example-only", [update.values]
    elif update.positive:
        yield "not-pruned", before.general
    else:
        yield "not-specialised", before.general
        yield "positives-forgotten", update.narrowed(own=False)
        yield "negative-values", update.narrowed(own=True)
        yield "less-general-kept", [*after.general, *update.redundant]


def ask_size(work: Work, trace: list[Update], seen: int, ask: Ask) -> None:
    """A member is a subset of the conditions of S. Those that a negative example meets are taken off."""
    space = trace[seen - 1].after
    conditions = _conditions(space.specific[0])
    met = {x.number: conditions & _conditions(x.values) for x in trace[:seen] if not x.positive}
    subsets = op("^", 2, len(conditions))
    size = singly = reduce(sub, (op("^", 2, len(one)) for one in met.values()), subsets)
    for count in range(2, len(met) + 1):
        for several in combinations(met.values(), count):
            size = op("-" if count % 2 else "+", size, op("^", 2, len(frozenset.intersection(*several))))
    slips: dict[str, Operand] = {
        "boundaries-counted": len({*space.specific, *space.general}),
        "negatives-forgotten": subsets,
        "taken-off-twice": singly,
        "counted-twice": total(op("^", 2, len(conditions - _conditions(one))) for one in space.general),
    }
    work.count(
        "size",
        f"N_{{{seen}}}",
        size,
        ask=ask,
        slips=telling(work, size, slips),
        basis=Basis(OWN_BOUNDARIES) if seen == len(trace) else None,
        seen=seen,
        space=space,
        conditions=len(conditions),
        met={number: len(one) for number, one in met.items()},
    )


def _conditions(hypothesis: Hypothesis) -> frozenset[tuple[int, str]]:
    return frozenset(pair for pair in enumerate(hypothesis) if pair[1] != ANY)


def ask_verdict(work: Work, space: VersionSpace, classes: tuple[str, ...], example: Example) -> None:
    work.use(labels("version-space"))
    options = dict(zip(Verdict, (*classes, UNDECIDED), strict=True))
    verdict = space.verdict(example)
    slips = {"only-g-asked": classes[0], "only-s-asked": classes[1]} if verdict is Verdict.UNDECIDED else {}
    basis = Basis(OWN_BOUNDARIES, dict(example))
    facts = {"example": tuple(example.values()), "verdict": verdict.value, "votes": space.votes(example)}
    work.pick("verdict", options.values(), options[verdict], ask="final", slips=slips, basis=basis, **facts)
