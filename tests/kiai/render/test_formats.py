import subprocess
import sys

import pytest

from kiai.render import FORMATS, render
from kiai.render.document import Beside, Callout, Document, Equation, Question, Table
from kiai_engine.errors import ExerciseError

TEXTUAL = [format for format in FORMATS if format != "pdf"]


def test_importing_the_package_loads_no_writer():
    script = (
        "import sys, kiai.render; print(sorted({'typst', 'math_core', 'markdown_it'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "[]\n"


def test_an_unknown_format_is_named(sheet):
    with pytest.raises(ValueError, match=r"'docx'.*pdf, html"):
        render(sheet, "docx")


@pytest.mark.parametrize("format", TEXTUAL)
def test_nothing_of_a_sheet_is_left_out(sheet, format):
    written = render(sheet, format).decode()
    words = "Week Zoë K7Q2-9XMD Inference loud beep third leaf cell usual 0.05 1b Draw Reversed 0.376"
    assert [word for word in words.split() if word not in written] == []


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("block", [r"$0.25 \input{x}$", Equation("x", (r"= 0.25 \input{x}",))])
def test_every_format_refuses_an_unknown_command(format, block):
    with pytest.raises(ExerciseError, match=r"0\.25 \\input\{x\}: \\input cannot be printed"):
        render(Document("en", "", (block,)), format)


@pytest.mark.parametrize("format", FORMATS)
def test_empty_and_ragged_blocks_lose_nothing_else(format):
    empty = ("", Beside(()), Table((), ()), Equation("", ()), Question("", ()), Callout("neutral", "", ()))
    ragged = Table(("a",), (("b", "c"), ()))
    assert render(Document("en", "", (*empty, ragged)), format) != render(Document("en", "", empty), format)


@pytest.mark.parametrize("format", TEXTUAL)
def test_control_characters_never_reach_a_file(format):
    text = "a\x1b[2Jb\x07\u202ec\ud800"
    written = render(Document("en", text, (text, rf"$\text{{{text}}}$", Question(text, ()))), format).decode()
    assert not set(written) & set("\x1b\x07\u202e")
