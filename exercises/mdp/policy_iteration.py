"""Evaluate a policy exactly, and price one deviation from it; on request, improve it once."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from exercises.mdp.options import PROCESS_GAMMA
from exercises.mdp.policy_iteration_working import Equations, solving_order
from exercises.scenarios.processes import SCENARIOS, ProcessScenario
from exercises.scenarios.settings import take_process
from exercises.working.policy import margin, policy_step
from exercises.working.updates import (
    Rates,
    discounted_step,
    expectation,
    expected_label,
    expected_step,
    q_label,
)
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Const, Expr
from kiai_engine.freezing import require
from kiai_engine.mdp.evaluation import evaluate_policy
from kiai_engine.mdp.process import Process
from kiai_engine.mdp.updates import expected_utility, winners
from kiai_engine.work import Work


@dataclass(frozen=True)
class Params:
    scenario: ProcessScenario
    process: Process[str]
    policy: Mapping[str, str]
    deviation: str | None
    """The state in which the other action is tried once. None where the whole policy is improved."""


def draw(rng: Draw) -> Params:
    scenario, process = take_process(rng, rng.once.choice(SCENARIOS))
    task, process = rng.option("task"), replace(process, discount=rng.option("gamma"))
    policy = {state: rng.choice(scenario.actions) for state in process.free}
    require(solving_order(process, policy) is not None, "three equations have to be solved together")
    if task == "evaluate":
        return Params(scenario, process, policy, rng.choice(process.free))
    utilities = evaluate_policy(process, policy)
    rows = {x: {a: expected_utility(process, utilities, x, a) for a in scenario.actions} for x in policy}
    clear = max(map(abs, utilities.values())) / 50
    require(all(margin([*row.values()]) > clear for row in rows.values()), "a choice is a near tie")
    require(any(policy[x] not in winners(row) for x, row in rows.items()), "the policy cannot be improved")
    return Params(scenario, process, policy, None)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    work.say("equations")
    equations, order = Equations(work, p.process, p.policy), solving_order(p.process, p.policy) or []
    for group in order:
        equations.solve(group, "final" if group == order[-1] else True)
    if p.deviation:
        action = next(x for x in p.scenario.actions if x != p.policy[p.deviation])
        expected = _expected(p, work, equations.known, p.deviation, action)
        rates = Rates.of(p.process.reward(p.deviation), p.process.discount)
        discounted_step(work, "q", q_label(action, p.deviation), rates, expected, ask=True, action=action)
        return
    scores: dict[str, dict[str, Expr]] = {}
    for state, old in p.policy.items():
        in_turn = sorted(p.scenario.actions, key=old.__ne__)
        steps = {action: _expected(p, work, equations.known, state, action) for action in in_turn}
        scores[state] = {action: steps[action] for action in p.scenario.actions}
    rewards = {state: Const(reward) for state, reward in p.process.rewards.items()}
    greedy = {
        x: {a: expectation(p.process.outcomes(x, a), rewards) for a in row} for x, row in scores.items()
    }
    policy_step(work, "improved", scores, {"rewards-for-utilities": greedy}, ask="final", points=2)


def _expected(p: Params, work: Work, utilities: Mapping[str, Expr], state: str, action: str) -> Expr:
    outcomes, label = p.process.outcomes(state, action), expected_label(action, state)
    return expected_step(work, state, action, outcomes, utilities, label, ask=action != p.policy[state])


EXERCISE = Exercise(
    "policy-iteration",
    minutes=14,
    draw=draw,
    solve=solve,
    drawn_settings=("process",),
    options={
        "task": Option(
            "Only evaluate the policy, or also improve it", ("evaluate",), on_request=("improve",)
        ),
        "gamma": PROCESS_GAMMA,
    },
)
