from dataclasses import replace

import pytest

from kiai_engine.exact import rational
from kiai_engine.mdp.breakpoints import reward_ranges
from kiai_engine.mdp.optimal import optimum
from tests.exercises.mdp_marking import keys, lecture, outcomes, values, variants
from tests.kiai_engine.mdp.oracles import evaluate, letters

STEP = rational("0.001")


@pytest.mark.parametrize("form", ["reward", "discount"])
def test_the_best_action_changes_at_the_threshold_in_the_way_that_the_solution_says(form):
    for drawn in variants("reward-threshold", 40, form=form):
        process, state, staying, ending, *_ = drawn.params.dilemma
        utilities = [evaluate(process, {state: x}, process.discount)[state] for x in (ending, staying)]
        assert values(drawn, "ending", "staying") == utilities
        tie, threshold = values(drawn, "tie", form)
        below, at, above = (
            optimum(replace(process, discount=x))
            if form == "discount"
            else optimum(replace(process, rewards={**process.rewards, state: x}))
            for x in (threshold - STEP, threshold, threshold + STEP)
        )
        assert [x.actions[state] for x in (below, at, above)] == [[ending], [staying, ending], [staying]]
        assert at.utilities[state] == tie


def test_each_policy_is_optimal_for_its_reward_and_the_crossing_is_a_real_one():
    for drawn in variants("reward-threshold", form="grid"):
        p = drawn.params
        rewards = sorted(panel.reward for panel in p.panels.values())
        for reward, key in zip(rewards[:-1], keys(drawn, "match"), strict=True):
            best = optimum(p.grid.process(reward)).actions
            assert [name for name, panel in p.panels.items() if panel.policy == best] == list(key.right)
        (found,) = values(drawn, "crossing")
        exact = [x.high for x in reward_ranges(p.grid.process(0)) if x.high]
        assert min(abs(found / x - 1) for x in exact) < 0.1


def test_the_four_ranges_of_the_lecture():
    drawn = lecture("reward-threshold")
    panels = sorted(drawn.params.panels.values(), key=lambda panel: panel.reward)
    assert [letters(panel.policy) for panel in panels] == [
        "R R R U R R R R U",
        "R R R U U U R U L",
        "R R R U U U L L L",
        "R R R U L U L L D",
    ]
    assert outcomes(drawn, "B", "D", "A", "0.2", "9.031", "-32/1445") == ["full"] * 6
    assert outcomes(drawn, "C") == ["order-reversed"]
