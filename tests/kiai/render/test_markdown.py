import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from kiai.render import render
from kiai.render.document import Document, Table


def written(*blocks):
    return render(Document("en", "T", blocks), "md").decode().removeprefix("# T\n\n").rstrip()


def test_data_stays_text(awkward):
    data, document = awkward
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).use(dollarmath_plugin)
    spans = [span for token in parser.parse(render(document, "md").decode()) for span in token.children or []]
    assert sum(data in span.content for span in spans if span.type == "text") == 8
    assert {span.type for span in spans} == {
        "text",
        "strong_open",
        "strong_close",
        "math_inline",
        "code_inline",
    }


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"$P(b \mid \neg a)$", r"$P(b \mid \neg a)$"),
        (r"$\{a\} < \pi^*$", r"$\lbrace a\rbrace \lt \pi^\ast$"),
        (r"$\text{\$}$", r"$`\text{\$}`$"),
        ("$$a = b$$", "$$\na = b\n$$"),
        ("It is 0.5. See www.a.nl", r"It is 0.5. See www\.a.nl"),
        (r"1\. is no list", r"1\. is no list"),
        ("`` a`b ``", "``a`b``"),
    ],
)
def test_spelling(source, expected):
    assert written(source) == expected


def test_bars_do_not_split_a_cell():
    assert written(Table(("$|S|$", "`a|b`"), ())) == "| $\\vert S\\vert$ | `a\\|b` |\n| :-: | :-: |"


def test_a_figure_gives_its_facts(sheet):
    assert "Facts about ¬ → ↑" in render(sheet, "md").decode()
