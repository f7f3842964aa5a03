"""No reader sees the markup that a sheet is made from, in any format or export."""

import html
import re
from functools import cache
from pkgutil import resolve_name

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from msgspec.structs import replace
from pypdfium2 import PdfDocument

import exercises
from kiai.compose.wording import word
from kiai.documents import sheets
from kiai.export import TARGETS
from kiai.export.bank import bank_of
from kiai.export.variants import draw_places
from kiai.render import FORMATS, render
from kiai.render.document import Document, escape
from kiai.spec import Item, Paper
from kiai.store.sheet import Sheet
from kiai_engine.exercise import draw
from templates import LANGUAGES
from tests.kiai.export.platforms import READERS

LEAK = re.compile(r"\\[a-z]{2,}|\$[A-Za-z][^$ ]*\$|\*\*|mpq\(|<<|<%|\ufffd")
PLANTED = [r"\frac", "$x$", "**bold", "mpq(1,2)", "<< p >>", "<% if", "\0"]
COMMAND = re.compile(r"\\([a-zA-Z]+|.)|[{}]")
SPELT = {"textbackslash": "\\", "textless": "<", "lt": "<", "textinterrobang": "\ufffd", "$": "$", "%": "%"}


def typeset(latex):
    """Roughly what LaTeX prints: commands and braces vanish, unless they spell a character."""
    return COMMAND.sub(lambda command: SPELT.get(command[1], ""), latex)


def from_html(source):
    return html.unescape(re.sub(r"<style>.*</style>|<[^>]*>", "", source, flags=re.DOTALL))


def from_markdown(source):
    blocks = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin).parse(source)
    tokens = (token for block in blocks for token in block.children or [block])
    # GitHub also takes math as code between dollars, and in a fence.
    return "".join(typeset(x.content) if "math" in x.type + x.info else x.content for x in tokens)


def from_bank(question):
    options = (option for box in question.boxes for option in box.options)
    source = " ".join([question.title, question.text, question.solution, *options])
    pictures = " ".join(re.findall(r' alt="([^"]*)"', source))
    return from_html(re.sub(r"\\\((.*?)\\\)", lambda math: typeset(math[1]), source) + pictures)


SEEN = {
    "pdf": lambda data: " ".join(page.get_textpage().get_text_range() for page in PdfDocument(data)),
    "html": lambda data: from_html(data.decode()),
    "tex": lambda data: typeset(data.decode().partition(r"\begin{document}")[2]),
    "md": lambda data: from_markdown(data.decode()),
    "txt": bytes.decode,
}


def leaks(document, format):
    return LEAK.findall(SEEN[format](render(document, format)))


def leaks_in_bank(bank, to):
    questions = READERS[to](resolve_name(TARGETS[to].writer)(bank))
    return LEAK.findall(" ".join(map(from_bank, questions)))


@cache
def catalogue(language):
    """The questions and solutions of every exercise, as one document."""
    drawn = [draw(exercises.load(name), f"leaks/{language}", {}) for name in exercises.TOPIC_OF]
    sheet = Sheet("K7Q2-9XMD", tuple(each.variant for each in drawn))
    contents = Paper((), language), sheet, [word(each, language) for each in drawn]
    return Document(language, "", sheets.questions(*contents).blocks + sheets.solutions(*contents).blocks)


@cache
def places(one_box):
    """Every exercise, in one language for banks with one box to a question and in another for the rest."""
    paper = Paper(tuple(map(Item, exercises.TOPIC_OF)), "nl" if one_box else "en")
    return paper, list(draw_places(paper, "leaks", 1, one_box))


@pytest.fixture
def bank(to, monkeypatch):
    monkeypatch.setattr("kiai.export.pictures.png", lambda picture: picture.svg)
    paper, drawn = places(TARGETS[to].one_box)
    return bank_of(paper, "leaks", drawn, TARGETS[to])


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("language", LANGUAGES)
def test_no_format_shows_markup(language, format):
    assert leaks(catalogue(language), format) == []


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("planted", PLANTED)
def test_a_planted_leak_is_found_in_every_format(planted, format):
    assert leaks(Document("en", "", (f"Take {escape(planted)} now.",)), format)


@pytest.mark.parametrize("format", FORMATS)
def test_a_leak_inside_a_formula_is_found(format):
    assert leaks(Document("en", "", (r"$x = \text{mpq(1,2)}$",)), format)


@pytest.mark.parametrize("to", TARGETS)
def test_no_export_shows_markup_but_a_planted_leak_is_found(bank, to):
    assert leaks_in_bank(bank, to) == []
    pool = bank.pools[0]
    for planted in PLANTED:
        question = replace(pool.questions[0], solution=(f"Take {escape(planted)} now.",))
        assert leaks_in_bank(replace(bank, pools=(replace(pool, questions=(question,)),)), to), planted
