import re
from fractions import Fraction

import pytest
import typst
from hypothesis import given, settings
from hypothesis import strategies as st

import templates
from kiai.render.document import Equation
from kiai.render.formula.breaking import arranged, lines, pieces, read
from kiai.render.formula.latex import latex
from kiai.render.formula.plain import plain
from kiai.render.formula.symbols import SYMBOLS
from kiai.render.formula.tree import Formula, parse
from kiai.render.formula.typst import typst as as_typst
from kiai.render.formula.width import width


def _combined(operands):
    (a, x), (b, y) = operands
    return st.sampled_from(
        [
            (rf"{a} + {b}", x + y),
            (rf"\left({a}\right) \cdot ({b})", x * y),
            (rf"\frac{{{a}}}{{{b}}}", x / y),
            (rf"\frac{{{a}}}{{{b}}} \cdot 2", x / y * 2),
            (rf"2 / \frac{{{a}}}{{{b}}}", 2 * y / x),
            (rf"\frac{{1}}{{2}} \frac{{{a}}}{{{b}}}", x / y / 2),
            (rf"\left(\frac{{{a}}}{{{b}}}\right)^2", (x / y) ** 2),
        ]
    )


ARITHMETIC = st.recursive(
    st.sampled_from(["2", "14", "0.95", "0.3735"]).map(lambda text: (text, Fraction(text))),
    lambda inner: st.tuples(inner, inner).flatmap(_combined),
    max_leaves=12,
)


def calculated(text):
    python = re.sub(r"[0-9.]+", r"Fraction('\g<0>')", text).replace("·", "*").replace("²", "**2")
    return eval(re.sub(r"\)\s*\(", ")*(", python))


@settings(max_examples=200)
@given(ARITHMETIC, st.sampled_from([4, 10, 1000]))
def test_plain_text_has_the_value_of_the_formula_however_it_is_broken(formula, room):
    source, value = formula
    broken = lines(read(source), room)
    assert calculated(" ".join(plain(line.row) for line in broken)) == value
    assert calculated(" ".join(plain(parse(latex(line))) for line in broken)) == value


def cut(source, room):
    return [latex(piece).replace(" ", "") for piece in pieces(read(source), room)]


@pytest.mark.parametrize(
    "source",
    [
        *(f"a {command} b" for command in SYMBOLS),
        r"-\tfrac{9}{14} \log_2 \dfrac{9}{14} \approx \mathbf{-0.9403} \quad 5\% \cdot 10^{-3}",
        r"\gamma \arg\max_{a'} \sum_{s''}^{n} T(s, a, s')\, U_{k+1}^*(s') \operatorname{sign}(x) \Pr(a)",
        r"\frac{P(\text{John \& co} \mid \textbf{h}, \textit{i})}{\left(\frac{1}{2}\right)^2}",
        r"\binom{n}{k} \sqrt[3]{\hat{p}} \xrightarrow{\text{up}} \Bigl( \overline{x} \bar{y} \vec{w} \Bigr)",
        r"\mathrm{Gain} \mathrm{d} \mathit{Pat} \mathbb{E} \mathcal{H}",
        r"\mathbf{w} \boldsymbol{\theta} |S| \{a\}",
        r"a \overset{!}{=} b \underset{x}{y} \not\le c \not\models d \left. \frac{1}{2} \right|",
    ],
)
def test_latex_written_from_the_tree_is_the_same_formula(source):
    row = parse(source, True)
    assert parse(latex(Formula(row)), True) == row


def test_a_hypothesis_breaks_between_its_tests():
    assert cut(r"ab = cd \vee ef = gh", 6) == ["ab=cd", r"{}\veeef=gh"]


def test_long_display_math_is_divided_at_its_relations():
    long = " + ".join(["0.125"] * 8)
    broken = arranged(Equation(f"x = {long} = {long}", ()), 40)
    assert [latex(x) for x in (broken.left, *broken.lines)] == ["x", f"{{}} = {long}", f"{{}} = {long}"]


def test_a_sum_breaks_before_its_terms_and_not_at_signs():
    assert cut(r"-1 \cdot -2 + P(a - b) - x^{1+2}", 6) == [r"-1\cdot-2", "{}+P(a-b)", "{}-x^{1+2}"]


def test_a_term_breaks_at_its_factors_and_a_list_after_its_commas():
    assert cut(r"0.125 \cdot 0.125", 4) == ["0.125", r"{}\cdot0.125"]
    assert cut(r"\max(0.125,\, 0.375)", 6) == [r"\max(0.125,", "0.375)"]


def sides(*sides):
    return tuple(map(latex, arranged(Equation("x", sides), 40).lines))


def test_short_sides_share_a_line_and_long_ones_do_not():
    long = "= " + " + ".join(["0.125"] * 8)
    assert sides("= 1 + 2", "= 3") == ("{}= 1 + 2 = 3",)
    assert sides(long, long, "= 1/4", "= 0.25") == (
        "{}" + long,
        "{}" + long,
        "{}= 1/4 = 0.25",
    )


def test_a_wide_left_side_gets_a_line_of_its_own():
    left = r"P(\text{burglary} \mid \text{John calls}, \text{Mary calls}, \neg \text{earthquake})"
    assert arranged(Equation(left, ("= " + " + ".join(["0.125"] * 8),)), 40).above == (read(left),)


@pytest.mark.parametrize(
    "source",
    [
        r"P(a \mid \neg b, e) \cdot P(b) + 0.95 \cdot 0.3735",
        r"-\frac{9}{14} \log_2 \frac{9}{14} \approx \mathbf{0.9403}",
        r"R(s) + \gamma \max_{a'} \sum_{s'} T(s, a, s')\, U_{k+1}(s')",
        r"\frac{P(\text{John calls} \mid h) \cdot 0.25}{\left(\frac{1}{2}\right)^2}",
        r"\binom{n}{k} \sqrt{\hat{p}} \xrightarrow{\text{up}} \Bigl( \overline{x} \Bigr)",
    ],
)
def test_the_estimated_width_is_close_to_the_printed_one(source):
    measured = f"#context metadata(measure([{as_typst(parse(source, True), display=True)}]).width / 11pt)"
    document = f"{templates.layout('sheet.typ')}\n#set text(font: math-font)\n{measured}".encode()
    printed = float(typst.query(document, "metadata", field="value", one=True, ignore_system_fonts=True))
    assert 0.97 * printed <= width(parse(source, True)) <= 1.25 * printed
