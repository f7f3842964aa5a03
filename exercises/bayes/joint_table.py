"""Queries from a full joint table: a marginal, a conjunction, a disjunction and conditional probabilities."""

from dataclasses import dataclass, replace
from math import prod

from exercises.scenarios.networks import NetworkScenario
from exercises.scenarios.queries import QUERY, pinned_query
from exercises.scenarios.settings import data_options, take_network
from exercises.scenarios.triples import COMMON_CAUSE, COMMON_EFFECT
from exercises.working.joint_table import Joint, either_step, quotient_step, sum_step, work_out_from_cells
from kiai_engine.bayes.inference import JointTable, joint_table
from kiai_engine.bayes.network import Event, Network
from kiai_engine.by_hand import digits
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.work import Work
from templates.words import Words

_MOST_CELLS, _MOST_DIGITS = 24, 6


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    network: Network
    joint: Joint
    event: Event
    given: Event
    third: Event | None = None
    """With this, more is asked than the one query. It is empty where there is no third variable."""


def draw(rng: Draw) -> Params:
    if rng.shared:
        raise ModelError("this exercise prints a joint table of its own; give it a place of its own")
    setting = take_network(rng, rng.option("scenario"))
    if (cells := prod(map(len, setting.states.values()))) > _MOST_CELLS:
        raise ModelError(f"its joint table has {cells:,} cells, and a sheet holds {_MOST_CELLS}")
    network = setting.numbered
    table = joint_table(network, list(network))
    if not rng.is_given("network") or rng.pinned.get("numbers") == "drawn":
        table = _counted(rng, table)
    if max(map(digits, table.values())) > _MOST_DIGITS:
        raise ModelError(f"its joint table has numbers of over {_MOST_DIGITS} figures; give shorter ones")
    scenario = setting.scenario
    if rng.is_given("network") and "story" not in rng.pinned:
        scenario = replace(scenario, words=Words("stories/networks", "own-joint"))
    joint = Joint(tuple(network), table)
    if pinned := pinned_query(rng, setting):
        return Params(scenario, network, joint, *pinned)
    x, y, *others = (
        {name: rng.choice(network[name].states)} for name in rng.sample(joint.names, len(network))
    )
    return Params(scenario, network, joint, x, y, others[0] if others else {})


def _counted(rng: Draw, table: JointTable) -> JointTable:
    """As it might be found among a hundred cases, with every possible one among them."""
    possible = [row for row, chance in table.items() if chance]
    cases = possible + rng.choices(list(table), list(map(float, table.values())), k=100 - len(possible))
    return {row: Rational(cases.count(row), 100) for row in table}


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    joint, pair = p.joint, {**p.event, **p.given}
    if p.third is None:
        work_out_from_cells(work, joint, p.event, p.given, ask=True)
        return
    evidence, both = sum_step(work, joint, p.given, ask=True), sum_step(work, joint, pair, ask=True)
    either_step(work, joint, p.event, p.given, evidence, both)
    quotient_step(work, joint, p.event, p.given, both, evidence, ask="final")
    if p.third:
        quotient_step(work, joint, p.third, pair, joint.chance({**p.third, **pair}), both, ask=True)


EXERCISE = Exercise(
    "joint-table",
    minutes=7,
    draw=draw,
    solve=solve,
    beyond_lectures=True,
    options={
        "scenario": Option("The story", (*COMMON_CAUSE, *COMMON_EFFECT), steady=False),
        **data_options("network"),
        "query": QUERY,
    },
)
