import pytest

from kiai.render.formula.mathml import mathml
from kiai.render.formula.plain import plain as row_as_text
from kiai.render.formula.symbols import SYMBOLS
from kiai.render.formula.tree import parse
from kiai_engine.errors import ExerciseError
from kiai_engine.latex import word


def plain(source):
    return row_as_text(parse(source))


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"P(b \mid \neg a)", "P(b | ¬a)"),
        (r"-\frac{9}{14} \log_2 \frac{9}{14}", "−(9/14)·log₂(9/14)"),
        (r"\frac{0.94 \cdot 0.001}{0.0025}", "(0.94 · 0.001) / 0.0025"),
        (r"U(3,3)", "U(3,3)"),
        (r"\max(1,\, 2)", "max(1, 2)"),
        (r"\frac{P(a, b)}{P(b)}", "P(a, b) / P(b)"),
        (r"\frac{1}{2x}", "1 / (2x)"),
        (r"\frac{\frac{1}{2}}{3}", "(1/2) / 3"),
        (r"\left(\frac{1}{2}\right)^{10}", "(1/2)¹⁰"),
        (r"\frac{4}{3} - \tfrac{1}{2} \log_2 3", "4/3 − (1/2)·log₂(3)"),
        (r"\pi^*(s) = \arg\max_{a'} U_{k+1}(s')", "π*(s) = arg max_a′ U_(k+1)(s′)"),
        (r"\sum_i w_i x_i", "∑_i w_i x_i"),
        (r"\frac{|S_v|}{|S|}", "|S_v| / |S|"),
        (r"Q(s, \uparrow) \approx \mathbf{-0.3}", "Q(s, ↑) ≈ −0.3"),
        (r"\forall x\, (\mathit{Pat} \wedge \neg y \Rightarrow \top)", "∀x (Pat ∧ ¬y ⇒ ⊤)"),
        (r"\{x_1, \ldots, x_n\}", "{x₁, …, x_n}"),
        (r"\binom{n}{2} \sqrt{n + 1}", "C(n, 2)√(n + 1)"),
        (r"s \xrightarrow{\text{up}} s'", "s ─up→ s′"),
        ("¬a → γ · é", "¬a → γ · é"),
    ],
)
def test_plain(source, expected):
    assert plain(source) == expected


@pytest.mark.parametrize("text", ["$$$ a", "{x} \\ ^~&#%_", 'it\'s "so" -- <b>', "0", "王"])
def test_a_word_is_printed_as_it_is(text):
    assert plain(word(text)) == text


def test_the_table_of_symbols_agrees_with_math_core():
    assert [
        command
        for command, sign in SYMBOLS.items()
        if sign not in "".join(mathml(f"a {command} b").itertext())
    ] == []


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (r"\begin{cases}", r"\\begin cannot"),
        (r"a \\ b", r"\\\\ cannot"),
        ("50% of", r"write % as \\%"),
        (r"\text{\input{x}}", r"\\text takes plain words"),
        (r"\frac{1}{", r"in the formula \\frac\{1\}\{: \w"),
    ],
)
def test_refusals_name_the_cause(source, message):
    with pytest.raises(ExerciseError, match=message):
        plain(source)
