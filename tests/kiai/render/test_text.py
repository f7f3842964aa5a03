import pytest

from kiai.render import render
from kiai.render.characters import columns
from kiai.render.document import Beside, Callout, Equation, Question, Table
from kiai.render.text import line, text


def test_a_line_is_not_wrapped_and_has_no_markup():
    assert line("**Compute**\n$P(b \\mid \\neg a)$" + " now" * 50) == "Compute P(b | ¬a)" + " now" * 50


def test_a_short_formula_is_not_broken():
    assert text((r"Now compute $P(a \mid b, c)$",), 20) == "Now compute\nP(a | b, c)"


def test_sides_are_aligned_at_the_relation():
    equation = Equation("P(a)", (r"= P(a \mid b) + P(a \mid c) + P(a \mid d)", "= 0.1 + 0.2 + 0.3", "= 0.6"))
    assert text((equation,), 40).split("\n") == [
        "    P(a) = P(a | b) + P(a | c)",
        "           + P(a | d)",
        "         = 0.1 + 0.2 + 0.3",
        "         = 0.6",
    ]
    assert "\n" not in text((equation,))


def test_tables_are_aligned_and_stand_side_by_side():
    table = Table(("name", "$p$"), (("王芳", "0.5"), ("b", "10.25")))
    assert text((Beside((table, table)),)).split("\n") == [
        "  name   p         name   p",
        "  ────   ─────     ────   ─────",
        "  王芳    0.5      王芳    0.5",
        "  b      10.25     b      10.25",
    ]


def test_a_question_and_a_verdict():
    blocks = (Question("1a", ("Why?",), "1 point", "none"), Callout("good", "Right", ("Yes.",), "1 / 1"))
    assert text(blocks, 32).split("\n") == [
        "1a   Why?                1 point",
        "",
        "│ ✓ Right                  1 / 1",
        "│ Yes.",
    ]


@pytest.mark.parametrize("width", [40, 100])
def test_no_line_is_too_long(oversized, sheet, width):
    words, document = oversized
    written = text(document.blocks + sheet.blocks, width)
    assert max(map(columns, written.split("\n"))) <= width
    assert all(word in written for word in words)


def test_data_stays_text(awkward):
    data, document = awkward
    assert render(document, "txt").decode().count(data) == 9
