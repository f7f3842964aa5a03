from dataclasses import replace

import pytest

from exercises.bayes.naive_bayes import EXERCISE
from kiai_engine.bayes import naive_bayes
from kiai_engine.exercise import draw, example
from tests.exercises.answering import earns_all, verdicts

TENNIS = EXERCISE.lecture()["tennis"]


@pytest.mark.parametrize("smoothing", ["none", "add-one"])
def test_the_answers_agree_with_the_library(smoothing):
    for seed in range(20):
        drawn = draw(EXERCISE, seed, {"smoothing": smoothing})
        p = drawn.params
        model = naive_bayes.fit(p.table, p.smoothing)
        asked = sorted(p.parts.likelihoods, key=lambda pair: p.table.classes.index(pair[1]))
        expected = [model.priors[label] for label in p.parts.priors]
        expected += [model.likelihoods[name][p.example[name]][label] for name, label in asked]
        expected += [naive_bayes.scores(model, p.example)[label] for label in p.parts.scores]
        expected += [] if p.smoothing else naive_bayes.classify(model, p.example)
        expected.append(max(naive_bayes.posterior(model, p.example).values()))
        assert verdicts(drawn, expected) == ["correct"] * len(expected)


@pytest.mark.parametrize("smoothing", ["none", "add-one"])
def test_every_value_occurs_and_the_example_fits_the_story(smoothing):
    for seed in range(20):
        p = draw(EXERCISE, seed, {"smoothing": smoothing}).params
        model = naive_bayes.fit(p.table)
        for name, value in p.example.items():
            assert {row[name] for row in p.table.rows} == set(p.table.values(name))
            shares = model.likelihoods[name][value]
            assert (shares["yes"] - shares["no"]) * p.scenario.leanings[name][value] >= 0
        assert (0 in naive_bayes.scores(model, p.example).values()) == bool(p.smoothing)


def test_tennis():
    drawn, estimates = example(EXERCISE, TENNIS), ["9/14", "2/9", "1/5"]
    assert earns_all(drawn, [*estimates, "1/189", "18/875", "Nee", "0.795"])
    assert verdicts(drawn, [*estimates, "0.0053", "0.0206", "no", "0.0206"])[-1] == "score-as-probability"
    without_prior = verdicts(drawn, [*estimates, "0.00823", "0.0576", "no", "0.875"])
    assert without_prior[3:] == ["class-prior-left-out", "class-prior-left-out", "correct", "follow-through"]


def test_tennis_with_smoothing():
    drawn = example(EXERCISE, replace(TENNIS, smoothing=1), final_only=True)
    assert earns_all(drawn, ["6/847", "25/1372", "no", "0.720"])
    assert verdicts(drawn, ["", "", "no", "0.829"])[-1] == "numerator-smoothed"
    assert verdicts(drawn, ["0.00843", "", "", ""])[0] == "two-values-assumed"
