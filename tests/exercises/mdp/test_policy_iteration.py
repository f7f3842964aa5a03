import pytest

from exercises.mdp.policy_iteration import EXERCISE, Params
from exercises.mdp.policy_iteration_working import solving_order
from exercises.scenarios.processes import SCENARIOS
from kiai_engine.exercise import example
from kiai_engine.mdp.iteration import best_policy
from kiai_engine.mdp.process import Process
from kiai_engine.mdp.updates import q_value
from tests.exercises.mdp_marking import keys, outcomes, values, variants
from tests.kiai_engine.mdp.oracles import evaluate


@pytest.mark.parametrize("task", ["evaluate", "improve"])
def test_the_answers_are_those_of_another_method(task):
    for drawn in variants("policy-iteration", 30, task=task):
        p = drawn.params
        utilities = evaluate(p.process, p.policy, p.process.discount)
        order = [state for group in solving_order(p.process, p.policy) for state in group]
        assert values(drawn, "pair", "utility") == [utilities[state] for state in order]
        if task == "evaluate":
            (other,) = set(p.scenario.actions) - {p.policy[p.deviation]}
            assert values(drawn, "q") == [q_value(p.process, utilities, p.deviation, other)]
        else:
            best = {x.state: list(x.best) for x in keys(drawn, "improved")[0].decisions}
            assert best == best_policy(p.process, utilities)
            assert best != {state: [action] for state, action in p.policy.items()}


def test_improving_is_only_on_request():
    assert not any(keys(drawn, "improved") for drawn in variants("policy-iteration"))


@pytest.fixture
def textbook():
    """Exercise 17.12 of Russell and Norvig, with its actions a and b named as in our first scenario."""
    a, b = SCENARIOS[0].actions
    transitions = {
        "one": {a: {"two": "0.8", "one": "0.2"}, b: {"end": "0.1", "one": "0.9"}},
        "two": {a: {"one": "0.8", "two": "0.2"}, b: {"end": "0.1", "two": "0.9"}},
    }
    process = Process.of({"one": -1, "two": -2, "end": 0}, transitions)
    return lambda *policy: example(
        EXERCISE,
        Params(SCENARIOS[0], process, dict(zip(transitions, policy, strict=True)), None, improves=True),
    )


def test_the_textbook_exercise(textbook):
    assert outcomes(textbook("record", "tour"), "-10", "-25/2") == ["full", "full"]
    answers = "-10", "-20", "-18", "-12", "one: record, two: tour"
    assert outcomes(textbook("record", "record"), *answers) == ["full"] * 5


def test_the_new_policy_follows_from_own_numbers(textbook):
    drawn = textbook("record", "record")
    assert outcomes(drawn, "-10", "-20", "-18", "-19", "record record")[3:] == ["wrong", "full"]
    assert outcomes(drawn, "-10", "-20", "-18", "-12", "record record")[4] != "full"
