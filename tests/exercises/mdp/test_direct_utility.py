from kiai_engine.mdp.trials import direct_estimates, rewards_to_go
from tests.exercises.mdp_marking import lecture, outcomes, values, variants


def test_the_answers_are_those_of_the_solver():
    for drawn in variants("direct-utility"):
        p = drawn.params
        process = p.grid.process(p.reward, p.gamma)
        visits = [list(zip(trial, rewards_to_go(process, trial), strict=True)) for trial in p.trials]
        assert values(drawn, "visit") == [x for trial in visits for at, x in trial[::-1] if at == p.cell]
        estimates = direct_estimates(process, p.trials)
        assert values(drawn, "estimate") == [estimates[p.cell], estimates[p.other]]


def test_the_trial_of_the_lecture():
    assert outcomes(lecture("direct-utility"), "0.88", "0.80", "0.84", "0.80") == ["full"] * 4


def test_the_usual_mistakes_are_named():
    drawn = lecture("direct-utility", final_only=True)
    assert outcomes(drawn, "0.80") == ["first-visit-only"]
    assert outcomes(drawn, "0.88") == ["own-reward-left-out"]


def test_working_backwards_from_a_wrong_value_costs_once():
    assert outcomes(lecture("direct-utility"), "0.7", "0.62", "0.66", "0.8") == ["wrong", *["full"] * 3]
