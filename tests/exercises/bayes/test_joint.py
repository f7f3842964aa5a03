import pytest

from exercises.bayes.joint import EXERCISE
from kiai.compose.wording import word
from kiai.render import render
from kiai.render.document import Document
from kiai_engine.exercise import lecture_examples
from tests.exercises.answering import earns_all, variants, verdicts
from tests.kiai_engine.bayes.oracle import Joint

(BURGLARY,) = lecture_examples(EXERCISE)
SLIDE = "P(j|a)P(m|a)P(a|¬b∧¬e)P(¬b)P(¬e)"


@pytest.mark.parametrize("form", ["variables", "values"])
def test_the_answers_agree_with_the_full_joint(form):
    for drawn in variants(EXERCISE, form):
        p, chance = drawn.params, Joint(drawn.params.network).p
        if p.summed:
            rest = chance({node: state for node, state in p.event.items() if node != p.summed})
            expected = [chance(p.event), rest - chance(p.event), rest]
        else:
            expected = [chance(p.event), chance(p.partial)]
        shown = {x: ("not " if not p.summed and p.event[x] == "false" else "") + x for x in p.network}
        factors = [
            f"P({shown[x]}{'|' * bool(parents)}{','.join(shown[y] for y in parents)})"
            for x, parents in p.scenario.graph.items()
        ]
        assert [part.key.value for part in drawn.variant.parts[1:]] == expected
        assert earns_all(drawn, ["".join(reversed(factors)), *expected])


def test_the_lecture():
    assert earns_all(BURGLARY, [SLIDE, "0.00063"])
    assert verdicts(BURGLARY, [SLIDE, "0.00000000126"]) == ["correct", "no-complement"]


def test_a_wrong_factor_costs_once():
    typed = SLIDE.replace("a|¬b", "a|b")
    assert verdicts(BURGLARY, [typed, "0.590"]) == ["partial", "follow-through"]
    assert verdicts(BURGLARY, [SLIDE, "0.590"]) == ["correct", "wrong"]


def test_a_lazy_product_earns_no_number():
    assert verdicts(BURGLARY, ["P(j|a)", "0.9"]) == ["wrong", "wrong"]


def test_the_tables_do_not_show_the_factors():
    question = render(Document("en", "", word(BURGLARY, "en").question), "txt").decode()
    assert "P(a | …)" in question
    assert question.count("|") == question.count("| …")
