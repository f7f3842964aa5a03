"""What is left after a split, by any measure: the mean of its branches, weighted by their sizes."""

from collections.abc import Container, Iterable, Sequence
from typing import Any

from kiai_engine.derivation import NOT_NEGATIVE
from kiai_engine.expressions import Expr, Ref, mean, total
from kiai_engine.work import Slips, Work


def weighted_mean(shares: Iterable[Expr], branches: Iterable[Expr]) -> Expr:
    return total(share * branch for share, branch in zip(shares, branches, strict=True))


def weighted_mean_step(
    work: Work,
    name: str,
    label: str,
    shares: Iterable[Expr],
    branches: Sequence[Expr],
    slips: Slips | None = None,
    **options: Any,
) -> Ref:
    wrong = {"unweighted-mean": mean(branches), "unweighted-sum": total(branches), **(slips or {})}
    expr = weighted_mean(shares, branches)
    return work.step(name, label, expr, slips=wrong, rule="", within=NOT_NEGATIVE, **options)


def asked_first(values: Iterable[str], asked: Container[str]) -> list[str]:
    """The order of working, in which a branch that is not asked stands with the mean that needs it."""
    return sorted(values, key=lambda value: value not in asked)
