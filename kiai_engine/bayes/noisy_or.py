"""Noisy-OR: each cause that is present gets its own, independent chance to bring about the effect.

A strength is that chance of the cause alone, without the leak. The leak is a cause that is always present.
"""

from collections.abc import Iterable, Mapping
from itertools import compress, product
from math import prod

from kiai_engine.bayes.network import BOOLEAN, FALSE, TRUE, Variable, boolean
from kiai_engine.errors import ModelError
from kiai_engine.exact import ONE, ZERO, Exact, Rational, probability
from kiai_engine.rounding import decimal


def chance(strengths: Iterable[Exact], leak: Exact = 0) -> Rational:
    """P(effect), given the strengths of the causes that are present: it stays away only if all fail."""
    return 1 - prod((1 - probability(strength) for strength in (*strengths, leak)), start=ONE)


def variable(name: str, strengths: Mapping[str, Exact], leak: Exact = 0) -> Variable:
    """The effect with its whole table. Its parents are the causes, in the order given."""
    rows = product((True, False), repeat=len(strengths))
    return boolean(name, tuple(strengths), [chance(compress(strengths.values(), row), leak) for row in rows])


def strength(effect: Exact, others: Iterable[Exact] = (), leak: Exact = 0) -> Rational:
    """The strength of a cause, from P(effect) when it is present together with causes of known strength."""
    total, without = probability(effect), chance(others, leak)
    if without == 1:
        raise ModelError("the effect is certain without this cause, so its strength cannot be found")
    if total < without:
        raise ModelError(
            f"a cause cannot lower the effect's probability from {decimal(without)} to {decimal(total)}"
        )
    return 1 - (1 - total) / (1 - without)


def fit(effect: Variable) -> tuple[dict[str, Rational], Rational]:
    """The strengths and the leak, read from the rows with at most one cause.

    A cause that does not raise the effect's probability gets strength 0.
    """
    if effect.states != BOOLEAN or set(effect.table) != set(product(BOOLEAN, repeat=len(effect.parents))):
        raise ModelError(f"noisy-OR needs {effect.name} and its parents to have the states true and false")
    absent = dict.fromkeys(effect.parents, FALSE) | {effect.name: TRUE}
    leak = effect.chance(absent)
    alone = {cause: effect.chance(absent | {cause: TRUE}) for cause in effect.parents}
    return {cause: strength(p, leak=leak) if p > leak else ZERO for cause, p in alone.items()}, leak


def misfits(effect: Variable) -> tuple[tuple[str, ...], ...]:
    """The rows that differ from the noisy-OR that `fit` finds."""
    expected = variable(effect.name, *fit(effect))
    return tuple(row for row, chances in expected.table.items() if effect.table[row] != chances)


def is_noisy_or(effect: Variable) -> bool:
    """Whether some strengths and some leak, which may be 0, give exactly this table."""
    return not misfits(effect)
