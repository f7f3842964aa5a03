"""Bayes' rule for one cause and one sign as a derivation, in the lecture's three ways."""

from dataclasses import dataclass

from exercises.working.notation import chance_label
from kiai_engine.bayes.network import FALSE, TRUE
from kiai_engine.derivation import NOT_NEGATIVE
from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Ref
from kiai_engine.latex import Tex
from kiai_engine.work import Slips, Work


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
    seen = work.chance(
        "posterior", cause.posterior_label(), both / evidence, ask="final", slips=slips, via=via
    )
    label = chance_label({cause.letter: TRUE, cause.sign: FALSE})
    via = [(1 - cause.likelihood) * cause.prior, cause.prior - seen * evidence]
    slips = {"no-prior": 1 - cause.likelihood}
    missed = work.chance("missed", label, cause.prior - both, ask=True, slips=slips, via=via)
    slips = {
        "condition-complemented": 1 - seen,
        "reversed-condition": 1 - cause.likelihood,
        "not-normalised": missed,
        "other-evidence": missed / evidence,
    }
    work.chance("without-sign", cause.posterior_label(FALSE), missed / (1 - evidence), ask=True, slips=slips)


def by_normalising(work: Work, cause: Cause, specificity: Rational) -> None:
    """The posterior from P(¬sign | ¬cause), without P(sign)."""
    quiet = work.given(chance_label({cause.sign: FALSE}, {cause.letter: FALSE}), specificity)
    both, without = _both(work, cause), 1 - cause.prior
    slips: Slips = {
        "no-prior": 1 - quiet,
        "rows-complementary": (1 - cause.likelihood) * without,
        "sign-absent": quiet * without,
    }
    other = work.chance("false-alarm", cause.joint_label(FALSE), (1 - quiet) * without, ask=True, slips=slips)
    slips = {"not-inverted": both + other}
    alpha = work.step("alpha", r"\alpha", 1 / (both + other), ask=True, slips=slips, within=NOT_NEGATIVE)
    work.chance(
        "normalised",
        cause.posterior_label(),
        alpha * both,
        ask="final",
        slips={"reversed-condition": cause.likelihood, "not-normalised": both},
        also=[both / (both + other)],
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
    work.chance("level", "x", other / cause.likelihood, ask=True, slips=slips, via=[cause.prior / relative])


def _both(work: Work, cause: Cause, slips: Slips | None = None) -> Ref:
    slips = {"no-prior": cause.likelihood, **(slips or {})}
    return work.chance("both", cause.joint_label(), cause.likelihood * cause.prior, ask=True, slips=slips)
