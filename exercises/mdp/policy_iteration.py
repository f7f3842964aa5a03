"""Evaluate a policy exactly, and price one deviation from it; on request, improve it once."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from exercises.mdp.options import PROCESS_OPTIONS
from exercises.mdp.policy_iteration_working import Equations, solving_order
from exercises.scenarios.processes import SCENARIOS, ProcessScenario
from exercises.scenarios.settings import conventions_of, take_process
from exercises.working.model import Model
from exercises.working.policy import margin, policy_step
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Const, Expr
from kiai_engine.freezing import Flaw
from kiai_engine.learning.information import winners
from kiai_engine.mdp.conventions import LECTURE, Conventions
from kiai_engine.mdp.evaluation import EndlessError, evaluate_policy
from kiai_engine.mdp.process import Process, choice_of
from kiai_engine.work import Work


@dataclass(frozen=True)
class Params:
    scenario: ProcessScenario
    process: Process[str]
    policy: Mapping[str, str]
    deviation: str | None
    """The state in which another action is tried once. None where there is none, or all are tried."""
    improves: bool = False
    conventions: Conventions = LECTURE

    @cached_property
    def model(self) -> Model:
        return Model.of_process(self.process, self.conventions)


def draw(rng: Draw) -> Params:
    scenario, process = take_process(rng, rng.once.choice(SCENARIOS))
    task, process = rng.option("task"), replace(process, discount=rng.option("gamma"))
    policy = _policy(rng, process)
    if solving_order(process, policy) is None:
        problem = "three equations have to be solved together"
        raise ModelError(f"{problem}; take another policy") if "policy" in rng.pinned else Flaw(problem)
    params = Params(scenario, process, policy, None, task == "improve", conventions_of(rng))
    try:
        utilities = evaluate_policy(params.model.process, policy)
    except EndlessError:
        raise Flaw("the policy never ends; take a gamma below 1") from None
    choosing = [state for state in process.free if process.actions(state)[1:]]
    if not params.improves:
        return replace(params, deviation=rng.choice(choosing) if choosing else None)
    if choosing != process.free or len({frozenset(process.actions(x)) for x in choosing}) > 1:
        raise ModelError(
            "to improve a policy, all states need the same two or more actions; take task=evaluate"
        )
    rows = {x: {a: params.model.score_of(utilities, x, a) for a in process.actions(x)} for x in policy}
    clear = max(map(abs, utilities.values())) / 50
    rng.prefer(all(margin([*row.values()]) > clear for row in rows.values()), "a choice is a near tie")
    rng.prefer(any(policy[x] not in winners(row) for x, row in rows.items()), "the policy cannot be improved")
    return params


def _policy(rng: Draw, process: Process[str]) -> dict[str, str]:
    """The instructor's policy, which may leave out a state with one action; or else a drawn one."""
    if (given := rng.option("policy")) is None:
        return {state: rng.choice(process.actions(state)) for state in process.free}
    for state, action in given.items():
        process.outcomes(state, action)
    forced = {state: actions[0] for state in process.free if not (actions := process.actions(state))[1:]}
    return {state: choice_of(forced | given, state) for state in process.free}


def _pairs(text: str) -> dict[str, str]:
    pairs = [[name.strip() for name in pair.split("=")] for pair in re.split("[,;]", text) if pair.strip()]
    if any(len(pair) != 2 for pair in pairs):
        raise ModelError(f"{text!r} is not a policy; write it as in cool=fast, warm=slow")
    return dict(pairs)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    model = p.model
    model.introduce(work)
    work.say("equations", process=model.process.following(p.policy))
    equations = Equations(work, model, p.policy)
    equations.solve(solving_order(p.process, p.policy) or [])
    if p.deviation:
        action = next(x for x in p.process.actions(p.deviation) if x != p.policy[p.deviation])
        score = _score(p, work, equations.known, p.deviation, action)
        if not model.on_transition:
            label = model.q_label(action, p.deviation)
            model.backup_step(work, "q", label, p.deviation, score, action=action)
    if p.improves:
        _improve(p, work, equations.known)


def _improve(p: Params, work: Work, utilities: Mapping[str, Expr]) -> None:
    actions = p.process.actions(p.process.free[0])
    scores: dict[str, dict[str, Expr]] = {}
    for state, old in p.policy.items():
        steps = {
            action: _score(p, work, utilities, state, action) for action in sorted(actions, key=old.__ne__)
        }
        scores[state] = {action: steps[action] for action in actions}
    rewards = {state: Const(reward) for state, reward in p.model.process.rewards.items()}
    greedy = {state: {x: p.model.score(state, x, rewards) for x in actions} for state in scores}
    slip = "rewards-only" if p.model.on_transition else "rewards-for-utilities"
    policy_step(work, "improved", scores, {slip: greedy}, ask="final", points=2)


def _score(p: Params, work: Work, utilities: Mapping[str, Expr], state: str, action: str) -> Expr:
    label = p.model.score_label(action, state)
    return p.model.score_step(work, state, action, utilities, label, ask=action != p.policy[state])


EXERCISE = Exercise(
    "policy-iteration",
    minutes=14,
    draw=draw,
    solve=solve,
    options={
        "task": Option(
            "Only evaluate the policy, or also improve it", ("evaluate",), on_request=("improve",)
        ),
        **PROCESS_OPTIONS,
        "policy": Option("The policy, as in cool=fast, warm=slow", (), parse=_pairs, needs=("process",)),
    },
)
