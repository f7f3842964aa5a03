import random

import pytest

from exercises.scenarios.processes import SCENARIOS, draw_process
from kiai_engine.mdp.optimal import optimum


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.actions[0])
class TestScenario:
    def test_everything_has_a_name_of_its_own_in_both_languages(self, scenario):
        assert set(scenario.words.translated("nl")) == {scenario.story, *scenario.rewards, *scenario.actions}
        assert len(set(scenario.words.translated("nl").values())) == len(scenario.rewards) + 3

    def test_numbers_hide_no_mistake(self, scenario):
        rewards = [reward for options in scenario.rewards.values() for reward in options]
        assert len({0, *rewards}) == len(rewards) + 1
        tenths = {tenth for moves in scenario.moves.values() for move in moves for tenth in move.tenths}
        assert tenths <= {1, 2, 3, 4, 6, 7, 8, 9}

    def test_either_action_is_often_best_in_every_state(self, scenario):
        policies = [optimum(draw_process(random.Random(seed), scenario)).policy for seed in range(100)]
        for state in scenario.moves:
            assert 20 <= sum(policy[state] == scenario.actions[0] for policy in policies) <= 80
