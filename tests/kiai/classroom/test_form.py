import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai.classroom.form import MAX_PROBLEMS, write_form
from kiai.classroom.typed_form import read_form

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
    assert '"0.5" on line 1 and "0.6" on line 3' in str(problem.message)


def doubts(text, open_parts=()):
    form = read_form(text, open_parts)
    return form.answers, [problem.part for problem in form.problems]


@pytest.mark.parametrize(
    ("text", "answers", "parts"),
    [
        ("0.25\n1a: 0.5\n1b:\n# 1c. Next\n1e-3\n1c:", {"1a": "0.5"}, [None, "1c"]),
        ("1a: 0.5\nThis one was hard", {"1a": "0.5"}, ["1a"]),
        ("1a: up\n\nI spent 3 hours on this", {"1a": "up"}, ["1a"]),
        ("1a: 0.5 # see slide 12", {"1a": "0.5"}, ["1a"]),
        ("1a: 0.5\n0.3", {}, ["1a"]),
        ("1a: 0.123  # sorry, this should be 0.888", {}, ["1a"]),
        ("1a: Olie # nee toch Leeftijd", {}, ["1a"]),
        ("1a: 0.5 # or 0.6", {}, ["1a"]),
        ("1a: Oil # or Age", {}, ["1a"]),
        ("1a: Oil # Age was close", {"1a": "Oil"}, ["1a"]),
        ("1a: 1\n1b:\n\nGroetjes,\nAnna", {"1a": "1"}, []),
        ("1a: up\n# I mean down", {}, ["1a"]),
        ("1a: up\n\nI actually mean down", {}, ["1a"]),
        ("1a: 1\n1b: 2\n# correction, 1a: 3", {"1b": "2"}, ["1a"]),
        ("1a: # Oil", {}, ["1a"]),
        ("# 1h. Which is best: Age or Oil? Oil #\n1h:", {}, ["1h"]),
        ("1a:\nZie bijlage", {}, ["1a"]),
        ("a) 1\nb) 2", {}, [None]),
        ("Opgave 1\na) 1\nb) 2\nBellman\na) 3\nb) 4", {"1a": "1", "1b": "2"}, ["1b", None]),
        ("Opgave 1\na) 1\nb) 2\nc) 3\nb) 4", {"1a": "1", "1c": "3"}, ["1b", None]),
        ("Opgave 1\n0.5\nb) 2", {"1b": "2"}, ["1a"]),
        ("Opgave 1: 0.5\nb) 2", {"1b": "2"}, ["1a"]),
        ("1a: 1\nOpgave 2\n0.5\n0.3", {"1a": "1"}, [None]),
        ("1a: 1\nOpgave 2: Olie", {"1a": "1"}, ["2a"]),
    ],
)
def test_what_may_be_an_answer_is_a_problem(text, answers, parts):
    assert doubts(text) == (answers, parts)


@pytest.mark.parametrize(
    "text",
    [
        "Opgave 1\na) 0.5\nb) Oil\nOpgave 2\na) -3",
        "Exercise 1: Information gain\n(a) 0.5\n(b) Oil\n\n**Exercise 2**\nThe table has 12 rows.\nA. -3",
        "1. Information gain\n  a. 0.5\n  b.\n  Oil\n2.\n  a. -3",
        "1)\na: 0.5\nb: Oil\n2)\na\t-3",
        "1\na = 0.5\nb = Oil\n2\na) -3",
        "Opgave 1\na) 0.5, b) Oil\nOpgave 2\na) -3",
        "1a) 0.5\nb) Oil\n2. a) -3",
        "1. Information gain\n1a: 0.5\n1b: Oil\n2. Bellman\n2a: -3",
        "# Opgave 1\n### 1a\n0.5\n\n### 1b ###\n\nOil\n## Opgave 2\n### a)\n```\n-3\n```",
        "| Part | Answer |\n|---|---|\n| 1a | 0.5 |\n| 1b | Oil |\n| 2a | -3 |",
        "1a. Split on Age. Compute the entropy of Age = new. 0.5\n"
        "1b. Which attribute does ID3 choose: Age or Oil?\nOil\n2a Bereken EU(up): -3",
        "1a. Compute the entropy.\n1a: 0.5\n1b. Which is best?\n1b: Oil\n2a: -3",
        "Beste docent,\nAI week 9\nNaam: Anna de Vries\n1a: 0.5\n1b: Oil\n2a: -3\nGroetjes, Anna",
        "Hi,\n1a: 0.5\n1b: Oil\n2a: -3\n\nZie bijlage.\n"
        "Kind regards,\nAnna de Vries\ns1234567\nSent from my iPhone",
    ],
)
def test_layouts(text):
    assert clean(text) == {"1a": "0.5", "1b": "Oil", "2a": "-3"}


@pytest.mark.parametrize(
    "answer",
    [
        "H = -3/8 log(3/8) - 5/8 log(5/8)\n= 0.531 + 0.424\n= 0.954",
        "Pat\n  Some: yes\n  Full: Hungry\n    yes: no",
        "A: none\nB: A\nC: A, B",
        "a: 0\nb: 10\nc: 11",
        "→ → →\n# ↑ ←\n↑ # ↑",
        "1. p = 3/8\n2. H = 0.954",
        "b) the second option",
        "# → →\n↑ ← ↑",
        "Answer 3",
        "Type (French: yes, Thai: no)",
        "2.",
    ],
)
def test_an_answer_keeps_its_lines(answer):
    assert clean(f"1a:\n{answer}\n2a: 1") == {"1a": answer, "2a": "1"}


@pytest.mark.parametrize("label", ["3a: ", "3a:\n", "Opgave 3\n", "Opgave 3\na) "])
def test_an_open_answer_is_whole(label):
    essay = (
        "Yes.\nAttribute #1 has gain 0. Why? See # below.\n\n# of leaves\n1. one\n2. two\n2e stap is gulzig"
    )
    assert doubts(f"2a: 1\n{label}{essay}\n\n# 4a. Next. #\n4a: 2", {"3a"}) == (
        {"2a": "1", "3a": essay, "4a": "2"},
        [],
    )


@pytest.mark.parametrize("line", ["some words", "step 12345", "1a: {}", "{0}a: 1\n{0}b.5", "# 1"])
def test_a_long_text_has_few_problems(line):
    lines = (line.format(number % 100) for number in range(4000))
    assert 0 < len(read_form("1a:\n" + "\n".join(lines)).problems) <= MAX_PROBLEMS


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


@given(st.text("12abeAx| .:)(-#=\n\t5©>") | st.text())
def test_any_text_can_be_read(text):
    form = read_form(text)
    assert set(form.answers) <= set(form.lines)
    assert all(answer and answer == answer.strip() for answer in form.answers.values())


@pytest.mark.parametrize(
    ("top", "student", "problems"),
    [
        ("Şeyma O\u2019Neill (s1234567)", "s1234567", 0),
        ("Anna, 1234567\nTom, 7654321", "1234567, 7654321", 0),
        ("Anna, s1234567\nstudent: 1234567", "1234567", 0),
        ("With Tom, 7654321\nstudent: 1234567", "1234567", 1),
        ("Anna 1234567, entropy 0.94", None, 1),
    ],
)
def test_a_name_and_number_above_the_answers(top, student, problems):
    form = read_form(f"Homework\n{top}\n1a: 5")
    assert (form.student, len(form.problems), form.answers) == (student, problems, {"1a": "5"})
