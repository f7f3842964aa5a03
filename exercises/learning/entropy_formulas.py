"""Writing down the entropy of p positive and n negative examples, and the gain of a split of them. The first
part has the same answer in every variant.
"""

from dataclasses import dataclass

from exercises.scenarios.tables import SCENARIOS, DrawableScenario
from exercises.working.symbolic import ask_symbolic
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.symbolic.terms import Notation, Operator, Symbol, Term, apply, term
from kiai_engine.work import Work

_P, _N, _BEFORE, _FIRST, _SECOND, _GAIN = map(Symbol, ("p", "n", "H", "H1", "H2", "G"))


@dataclass(frozen=True)
class Params:
    scenario: DrawableScenario
    attribute: str
    values: tuple[str, ...]
    """The attribute's two values."""
    positive: int
    """The number of positive examples among those with the first value."""
    negative: int


def draw(rng: Draw) -> Params:
    scenario = rng.option("scenario")
    attribute = rng.choice([name for name, values in scenario.leanings.items() if len(values) == 2])
    values = tuple(rng.sample(list(scenario.leanings[attribute]), 2))
    return Params(scenario, attribute, values, *rng.sample(range(2, 31), 2))


def _information(count: Term, logarithm: Operator = "log2") -> Term:
    share = count / (_P + _N)
    return share * apply(logarithm, share)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    slips = {
        "minus-dropped": _information(_P) + _information(_N),
        "natural-logarithm": -_information(_P, "ln") - _information(_N, "ln"),
        "one-class-only": -_information(_P),
        "counts-for-shares": -(_P * apply("log2", _P)) - _N * apply("log2", _N),
    }
    key = SymbolicKey(Notation(symbols={"p": 0, "n": 0}), _BEFORE, -_information(_P) - _information(_N))
    ask_symbolic(work, "entropy", key, slips)

    size, everything = term(p.positive + p.negative), _P + _N
    first, second = size / everything * _FIRST, (everything - size) / everything * _SECOND
    slips = {
        "entropy-after": first + second,
        "branches-averaged": _BEFORE - (_FIRST + _SECOND) / 2,
        "branches-added": _BEFORE - (_FIRST + _SECOND),
        "bracket-forgotten": _BEFORE - first + second,
    }
    notation = Notation(symbols={x.name: 0 for x in (_P, _N, _BEFORE, _FIRST, _SECOND)})
    ask_symbolic(work, "gain", SymbolicKey(notation, _GAIN, _BEFORE - (first + second)), slips, ask="final")


EXERCISE = Exercise(
    "entropy-formulas",
    minutes=5,
    draw=draw,
    solve=solve,
    options={"scenario": Option("The story", SCENARIOS)},
)
