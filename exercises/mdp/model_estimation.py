"""Estimate a transition model from episodes, and find the utilities at which batch TD learning ends up."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, islice, pairwise

from exercises.mdp.options import CONVENTIONS, GRID_OPTIONS, own_episodes
from exercises.mdp.policy_iteration_working import Equations, solving_order
from exercises.scenarios.episodes import Observed
from exercises.scenarios.processes import SCENARIOS, draw_process
from exercises.scenarios.settings import conventions_of, data_options
from exercises.working.model import Model
from exercises.working.slips import that_differ
from exercises.working.updates import state_label
from kiai_engine.errors import ModelError
from kiai_engine.exact import ONE, Rational
from kiai_engine.exercise import Draw, Exercise
from kiai_engine.expressions import Expr, bare, ratio, total
from kiai_engine.freezing import require
from kiai_engine.learning.table import all_examples
from kiai_engine.mdp.episodes import Transition, batch_td, direct_values, estimated_process, without_actions
from kiai_engine.mdp.process import Process
from kiai_engine.mdp.trials import draw_trial
from kiai_engine.work import Work

_SCENARIOS = [x for x in SCENARIOS if len(x.moves) == 2]
_EPISODES, _STEPS = 4, range(9, 15)
_LONGEST, _MOST_TRIALS, _CANDIDATES = 5, 24, 10
_MOST_ASKED = 8
"""Probabilities. Any others are worked out in the solution."""


def draw(rng: Draw) -> Observed:
    if observed := own_episodes(rng):
        return observed
    scenario = rng.once.choice(_SCENARIOS)
    process = draw_process(rng, scenario).paying_on_arrival()
    policy = rng.choice(_ending_policies(process, scenario.actions))
    tried = (draw_trial(rng, process, policy, process.free[0], _LONGEST) for _ in range(_MOST_TRIALS))
    trials = islice((trial for trial in tried if not process.actions(trial[-1])), _CANDIDATES)
    moves = {(x, outcome.after) for x in process.free for outcome in process.outcomes(x, policy[x])}
    chosen = next((some for some in combinations(trials, _EPISODES) if _suit(some, moves)), ())
    require(bool(chosen), "the episodes are too long or short, or an outcome does not occur")
    episodes = [
        [Transition(x, policy[x], y, process.step_reward(x, y, policy[x])) for x, y in pairwise(trial)]
        for trial in chosen
    ]
    # A discount that is also an estimate could be copied from the question.
    estimates = {chance for *_, chance, _ in estimated_process(episodes, ONE).rows}
    gamma = rng.option("gamma", suits=lambda value: value not in estimates)
    return Observed(scenario, episodes, gamma, conventions_of(rng))


def _ending_policies(process: Process[str], actions: tuple[str, ...]) -> list[dict[str, str]]:
    """The policies under which some step can lead to a terminal."""
    return [
        policy
        for policy in all_examples(dict.fromkeys(process.free, actions))
        if any(x.after in process.terminals for pair in policy.items() for x in process.outcomes(*pair))
    ]


def _suit(trials: Sequence[Sequence[str]], moves: set[tuple[str, str]]) -> bool:
    """Whether they make a table of a good length, in which each of these moves occurs."""
    seen = [move for trial in trials for move in pairwise(trial)]
    return len(seen) in _STEPS and set(seen) == moves


def solve(p: Observed, work: Work) -> None:
    work.use(p.scenario.words)
    p.model.introduce(work)
    chances = _chances(p, work)
    batch_td(p.episodes, p.gamma)  # refuses utilities that are not finite
    model = Model(without_actions(p.episodes, p.gamma), p.model.conventions)
    policy = dict.fromkeys(model.process.free, "")
    if (order := solving_order(model.process, policy)) is None:
        if not chances:
            raise ModelError("every step has a sure outcome, so there is no probability to estimate")
        return
    work.say("equations", process=model.process)
    direct = direct_values(p.episodes, p.gamma)
    Equations(work, model, policy, chances, {"direct-estimate": direct}).solve(order)


def _chances(p: Observed, work: Work) -> dict[tuple[str, str], Expr]:
    """Ask the estimates that are not 1. It gives those of states with one action, by state and next state."""
    seen, process = Counter(move[:3] for move in p.moves), p.model.process
    chances: dict[tuple[str, str], Expr] = {}
    room = _MOST_ASKED
    for state, actions in process.transitions.items():
        for action, outcomes in actions.items():
            tried = sum(seen[state, action, x.after] for x in outcomes)
            earlier: list[Expr] = []
            for outcome in outcomes if outcomes[1:] else ():
                names = _names(state, action, outcome.after)
                count = bare(f"N({names})", Rational(seen[state, action, outcome.after]))
                estimate = ratio(count, bare(f"N({_names(state, action)})", Rational(tried)))
                pooled = [move.after for move in p.moves if move.state == state]
                slips = {
                    "divided-by-steps": ratio(count, len(p.moves)),
                    "divided-by-episodes": ratio(count, len(p.episodes)),
                    "action-ignored": ratio(pooled.count(outcome.after), len(pooled)),
                }
                step = work.chance(
                    "chance",
                    rf"\hat{{T}}({names})",
                    estimate,
                    ask=room > 0,
                    slips=that_differ(work, estimate, slips),
                    via=[1 - total(earlier)] if outcome is outcomes[-1] else [],
                    rule="",
                    move=Transition(state, action, outcome.after, outcome.reward),
                    count=count.value,
                    tried=tried,
                )
                earlier.append(step)
                room -= 1
                if len(actions) == 1:
                    chances[state, outcome.after] = step
    return chances


def _names(state: str, action: str, after: str | None = None) -> str:
    names = [state, action] if action else [state]
    return ", ".join(map(state_label, names if after is None else [*names, after]))


EXERCISE = Exercise(
    "model-estimation",
    minutes=14,
    draw=draw,
    solve=solve,
    beyond_lectures=True,
    options={"gamma": GRID_OPTIONS["gamma"], "conventions": CONVENTIONS, **data_options("episodes")},
)
