"""The entropy and the codes of one variable as derivations. Their words are in `common/sources.md`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from exercises.working.entropy import entropy_of, entropy_slips
from kiai_engine import latex
from kiai_engine.derivation import NOT_NEGATIVE
from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Expr, Ref, log2, mean, op, ratio, total
from kiai_engine.work import Work

Notation: TypeAlias = Literal["decimals", "fractions", "counts"]


@dataclass(frozen=True)
class Distribution:
    weights: Mapping[str, int]
    notation: Notation
    """How the question gives it."""

    @property
    def size(self) -> int:
        return sum(self.weights.values())

    @property
    def outcomes(self) -> tuple[str, ...]:
        return tuple(self.weights)

    @property
    def shown(self) -> list[latex.Tex]:
        """The cells of its row in a table."""
        return [self.written(Rational(weight, self.size)) for weight in self.weights.values()]

    def written(self, chance: Rational) -> latex.Tex:
        if self.notation == "fractions":
            return latex.fraction(chance)
        return latex.number(chance * self.size if self.notation == "counts" else chance)

    @property
    def shares(self) -> dict[str, Expr]:
        """The probability of each outcome that occurs, in the notation of the question."""
        return {outcome: self._share(weight) for outcome, weight in self.weights.items() if weight}

    def givens(self, place: str = "") -> dict[str, Const]:
        """The numbers of its row, as the question prints them."""
        symbol, scale = ("n", 1) if self.notation == "counts" else ("P", self.size)
        condition = rf" \mid {latex.word(place)}" if place else ""
        return {
            outcome: Const(Rational(weight, scale), f"{symbol}({latex.word(outcome)}{condition})")
            for outcome, weight in self.weights.items()
            if weight
        }

    def general_entropy(self, place: str = "") -> Expr:
        """Its entropy in terms of those numbers."""
        numbers = list(self.givens(place).values())
        return op("entropy", *numbers) if self.notation == "counts" else entropy_of(numbers)

    def _share(self, weight: int) -> Expr:
        if self.notation == "counts":
            return ratio(weight, self.size)
        chance = Rational(weight, self.size)
        return Const(chance) if self.notation == "decimals" else ratio(chance.numerator, chance.denominator)


def source_entropy(
    work: Work,
    name: str,
    label: str,
    source: Distribution,
    slips: Mapping[str, Expr] | None = None,
    **options: Any,
) -> Ref:
    shares = list(source.shares.values())
    wrong = entropy_slips(shares) | {"mean-surprise": -mean(map(log2, shares))}
    wrong["first-outcome-only"] = wrong.pop("one-term")
    del wrong["gini"]  # a measure for splits, which nobody takes for the entropy of a source
    if source.notation == "counts":
        wrong["counts-as-shares"] = entropy_of([Const(Rational(n)) for n in source.weights.values() if n])
    wrong |= slips or {}
    return work.step(
        name, label, entropy_of(shares), slips=wrong, within=NOT_NEGATIVE, source=source, **options
    )


def mean_length_of(source: Distribution, code: Mapping[str, str]) -> Expr:
    return total(share * len(code[outcome]) for outcome, share in source.shares.items())
