"""The rows of a noisy-OR table as steps of a derivation."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import product as combinations_of

from exercises.working.notation import chance_label
from kiai_engine.bayes import noisy_or
from kiai_engine.bayes.network import FALSE, TRUE
from kiai_engine.exact import ZERO, Rational
from kiai_engine.expressions import Const, Expr, Ref, product, total
from kiai_engine.latex import Tex
from kiai_engine.work import Ask, Work

Row = tuple[str, ...]
"""The causes that are present."""


@dataclass(frozen=True)
class NoisyOr:
    effect: str
    strengths: Mapping[str, Rational]
    leak: Rational = ZERO
    recovered: Mapping[str, Ref] = field(default_factory=dict)
    """The strengths that are results of steps, and not givens."""
    absences: dict[Row, Expr] = field(default_factory=dict)
    """The probability that the effect stays away, for each row that is known so far."""

    @property
    def rows(self) -> list[Row]:
        """The rows in the lecture's order: from no cause to all of them."""
        flags = combinations_of((False, True), repeat=len(self.strengths))
        return [tuple(x for x, present in zip(self.strengths, row, strict=True) if present) for row in flags]

    def chance(self, row: Row) -> Rational:
        return noisy_or.chance([self.strengths[cause] for cause in row], self.leak)

    def label(self, row: Row, state: str = TRUE) -> Tex:
        return chance_label({self.effect: state}, {x: TRUE if x in row else FALSE for x in self.strengths})

    def absent_step(self, work: Work, row: Row, ask: Ask) -> Ref:
        """The effect stays away only if every cause that is present is inhibited."""
        absent = self._absent(row)
        slips = {**self._absent_slips(row), "complement-taken": 1 - absent}
        label, via = self.label(row, FALSE), self._from_earlier_rows(row)
        step = work.chance("absent", label, absent, ask=ask, slips=slips, via=via, row=row)
        self.absences[row] = step
        return step

    def complement_step(self, work: Work, row: Row, absent: Ref) -> Ref:
        slips = {"no-complement": absent}
        return work.chance("complement", self.label(row), 1 - absent, ask=True, slips=slips, row=row)

    def present_step(self, work: Work, row: Row) -> Ref:
        absent, (first, *others) = self._absent(row), self._active(row)
        slips: dict[str, Expr] = {name: 1 - wrong for name, wrong in self._absent_slips(row).items()}
        slips |= {"no-complement": absent, "strengths-multiplied": product([first, *others])}
        # Either of two is p + q − pq, and so on for more.
        either = first
        for strength in others:
            either = either + strength - either * strength
        via = [1 - x for x in self._from_earlier_rows(row)]
        step = work.chance(
            "present", self.label(row), 1 - absent, ask=True, slips=slips, also=[either], via=via, row=row
        )
        self.absences[row] = 1 - step
        return step

    def recover_step(self, work: Work, row: Row) -> "NoisyOr":
        """The strength of the last cause of a row, from that row and the other strengths."""
        *others, cause = row
        together, rest = Const(self.chance(row), self.label(row)), self._absent(tuple(others))
        known = total(self._active(tuple(others)))
        slips = {"strengths-subtracted": together - known, "inhibition-given": (1 - together) / rest}
        expr = 1 - (1 - together) / rest
        found = work.chance("recover", f"p_{cause}", expr, ask=True, slips=slips, cause=cause, row=row)
        return replace(self, recovered={cause: found}, absences={row: 1 - together})

    def _from_earlier_rows(self, row: Row) -> list[Expr]:
        """The effect stays away as in a row with fewer causes, and the other causes are inhibited too."""
        return [
            product([absent, *(1 - self._strength(cause) for cause in row if cause not in earlier)])
            for earlier, absent in self.absences.items()
            if set(earlier) < set(row)
        ]

    def _strength(self, cause: str) -> Expr:
        return (
            self.recovered[cause] if cause in self.recovered else Const(self.strengths[cause], f"p_{cause}")
        )

    def _active(self, row: Row) -> list[Expr]:
        """The leak is a cause that is always present."""
        return [*map(self._strength, row), *([Const(self.leak, "L")] if self.leak else [])]

    def _absent(self, row: Row) -> Expr:
        return product(1 - strength for strength in self._active(row))

    def _absent_slips(self, row: Row) -> dict[str, Expr]:
        active = self._active(row)
        return {
            "strengths-added": 1 - total(active),
            "strengths-as-inhibitions": product(active),
            "absent-cause-included": self._absent(tuple(self.strengths)),
            "leak-forgotten": replace(self, leak=ZERO)._absent(row),
        }
