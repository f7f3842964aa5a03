"""Entropy and gain as derivations, with their slips. Their words are in `common/entropy.md`."""

from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache, reduce
from math import gcd, lcm
from operator import sub
from typing import Any

from exercises.working.branches import asked_first, weighted_mean, weighted_mean_step
from exercises.working.counts import Tallies
from kiai_engine.derivation import NOT_NEGATIVE
from kiai_engine.exact import Rational
from kiai_engine.expressions import Expr, Operator, Ref, op, ratio, total
from kiai_engine.latex import gain_label, word
from kiai_engine.learning.table import Table
from kiai_engine.work import Ask, Work
from templates.words import labels

Counts = tuple[int, ...]


def entropy_of(shares: Sequence[Expr], log: Operator = "log2") -> Expr:
    """−p log p − q log q − …, for shares that are not 0."""
    first, *rest = (share * op(log, share) for share in shares)
    return reduce(sub, rest, -first)


def entropy_slips(shares: Sequence[Expr]) -> dict[str, Expr]:
    return {
        "natural-log": entropy_of(shares, "ln"),
        "base-ten": entropy_of(shares, "log10"),
        "minus-dropped": -entropy_of(shares),
        "one-term": entropy_of(shares[:1]),
        "gini": 1 - total(share * share for share in shares),
    }


@lru_cache(maxsize=1024)
def of_counts(counts: Counts) -> tuple[Expr, Mapping[str, Expr]]:
    """The entropy of class counts, and its slips. One class alone gives 0 by any method."""
    shares = [ratio(count, sum(counts)) for count in counts if count]
    return entropy_of(shares), entropy_slips(shares) if len(shares) > 1 else {}


def in_proportion(counts: Sequence[int | Rational]) -> Counts:
    """The smallest whole numbers in the same proportion, which have the same entropy."""
    scale = lcm(*(count.denominator for count in counts))
    whole = [int(count * scale) for count in counts]
    return tuple(count // gcd(*whole) for count in whole)


def is_plain(counts: Counts) -> bool:
    """Whether the entropy is 0 or 1 at a glance."""
    present = [count for count in counts if count]
    return len(present) < 2 or (len(present) == 2 and present[0] == present[1])


def entropy_step(
    work: Work, name: str, label: str, counts: Counts, slips: Mapping[str, Expr] | None = None, **options: Any
) -> Ref:
    expr, usual = of_counts(counts)
    return work.step(
        name, label, expr, slips={**usual, **(slips or {})}, within=NOT_NEGATIVE, counts=counts, **options
    )


def entropy_before(work: Work, table: Table, ask: Ask = False, whole: Table | None = None) -> Ref:
    """`whole` is the table at the root, where `table` holds only the examples of a node below it."""
    work.use(labels("split"))
    slips = {"whole-table": of_counts(whole.counts())[0]} if whole else {}
    label, general = rf"H_{{{word('before')}}}", Tallies(table, whole).class_entropy({})
    return entropy_step(
        work, "before", label, table.counts(), slips, ask=ask, general=general, examples=table
    )


def entropy_after(
    work: Work,
    table: Table,
    attribute: str,
    ask: Ask = False,
    asked_branches: Collection[str] = (),
    whole: Table | None = None,
) -> Ref:
    """The entropy of each branch that has examples, and their weighted mean."""
    split = table.branches(attribute)
    at_root = whole.split(attribute) if whole else split
    work.say("split", attribute=attribute, split=split, examples=table)
    tallies = Tallies(table, whole)
    steps = {
        value: entropy_step(
            work,
            "branch",
            f"H({word(attribute)} = {word(value)})",
            split[value],
            {"whole-table": of_counts(at_root[value])[0]},
            ask=value in asked_branches,
            general=tallies.class_entropy({attribute: value}),
            plain=is_plain(split[value]),
            attribute=attribute,
            value=value,
        )
        for value in asked_first(split, asked_branches)
    }
    branches = {value: steps[value] for value in split}

    def shares(sizes: Mapping[str, Counts]) -> list[Expr]:
        return [ratio(sum(sizes[value]), sum(map(sum, sizes.values()))) for value in branches]

    entropies, label = list(branches.values()), rf"H_{{{word('after')}}}({word(attribute)})"
    slips = {"whole-table": weighted_mean(shares(at_root), entropies)}
    options = {"ask": ask, "general": tallies.entropy_after(attribute, branches), "attribute": attribute}
    return weighted_mean_step(work, "after", label, shares(split), entropies, slips, **options)


def gain_step(
    work: Work, attribute: str, before: Ref, after: Ref, ask: Ask = False, whole: Table | None = None
) -> Ref:
    slips = {
        "entropy-after": after,
        "one-bit-before": 1 - after,
        "root-entropy": of_counts(whole.counts())[0] - after if whole else None,
    }
    label = gain_label(attribute)
    return work.step(
        "gain", label, before - after, ask=ask, slips=slips, within=NOT_NEGATIVE, attribute=attribute
    )
