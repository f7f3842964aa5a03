import pytest

from exercises.bayes.bayes_rule import EXERCISE, Params
from exercises.bayes.bayes_rule_working import Cause
from exercises.scenarios.diagnoses import MENINGITIS
from kiai_engine.bayes import rule
from kiai_engine.exact import rational
from kiai_engine.exercise import example
from tests.exercises.answering import earns_all, variants, verdicts


def answers(drawn):
    return [part.key.value for part in drawn.variant.parts]


def test_the_posteriors_agree_with_the_library():
    for drawn in variants(EXERCISE, "posterior"):
        cause, evidence = drawn.params.cause, drawn.params.evidence
        both, seen, missed, unseen = answers(drawn)
        assert seen == rule.bayes(cause.sign_rate, cause.base_rate, evidence) == both / evidence
        assert (
            unseen
            == rule.bayes(1 - cause.sign_rate, cause.base_rate, 1 - evidence)
            == missed / (1 - evidence)
        )
        assert unseen < cause.base_rate < seen


def test_normalising_agrees_with_the_library():
    for drawn in variants(EXERCISE, "normalise"):
        cause, false_alarm = drawn.params.cause, 1 - drawn.params.specificity
        priors = {"cause": cause.base_rate, "none": 1 - cause.base_rate}
        expected = rule.update(priors, {"cause": cause.sign_rate, "none": false_alarm})
        both, other, alpha, posterior = answers(drawn)
        assert (alpha * both, alpha * other, posterior) == (*expected.values(), expected["cause"])


def test_the_relative_likelihood_agrees_with_the_library():
    for drawn in variants(EXERCISE, "relative"):
        cause, rival = drawn.params.cause, (drawn.params.rival.sign_rate, drawn.params.rival.base_rate)
        *_, relative, level = answers(drawn)
        assert relative == rule.relative_likelihood(cause.sign_rate, cause.base_rate, *rival)
        assert rule.relative_likelihood(cause.sign_rate, level, *rival) == 1


@pytest.mark.parametrize(
    ("name", "typed", "verdict"),
    [
        ("meningitis", "0.0002", "correct"),
        ("meningitis", "0.5", "reversed-condition"),
        ("meningitis", "0.00001", "not-normalised"),
        ("whiplash", "1/80", "correct"),
        ("whiplash", "80", "ratio-inverted"),
        ("whiplash", "0.625", "no-prior"),
    ],
)
def test_the_lecture(name, typed, verdict):
    assert verdicts(example(EXERCISE, EXERCISE.lecture()[name], final_only=True), [typed]) == [verdict]


def test_the_textbooks_rare_disease():
    cause = Cause("M", "S", rational("0.0001"), rational("0.99"))
    drawn = example(EXERCISE, Params(MENINGITIS, cause, specificity=rational("0.99")))
    assert answers(drawn)[-1] == rational("1/102")
    assert earns_all(drawn, ["0.000099", "0.009999", "99.03", "0.0098"])
