"""Writing down Bayes' rule with extra evidence, its denominator, and its form under conditional
independence. These are three fixed rules: variants differ only in their letters and negations.
"""

from dataclasses import dataclass

from exercises.working.symbolic import ask_symbolic
from kiai_engine.bayes.network import BOOLEAN, FALSE, TRUE
from kiai_engine.exercise import Draw, Exercise
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.symbolic.terms import ALPHA, Chance, Notation, Outcome
from kiai_engine.work import Work

_LETTERS = "ABCDEGHJKMNQRSWXYZ"


@dataclass(frozen=True)
class Params:
    cause: Outcome
    effect: Outcome
    extra: Outcome

    @property
    def letters(self) -> list[str]:
        return sorted(name for name, _ in (self.cause, self.effect, self.extra))


def draw(rng: Draw) -> Params:
    return Params(*((name, rng.choice((TRUE, TRUE, FALSE))) for name in rng.sample(_LETTERS, 3)))


def _chance(asked: Outcome, *given: Outcome) -> Chance:
    return Chance((asked,), given)


def _notation(parents: dict[str, tuple[str, ...]]) -> Notation:
    return Notation(parents, dict.fromkeys(parents, BOOLEAN), {x: x for x in parents}, {ALPHA.name: 0})


def solve(p: Params, work: Work) -> None:
    x, y, z = p.cause, p.effect, p.extra
    not_x = x[0], FALSE if x[1] == TRUE else TRUE
    # With every arrow in it, a network claims no independence.
    anything = _notation({z[0]: (), x[0]: (z[0],), y[0]: (x[0], z[0])})
    likelihood, prior, evidence = _chance(y, x, z), _chance(x, z), _chance(y, z)
    key = SymbolicKey(
        anything, _chance(x, y, z), likelihood * prior / evidence, (likelihood, prior, evidence)
    )
    slips = {
        "extra-evidence-dropped": likelihood * _chance(x) / _chance(y),
        "upside-down": likelihood * evidence / prior,
        "not-normalised": likelihood * prior,
        "no-prior": likelihood / evidence,
    }
    ask_symbolic(work, "rule", key, slips, ask="final", points=2)

    otherwise = _chance(y, not_x, z)
    total = likelihood * prior + otherwise * (1 - prior)
    slips = {
        "extra-evidence-dropped": likelihood * _chance(x) + otherwise * _chance(not_x),
        "term-left-out": likelihood * prior,
        "rows-unweighted": (likelihood + otherwise) / 2,
        "rows-complementary": likelihood * prior + (1 - likelihood) * (1 - prior),
    }
    ask_symbolic(
        work, "denominator", SymbolicKey(anything, evidence, total, (likelihood, otherwise, prior)), slips
    )

    fork = _notation({x[0]: (), y[0]: (x[0],), z[0]: (x[0],)})
    known = (_chance(x), *(_chance(seen, cause) for seen in (y, z) for cause in (x, not_x)))
    fits, fits_otherwise = (_chance(y, cause) * _chance(z, cause) for cause in (x, not_x))
    joint = fits * _chance(x)
    key = SymbolicKey(fork, _chance(x, y, z), joint / (joint + fits_otherwise * (1 - _chance(x))), known)
    slips = {
        "not-normalised": joint,
        "no-prior": fits / (fits + fits_otherwise),
        "evidence-multiplied": joint / (_chance(y) * _chance(z)),
    }
    ask_symbolic(work, "independent", key, slips, points=2)


def lecture() -> dict[str, Params]:
    return {"extra-evidence": Params(("A", TRUE), ("B", TRUE), ("C", TRUE))}


EXERCISE = Exercise("bayes-formulas", minutes=8, draw=draw, solve=solve, lecture=lecture)
