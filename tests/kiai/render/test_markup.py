import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kiai.render import markup, tables
from kiai.render.document import Equation, Table, escape
from kiai.render.markup import Listing, Paragraph, Span, Verbatim

TRICKY = st.lists(st.sampled_from([*"a1 .)-+=$\\`*_[]<>|&#~!:;\"'é", "amp;", "```", "~~~"])).map("".join)


def paragraph(text):
    return Paragraph((Span("text", text),))


@settings(max_examples=300)
@given(TRICKY.filter(str.strip))
def test_escaped_text_is_read_back_as_it_was(text):
    assert markup.pieces(escape(text)) == (paragraph(" ".join(text.split())),)


@pytest.mark.parametrize("text", ["<b>a</b>", "[a](http://b)", "![a](b.png)", "<http://a.b>", "# a", "> a"])
def test_html_links_and_images_stay_text(text):
    assert markup.pieces(text + " &amp;") == (paragraph(text + " &"),)


def test_blocks():
    source = "a\nb $$x = 1 \\le y$$ c\n\n2. d\n   - e\n\n```\n f\n```\n\n|g|h|\n|-|-|\n|*i*|j|"
    assert markup.pieces(source) == (
        paragraph("a b"),
        Equation(r"x = 1 \le y", ()),
        paragraph("c"),
        Listing(2, ((paragraph("d"), Listing(None, ((paragraph("e"),),))),)),
        Verbatim(" f"),
        Table(("g", "h"), (("*i*", "j"),)),
    )


def test_decimal_points_line_up_only_in_a_column_of_numbers():
    table = tables.aligned(Table(("a", "b"), (("0.5", "0.5"), (r"\-12.25", "?"), ("$3$", "1"))))
    pads = str.maketrans({tables.FIGURE_SPACE: "_", tables.POINT_SPACE: ","})
    assert [(a.translate(pads), b) for a, b in table.rows] == [
        ("__0.5_", "0.5"),
        ("−12.25", "?"),
        ("__3,__", "1"),
    ]
