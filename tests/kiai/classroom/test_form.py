import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai.classroom.form import read_form, write_form

PARTS = [
    ("1a", ["Entropy before the split, in bits"]),
    ("1b", ["The gain of Pat, where you may use what you found in 1a and the table with γ = 0.9"]),
    ("2a", ["Which # is best? " * 12, "Choose from: Pat, Type"]),
]
INTRO = ["Type each answer after its label. Fractions are fine, for example 1a: 1/4 or 1a: 0.25"]
EMPTY = write_form("K7Q2-9XMD", "s1234567", INTRO, PARTS)


def clean(text):
    form = read_form(text)
    assert form.problems == ()
    return form.answers


def test_an_empty_form_reads_back():
    form = read_form(EMPTY)
    assert (form.sheet, form.student, form.answers, form.problems) == ("K7Q2-9XMD", "s1234567", {}, ())
    lines = EMPTY.splitlines()
    assert all(lines[number - 1].startswith(f"{name}:") for name, number in form.lines.items())
    assert list(form.lines) == ["sheet", "student", "1a", "1b", "2a"]
    assert max(map(len, lines)) <= 90


@pytest.mark.parametrize(
    "label",
    [
        *["1a: ", "1a:", "1a) ", "1a)", "1A. ", "(1a) ", "1 a = ", "1.a ", "1.a: ", "1a\t", "1a ", "1a = "],
        *["Question 1a: ", "Vraag 1a ", "Q1a: ", "1(a) ", "1 (a): ", "1. a) ", "[1a] ", "1a.) ", "1a): "],
        *["- 1a: ", "• 1a: ", "\uf0b7\t1a: ", "* 1a. ", "**1a:** ", "**1a**: ", "> 1a: ", "1a -> ", "1a; "],
        *["\ufeff1a：", "1a\xa0:\xa0", "1a.", "1a:\n", "1a\n\n  ", "1a)\n• ", "01a: ", "1a . ", "1a, "],
    ],
)
def test_labels(label):
    assert clean(f"{label}0.5") == {"1a": "0.5"}


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("1a. 5", {"1a": "5"}),
        ("1a .5", {"1a": ".5"}),
        ("1a:.5", {"1a": ".5"}),
        ("1a -0.5", {"1a": "-0.5"}),
        ("1a - -0.5", {"1a": "-0.5"}),
        ("1a – Pat", {"1a": "Pat"}),
        ("1a.Pat", {"1a": "Pat"}),
        ("1a:\n1e-3", {"1a": "1e-3"}),
        ("1a:\n2e5", {"1a": "2e5"}),
        ("1a:\n2E+5", {"1a": "2E+5"}),
        ("1a:\n2 x 0.5", {"1a": "2 x 0.5"}),
        ("1a:\n-0.5", {"1a": "-0.5"}),
        ("1e: -3\n2e 5", {"1e": "-3", "2e": "5"}),
        ("1© 0.5\n2€ 3", {"1c": "0.5", "2e": "3"}),
        ("1a: 0.5 # not sure", {"1a": "0.5"}),
        ("1a: # no idea", {}),
        ("1a: → → / ↑ # ↑", {"1a": "→ → / ↑ # ↑"}),
        ("1a: 0,5, 1b: 0,3", {"1a": "0,5", "1b": "0,3"}),
        ("1a: Pat(Some: yes)", {"1a": "Pat(Some: yes)"}),
        ("1a: 0.5\n1a:  0.5\n1a:", {"1a": "0.5"}),
        ("1a:\r\n1b: 2\r1a: 1\n-----", {"1a": "1", "1b": "2"}),
        ("# 1a. Entropy before the split, in bits\n1a: 0,940 #\n1b: Pat", {"1a": "0,940", "1b": "Pat"}),
        ("# I am not at all sure about these two\n1a: 1\n1b: 2 #", {"1a": "1", "1b": "2"}),
    ],
)
def test_answers(text, answers):
    assert clean(text) == answers


@pytest.mark.parametrize("text", ["1a.5", "1a).5", "1a - 0.5", "1a-0.5", "1a – log2(3)", "1a:\n- 0.5"])
def test_a_dot_or_dash_that_may_be_a_sign_is_not_guessed(text):
    form = read_form(text)
    assert form.answers == {}
    assert [problem.part for problem in form.problems] == ["1a"]


@pytest.mark.parametrize(
    "text",
    [
        "Blad: k7q2 9xmd\nStudentnummer: #s12 # me",
        "code = k7q2 9xmd\nStudent ID #s12",
        "Sheet code:\nk7q2 9xmd\nstudent: #s12",
        "sheet: k7q2 9xmd student: #s12",
    ],
)
def test_sheet_and_student(text):
    form = read_form(text)
    assert (form.sheet, form.student, form.problems) == ("k7q2 9xmd", "#s12", ())


def test_of_two_different_answers_neither_is_taken():
    form = read_form("1a: 0.5\n1b: 1\n1A) 0.6\n1a: 0.5")
    assert form.answers == {"1b": "1"}
    (problem,) = form.problems
    assert problem.part == "1a"
    assert '"0.5" on line 1 and "0.6" on line 3' in problem.message


def test_a_stray_line_is_a_problem():
    form = read_form("Dear teacher\n1a: 0.5 *\n0.3\n1b:\n# 1c. Next\n1e-3\n1c:")
    assert form.answers == {"1a": "0.5 *"}
    assert [(problem.line, problem.part) for problem in form.problems] == [(1, None), (3, "1a"), (6, "1c")]


@pytest.mark.parametrize(
    "text",
    [
        EMPTY.replace("in bits #", "in bits # 0.94"),
        EMPTY.replace("in bits #", "in bits #Pat"),
        EMPTY.replace("in bits #", "in bits 0.94 #"),
        EMPTY.replace("in bits #", "in bits 0.94"),
        EMPTY.replace("\n1a: ", "\n# 1a: 0.94"),
        EMPTY.replace("\n1a: ", "\n1a: # 0.94"),
        EMPTY.replace("\n1a: ", " 1a: 0.94"),
    ],
)
def test_an_answer_in_a_comment_is_noticed(text):
    form = read_form(text)
    assert form.answers == {}
    assert [problem.part for problem in form.problems] == ["1a"]
    assert clean(text + "1a: 0.94") == {"1a": "0.94"}


@pytest.mark.parametrize("width", range(36, 91))
def test_a_wrapped_comment_is_no_answer(width):
    wrapped = "\n".join(textwrap.fill(line, width) for line in EMPTY.splitlines())
    assert clean(wrapped) == {}


@given(st.text("12aeAx .:)(-#=\n\t5©>") | st.text())
def test_any_text_can_be_read(text):
    form = read_form(text)
    assert set(form.answers) <= set(form.lines)
    assert all(answer and answer == answer.strip() for answer in form.answers.values())
