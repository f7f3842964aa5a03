import pytest

from kiai.render.document import (
    Beside,
    Callout,
    Document,
    Equation,
    Figure,
    Heading,
    Question,
    Table,
    escape,
)
from kiai.render.shapes import Box, Label, Line, Oval
from kiai_engine.latex import word

AWKWARD = r"""$$$ <script> # \input{x} @x * -- "q" 'r' `s` [a](b) // ]) %&_^~ << ,, |"""


def picture(label, width=120):
    shapes = (
        Oval((30, 20), 58, 24),
        Label((width / 2, 40), label, size=5, style="italic"),
        Line(((59, 20), (width - 30, 20)), arrow=True, dashed=True, ink="accent"),
        Box((width - 15, 20), 28, 24, "shade", radius=4),
    )
    return Figure(width, 50, shapes, f"A picture of {label}", (f"Facts about {escape(label)}",))


@pytest.fixture
def sheet():
    """Every kind of block."""
    table = Table(("$A$", r"$P(j \mid A)$"), (("true", "0.9"), ("false", "0.05")))
    working = Equation("P(j)", (r"= \frac{0.94 \cdot 0.001}{0.0025}", r"\approx \mathbf{0.376}"))
    blocks = (
        Heading("1. Inference", "3 points"),
        "An *alarm* is **loud**: `beep`.\n\n- first\n- second\n\n3. third\n\n```\ntree\n  leaf\n```",
        "| left | right |\n|-|-|\n| $x^2$ | cell |\n\nRecall $$H = -\\sum_i p_i \\log_2 p_i$$ as usual.",
        Beside((picture("¬ → ↑ − ≈ γ ë ∧ ∅"), *[table] * 7)),
        Heading("Parts", level=2),
        Question("1a", (r"Compute $P(b \mid \neg a)$.",), "1 point"),
        Question("1b", ("Draw it.", table), "2 points", "wide"),
        Callout("bad", "Reversed", ("Look again.", working), "0 / 1"),
    )
    return Document("en", "Week nine", blocks, "Zoë van ’t Hof", "K7Q2-9XMD")


@pytest.fixture
def awkward():
    """Text that is markup somewhere, and a document with it in each of nine places."""
    cell = escape(AWKWARD)
    blocks = (
        Heading(AWKWARD),
        cell,
        f"${word(AWKWARD)}$",
        Table((cell,), ((cell,),)),
        picture(AWKWARD, width=300),
        Question("1a", (cell,), box="none"),
        Callout("neutral", AWKWARD, ()),
    )
    return AWKWARD, Document("nl", "Title", blocks, AWKWARD, "</style>")


@pytest.fixture
def oversized():
    """What does not fit a page as it stands. Each has the word or number that must still be there."""
    terms = " + ".join(rf"P(a \mid b, e) \cdot 0.{index}5" for index in range(100, 130))
    long_table = Table(("number", "square"), tuple((f"row{n}", str(n * n)) for n in range(120)))
    blocks = (
        Equation("P(a)", (f"= {terms}", rf"= \frac{{1}}{{{terms}}}", rf"= 2 \cdot \left({terms}\right)")),
        Equation(terms, ("= " + "1234567890" * 15, "= " + word("a very long name " * 8 + "ends"))),
        f"Inline ${terms}$ and {'x' * 300}",
        Table(tuple(f"Attribute{index}" for index in range(12)), (("somewhat",) * 12,)),
        Table(("slip", "why"), (("ln", "Words that wrap. " * 20 + "Finally"),)),
        picture("wide", width=2000),
        Callout("good", "Long", ("Before", long_table, "Afterwards")),
        Question("9z", (long_table,)),
    )
    return ["0.1295", "ends", "Attribute11", "Finally", "row119", "Afterwards"], Document(
        "en", "Large", blocks, code="K7Q2-9XMD"
    )
