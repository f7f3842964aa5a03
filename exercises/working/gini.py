"""The Gini index before and after a split as derivations, with their slips. See `common/gini.md`."""

from collections.abc import Collection, Mapping, Sequence
from functools import reduce
from operator import sub
from typing import Any

from exercises.working.branches import asked_first, weighted_mean_step
from exercises.working.counts import Tallies
from exercises.working.entropy import entropy_of, is_plain
from exercises.working.slips import that_differ
from kiai_engine.expressions import Expr, Ref, expression, total
from kiai_engine.latex import word
from kiai_engine.learning.table import Table
from kiai_engine.work import Ask, Work
from templates.words import labels

_GINI = r"\mathrm{Gini}"


def gini_before(work: Work, table: Table, ask: Ask = False) -> Ref:
    work.use(labels("split"))
    shares, label = _shares(Tallies(table), {}), f"{_GINI}_{{{word('before')}}}"
    return gini_step(work, "gini-before", label, shares, ask=ask, examples=table, counts=table.counts())


def gini_after(
    work: Work, table: Table, attribute: str, ask: Ask = False, asked_branches: Collection[str] = ()
) -> Ref:
    """The Gini index of each branch that has examples, and their weighted mean."""
    split = table.branches(attribute)
    work.say("split", attribute=attribute, split=split, examples=table)
    tallies = Tallies(table)
    steps = {
        value: gini_step(
            work,
            "gini-branch",
            f"{_GINI}({word(attribute)} = {word(value)})",
            _shares(tallies, {attribute: value}),
            ask=value in asked_branches,
            plain=is_plain(split[value]),
            attribute=attribute,
            value=value,
        )
        for value in asked_first(split, asked_branches)
    }
    branches = [steps[value] for value in split]
    weights = [tallies.rows({attribute: value}) / tallies.rows({}) for value in split]
    label = f"{_GINI}_{{{word('after')}}}({word(attribute)})"
    return weighted_mean_step(work, "gini-after", label, weights, branches, ask=ask, attribute=attribute)


def gini_step(work: Work, name: str, label: str, shares: Sequence[Expr], **options: Any) -> Ref:
    squares = [share**2 for share in shares]
    expr = reduce(sub, squares, expression(1))
    present = [share for share in shares if work.value(share)]
    slips = {
        "squares-only": total(squares),
        "entropy-for-gini": entropy_of(present),
        "one-square": 1 - squares[0] if present[1:] else None,
    }
    also = [1 - total(squares), total(share * (1 - share) for share in shares)]
    shown = that_differ(work, expr, slips)
    return work.chance(name, label, expr, slips=shown, also=also, rule="", **options)


def _shares(tallies: Tallies, where: Mapping[str, str]) -> list[Expr]:
    table = tallies.table
    return [tallies.rows({**where, table.target: label}) / tallies.rows(where) for label in table.classes]
