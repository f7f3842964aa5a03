import pytest
from hypothesis import given

from kiai_engine.errors import ModelError
from kiai_engine.learning.current_best import (
    Change,
    Outcome,
    change,
    is_consistent_generalisation,
    is_consistent_specialisation,
    misclassified,
    outcome,
    revisions,
)
from kiai_engine.learning.formula import TRUE, Is, Not, all_of, any_of
from tests.kiai_engine.learning.examples import (
    DOMAINS,
    RESTAURANT,
    every_example,
    formulas,
    table,
    tables,
    truth,
)

H1, H3 = Is("Alt", "T"), Is("Pat", "Some")
H2, H4 = all_of(H1, H3), any_of(H3, all_of(Is("Pat", "Full"), Is("Fri", "T")))


def seen(count, examples=RESTAURANT):
    return examples.with_rows(examples.rows[:count])


def covered(formula):
    return {index for index, example in enumerate(every_example(DOMAINS)) if truth(formula, example)}


@pytest.mark.parametrize(
    ("hypothesis", "wrong"),
    [(H1, [2, 3, 5, 6, 8, 10]), (H2, [3, 4, 6, 8, 12]), (H3, [4, 12]), (H4, [5, 9, 10])],
)
def test_the_examples_that_the_lectures_hypotheses_get_wrong(hypothesis, wrong):
    assert [index + 1 for index in misclassified(hypothesis, RESTAURANT)] == wrong


def test_the_four_outcomes():
    assert [outcome(H1, RESTAURANT, RESTAURANT.rows[index]) for index in (0, 1, 2, 6)] == [
        Outcome.TRUE_POSITIVE,
        Outcome.FALSE_POSITIVE,
        Outcome.FALSE_NEGATIVE,
        Outcome.TRUE_NEGATIVE,
    ]


def test_the_lectures_steps():
    assert is_consistent_specialisation(H1, H2, seen(2))
    assert is_consistent_generalisation(H2, H3, seen(3))
    assert is_consistent_generalisation(H3, H4, seen(4))
    assert H2 in revisions(H1, seen(2))
    assert revisions(H2, seen(3)) == [H3]


def test_a_change_must_be_of_the_right_kind_and_fit_all_that_was_seen():
    assert not is_consistent_specialisation(H1, H3, seen(2))
    assert not is_consistent_specialisation(H1, all_of(H1, Is("Bar", "T")), seen(2))
    assert not is_consistent_generalisation(H2, TRUE, seen(3))
    assert not is_consistent_generalisation(H3, Not(Not(H3)), seen(3))


@given(formulas(), formulas())
def test_change_compares_the_sets_of_covered_examples(old, new):
    before, after = covered(old), covered(new)
    kinds = {Change.EQUIVALENT: after == before, Change.SPECIALISATION: after < before}
    kinds |= {Change.GENERALISATION: after > before, Change.INCOMPARABLE: True}
    assert change(old, new, DOMAINS) is next(kind for kind, applies in kinds.items() if applies)


@given(formulas(), tables(rows=12, consistent=True))
def test_revising_keeps_a_hypothesis_consistent_to_the_end(hypothesis, examples):
    for count, row in enumerate(examples.rows, 1):
        if truth(hypothesis, row) != (row["Y"] == "yes"):
            options = revisions(hypothesis, seen(count, examples))
            for new in options:
                assert all(truth(new, old) == (old["Y"] == "yes") for old in examples.rows[:count])
                wider, narrower = (new, hypothesis) if row["Y"] == "yes" else (hypothesis, new)
                assert covered(narrower) < covered(wider)
            hypothesis = options[0]
    assert misclassified(hypothesis, examples) == []


def test_what_cannot_be_revised_is_named():
    with pytest.raises(ModelError, match="last row and no other"):
        revisions(H1, seen(3))
    with pytest.raises(ModelError, match="rows 1 and 2"):
        revisions(TRUE, table("A Y", "a yes", "a no"))
