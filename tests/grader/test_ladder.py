"""The ladder and the guards on follow-through, on derivations that are small enough to check by hand."""

import pytest

from grader import ladder
from grader.ladder import mark
from kiai_engine.derivation import PROBABILITY
from kiai_engine.expressions import largest, op, ratio
from kiai_engine.freezing import freeze
from kiai_engine.keys.open import OpenKey
from kiai_engine.keys.sets import SetKey, outcomes
from kiai_engine.variant import Basis
from kiai_engine.work import Work


def variant_of(solve):
    work = Work()
    solve(work)
    return freeze("test", work, filtered=False)


def single(expr, **options):
    return variant_of(lambda work: work.step("x", "x", expr, ask=True, **options))


def verdicts(variant, *answers):
    return [result.slip or result.verdict.value for result in mark(variant, answers)]


@variant_of
def bayes(work):
    """0.24, 0.21, 0.45 and 0.5333."""
    prior, hit, alarm = work.given("p", "0.3"), work.given("h", "0.8"), work.given("f", "0.3")
    options = {"ask": True, "within": PROBABILITY}
    one = work.step("one", "a", hit * prior, slips={"no-prior": hit}, **options)
    other = work.step("other", "b", alarm * (1 - prior), slips={"no-prior": alarm}, **options)
    both = work.step("both", "c", one + other, **options)
    work.step("result", "d", one / both, slips={"not-normalised": one}, **options)


@pytest.mark.parametrize(
    ("typed", "verdict", "credit"),
    [
        ("", "blank", 0),
        ("  ", "blank", 0),
        ("0.9 or 0.918", "unreadable", 0),
        ("67/73", "correct", 1),
        ("0.91781", "correct", 1),
        ("0.9178", "correct", 1),
        ("0.9179", "correct", 1),
        ("91.78%", "correct", 1),
        ("0.918", "rounded", 1),
        ("0.917", "rounded", 1),
        ("0.9169", "wrong", 0),
        ("0.9181", "wrong", 0),
        ("0.92", "coarse", 0.5),
        ("92%", "coarse", 0.5),
        ("0.920", "wrong", 0),
        ("0.91", "wrong", 0),
        ("0.9", "coarse", 0),
        ("1", "wrong", 0),
        ("23/25", "wrong", 0),
        ("1" * 501, "unreadable", 0),
        ("(" * 51 + "1" + ")" * 51, "unreadable", 0),
    ],
)
def test_the_ladder_for_67_over_73(typed, verdict, credit):
    (result,) = mark(single(ratio(67, 73)), [typed])
    assert (result.verdict, result.credit(), result.typed) == (verdict, credit, typed)
    assert (result.review == "unreadable") == (verdict == "unreadable")


@pytest.mark.parametrize(
    ("typed", "credit"), [("0", 0), ("0.0005", 0), ("0.00006", 1), ("6e-05", 1), ("0.000062", 0)]
)
def test_a_tiny_key_is_not_equal_to_other_tiny_numbers(typed, credit):
    assert mark(single(ratio(6013, 10**8)), [typed])[0].credit() == credit


def test_either_neighbour_of_an_exact_half_is_the_key_rounded():
    variant = single(ratio(285, 1000))
    assert [verdicts(variant, typed) for typed in ("0.28", "0.29", "0.27")] == [
        ["coarse"],
        ["coarse"],
        ["wrong"],
    ]


@pytest.mark.parametrize(("key", "typed"), [(3, "0.1*3"), (1, "1-0.9"), (3, "0,3"), (3, "0.30000")])
def test_arithmetic_is_exact(key, typed):
    assert verdicts(single(ratio(key, 10)), typed) == ["correct"]


def test_a_key_on_the_grid_has_no_margin():
    assert [verdicts(single(ratio(3, 10)), typed) for typed in ("0.301", "0.299", "0.3001")] == [
        ["wrong"]
    ] * 3


def test_a_missing_percent_sign_is_pointed_out():
    (result,) = mark(single(ratio(284, 1000)), ["28.4"])
    assert (result.verdict, result.note.code, result.read_as) == ("wrong", "percent-sign", "28.4")


def test_a_slip_outside_its_tight_band_is_only_probable():
    variant = single(ratio(1, 3), slips={"doubled": ratio(2, 3)})
    notes = [mark(variant, [typed])[0].note for typed in ("0.6667", "0.666")]
    assert (notes[0], notes[1].code) == (None, "probably")
    assert verdicts(variant, "0.665") == ["wrong"]


def test_of_two_slips_that_fit_the_nearest_wins():
    variant = single(ratio(1, 3), slips={"low": ratio(70011, 100000), "high": ratio(70089, 100000)})
    assert [verdicts(variant, typed) for typed in ("0.7003", "0.7007")] == [["low"], ["high"]]


def test_two_decimals_go_before_a_slip_and_so_does_the_key():
    assert verdicts(single(ratio(2, 3), slips={"near": ratio(67, 100)}), "0.67") == ["coarse"]
    assert verdicts(single(ratio(17, 3), slips={"near": ratio(57, 10)}), "5.7") == ["near"]
    assert verdicts(single(ratio(2, 3), slips={"same": ratio(4, 6)}), "0.667") == ["rounded"]


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        # A wrong value costs once.
        (("0.24", "0.26", "0.5", "0.48"), ("correct", "wrong", "follow-through", "follow-through")),
        # A slip that is made again costs again.
        (("0.8", "0.3", "1.1", "0.727"), ("no-prior", "no-prior", "follow-through", "follow-through")),
        # A second mistake on top of the first.
        (("0.24", "0.25", "0.49", "0.6"), ("correct", "wrong", "follow-through", "wrong")),
        (("0.8", "0.21", "1.01", "0.8"), ("no-prior", "correct", "follow-through", "not-normalised")),
        # A blank part is recomputed from the answers before it, and so is an unreadable one.
        (("0.24", "0.25", "", "0.490"), ("correct", "wrong", "blank", "follow-through")),
        (("0.24", "0.25", "[picture]", "0.490"), ("correct", "wrong", "unreadable", "follow-through")),
        # The key is right whatever came before.
        (("0.24", "0.25", "0.45", "0.533"), ("correct", "wrong", "correct", "rounded")),
        # An earlier answer stands for one unit of the third decimal either way, and no more.
        (("0.24", "0.25", "0.492", ""), ("correct", "wrong", "follow-through", "blank")),
        (("0.24", "0.25", "0.493", ""), ("correct", "wrong", "wrong", "blank")),
        (("0.2400", "0.2500", "0.492", ""), ("correct", "wrong", "wrong", "blank")),
        # What follows from it may be rounded or cut off on the loose grid.
        (("0.24", "0.25", "0.49", "0.486"), ("correct", "wrong", "follow-through", "follow-through")),
        (("0.24", "0.25", "0.49", "0.493"), ("correct", "wrong", "follow-through", "follow-through")),
        (("0.24", "0.25", "0.49", "0.485"), ("correct", "wrong", "follow-through", "wrong")),
        # Right answers give no extra room.
        (("0.24", "0.21", "0.451", ""), ("correct", "correct", "wrong", "blank")),
        # A value that cannot be is one error too, and so is one that happens to lead to 1.
        (("0.24", "1.3", "1.54", "0.156"), ("correct", "wrong", "follow-through", "follow-through")),
        (("0.24", "-0.1", "0.14", "1.714"), ("correct", "wrong", "follow-through", "follow-through")),
        (("0.24", "0.76", "1", ""), ("correct", "wrong", "follow-through", "blank")),
        # Carried on correctly, with too few digits.
        (("0.24", "0.31", "0.55", "0.44"), ("correct", "wrong", "follow-through", "coarse")),
    ],
)
def test_follow_through(answers, expected):
    assert verdicts(bayes, *answers) == list(expected)
    assert all(result.review in (None, "unreadable") for result in mark(bayes, answers))


@pytest.mark.parametrize(
    ("answers", "refused"),
    [
        pytest.param(("0.24", "0", "0.241", ""), 2, id="a wrong 0"),
        pytest.param(("0.24", "1", "1.24", ""), 2, id="a wrong 1"),
        pytest.param(("0.24", "1", "1.24", "0.194"), 3, id="carried on from a wrong 1"),
        pytest.param(("0.11", "0.22", "0.33", ""), 2, id="no part shows work"),
        pytest.param(("0.11", "0.22", "0.45", "0.244"), 3, id="a key from wrong inputs is no work"),
    ],
)
def test_follow_through_that_is_refused_goes_to_review(answers, refused):
    result = mark(bayes, answers)[refused]
    assert (result.credit(), result.review) == (0, "follow-through-refused")
    assert result.note.code == "follow-through-refused"


def test_work_that_is_shown_later_counts_too():
    @variant_of
    def variant(work):
        first = work.step("first", "a", ratio(1, 3), ask=True)
        work.step("second", "b", first * 2, ask=True)
        work.step("third", "c", ratio(2, 7), ask=True)
        work.step("pure", "d", ratio(0, 4), ask=True, plain=True)

    assert verdicts(variant, "0.4", "0.8", "2/7", "")[1] == "follow-through"
    assert verdicts(variant, "0.4", "0.8", "0.29", "")[1] == "follow-through"
    assert verdicts(variant, "0.4", "0.8", "0.3", "")[1] == "wrong"
    assert verdicts(variant, "0.4", "0.8", "", "0")[1] == "wrong"


def test_values_that_make_a_step_all_noise_count_exactly_as_typed():
    @variant_of
    def variant(work):
        work.step("anchor", "a", ratio(2, 7), ask=True)
        share = work.step("share", "b", ratio(1, 3), ask=True)
        work.step("odds", "c", ratio(1, 1000) / (1 - share), ask=True)

    assert [verdicts(variant, "2/7", "0.998", x)[2] for x in ("0.7", "0.5")] == ["wrong", "follow-through"]


def test_a_quotient_of_two_values_with_two_figures_still_follows_through():
    assert verdicts(bayes, "0.011", "0.21", "0.015", "0.733")[3] == "follow-through"


def test_a_slip_in_a_hidden_step_costs_once():
    @variant_of
    def variant(work):
        hidden = work.step("hidden", "h", ratio(3, 10), slips={"flipped": ratio(7, 10)})
        work.step("first", "a", hidden * 2, ask=True)
        work.step("second", "b", hidden * 3, ask=True)

    assert verdicts(variant, "1.4", "2.1") == ["flipped", "follow-through"]
    assert verdicts(variant, "0.6", "2.1") == ["correct", "flipped"]


def test_another_route_follows_through_but_what_lies_between_does_not():
    @variant_of
    def variant(work):
        yes = work.step("yes", "a", ratio(3, 10), ask=True)
        no = work.step("no", "b", ratio(7, 10), ask=True)
        work.step("third", "c", no / 3, also=[(1 - yes) / 3], ask=True)

    assert [verdicts(variant, "0.4", "0.7", x)[2] for x in ("0.200", "0.216", "0.233")] == [
        "follow-through",
        "wrong",
        "rounded",
    ]


@variant_of
def actions(work):
    work.names({"up": "omhoog", "left": "links", "down": "omlaag"})
    scores = {x: work.step(x, x, ratio(n, 10), ask=True) for x, n in (("up", 7), ("left", 7), ("down", 2))}
    work.choose("best", scores, slips={"lowest": "down"})
    work.step("value", "v", largest(scores.values()), ask=True)


@pytest.mark.parametrize(
    "typed",
    ["up", "LEFT", "Omhoog", " links. ", "↑", "U", "up or left", "π(s) = up", "up (↑)", "the action up"],
)
def test_every_tied_winner_is_right_in_any_spelling(typed):
    assert verdicts(actions, "", "", "", typed, "")[3] == "correct"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("omlaag", "lowest"),
        ("up or down", "wrong"),
        ("not up", "unreadable"),
        ("down up", "unreadable"),
        ("upp", "unreadable"),
        ("down = up", "unreadable"),
        (",", "unreadable"),
    ],
)
def test_a_choice_is_never_picked_out_of_a_longer_text(typed, expected):
    assert verdicts(actions, "", "", "", typed, "")[3] == expected


@pytest.mark.parametrize(
    ("options", "typed", "expected"),
    [
        ("CAB", "C. Een continu attribuut", "unreadable"),
        ("CAB", "c) A continuous attribute, or a number", "unreadable"),
        ("CAB", "C: Op Etiket, want die gain is hoger.", "unreadable"),
        ("CAB", "C: dat volgt uit de definitie.", "correct"),
        ("CAB", "A. That follows from the lecture", "wrong"),
        ("CAB", "antwoord C", "correct"),
        ("CAB", "A. Ruis in de voorbeelden", "unreadable"),
        ("CAB", "C. of B.", "wrong"),
        ("CAB", "C. or else A", "unreadable"),
        ("CAB", "C. nee, toch b", "unreadable"),
        ("312", "X3", "correct"),
        ("312", "nr. 3", "correct"),
        (("36", "50"), "drempel 36", "correct"),
        (("Weer", "Wind"), "de stump op Weer", "correct"),
        (("Weer", "Wind"), "Weer, want de gain is hoger dan die van Wind", "unreadable"),
        (("Weer", "Wind"), "Wind (because Weer has less gain)", "unreadable"),
        (("Weer", "Wind"), "Weer, want de gain is het hoogst", "correct"),
        (("Weer", "Wind"), "niet Weer, want de gain is laag", "unreadable"),
        (("higher", "lower"), "groter", "correct"),
        (("undecided", "yes"), "onbekend", "correct"),
        (("true positive", "false positive"), "true positief", "correct"),
    ],
)
def test_a_choice_may_come_with_its_words_or_a_reason(options, typed, expected):
    variant = variant_of(lambda work: work.pick("x", sorted(options), options[0]))
    assert verdicts(variant, typed) == [expected]


@pytest.mark.parametrize(
    ("options", "typed", "expected"),
    [
        (("yes", "no"), "ja, want er is geen lus", "unreadable"),
        (("yes", "no"), "no because yes would need a path", "unreadable"),
        (("diagnostic", "causal"), "Diagnostische inferentie", "correct"),
        (("intercausal", "causal"), "explaining away", "correct"),
        ("BAC", "antwoord B", "correct"),
        ("BAC", "B. No, a table does not match the arrows.", "unreadable"),
        ("BAC", "B. Or else C.", "unreadable"),
    ],
)
def test_a_choice_with_its_reason_or_its_text(options, typed, expected):
    variant = variant_of(lambda work: work.pick("choice", options, options[0]))
    assert verdicts(variant, typed) == [expected]


def test_a_choice_and_a_maximum_follow_the_students_own_numbers():
    assert verdicts(actions, "0.7", "0.7", "0.9", "down", "0.9")[3:] == ["follow-through"] * 2
    assert verdicts(actions, "0.7", "0.7", "0.6", "down", "0.6")[3:] == ["lowest", "not-the-maximum"]
    assert mark(actions, ["0.7", "0.7", "1", "down", ""])[3].review == "follow-through-refused"


def test_the_lowest_score_can_be_the_best():
    @variant_of
    def variant(work):
        work.choose(
            "best", {x: work.step(x, x, ratio(n, 10), ask=True) for x, n in (("a", 2), ("b", 4))}, lowest=True
        )

    assert verdicts(variant, "0.2", "0.4", "a")[2] == "correct"
    assert verdicts(variant, "0.6", "0.4", "b")[2] == "follow-through"
    assert verdicts(variant, "0.398", "0.4", "b")[2] == "follow-through"
    assert verdicts(variant, "0.397", "0.4", "b")[2] == "wrong"


@variant_of
def counts(work):
    size = work.count("size", "n", work.given("k", 4) + 1, ask=True)
    work.count("rows", "r", 2**size - 1, ask=True, slips={"all-rows": 2**size})
    work.count("other", "m", work.given("k", 4) * 3, ask=True)


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (("5", "2^5 - 1", "12.0"), ("correct", "correct", "correct")),
        (("5 stumps", "31 conjuncties", "12 combinations"), ("correct", "correct", "correct")),
        (("5", "32", "13"), ("correct", "all-rows", "wrong")),
        (("6", "63", "12"), ("wrong", "follow-through", "correct")),
        (("6", "64", "12"), ("wrong", "all-rows", "correct")),
        (("6", "62", "2.5"), ("wrong", "wrong", "unreadable")),
        (("10^400", "7", "12"), ("wrong", "wrong", "correct")),
    ],
)
def test_counts(answers, expected):
    assert verdicts(counts, *answers) == list(expected)


def test_a_failure_of_ours_goes_to_review_and_stops_nothing(monkeypatch):
    read = ladder.read
    monkeypatch.setattr(ladder, "read", lambda text, *rest: 1 / 0 if text == "0.21" else read(text, *rest))
    results = mark(bayes, ["0.24", "0.21", "0.45", "8/15"])
    assert [result.review for result in results] == [None, "grader-failed", None, None]
    assert [result.credit() for result in results] == [1, 0, 1, 1]


def after_an_anchor(later, slips=None, first_slips=None, record=Work.step):
    """Parts of 2/7 and 0.7, and one that `later` computes from the second."""

    def solve(work):
        work.step("anchor", "a", ratio(2, 7), ask=True)
        first = work.step("first", "b", ratio(7, 10), ask=True, slips=first_slips)
        record(work, "later", "c", later(first), ask=True, slips=slips and slips(first))

    return variant_of(solve)


@pytest.mark.parametrize(
    ("answers", "verdict", "credit"),
    [
        (("0.24", "0.31", "0.55", "0.436"), "follow-through", 1),
        (("0.24", "0.31", "0.55", "0.44"), "coarse", 0.5),
        (("0.24", "0.31", "0.55", "0.4"), "wrong", 0),
        (("0.24", "1", "1.24", "0.19"), "wrong", 0),
        (("0.11", "0.14", "0.26", "0.42"), "wrong", 0),
    ],
)
def test_coarse_follow_through_earns_half_under_the_same_guards(answers, verdict, credit):
    result = mark(bayes, answers)[3]
    assert (result.verdict, result.credit()) == (verdict, credit)


@pytest.mark.parametrize(("first", "later"), [("0", "-0.2"), ("1", "0.8")])
def test_a_wrong_0_or_1_is_followed_through_after_a_named_slip(first, later):
    unnamed = after_an_anchor(lambda x: x - "0.2")
    named = after_an_anchor(lambda x: x - "0.2", first_slips={"known": first})
    assert mark(unnamed, ["2/7", first, later])[2].review == "follow-through-refused"
    assert verdicts(named, "2/7", first, later)[1:] == ["known", "follow-through"]


def test_a_minimum_may_return_an_operand():
    variant = after_an_anchor(lambda x: op("min", x, "0.9"))
    assert verdicts(variant, "2/7", "0.4", "0.4")[2] == "follow-through"


def test_a_key_of_1_shows_no_work():
    @variant_of
    def variant(work):
        work.step("sure", "a", ratio(4, 4), ask=True, plain=True)
        work.step("third", "c", work.step("second", "b", ratio(1, 3), ask=True) * 2, ask=True)

    assert mark(variant, ["1", "0.4", "0.8"])[2].review == "follow-through-refused"


@pytest.mark.parametrize(
    ("times", "less", "typed", "credit"),
    [
        (25, "9.9", "0.1", 1),  # 0.075 to 0.125
        (26, "10.3", "0.11", 0),
        (100, "39.5", "0.55", 1),  # 0.4 to 0.6
        (100, "39.51", "0.55", 0),
        (100, "40.5", "-0.55", 1),
        (100, "40.49", "-0.55", 0),
    ],
)
def test_own_values_may_leave_a_range_of_a_twentieth_or_a_third_of_the_result(times, less, typed, credit):
    assert mark(after_an_anchor(lambda x: x * times - less), ["2/7", "0.4", typed])[2].credit() == credit


@pytest.mark.parametrize(
    ("typed", "slip", "note"),
    [
        ("0.0571", "seventh", "probably"),
        ("0.058", "seventh", "probably"),
        ("0.059", None, None),
        ("0.5", None, None),
    ],
)
def test_a_slip_from_own_values_is_named_if_they_decide_its_result(typed, slip, note):
    variant = after_an_anchor(lambda x: x * 3, lambda x: {"seventh": x / 7, "vague": x * 200 - "79.5"})
    result = mark(variant, ["2/7", "0.4", typed])[2]
    assert (result.slip, result.note and result.note.code) == (slip, note)


def test_follow_through_goes_before_a_slip():
    variant = after_an_anchor(lambda x: x * 3, lambda _: {"other": "1.2"})
    assert [verdicts(variant, "2/7", first, "1.2")[2] for first in ("0.4", "0.7")] == [
        "follow-through",
        "other",
    ]


@pytest.mark.parametrize("typed", ["399", "401", "798", "802"])
def test_a_count_does_not_follow_from_the_edge_of_a_range(typed):
    variant = after_an_anchor(lambda x: x * 1000, lambda x: {"doubled": x * 2000}, record=Work.count)
    assert verdicts(variant, "2/7", "0.4", typed)[2] == "wrong"


def test_a_hidden_slip_is_carried_on_with_rounding_but_costs_again_in_a_later_step():
    @variant_of
    def variant(work):
        hidden = work.step("hidden", "h", ratio(3, 7), slips={"other": ratio(1, 7), "flipped": ratio(4, 7)})
        work.step("first", "a", hidden * 2, ask=True)
        work.step("second", "b", hidden * 3, ask=True)
        work.step("third", "c", hidden * 4, ask=True, slips={"flipped": hidden * 5})

    assert verdicts(variant, "1.142", "1.713", "2.855") == ["flipped", "follow-through", "flipped"]
    assert verdicts(variant, "1.142", "0.429", "")[1] == "other"


def test_another_form_of_a_hidden_slip_costs_again():
    @variant_of
    def variant(work):
        hidden = work.step("hidden", "h", largest(ratio(n, 10) for n in (7, 3, 2)))
        work.step("first", "a", hidden * 2, ask=True)
        work.step("second", "b", hidden * 3, ask=True)

    assert verdicts(variant, "0.4", "0.9") == ["not-the-maximum"] * 2


def test_a_choice_goes_by_the_scores_as_typed_whatever_came_before_them():
    @variant_of
    def variant(work):
        base = work.step("base", "x", ratio(1, 10), ask=True)
        one, other = work.step("a", "a", base * 2, ask=True), work.step("b", "b", ratio(4, 10), ask=True)
        work.choose("best", {"a": one, "b": other})

    chosen = [verdicts(variant, "0", score, "0.4", "a")[3] for score in ("0.9", "0.398", "0.397")]
    assert chosen == ["follow-through", "follow-through", "wrong"]


@pytest.mark.parametrize(
    ("typed", "verdict", "note"),
    [
        ("black and white", "correct", None),
        ("[black and white].", "correct", None),
        ("black,", "wrong", None),
        ("black or white", "wrong", "several-chosen"),
        ("black or grey", "unreadable", "unknown-name"),
        ("black" + " " * 4000, "unreadable", "too-long"),
    ],
)
def test_an_option_may_hold_a_word_that_stands_between_options(typed, verdict, note):
    variant = variant_of(
        lambda work: work.pick("x", ["black", "white", "black and white"], "black and white")
    )
    (result,) = mark(variant, [typed])
    assert (result.verdict, result.note and result.note.code) == (verdict, note)


@pytest.mark.parametrize(
    ("key", "typed", "hinted"),
    [(ratio(1, 3), "33.4", True), (ratio(1, 3), "35", False), (ratio(3, 2), "150", False)],
)
def test_only_a_share_times_100_gets_the_hint_about_the_percent_sign(key, typed, hinted):
    assert (mark(single(key), [typed])[0].note is not None) == hinted


@pytest.mark.parametrize("typed", ["", "Because it is greedy."])
def test_an_open_question_goes_to_a_person_also_when_nothing_is_typed(typed):
    (result,) = mark(variant_of(lambda work: work.ask("why", OpenKey())), [typed])
    assert (result.verdict, result.review, result.credit()) == ("open", "open-question", 0)


@variant_of
def weighed(work):
    """Either AB or CD, and then the weight of the set that was chosen."""
    weights = dict(zip("ABCDEF", (2, 3, 5, 7, 11, 13), strict=True))
    key = SetKey.of(weights, "AB", "CD")
    work.ask("set", key, slips=key.mistakes({"last-two": "EF", "one-more": "ABF"}))
    facts = outcomes(list(weights), lambda chosen: sum(map(weights.get, chosen)) or None)
    work.count("weight", "w", work.given("a", 2) + 3, ask=True, basis=Basis("set", facts))


@pytest.mark.parametrize(
    ("chosen", "typed", "verdict", "review"),
    [
        pytest.param("C, D", "12", "correct", None, id="another right answer"),
        pytest.param("C, D", "13", "wrong", None, id="not what it implies"),
        pytest.param("A, B, E", "16", "follow-through", None, id="partly right"),
        pytest.param("A, B, E", "17", "wrong", None, id="partly right, and not what it implies"),
        pytest.param("E, F", "24", "follow-through", None, id="a named slip"),
        pytest.param("E", "11", "wrong", "follow-through-refused", id="no work"),
        pytest.param("E", "5", "correct", None, id="the key"),
        pytest.param("{}", "12", "wrong", None, id="it implies nothing"),
        pytest.param("", "12", "wrong", None, id="blank"),
        pytest.param("C, Z", "12", "wrong", None, id="unreadable"),
    ],
)
def test_a_part_follows_from_the_answer_that_is_its_basis(chosen, typed, verdict, review):
    result = mark(weighed, [chosen, typed])[1]
    assert (result.verdict, result.review) == (verdict, review)


def test_a_right_basis_that_implies_nothing_leaves_the_key():
    @variant_of
    def variant(work):
        work.ask("set", SetKey.of("AB", "A"))
        work.count("size", "n", work.given("a", 2) + 3, ask=True, basis=Basis("set"))

    assert verdicts(variant, "A", "6") == ["correct", "wrong"]


def test_naming_a_slip_takes_nothing_from_a_partly_right_answer():
    result = mark(weighed, ["A, B, F", ""])[0]
    assert (result.verdict, result.slip, result.credit()) == ("partial", "one-more", 0.5)


def test_coarse_follow_through_goes_before_a_slip():
    def solve(work, slips):
        work.step("anchor", "a", ratio(2, 7), ask=True)
        first = work.step("first", "b", ratio(7, 10), ask=True)
        work.step("later", "c", first * "1.685", ask=True, slips=slips)

    variants = [variant_of(lambda work, x=x: solve(work, x)) for x in ({}, {"other": "0.67"})]
    assert [verdicts(variant, "2/7", "0.4", "0.67")[2] for variant in variants] == ["coarse", "coarse"]


def test_right_answers_give_no_extra_room_to_a_slip_or_after_one():
    @variant_of
    def variant(work):
        hidden = work.step("hidden", "h", ratio(3, 10), slips={"flipped": ratio(7, 10)})
        work.step("first", "a", hidden * 2, ask=True)
        apart = work.step("apart", "b", ratio(2, 10), ask=True)
        work.step("last", "c", apart * 2, ask=True, slips={"tripled": apart * 3})

    assert [verdicts(variant, "1.4", "0.2", typed)[2] for typed in ("0.401", "0.601")] == ["wrong"] * 2


def test_copying_a_wrong_value_is_no_work():
    assert mark(after_an_anchor(lambda x: x), ["", "0.4", "0.4"])[2].review == "follow-through-refused"


def test_a_slip_is_too_vague_to_name_by_its_loose_band():
    variant = after_an_anchor(lambda x: x * 3, lambda x: {"vague": x * 25 - "9.9005"})
    assert verdicts(variant, "2/7", "0.4", "0.1")[2] == "wrong"


@pytest.mark.parametrize("typed", ["(0,5]", "the rest, the others"])
def test_an_option_may_hold_brackets_or_start_with_an_article(typed):
    right = ["(0,5]", "the rest", "the others"]
    assert verdicts(variant_of(lambda work: work.pick("x", [*right, "none"], right)), typed) == ["correct"]
