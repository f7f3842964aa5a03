from dataclasses import replace

import pytest

from exercises.bayes.sampling import EXERCISE
from exercises.bayes.sampling_working import Run
from kiai_engine.bayes.sampling import Sample, estimate
from kiai_engine.exact import rational
from kiai_engine.exercise import example
from tests.exercises.network_parts import keys, lecture, marks, values, variants
from tests.kiai_engine.bayes.oracle import SPRINKLER, Joint, event


def weight(run, sample):
    first, second = (run.network[name].chance(sample) for name in run.fixed)
    return first * second


@pytest.mark.parametrize("form", ["direct", "rejection", "weighting"])
def test_the_answers_agree_with_the_library(form):
    for drawn in variants("sampling", 20, form=form):
        p, run = drawn.params, drawn.params.run
        (true,) = keys(drawn, "sample")[0].right
        own = {name: "true" if name in true else "false" for name in run.numbers} | run.fixed
        assert all((u < run.network[name].row(own)[0]) == (name in true) for name, u in run.numbers.items())
        samples = [Sample(x) for x in (*run.earlier, own)]
        if form == "weighting":
            weighed = [Sample(x, weight(run, x)) for x in run.earlier]
            assert values(drawn, "weight") == [weight(run, own), weighed[0].weight]
            assert values(drawn, "weighted") == [estimate(weighed, p.other)]
            continue
        assert values(drawn, "from-parents") == [Joint(run.network).p(p.effect)]
        if form == "rejection":
            assert values(drawn, "rejection") == [estimate(samples, p.other, p.effect)]
        else:
            assert values(drawn, "estimate") == [estimate(samples, x) for x in (p.other | p.effect, p.effect)]


def test_the_sprinkler_and_a_wrong_sample_that_costs_once():
    drawn = lecture("sampling")
    assert marks(drawn, "c, ¬s, r, w", "0.4", "0.6", "0.5") == ["correct"] * 4
    assert marks(drawn, "C", "0.3", "0.5") == ["one-value-wrong", "follow-through", "follow-through"]
    assert marks(drawn, "C, R, W", "0.3") == ["correct", "shares-multiplied"]


def test_rejection_divides_by_the_samples_that_are_kept():
    drawn = example(EXERCISE, replace(lecture("sampling").params, form="rejection", effect=event("w")))
    assert marks(drawn, "CRW", "8", "4", "1/2") == ["correct"] * 4
    assert marks(drawn, "CRW", "8", "4", "0.4")[-1] == "all-samples-counted"
    assert marks(drawn, "CR", "7", "3", "0.428") == ["one-value-wrong", *["follow-through"] * 3]


def test_the_published_weight():
    earlier = [event("c s r w"), event("c ~s r w"), event("c s ~r w")]
    run = Run(SPRINKLER, earlier, {"S": rational("0.62"), "R": rational("0.47")}, event("c w"))
    drawn = example(
        EXERCISE, replace(lecture("sampling").params, form="weighting", run=run, other=event("s"))
    )
    assert marks(drawn, "R", "0.45") == marks(drawn, "c, ¬s, r, w", "0.45") == ["correct"] * 2
    assert marks(drawn, "R", "0.324")[1] == "sampled-multiplied"
    assert marks(drawn, "R", "0.9")[1] == "root-skipped"


def test_one_wrong_value_in_a_small_sample_does_not_cost_its_weight_too():
    earlier = [event("c s r w"), event("c ~s r w"), event("~c s ~r w")]
    numbers = dict(zip("CSR", map(rational, ("0.62", "0.73", "0.11")), strict=True))
    run = Run(SPRINKLER, earlier, numbers, event("w"))
    drawn = example(
        EXERCISE, replace(lecture("sampling").params, form="weighting", run=run, other=event("s"))
    )
    assert marks(drawn, "R", "0.9") == ["correct"] * 2
    assert marks(drawn, "S, R", "0.99") == ["one-value-wrong", "follow-through"]


def test_a_count_may_name_its_unit():
    drawn = example(EXERCISE, replace(lecture("sampling").params, form="rejection", effect=event("w")))
    assert marks(drawn, "CRW", "8 samples") == ["correct"] * 2
