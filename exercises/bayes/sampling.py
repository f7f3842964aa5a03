"""Sampling from given random numbers: directly, with rejection, or with likelihood weighting."""

from dataclasses import dataclass

from exercises.bayes.sampling_working import (
    Run,
    draw_sample,
    estimate_by_rejection,
    estimate_by_weighting,
    estimate_directly,
)
from exercises.scenarios.networks import SCENARIOS, SPRINKLER, NetworkScenario
from exercises.scenarios.settings import data_options, take_network
from exercises.working.notation import literals
from exercises.working.stepwise import Stepwise
from kiai_engine.bayes.network import BOOLEAN, FALSE, TRUE, Event
from kiai_engine.bayes.sampling import weighted_sample
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational, rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.latex import Tex
from kiai_engine.work import Work

_STORIES = [scenario for scenario in SCENARIOS if len(scenario.graph) >= 5]
_VARIABLES = range(3, 9)
# With the student's own sample, a share of these is seldom a multiple of 0.05, as each table entry is.
_EARLIER = (10, 12, 13)
# Drawn tables hold multiples of 0.05, so none of these ties with an entry.
_NUMBERS = [Rational(n, 100) for n in range(100) if n % 5]


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    form: str
    run: Run
    effect: Event
    """A value of a variable whose parents are roots."""
    other: Event

    @property
    def evidence(self) -> Tex:
        return literals(self.run.fixed or self.effect)


def draw(rng: Draw) -> Params:
    setting, form = take_network(rng, rng.option("scenario"), true_or_false=True), rng.option("form")
    scenario, graph, network = setting.scenario, setting.scenario.graph, setting.network
    if len(graph) not in _VARIABLES:
        raise ModelError(
            f"it has {len(graph)} variables, and samples have {_VARIABLES[0]} to {_VARIABLES[-1]}"
        )
    effect = rng.choice([x for x in graph if graph[x] and not any(graph[y] for y in graph[x])])
    other = rng.choice(graph[effect])
    fixed = {}
    if form == "weighting":
        second = rng.choice([x for x in graph if x not in (effect, other)])
        fixed = {x: rng.choice((TRUE, TRUE, FALSE)) for x in graph if x in (effect, second)}
    free, size = [x for x in graph if x not in fixed], 5 if fixed else rng.choice(_EARLIER)
    earlier = [weighted_sample(network, fixed, rng.choices(_NUMBERS, k=len(free))).event for _ in range(size)]
    run = Run(network, earlier, dict(zip(free, rng.sample(_NUMBERS, len(free)), strict=True)), fixed)
    last = run.last
    require(len({last[x] for x in free}) == 2, "the sample is all true or all false")
    require(any(sample[effect] == TRUE for sample in earlier) or bool(fixed), "no sample is kept")
    # Where the effect always comes with one value of its parent, two estimates would be the same.
    seen = {sample[other] for sample in earlier if sample[effect] == TRUE}
    rng.prefer(len(seen) == 2 or form != "direct", "two estimates are the same")
    return Params(scenario, form, run, {effect: TRUE}, {other: rng.choice(BOOLEAN)})


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    draw_sample(work, p.run, p.scenario.names)
    if p.form == "weighting":
        estimate_by_weighting(work, p.run, p.other)
    elif p.form == "rejection":
        estimate_by_rejection(work, p.run, p.other, p.effect)
    else:
        estimate_directly(work, p.run, {**p.other, **p.effect}, True)
        estimate_directly(work, p.run, p.effect, "final")
    if p.form != "weighting":
        ((name, state),) = p.effect.items()
        Stepwise(p.run.network, work, ask=True).chance(name, state, {})


def lecture() -> dict[str, Params]:
    scenario, network = SPRINKLER
    true = ("CRW", "SW", "CRW", "RW", "RW", "C", "SW", "CRW", "")
    earlier = [{x: TRUE if x in sample else FALSE for x in network} for sample in true]
    numbers = dict(zip(network, map(rational, ("0.31", "0.62", "0.47", "0.18")), strict=True))
    return {
        "sprinkler": Params(scenario, "direct", Run(network, earlier, numbers, {}), {"R": TRUE}, {"C": TRUE})
    }


EXERCISE = Exercise(
    "sampling",
    minutes=10,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "scenario": Option("The story", _STORIES),
        "form": Option("The method", ("direct",), on_request=("rejection", "weighting")),
        **data_options("network"),
    },
)
