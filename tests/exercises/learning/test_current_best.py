"""The exercise `current-best`."""

import pytest

from exercises.learning.current_best import EXERCISE
from grader.ladder import mark
from grader.marks import Verdict
from kiai_engine.exact import HALF
from kiai_engine.exercise import draw, lecture_examples
from kiai_engine.learning.formula import Not, all_of, any_of, conjunction, text
from tests.kiai_engine.learning.examples import every_example, truth

[LECTURE] = (drawn.variant for drawn in lecture_examples(EXERCISE))
FN = "false negative"


def kind(hypothesis, row, target):
    says = truth(hypothesis, row)
    return f"{says == (row[target] == 'yes')} {'positive' if says else 'negative'}"


def patched(hypothesis, rows, table):
    """The least revision there is: an exception for the one example that is wrong."""
    [row] = (row for row in rows if kind(hypothesis, row, table.target).startswith("False"))
    just_that = conjunction((name, row[name]) for name in table.attributes)
    return row, all_of(hypothesis, Not(just_that)) if truth(hypothesis, row) else any_of(
        hypothesis, just_that
    )


@pytest.mark.parametrize("seed", range(30))
def test_other_revisions_than_ours_earn_full_marks(seed):
    drawn = draw(EXERCISE, seed)
    table, (first, *ours) = drawn.params.table, drawn.params.hypotheses
    row, second = patched(first, table.rows[:6], table)
    answers = [str(table.rows.index(row) + 1), kind(first, row, table.target), text(second)]
    answers += [kind(second, row, table.target) for row in table.rows[6:]]
    results = mark(drawn.variant, [*answers, text(patched(second, table.rows, table)[1])])
    assert {result.verdict for result in results} == {Verdict.CORRECT}

    covers = [{n for n, x in enumerate(every_example(table.inputs)) if truth(h, x)} for h in (first, *ours)]
    assert covers[0] > covers[1] < covers[2] or covers[0] < covers[1] > covers[2]
    assert all(truth(ours[1], row) == table.is_positive(row) for row in table.rows)


def test_the_lectures_hypotheses():
    head = "∀x WillWait(x) ⇔ "
    answers = ["2", "false positive", head + "Alt(x) ∧ Pat(x, Some)", FN, head + "Pat(x, Some)", FN]
    results = mark(LECTURE, [*answers, head + "Pat(x, Some) ∨ (Pat(x, Full) ∧ Fri(x))"])
    assert {result.verdict for result in results} == {Verdict.CORRECT}


def test_a_later_revision_is_held_to_the_students_own_hypothesis():
    def third(second, typed):
        return mark(LECTURE, ["", "", second, "", typed, "", ""])[4]

    assert third("Alt & Res", "Alt & Res | Bar").verdict is Verdict.CORRECT
    assert third("Alt & Res", "Alt & Pat=Some | Bar").credit() == HALF
    assert third("Res", "Res | Bar").verdict is Verdict.FOLLOW_THROUGH
    assert third("Alt & Res", "Alt & Res").credit() == 0


def test_an_own_hypothesis_that_already_fits_may_stay():
    own = "Alt & Res | Bar | Fri"
    results = mark(LECTURE, ["2", "false positive", "Alt & Res", FN, own, "true positive", own])
    assert {result.verdict for result in results} == {Verdict.CORRECT}


@pytest.mark.parametrize(
    ("typed", "slip"),
    [
        ("Alt", "hypothesis-unchanged"),
        ("Alt or Hun", "wrong-direction"),
        ("Alt and Bar", "earlier-forgotten"),
        ("Pat = Some", "started-afresh"),
    ],
)
def test_slips_are_named(typed, slip):
    results = mark(LECTURE, ["2", FN, typed, "", "", "", ""])
    assert (results[1].slip, results[2].slip) == ("false-swapped", slip)


@pytest.mark.parametrize("name", ["H2", "H₂", "H_{2}"])
def test_a_revision_may_name_the_students_own_earlier_one(name):
    drawn = draw(EXERCISE, 1, {"change": "specialise"})
    table, answers = drawn.params.table, [part.key.answer() for part in drawn.variant.parts]
    _, own = patched(drawn.params.hypotheses[0], table.rows[:6], table)
    row, _ = patched(own, table.rows, table)
    answers[2] = text(own, table.domains)
    answers[-1] = f"{name} or {text(conjunction((x, row[x]) for x in table.attributes), table.domains)}"
    assert mark(drawn.variant, answers)[-1].verdict is Verdict.CORRECT
    answers[2] = ""
    assert mark(drawn.variant, answers)[-1].verdict is Verdict.UNREADABLE
