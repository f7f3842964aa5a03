"""Marking by the simplest explanation: margins, causes, rounding too far, and what the feedback claims."""

import math
from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

import exercises
from exercises.working.entropy import of_counts
from exercises.working.notation import entry
from grader import search
from grader.causes import NO_CAUSE, Supposing
from grader.ladder import mark
from kiai.audit.students import SimulatedStudent, wrong_operation
from kiai.compose.notes import reasons
from kiai.compose.voice import Voice
from kiai.compose.wording import word
from kiai.render import text
from kiai_engine.bayes.network import FALSE, TRUE, Network, boolean
from kiai_engine.derivation import EXACT
from kiai_engine.exact import Rational
from kiai_engine.exercise import draw, lecture_examples
from kiai_engine.expressions import largest, log2, product, ratio, smallest, total
from kiai_engine.margins import accepted
from kiai_engine.rounding import LOOSE, TIGHT, decimal, fixed
from templates import LANGUAGES
from tests.grader.test_ladder import bayes, single, variant_of, verdicts


def lecture(exercise_id, name):
    return next(x for x in lecture_examples(exercises.load(exercise_id)) if x.lecture == name)


def notes(variant, *answers):
    return [result.note and result.note.code for result in mark(variant, answers)]


def credits(variant, answers):
    return [result.credit() for result in mark(variant, answers)]


def carried_on(variant, known):
    """The answers of a student who gets these steps wrong, and all else right."""
    return SimulatedStudent(variant, Random(0), known=known).roughly(TIGHT, on_the_way=False).answers()


@variant_of
def moves(work):
    """0.627, 0.591 and 0.438, and then -0.04 + 0.9 times the first."""
    utilities = {"A": "0.63", "B": "0.81", "C": "0.42"}
    a, b, c = (work.given(f"U({name})", value) for name, value in utilities.items())
    up = work.step("up", "u", "0.8" * a + "0.1" * b + "0.1" * c, ask=True, slips={"certain": a})
    work.step("left", "l", "0.5" * a + "0.4" * c + "0.108", ask=True)
    work.step("down", "d", "0.2" * a + "0.6" * c + "0.06", ask=True)
    work.step("utility", "v", work.given("R", "-0.04") + work.given(r"\gamma", "0.9") * up, ask=True)


# Other valid routes


def test_a_logarithm_by_way_of_ln_or_log10_is_right():

    assert verdicts(single(log2(3)), "1.099/0.693") == ["rounded"]
    assert verdicts(single(of_counts((3, 5))[0]), "(0.160+0.128)/0.301") == ["rounded"]
    assert verdicts(single(of_counts((3, 5))[0]), "0.974") == ["wrong"]


def test_the_margin_of_an_entropy_is_ten_units():
    variant = single(of_counts((1, 3))[0])
    low, high = variant.parts[0].key.loose
    ends = (low - Rational(11, 1000), low - Rational(10, 1000), high + Rational(10, 1000))
    assert [credits(variant, [fixed(x, 3)])[0] for x in ends] == [0, 1, 1]


def test_a_key_that_is_a_half_keeps_its_margin():
    assert verdicts(single(total(["0.2", "0.2", "0.1"])), "0.499") == ["rounded"]


def test_follow_through_has_a_margin_that_stops_at_a_slip():
    @variant_of
    def variant(work):
        first = work.step("first", "a", ratio(3, 10), ask=True)
        rest = work.given("r", "0.1") * first + work.given("s", "0.2")
        work.step("second", "b", rest + "0.05", ask=True, slips={"other": rest + "0.053"})

    typed = ("0.328", "0.332", "0.327")  # 0.8 leads to 0.33
    assert [verdicts(variant, "0.8", x)[1] for x in typed] == ["follow-through", "other", "wrong"]


def test_a_margin_covers_the_discount_inside_the_sum():
    variant = single(
        "-0.04" + "0.8" * total(ratio(x, 10) * y for x, y in ((8, "0.6"), (1, "0.47"), (1, "0.33")))
    )
    assert variant.parts[0].key.value == Rational("0.408")
    typed = ("0.405", "0.406", "0.409", "0.414")
    assert [verdicts(variant, x)[0] for x in typed] == ["wrong", "rounded", "rounded", "wrong"]


def test_a_small_sum_gets_one_unit_of_margin():
    variant = single(ratio(25, 100) * "0.05" + "0.015")
    typed = ("0.025", "0.026", "0.029", "0.030")
    assert [verdicts(variant, x)[0] for x in typed] == ["wrong", "rounded", "rounded", "wrong"]


def test_an_answer_that_selects_an_accepted_answer_is_accepted():
    @variant_of
    def variant(work):
        new = work.step("update", "q", "-0.2" + ratio(61, 100) * "0.34", ask=True)
        work.step("utility", "u", largest([new, "-0.3"]), ask=True, plain=True)

    assert verdicts(variant, "0.007", "0.007") == ["rounded", "rounded"]
    assert verdicts(variant, "0.007", "-0.3") == ["rounded", "not-the-maximum"]
    assert credits(variant, ["0.0074", "0.007"]) == [1, 0]


def test_after_an_error_any_gap_shows_that_two_numbers_differ():
    @variant_of
    def variant(work):
        work.step("start", "s", ratio(2, 7), ask=True)
        one, other = (work.step("x", "x", ratio(x, 3 * x + x // 5), ask=True) for x in (5, 10))
        work.choose("same", {"yes": "0.005", "no": largest([one - other, other - one])}, if_equal="yes")

    def choices(one, other):
        return [verdicts(variant, "0.286", one, other, typed)[3] for typed in ("yes", "no")]

    assert choices("0.313", "0.315") == ["correct", "follow-through"]
    assert choices("0.313", "0.312") == ["correct", "wrong"]
    assert choices("0.315", "0.315") == ["correct", "wrong"]


def test_the_margin_stops_where_a_slip_begins_and_is_the_range_that_is_stated():
    low, high = accepted(moves, moves.parts[0])
    assert (decimal(low), decimal(high)) == ("0.625", "0.629")
    typed = ("0.624", "0.625", "0.629", "0.630")
    assert [verdicts(moves, x, "", "", "")[0] for x in typed] == ["wrong", "rounded", "rounded", "certain"]


def test_a_product_of_three_gets_no_margin_and_a_longer_one_gets_one_unit():
    three, four = product(["0.6", "0.7", "0.5"]), product(["0.6", "0.7", "0.5", "0.9"])
    assert [verdicts(single(three), x)[0] for x in ("0.210", "0.211")] == ["correct", "wrong"]
    assert [verdicts(single(four), x)[0] for x in ("0.190", "0.191")] == ["rounded", "wrong"]


def test_a_small_product_keeps_its_leading_digits():
    variant = single(ratio(2, 10) * "0.3" * "0.2")
    assert [verdicts(variant, typed)[0] for typed in ("0.011", "0.0109", "0.014")] == [
        "rounded",
        "wrong",
        "wrong",
    ]


# Follow-through along other routes


@pytest.mark.parametrize("seed", range(12))
def test_one_wrong_cell_of_a_grid_leaves_other_cells_with_its_value_alone(seed):
    variant = draw(exercises.load("value-iteration"), seed, {"world": "grid"}).variant
    for place, part in enumerate(variant.parts):
        own = {part.key.step: part.key.value + Rational("0.137")}
        values = Supposing(variant.steps, EXACT, NO_CAUSE, own)
        answers = [TIGHT.text(values[x.key.step]) for x in variant.parts]
        assert [n for n, credit in enumerate(credits(variant, answers)) if credit < 1] == [place]


def test_a_noisy_or_row_may_come_from_the_students_own_earlier_row():
    fever = lecture("noisy-or", "fever").variant
    answers = ("0.17", "0.83", "0.98", "0.94", "0.983")  # 1 − 0.17 · 0.1
    assert verdicts(fever, *answers) == ["wrong", "follow-through", "correct", "correct", "follow-through"]


def test_the_other_prior_may_be_one_minus_the_students_own():
    tennis = lecture("naive-bayes", "tennis").variant
    scores = ("0.6 * 2/9 * 3/9 * 3/9 * 3/9", "0.4 * 3/5 * 1/5 * 4/5 * 3/5")
    assert credits(tennis, ("0.6", "2/9", "1/5", *scores, "no", "")) == [0, 1, 1, 1, 1, 1, 0]


def test_the_level_prior_may_come_from_the_students_own_ratio():
    drawn = (draw(exercises.load("bayes-rule"), seed) for seed in range(30))
    one = next(x for x in drawn if x.variant.parts[-1].name == "level")
    own, other, relative, _ = (part.key.value for part in one.variant.parts)
    values = own, other, 3 * relative, one.params.cause.base_rate / (3 * relative)
    assert credits(one.variant, list(map(TIGHT.text, values))) == [1, 1, 0, 1]


def test_right_scores_leave_no_room_for_another_choice():
    @variant_of
    def variant(work):
        scores = {
            x: work.step(x, x, ratio(n, 1000), ask=True, via=[ratio(n, 1000)])
            for x, n in (("a", 12), ("b", 14))
        }
        work.choose("best", scores)

    assert verdicts(variant, "0.012", "0.014", "a")[2] == "wrong"


def test_yes_or_no_goes_by_the_students_own_numbers():
    assert verdicts(lecture("noisy-or", "wet-grass").variant, "0.81", "no")[1] == "follow-through"


@pytest.mark.parametrize("exercise_id", ["td-update", "q-update", "inference"])
@pytest.mark.parametrize("seed", range(6))
def test_an_error_in_the_very_first_part_costs_only_that_part(exercise_id, seed):
    variant = draw(exercises.load(exercise_id), seed).variant
    place, key = next((n, x.key) for n, x in enumerate(variant.parts) if x.key.kind == "number")
    marks = mark(variant, carried_on(variant, {key.step: key.value * Rational("0.77")}))
    assert [n for n, x in enumerate(marks) if x.credit() < 1 or x.review] == [place]


def test_a_continuation_is_work_only_if_it_uses_the_givens():
    assert verdicts(moves, "0.5", "", "", "0.41")[3] == "follow-through"
    assert mark(bayes, ["0.111", "0.222", "0.333", ""])[2].credit() == 0


def test_a_continuation_that_comes_to_1_is_no_work():
    @variant_of
    def variant(work):
        first = work.step("first", "a", ratio(3, 7), ask=True)
        work.step("second", "b", first / work.given("r", "0.4") / 2, ask=True)

    assert [credits(variant, x)[1] for x in (["0.7", "0.875"], ["0.8", "1"])] == [1, 0]


@variant_of
def sum_of_four(work):
    """0.111, 0.222, 0.333 and 0.444, and their sum."""
    terms = [work.step("term", "t", ratio(111 * n, 1000), ask=True) for n in (1, 2, 3, 4)]
    work.step("sum", "s", total(terms), ask=True)


def test_one_right_number_makes_up_for_two_errors_but_not_for_three():
    assert credits(sum_of_four, ["0.111", "0.58", "0.76", "", "1.895"])[4] == 1
    result = mark(sum_of_four, ["0.111", "0.58", "0.76", "0.17", "1.621"])[4]
    assert (result.credit(), result.review) == (0, "follow-through-refused")


@pytest.mark.parametrize(("typed", "credit"), [("0.242", 1), ("0.284", 1), ("0.731", 0)])
def test_a_slip_of_the_pen_in_the_only_number_is_work(typed, credit):
    @variant_of
    def variant(work):
        work.choose("best", {"a": work.step("a", "a", ratio(224, 1000), ask=True), "b": ratio(23, 100)})

    assert credits(variant, [typed, "a"]) == [0, credit]


def test_a_1_that_is_the_key_rounded_too_far_may_be_carried_on():
    @variant_of
    def variant(work):
        before = work.step("before", "h", ratio(971, 1000), ask=True)
        work.step("gain", "g", before - work.given("r", "0.714"), ask=True)

    assert credits(variant, ["1.0", "0.286"]) == [0.5, 1]


# Misreads and miscounts


def test_a_given_that_is_misread_throughout_costs_one_part_and_is_named():
    marks = mark(moves, ["0.411", "0.456", "0.384", "0.330"])
    assert [x.credit() for x in marks] == [0, 1, 1, 1]
    assert marks[0].note.facts == {"given": "U(A)", "used": "0.36", "printed": "0.63", "confirmed": "yes"}
    assert [x.note.code for x in marks] == ["misread", "same-cause", "same-cause", "follows-from"]


def test_a_given_is_misread_without_another_that_has_its_value():
    @variant_of
    def variant(work):
        a, b = work.given("U(A)", "0.63"), work.given("U(B)", "0.63")
        for weight in ("0.9", "0.7", "0.2"):
            work.step("x", "x", smallest([weight * a + "0.3" * b, 5]), ask=True)

    assert credits(variant, [f"{x} * 0.36 + 0.189" for x in ("0.9", "0.7", "0.2")]) == [0, 1, 1]


def test_any_other_value_for_a_given_counts_when_the_other_answers_confirm_it():
    assert credits(moves, ["0.299", "0.386", "0.356", "0.229"]) == [0, 1, 1, 1]  # 0.22
    assert credits(moves, ["0.299", "0.486", "0.256", ""]) == [0, 0, 0, 0]


def test_a_misread_that_one_answer_alone_suggests_is_not_stated_as_sure():
    result = mark(moves, ["0.627", "0.591", "0.438", "0.2735"])[3]
    assert (result.credit(), result.note.facts["used"], result.note.facts["confirmed"]) == (0, "0.5", "")


def test_a_choice_follows_from_a_misread_that_shows_in_one_number():
    @variant_of
    def variant(work):
        down = work.given("Q(down)", "0.58")
        right = work.step("new", "q", work.given("Q(right)", "0.7") * "0.91", ask=True)
        work.step("utility", "u", largest([right, down]), ask=True)
        work.choose("best", {"right": right, "down": down})

    assert credits(variant, ["0.637", "0.85", "down"]) == [1, 0, 1]
    assert credits(variant, ["0.637", "0.637", "down"]) == [1, 1, 0]


def test_a_complement_is_misread_with_its_table_entry():
    network = Network([boolean("A", "", ["0.27"]), boolean("B", "A", ["0.8", "0.4"])])

    @variant_of
    def variant(work):
        for a, b in ((TRUE, TRUE), (FALSE, TRUE), (FALSE, FALSE)):
            event = {"A": a, "B": b}
            work.step("entry", "x", entry(network, "A", event) * entry(network, "B", event), ask=True)

    marks = mark(variant, ["0.72 * 0.8", "0.28 * 0.4", "0.28 * 0.6"])
    assert [x.credit() for x in marks] == [0, 1, 1]
    assert (marks[0].note.facts["given"], marks[0].note.facts["used"]) == ("P(a)", "0.72")


def test_a_given_with_one_decimal_may_be_taken_for_one_with_two():
    @variant_of
    def variant(work):
        reward = work.given("R(s)", "-0.1")
        for utility in ("0.45", "0.71", "0.93"):
            work.step("utility", "u", reward + ratio(9, 10) * utility, ask=True)

    marks = mark(variant, ["0.365", "0.599", "0.797"])
    assert [x.credit() for x in marks] == [0, 1, 1]
    assert marks[0].note.facts["used"] == "-0.04"


def test_a_reward_is_one_given_by_its_state_and_in_the_rule():
    @variant_of
    def variant(work):
        work.step("utility", "u", work.given("R(top)", 8) + ratio(9, 10) * "1.37", ask=True)
        work.step("q", "q", work.given("R(s)", 8) + ratio(9, 10) * "2.71", ask=True)

    assert notes(variant, "7.233", "8.439") == ["misread", "same-cause"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_two_rows_of_a_table_that_change_places_cost_one_part(language):
    rows = ["0.85", "0.65", "0.3", "0.2"]
    network = Network([boolean("W", "", ["0.4"]), boolean("D", "", ["0.2"]), boolean("B", "WD", rows)])

    @variant_of
    def variant(work):
        for w in (TRUE, FALSE):
            events = [{"W": w, "D": d, "B": TRUE} for d in (TRUE, FALSE)]
            work.step(
                "b", "x", total(entry(network, "D", x) * entry(network, "B", x) for x in events), ask=True
            )

    marks = mark(variant, ["0.2 * 0.85 + 0.8 * 0.3", "0.2 * 0.65 + 0.8 * 0.2"])
    assert [(x.credit(), x.note.code) for x in marks] == [(0, "interchanged"), (1, "same-cause")]
    said = reasons(marks[0], word(lecture("q-update", "four-by-three"), language), Voice(language))
    assert "P(b | w, ¬d)" in text.line(" ".join(said))


@pytest.mark.parametrize(
    "answers",
    [
        # The first day on which tennis was played is taken for one on which it was not.
        ("8/14", "2/8", "1/6", "8/14 * 2/8 * 3/8 * 2/8 * 3/8", "6/14 * 3/6 * 1/6 * 5/6 * 3/6"),
        # Only the classes are counted wrongly, as 10 and 4.
        ("10/14", "2/10", "1/4", "10/14 * 2/10 * 3/10 * 3/10 * 3/10", "4/14 * 3/4 * 1/4 * 4/4 * 3/4"),
    ],
)
def test_an_example_in_the_wrong_class_costs_one_part(answers):
    tennis = lecture("naive-bayes", "tennis").variant
    assert credits(tennis, (*answers, "no", "")) == [0, 1, 1, 1, 1, 1, 0]


def test_a_wrong_value_that_is_not_asked_costs_once():
    @variant_of
    def variant(work):
        hidden = work.step("hidden", "h", ratio(3, 7))
        for times in ("0.9", "1.7", "2.3"):
            work.step("part", "x", hidden * times, ask=True)

    assert notes(variant, "0.468", "0.884", "1.196") == ["hidden-error", "same-cause", "same-cause"]
    assert credits(variant, ["0.468", "0.784", "1.396"]) == [0, 0, 0]


def test_a_miscount_that_makes_a_branch_pure_costs_that_part():
    drawn = (draw(exercises.load("gain"), seed).variant for seed in range(40))
    one_in_three = Rational("0.9183")
    variant, place = next(
        (x, n) for x in drawn for n in (1, 2) if TIGHT.nearest(x.parts[n].key.value) == one_in_three
    )
    marks = mark(variant, carried_on(variant, {variant.parts[place].key.step: Rational(0)}))
    assert [(n, x.note.code) for n, x in enumerate(marks) if x.credit() < 1 or x.review] == [
        (place, "miscounted")
    ]
    beside_another_error = [x.typed for x in marks]
    beside_another_error[-2] = "0.0123"
    assert "follow-through-refused" in [x.review for x in mark(variant, beside_another_error)]


def gain_answers(drawn, rows):
    """What a student finds who counts these rows, worked out apart from the derivation."""

    def entropy(some):
        classes = Counter(row[drawn.params.table.target] for row in some).values()
        return sum(n / len(some) * math.log2(len(some) / n) for n in classes)

    def branch(attribute, value):
        return entropy([row for row in rows if row[attribute] == value])

    def after(attribute):
        sizes = Counter(row[attribute] for row in rows)
        return sum(n / len(rows) * branch(attribute, value) for value, n in sizes.items())

    focus, *_ = compared = drawn.params.compared
    asked = [x.facts["value"] for x in drawn.work.lines if x.ask and x.name == "branch"]
    branches = [branch(focus, value) for value in asked]
    gains = {name: entropy(rows) - after(name) for name in compared}
    numbers = entropy(rows), *branches, after(focus), *gains.values()
    return [*(f"{x:.4f}" for x in numbers), max(gains, key=gains.get)]


@pytest.mark.parametrize("seed", [*range(4), 381])  # in the last, one such row looks like two slips
def test_a_row_counted_twice_or_from_outside_the_node_costs_one_part(seed):
    drawn = draw(exercises.load("gain"), seed, {"node": "below"})
    for extra in drawn.params.table.rows:
        earned = credits(drawn.variant, gain_answers(drawn, [*drawn.params.examples.rows, extra]))
        assert sorted(earned)[1:] == [1] * (len(earned) - 1), extra


def test_a_wrong_value_that_is_used_again_for_the_same_sum_costs_once():
    @variant_of
    def variant(work):
        chance = work.given("p", "0.7")
        work.step("other", "y", chance * "0.93", ask=True)
        for _ in range(2):
            work.step("same", "x", chance * "8.3" + "0.115", ask=True)

    assert credits(variant, ["0.651", "5.825", "5.825"]) == [1, 0, 1]
    assert credits(variant, ["0.651", "5.825", "4.317"]) == [1, 0, 0]
    assert credits(variant, ["0.651", "1", "1"]) == [1, 0, 0]
    assert credits(variant, ["3.7", "3.7", "3.7"]) == [0, 0, 0]


def test_no_remark_supposes_a_probability_of_seven():
    @variant_of
    def variant(work):
        work.step("x", "x", work.given("P(h|m)", "0.7") * work.given("P(m)", "0.0002"), ask=True)

    assert mark(variant, ["0.0014"])[0].note.facts["used"] == "0.002"


def test_an_entropy_of_1_is_not_called_rounded():

    assert verdicts(single(of_counts((1, 3))[0]), "1") == ["wrong"]


# Rounding too far


def test_rounding_too_far_costs_half_a_part_once():
    assert credits(moves, ["0.627", "0.591", "0.438", "0.52"]) == [1, 1, 1, 0.5]
    assert sum(credits(bayes, ["0.24", "0.21", "0.45", "0.53"])) == 3.5


def test_rounding_at_every_step_costs_the_same():
    @variant_of
    def variant(work):
        for a, b in (("0.35", "0.45"), ("0.15", "0.55"), ("0.25", "0.65")):
            work.step("x", "x", total([ratio(1, 2) * a] * 2 + [ratio(1, 2) * b] * 2) + "0.003", ask=True)

    assert notes(variant, "0.82", "0.72", "0.92") == ["rough", "coarse-again", "coarse-again"]
    assert sum(credits(variant, ["0.82", "0.72", "0.92"])) == 2.5
    assert sum(credits(variant, ["0.82", "0.37", "0.16"])) == 0


@pytest.mark.parametrize("seed", [0, 22, 81, 109, 218])
def test_a_half_everywhere_is_taken_for_neither_rounding_nor_a_miscount(seed):
    variant = draw(exercises.load("gini"), seed).variant
    assert not any(credits(variant, ["0.5" if x.is_computed else "" for x in variant.parts]))


def test_the_key_to_two_decimals_is_not_accused_of_a_slip_that_gives_the_same():
    (result, *_) = mark(moves, ["0.63", "0.591", "0.438", ""])
    assert (result.verdict, result.slip) == ("coarse", None)


def test_two_decimals_are_no_way_round_the_guard_on_0_and_1():
    assert credits(moves, ["1", "0", "0", "0.86"]) == [0, 0, 0, 0]


# What is said


@pytest.mark.parametrize(
    ("answers", "place", "code"),
    [
        (("0.42", "", "", ""), 0, "digits-swapped"),
        (("-0.24", "", "", ""), 0, "sign"),
        (("0.24", "0.21", "0.45", "0.933"), 3, "digit-off"),
        (("0.24", "0.21", "0.45", "0.117"), 3, "first-error"),
        (("0.24", "0.21", "0.45", "1.875"), 3, "cannot-be-above"),
        (("0.24", "0.21", "-0.031", ""), 2, "cannot-be-below"),
    ],
)
def test_a_remark_says_what_is_sure(answers, place, code):
    assert notes(bayes, *answers)[place] == code


def test_follow_through_names_the_part_with_the_first_error():
    assert mark(bayes, ["0.24", "0.26", "0.5", "0.48"])[3].note.facts == {"part": "b"}


def test_a_slip_that_one_wrong_digit_also_gives_is_only_probable():
    assert notes(single(ratio(486, 1000), slips={"other": "0.496"}), "0.496") == ["probably"]
    assert notes(single(ratio(486, 1000), slips={"other": "0.731"}), "0.731") == [None]


def test_a_slip_that_an_unseen_error_also_gives_is_only_probable():
    @variant_of
    def maxima(work):
        for scale in ("0.7", "0.9"):
            work.step("best", "u", largest([ratio(4, 7) * scale, ratio(3, 7) * scale]), ask=True)

    @variant_of
    def count(work):
        work.count("numbers", "n", product([2, 12, 32]), ask=True, slips={"every-column": 1536})

    def choice(is_shown):
        @variant_of
        def variant(work):
            scores = {x: work.step(x, x, ratio(n, 7), ask=is_shown) for x, n in (("a", 5), ("b", 2))}
            work.choose("best", scores, slips={"lowest": "b"})

        return notes(variant, *["5/7", "2/7"][: 2 * is_shown], "b")[-1]

    assert notes(maxima, "0.300", "0.3857") == ["probably", "probably"]
    assert notes(count, "1536") == ["probably"]
    assert (choice(is_shown=False), choice(is_shown=True)) == ("probably", None)


def test_a_0_that_follows_from_an_earlier_0_is_no_slip():
    assert verdicts(bayes, "0", "0.21", "0.21", "0")[3] == "wrong"


@pytest.mark.parametrize(("language", "action"), [("en", "right"), ("nl", "rechts")])
def test_the_feedback_names_a_misread_given_in_the_students_language(language, action):
    drawn = lecture("q-update", "four-by-three")
    result = mark(drawn.variant, ["0.8", "0.68", "0.856", "", ""])[2]  # 0.9 for 0.5
    said = text.line(" ".join(reasons(result, word(drawn, language), Voice(language))))
    assert [piece for piece in (action, "0.9", "0.5") if piece not in said] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_remark_has_its_words(language):
    wording = word(lecture("q-update", "four-by-three"), language)
    sheets = [
        (bayes, ["0.42", "-0.21", "7", "0.06"]),
        (bayes, ["0.24", "0.21", "0.45", "0.117"]),
        (moves, ["0.411", "0.456", "0.384", "0.330"]),
        (moves, ["0.64", "0.60", "0.45", "0.54"]),
    ]
    noted = [x for variant, answers in sheets for x in mark(variant, answers) if x.note]
    assert len({x.note.code for x in noted}) >= 8
    assert all(reasons(x, wording, Voice(language)) for x in noted)


# The bound on the search


@pytest.mark.parametrize("zeros", [19, 20, 21, 57, 900])
def test_a_tiny_answer_keeps_two_figures(zeros):
    assert [LOOSE.places(Rational(digits, 10**zeros)) for digits in (9, 10, 99)] == [zeros + 1, zeros, zeros]


def test_a_failure_of_the_search_sends_the_wrong_answers_to_a_person(monkeypatch):
    monkeypatch.setattr(search, "sources", lambda *_: 1 / 0)
    assert [x.review for x in mark(moves, ["0.627", "0.123", "", ""])] == [None, "grader-failed", None, None]


def test_the_search_is_bounded_by_a_count(monkeypatch):
    @variant_of
    def variant(work):
        givens = [work.given(f"p_{n}", Rational(1001 + 37 * n, 10_000)) for n in range(200)]
        for power in (2, 3, 4):
            work.step("x", "x", total(x**power for x in givens), ask=True)

    calls, value = [], search._Search._value
    monkeypatch.setattr(search._Search, "_value", lambda *arguments: calls.append(0) or value(*arguments))
    assert credits(variant, ["1.234", "2.345", "3.456"]) == [0, 0, 0]
    assert 0 < len(calls) < 2000


@pytest.mark.parametrize("typed", ["10^299", "-10^299", "10^-299", "1e-900", "1/3^200", "0.000000000001"])
def test_extreme_numbers_are_just_wrong(typed):
    assert {x.verdict for x in mark(moves, [typed] * 4)[:3]} == {"wrong"}


@pytest.mark.parametrize("exercise_id", ["gain", "inference", "bellman"])
def test_without_remarks_only_the_notes_differ(exercise_id):
    variant, rng = draw(exercises.load(exercise_id), 0).variant, Random(0)
    for _ in range(30):
        answers = SimulatedStudent(variant, rng, wrong_operation(variant, rng)).answers()
        full, bare = ([replace(x, note=None) for x in mark(variant, answers, on)] for on in (True, False))
        assert full == bare


def test_without_remarks_a_cause_still_costs_once():
    marks = mark(moves, ["0.411", "0.456", "0.384", "0.330"], remarks=False)
    assert [x.credit() for x in marks] == [0, 1, 1, 1]


def test_without_remarks_a_lone_error_is_not_searched(monkeypatch):
    monkeypatch.setattr(search, "sources", lambda *_: 1 / 0)
    assert not any(x.review for x in mark(moves, ["0.627", "0.123", "", ""], remarks=False))
