"""Bayes' rule for one cause and one sign as a derivation, in the lecture's three ways."""

from collections.abc import Iterable
from dataclasses import dataclass

from exercises.working.notation import chance_label
from kiai_engine.bayes.network import FALSE, TRUE
from kiai_engine.derivation import NOT_NEGATIVE, PROBABILITY
from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Expr, Ref
from kiai_engine.latex import Tex
from kiai_engine.work import Ask, Slips, Work


@dataclass(frozen=True)
class Cause:
    letter: str
    sign: str
    base_rate: Rational
    """P(cause)."""
    sign_rate: Rational
    """P(sign | cause)."""

    @property
    def prior(self) -> Const:
        return Const(self.base_rate, chance_label({self.letter: TRUE}))

    @property
    def likelihood(self) -> Const:
        return Const(self.sign_rate, chance_label({self.sign: TRUE}, {self.letter: TRUE}))

    def joint_label(self, state: str = TRUE) -> Tex:
        return chance_label({self.letter: state, self.sign: TRUE})

    def posterior_label(self, sign: str = TRUE) -> Tex:
        return chance_label({self.letter: TRUE}, {self.sign: sign})


def with_evidence(work: Work, cause: Cause, sign_rate: Rational) -> None:
    """The posterior with and without the sign, where P(sign) is given."""
    evidence = work.given(chance_label({cause.sign: TRUE}), sign_rate)
    both = _both(work, cause, {"taken-as-independent": cause.prior * evidence})
    slips: Slips = {"reversed-condition": cause.likelihood, "not-normalised": both}
    via = [cause.likelihood / evidence * cause.prior]
    seen = _chance(work, "posterior", cause.posterior_label(), both / evidence, slips, "final", via)
    label = chance_label({cause.letter: TRUE, cause.sign: FALSE})
    via = [(1 - cause.likelihood) * cause.prior, cause.prior - seen * evidence]
    missed = _chance(work, "missed", label, cause.prior - both, {"no-prior": 1 - cause.likelihood}, via=via)
    slips = {
        "condition-complemented": 1 - seen,
        "reversed-condition": 1 - cause.likelihood,
        "not-normalised": missed,
        "other-evidence": missed / evidence,
    }
    _chance(work, "without-sign", cause.posterior_label(FALSE), missed / (1 - evidence), slips)


def by_normalising(work: Work, cause: Cause, specificity: Rational) -> None:
    """The posterior from P(¬sign | ¬cause), without P(sign)."""
    quiet = work.given(chance_label({cause.sign: FALSE}, {cause.letter: FALSE}), specificity)
    both, without = _both(work, cause), 1 - cause.prior
    slips: Slips = {
        "no-prior": 1 - quiet,
        "rows-complementary": (1 - cause.likelihood) * without,
        "sign-absent": quiet * without,
    }
    other = _chance(work, "false-alarm", cause.joint_label(FALSE), (1 - quiet) * without, slips)
    slips = {"not-inverted": both + other}
    alpha = work.step("alpha", r"\alpha", 1 / (both + other), ask=True, slips=slips, within=NOT_NEGATIVE)
    work.step(
        "normalised",
        cause.posterior_label(),
        alpha * both,
        ask="final",
        slips={"reversed-condition": cause.likelihood, "not-normalised": both},
        also=[both / (both + other)],
        within=PROBABILITY,
    )


def against_rival(work: Work, cause: Cause, rival: Cause) -> None:
    """The relative likelihood of two causes, and the prior at which they would be level."""
    own, other = _both(work, cause), _both(work, rival)
    slips: Slips = {
        "no-prior": cause.likelihood / rival.likelihood,
        "priors-only": cause.prior / rival.prior,
        "ratio-inverted": other / own,
    }
    label = rf"\frac{{{cause.posterior_label()}}}{{{rival.posterior_label()}}}"
    odds = (cause.likelihood / rival.likelihood) * (cause.prior / rival.prior)
    relative = work.step(
        "relative", label, own / other, ask="final", slips=slips, via=[odds], within=NOT_NEGATIVE
    )
    slips = {"priors-only": rival.prior}
    _chance(work, "level", "x", other / cause.likelihood, slips, via=[cause.prior / relative])


def _both(work: Work, cause: Cause, slips: Slips | None = None) -> Ref:
    slips = {"no-prior": cause.likelihood, **(slips or {})}
    return _chance(work, "both", cause.joint_label(), cause.likelihood * cause.prior, slips)


def _chance(
    work: Work, name: str, label: str, expr: Expr, slips: Slips, ask: Ask = True, via: Iterable[Expr] = ()
) -> Ref:
    return work.step(name, label, expr, ask=ask, slips=slips, via=via, within=PROBABILITY)
