"""Bayes' rule for a rare cause: with the probability of the sign, by normalising, or against a rival."""

from dataclasses import dataclass

from exercises.bayes import bayes_rule_working as rule_working
from exercises.bayes.bayes_rule_working import Cause
from exercises.scenarios.diagnoses import MENINGITIS, SCENARIOS, Diagnosis
from kiai_engine.exact import Rational, rational
from kiai_engine.exercise import Draw, Exercise, Option, hundredths
from kiai_engine.work import Work

_HUNDREDTHS = range(4, 13), range(70, 99), range(75, 97)


@dataclass(frozen=True)
class Params:
    """Besides the cause, exactly one of the other three is given. That decides what is asked."""

    scenario: Diagnosis
    cause: Cause
    evidence: Rational | None = None
    specificity: Rational | None = None
    """The probability that the sign stays away without the cause."""
    rival: Cause | None = None


def _cause(scenario: Diagnosis, prior: Rational, likelihood: Rational, rival: bool = False) -> Cause:
    return Cause(
        (scenario.rival if rival else scenario.cause).letter, scenario.sign.letter, prior, likelihood
    )


def draw(rng: Draw) -> Params:
    scenario, form = rng.option("scenario"), rng.option("form")
    if form == "normalise":
        # For a rarer cause, leaving out P(¬cause) would make no visible difference.
        ranges = (range(4, 11), (70, 80, 90), (70, 80, 90, 95)) if rng.by_hand else _HUNDREDTHS
        prior, likelihood, specificity = (Rational(rng.choice(x), 100) for x in ranges)
        return Params(scenario, _cause(scenario, prior, likelihood), specificity=specificity)
    # Tenths times one digit stay exact in two digits, however rare the cause is.
    likelihood, rival_likelihood = hundredths(rng, 30, 90, 2, step=10)
    cause = _cause(scenario, Rational(rng.randint(2, 9), rng.choice((1000, 10_000, 100_000))), likelihood)
    if form == "posterior":
        return Params(scenario, cause, evidence=Rational(rng.randint(12, 60), 200))
    rival_prior = Rational(rng.randint(2, 9), rng.choice((100, 1000)))
    return Params(scenario, cause, rival=_cause(scenario, rival_prior, rival_likelihood, rival=True))


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    if p.evidence:
        rule_working.with_evidence(work, p.cause, p.evidence)
    elif p.specificity:
        rule_working.by_normalising(work, p.cause, p.specificity)
    elif p.rival:
        rule_working.against_rival(work, p.cause, p.rival)


def lecture() -> dict[str, Params]:
    meningitis = _cause(MENINGITIS, rational("1/50000"), rational("0.5"))
    whiplash = _cause(MENINGITIS, rational("1/1000"), rational("0.8"), rival=True)
    return {
        "meningitis": Params(MENINGITIS, meningitis, evidence=rational("1/20")),
        "whiplash": Params(MENINGITIS, meningitis, rival=whiplash),
    }


EXERCISE = Exercise(
    "bayes-rule",
    minutes=6,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "scenario": Option("The story", SCENARIOS),
        "form": Option("What is given and asked", ("posterior", "normalise", "relative")),
    },
)
