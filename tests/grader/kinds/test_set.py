from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from grader.answers import read
from grader.ladder import mark
from grader.marks import Verdict
from grader.notes import Unreadable
from kiai.compose.notes import unreadable_line
from kiai.compose.voice import Voice
from kiai.files.codec import pack, unpack
from kiai_engine.errors import ExerciseError
from kiai_engine.exact import Rational
from kiai_engine.expressions import ratio
from kiai_engine.freezing import freeze
from kiai_engine.keys.sets import SetKey, outcomes
from kiai_engine.variant import Basis, Variant
from kiai_engine.work import Work
from tests.languages import mark_in, names_in

NAMES = {"A": "Alarm", "B": "Burglary", "D": "Dog and cat", "E": "Earthquake", "G": "Gale", "N": "Noise"}
DUTCH = {"Burglary": "Inbraak", "Earthquake": "Aardbeving", "Dog and cat": "Hond en kat", "up": "omhoog"}
KEY = SetKey.of("ADEGN", "AE", names=NAMES)


def variant(key, **options):
    work = Work()
    work.names(DUTCH)
    work.ask("set", key, **options)
    return unpack(pack(freeze("test", work)), Variant)


def marked(text, key=KEY, language="en", **options):
    return mark_in(language, variant(key, **options), [text])[0]


@pytest.mark.parametrize("language", ["en", "nl"])
@pytest.mark.parametrize(
    "text",
    [
        *("A, E", "e;a", "{A,E}", "[a e]", "(A, E).", "A and E", "a EN e", "A & E", "A+E", "A ∧ E", "ea"),
        *("{AE}", "Alarm, earthquake", "aardbeving en alarm", "Alarm (A), Earthquake (E)", "A, E, A,"),
        *("MB(B) = {A, E}", "blanket: A, E", "'A', “E”", "only A and E", "Ａ，Ｅ", "A\u00a0E"),
        *("a, ¬d, e, ~g, !n", "!d, a, e", "A, E, not D, niet G", "A=T, D=F, E = waar, G=0"),
    ],
)
def test_spellings_of_one_set(text, language):
    result = marked(text, language=language)
    assert (result.verdict, result.read_as) == (Verdict.CORRECT, "{A, E}")


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        *((x, "") for x in ("{}", "{ }", "∅", "Ø", "None.", "geen", "de lege verzameling", "S = {}", "-")),
        ("¬a", ""),
        ("EN", "EN"),
        ("AND", "ADN"),
        ("A en D", "AD"),
        ("hond en kat en alarm", "AD"),
        ("Dog and cat and Noise", "DN"),
        ("all", "ADEGN"),
        ("inbraak", "B"),
    ],
)
def test_words_and_letters_are_told_apart(text, meant):
    assert read(text, KEY, names_in("nl", DUTCH)).value == tuple(meant)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        *((x, "set-several") for x in ("A or E", "A of E", "{A}, {E}", "(A, E), (D, G)", "[A] [E]")),
        *((x, "unknown-name") for x in ("A, X", "A-E", "A, -E", "A/E", "A, none", "AEA", "A, not")),
        *((x, "unknown-name") for x in ("not (A, E)", "not in it: A", "all but A", "B = A, E", "MB =")),
        ("A, ¬A", "set-in-and-out"),
        *((x, "set-nothing-named") for x in (",", "{")),
        ("A, " * 2000, "too-long"),
    ],
)
def test_what_is_unclear_is_not_guessed(text, code):
    result = marked(text)
    assert (result.verdict, result.note.code) == (Verdict.UNREADABLE, code)
    assert unreadable_line(result.note, "en") != unreadable_line(result.note, "nl")


def test_members_may_be_words_cells_or_numbers():
    assert marked("↑, links", SetKey.of(["up", "down", "left"], ["up", "left"]), "nl").read_as == (
        "{omhoog, left}"
    )
    cells = SetKey.of(["(1,2)", "(2,1)", "(3,3)"], ["(1,2)", "(3,3)"])
    assert marked("{(3,3), (1,2)}", cells).verdict is Verdict.CORRECT
    assert marked("(2,1)", cells).read_as == "{(2,1)}"
    assert marked("paths 1 and (3)", SetKey.of("123", "13")).verdict is Verdict.CORRECT
    assert marked("12", SetKey.of(map(str, range(1, 13)), ["1", "2"])).read_as == "{12}"


@pytest.mark.parametrize(
    ("text", "credit", "said"),
    [
        ("A", "1/2", "Missing: E."),
        ("A, E, G", "1/2", "Should not be there: G."),
        ("A, B, E", "1/2", "Should not be there: B."),
        ("B, E", "0", "Missing: A. Should not be there: B."),
    ],
)
def test_it_says_what_is_missing_and_extra(text, credit, said):
    result = marked(text)
    assert result.credit() == Rational(credit)
    assert Voice("en").plain(f"note {result.note.code}", **result.note.facts) == said


def test_any_right_set_counts_but_not_a_mixture():
    key = SetKey.of("ADEGN", "AD", "EG")
    assert [marked(text, key).credit() for text in ("DA", "GE", "AG", "ADEG")] == [1, 1, 0, 0]
    assert [marked(text, key).credit() for text in ("G", "EGN")] == [0, 0.5]
    assert marked("G", key).note.facts == {"missing": "E", "extra": "", "nearest": "{E, G}"}


subsets = st.sets(st.sampled_from("ADEGN"))


@given(st.lists(subsets, min_size=1, max_size=3), subsets)
def test_only_a_right_set_earns_all_and_a_lazy_one_nothing(right, chosen):
    key = SetKey.of("ADEGN", *right, names=NAMES)
    assert (marked("{" + ",".join(chosen) + "}", key).credit() == 1) == (chosen in right)
    assert marked("none", key).credit() == (set() in right)
    assert marked("all", key).credit() == (set("ADEGN") in right)


@given(st.text() | st.lists(st.sampled_from([*"AEB,{}()=:¬!. T", "en", "not", "Alarm"])).map("".join))
def test_any_text_is_read_or_refused(text):
    with suppress(Unreadable):
        reading = read(text, KEY, names_in("nl", DUTCH))
        assert read(reading.shown, KEY, names_in("nl", DUTCH)) == reading


def test_a_slip_is_named_only_where_it_shows():
    slips = KEY.mistakes({"harmless": "EA", "first": "A", "second": "A", "itself": "ABE"})
    assert list(slips) == ["first", "itself"]
    assert [marked(text, slips=slips).slip for text in ("a", "abe", "e")] == ["first", "itself", None]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("¬a, ¬e", "{A, E}"),
        ("A, not E", "{A}"),
        ("not A, not E", "{}"),
        ("A, E (niet G)", "{A, E}"),
        ("not a, e", ""),
        ("not A, E", ""),
    ],
)
def test_a_word_leaves_out_a_member_that_is_printed_as_false(text, meant):
    assert marked(text, replace(KEY, negated=("A", "E", "G"))).read_as == meant


def test_what_the_question_settled_may_be_named_and_earns_nothing():
    key = replace(KEY, settled=("B",))
    assert [marked(text, key).credit() for text in ("A, E", "A, B, E", "B")] == [1, 1, 0]


def test_a_key_refuses_a_right_set_that_cannot_be_chosen():
    with pytest.raises(ExerciseError):
        SetKey.of("AB", "AC")


def test_later_parts_follow_the_students_own_set():
    work = Work()
    work.ask("set", SetKey.of("ADEGN", "ADE"))
    work.count("size", "n", 3, ask=True, basis=Basis("set", outcomes("ADEG", len)))
    inverse = outcomes("ADEG", lambda own: Rational(1, 3 * len(own)) if own else None)
    work.step("inverse", "x", ratio(1, 9), ask=True, basis=Basis("set", inverse))
    has_e = outcomes("E", lambda own: "yes" if own else "no")
    work.pick("has-e", ("yes", "no"), "yes", basis=Basis("set", has_e))
    frozen = unpack(pack(freeze("test", work, filtered=False)), Variant)
    assert [x.credit() for x in mark(frozen, ["A, D", "2", "0.166", "no"])] == [Rational(2, 3), 1, 1, 1]
    assert [x.credit() for x in mark(frozen, ["A, D", "4", "0.17", "yes"])][1:] == [0, 0.5, 1]
    assert [x.credit() for x in mark(frozen, ["none", "0", "0", "no"])] == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("geen enkel pad", ""),
        ("neither", ""),
        ("beide", "12"),
        ("both are open", "12"),
        ("pad 2 is open.", "2"),
    ],
)
def test_paths_in_words(text, meant):
    assert read(text, SetKey.of("12", "1"), names_in("nl", {})).value == tuple(meant)


def test_both_means_nothing_among_more_than_two():
    assert marked("both").verdict is Verdict.UNREADABLE


def test_a_letter_that_is_printed_as_false_may_be_named_that_way():
    key = replace(KEY, negated=("E", "G"))
    assert [marked(text, key).read_as for text in ("a, ¬e", "A=T, E=F", "a, ¬d, ¬g")] == [
        *("{A, E}", "{A, E}", "{A, G}")
    ]


def test_a_first_word_names_a_member_only_if_no_other_has_that_word():
    key = SetKey.of("ABH", "H", names={"A": "Anna late", "B": "Late bus", "H": "Heavy traffic"})
    assert [marked(text, key).read_as for text in ("heavy", "anna, HeavyTraffic")] == ["{H}", "{A, H}"]
    assert marked("late", key).verdict is Verdict.UNREADABLE
