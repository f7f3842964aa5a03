"""Noisy-OR: complete the table, with a leak, recover a cause's strength, or check a table."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations

from exercises.bayes.noisy_or_working import NoisyOr, Row
from exercises.scenarios.causes import FEVER, SCENARIOS, WET_GRASS, CauseScenario
from kiai_engine.bayes import noisy_or
from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Rational, rational
from kiai_engine.exercise import Draw, Exercise, Option, hundredths
from kiai_engine.expressions import Const, largest
from kiai_engine.work import Work

# A row that is not noisy-OR is off by 0.04 or more, so rounding never decides.
_NOTICEABLE = Rational(1, 100)
_ERRORS = [Rational(n, 100) for n in (-8, -6, -5, -4, 4, 5, 6)]
_LEAKS = Rational(1, 1000), Rational(9, 10)


@dataclass(frozen=True)
class Params:
    scenario: CauseScenario
    form: str
    strengths: Mapping[str, Rational]
    asked: tuple[Row, ...]
    leak: Rational = ZERO
    measured: Mapping[Row, Rational] = field(default_factory=dict)
    """The rows with several causes in a table to check, each with how far it departs from noisy-OR."""

    @property
    def model(self) -> NoisyOr:
        return NoisyOr(self.scenario.effect, self.strengths, self.leak)

    @property
    def shown(self) -> dict[Row, Rational]:
        """The rows of the table that the question fills in. To recover, the first asked row is given."""
        given = [row for row in self.model.rows if len(row) < (1 if self.leak else 2) or row in self.measured]
        if self.form == "recover":
            given = [self.asked[0], *(row for row in given if row != self.asked[0][-1:])]
        return {row: self.model.chance(row) + self.measured.get(row, ZERO) for row in given}


def draw(rng: Draw) -> Params:
    scenario, form, is_noisy_or = rng.option("scenario"), rng.option("form"), rng.once.choice((True, False))
    causes = rng.choice(list(combinations(scenario.causes, 3)))
    strengths = dict(zip(causes, rng.option("strengths") or hundredths(rng, 15, 85, 3, step=5), strict=True))
    pairs = rng.sample(list(combinations(causes, 2)), 3)
    if "leak" in rng.pinned:
        if rng.pinned.get("form", "leak") != "leak":
            raise ModelError("a leak goes with the form leak, and with no other")
        form = "leak"
    if form == "leak":
        leak = rng.option("leak")
        return Params(scenario, form, strengths, (pairs[0], (pairs[1][0],), pairs[1], causes), leak)
    if form != "check":
        return Params(scenario, form, strengths, (*pairs, causes))
    # The rows that are asked are not in the table, or their answers could be read off. No row in the table
    # builds on one that is asked, so an error there does not carry on into the verdict.
    measured: dict[Row, Rational] = dict.fromkeys(pairs[1:], ZERO)
    if not is_noisy_or:
        row = rng.choice(list(measured))
        chance = noisy_or.chance([strengths[cause] for cause in row], ZERO)
        measured[row] = rng.choice([error for error in _ERRORS if chance + error < 1])
    return Params(scenario, form, strengths, (pairs[0], causes), measured=measured)


def _strengths(text: str) -> list[Rational]:
    """A comma is a decimal mark where it follows a lone 0."""
    strengths = [rational(x) for x in re.findall(r"[^\s,;]+", re.sub(r"(?<![0-9.])0,", "0.", text))]
    if len(strengths) != 3 or not all(0 < x < 1 for x in strengths):
        raise ModelError(f"{text!r} must be three numbers between 0 and 1, such as 0.4 0.8 0.9")
    return strengths


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    model, (first, *rest) = p.model, p.asked
    if p.form == "check":
        _check(p, work)
        return
    if p.form == "recover":
        model = model.recover_step(work, first)
    else:
        model.complement_step(work, first, model.absent_step(work, first, ask=True))
    for row in rest:
        model.present_step(work, row)


def _check(p: Params, work: Work) -> None:
    model, gaps = p.model, []
    for row in dict.fromkeys((*p.asked, *p.measured)):
        absent = model.absent_step(work, row, ask="final" if row == p.asked[-1] else row in p.asked)
        if row in p.measured:
            in_table = Const(1 - p.shown[row], origin=1 - Const(p.shown[row], model.label(row)))
            gaps += [absent - in_table, in_table - absent]
    work.choose("is-noisy-or", {"yes": _NOTICEABLE, "no": largest(gaps)}, ask="final", points=2)


def lecture() -> dict[str, Params]:
    wet, both = dict.fromkeys("SR", rational("0.9")), ("S", "R")
    fever = {"V": rational("0.4"), "G": rational("0.8"), "M": rational("0.9")}
    return {
        "fever": Params(FEVER, "table", fever, (("V", "G"), ("G", "M"), ("V", "M"), ("V", "G", "M"))),
        "wet-grass": Params(WET_GRASS, "check", wet, (both,), measured={both: ZERO}),
    }


EXERCISE = Exercise(
    "noisy-or",
    minutes=8,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "scenario": Option("The story", SCENARIOS),
        "form": Option("What is asked", ("table", "leak", "recover", "check")),
        "strengths": Option("The strengths of the three causes", (), parse=_strengths, fixes=True),
        "leak": Option.number("The strength of the leak", "0.05 0.08 0.1 0.12 0.15 0.2", _LEAKS),
    },
)
