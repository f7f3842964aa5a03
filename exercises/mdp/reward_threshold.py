"""The step reward or the discount at which the best action changes; and policies matched to rewards."""

from dataclasses import dataclass, replace
from typing import Literal

from exercises.mdp import reward_threshold_panels
from exercises.mdp.options import CONVENTIONS, GRID_OPTIONS
from exercises.mdp.reward_threshold_working import Dilemma, dilemma_steps
from exercises.scenarios.dilemmas import SCENARIOS
from exercises.scenarios.processes import ProcessScenario, draw_process
from exercises.scenarios.settings import conventions_of
from exercises.working.model import Model
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.mdp.optimal import optimum
from kiai_engine.work import Work


@dataclass(frozen=True)
class Params:
    scenario: ProcessScenario
    dilemma: Dilemma
    form: Literal["reward", "discount"]
    model: Model


def draw(rng: Draw) -> Params | reward_threshold_panels.Params:
    form = rng.option("form")
    if form == "grid":
        return reward_threshold_panels.draw(rng)
    scenario = rng.once.choice(SCENARIOS)
    best = rng.once.choice(scenario.actions)
    process = replace(draw_process(rng, scenario), discount=rng.option("gamma"))
    dilemma = Dilemma.of(process)
    require(optimum(process).actions[dilemma.state] == [best], "another action was to be best")
    return Params(scenario, dilemma, form, Model.of_process(process, conventions_of(rng)))


def solve(p: Params | reward_threshold_panels.Params, work: Work) -> None:
    if isinstance(p, reward_threshold_panels.Params):
        reward_threshold_panels.solve(p, work)
        return
    work.use(p.scenario.words)
    p.model.introduce(work)
    threshold = work.value(dilemma_steps(work, p.model, p.dilemma, p.form))
    if p.form == "reward":
        require(threshold * p.dilemma.process.reward(p.dilemma.state) > 0, "a cost would turn into a gain")
    else:
        require(Rational(1, 5) < threshold < 1, "no usual discount changes the action")


EXERCISE = Exercise(
    "reward-threshold",
    minutes=12,
    draw=draw,
    solve=solve,
    lecture=lambda: {"four-by-three": reward_threshold_panels.lecture()},
    options={
        "form": Option(
            "What changes: one state's reward, the discount, or a grid's reward",
            ("reward", "discount", "grid"),
        ),
        "gamma": replace(GRID_OPTIONS["gamma"], about="The discount factor, except in a grid"),
        "conventions": CONVENTIONS,
    },
)
