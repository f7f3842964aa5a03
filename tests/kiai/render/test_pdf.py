import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import msgspec
import pytest
import typst
from pypdf import PdfReader

import templates
from kiai.render import page, pdf, render
from kiai.render.characters import MissingFont
from kiai.render.document import Document, Heading, Question
from kiai.render.formula.symbols import SYMBOLS
from kiai.render.formula.typst import quoted
from kiai.render.typst import source


def pages(document):
    return [each.extract_text() for each in PdfReader(BytesIO(render(document, "pdf"))).pages]


def squeezed(text):
    return re.sub(r"[\s\u200b\u2060]", "", text)


def test_a_sheet(sheet):
    (text,) = pages(sheet)
    words = "Week Zoë Inference alarm loud beep second third leaf cell usual 0.05 1b Draw Reversed 0.376 γ"
    assert [word for word in words.split() if word not in text] == []


def test_another_process_writes_the_same_bytes(sheet, awkward):
    render(awkward[1], "pdf")
    script = (
        "import sys, msgspec; from kiai.render import render, document;"
        "sheet = msgspec.json.decode(sys.stdin.buffer.read(), type=document.Document);"
        "sys.stdout.buffer.write(render(sheet, 'pdf'))"
    )
    other = subprocess.run(
        [sys.executable, "-c", script], input=msgspec.json.encode(sheet), capture_output=True
    )
    assert other.stdout == render(sheet, "pdf")
    assert PdfReader(BytesIO(other.stdout)).metadata.creation_date is None


def test_threads_can_write_at_once(sheet):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(render, [sheet] * 8, ["pdf"] * 8))) == 1


def test_data_stays_text(awkward):
    data, document = awkward
    assert squeezed("".join(pages(document))).count(squeezed(data)) == 9


def test_long_content_breaks_over_pages_that_each_have_the_code_and_a_number(oversized):
    words, document = oversized
    texts = [squeezed(text) for text in pages(document)]
    assert all(word in "".join(texts) for word in words)
    assert "".join(texts).count("row119") == 2
    assert all(f"K7Q2-9XMD{number}/{len(texts)}" in text for number, text in enumerate(texts, 1))
    assert all("numbersquare" in text for text in texts if "row" in text)


def test_nothing_is_drawn_in_the_margins(oversized):
    layout = templates.layout("sheet.typ").replace('paper: "a4",', 'paper: "a4", foreground: cover,')
    inside = f"#let cover = rect(width: {page.WIDTH + 6}pt, height: 100%, fill: white)\n"
    covered = (inside + layout + source(oversized[1])).encode()
    assert len(set(typst.compile(covered, format="png", ppi=30, ignore_system_fonts=True))) == 1


def test_a_heading_stays_with_its_question_and_that_stays_whole():
    for filler in range(33, 41):
        question = Question("1a", ("Opening", "Closing"), box="wide")
        texts = pages(Document("en", "T", (*["Filler"] * filler, Heading("Topic"), question)))
        assert all(word in texts[-1] for word in ("Topic", "Opening", "Closing"))


def test_the_embedded_fonts_have_every_usual_character():
    usual = re.findall(f"[{pdf.USUAL}]", "".join(map(chr, range(0x20, 0x1D800))))
    document = Document("en", "T", (*(f"$a {command} b$" for command in SYMBOLS),))
    body = (
        templates.layout("sheet.typ").replace("date: none", "date: auto")
        + source(document)
        + f"#{quoted(''.join(usual))}"
    )
    assert typst.compile(body.encode(), pdf_standards="a-2b", ignore_system_fonts=True).startswith(b"%PDF")


@pytest.fixture
def system_fonts(monkeypatch):
    """A computer with no fonts of its own. Lists whether each compiler was to look for them."""
    asked, compiler = [], pdf._compiler
    monkeypatch.setattr(pdf, "_compiler", lambda system_fonts: asked.append(system_fonts) or compiler(False))
    monkeypatch.setattr(pdf, "_devanagari_font", lambda: asked.append(True))
    pdf._has_glyph.cache_clear()
    yield asked
    pdf._has_glyph.cache_clear()


def test_greek_cyrillic_and_vietnamese_need_no_system_font(system_fonts):
    assert "Иван" in pages(Document("en", "T", (), "Иван Αλέξης Nguyễn"))[0]
    assert not any(system_fonts)


@pytest.mark.parametrize(
    ("name", "font"),
    [("王芳", "Noto Sans CJK"), ("สมชาย", "Noto Sans Thai"), ("नमन", "Noto Sans Devanagari")],
)
def test_a_missing_font_is_named(system_fonts, name, font):
    with pytest.raises(MissingFont, match=rf"{name[0]} \(U\+{ord(name[0]):04X}\).*install {font}"):
        render(Document("en", "T", (f"You typed {name}",)), "pdf")
    assert any(system_fonts)


def test_a_system_font_is_used_where_it_has_the_characters():
    if not pdf._has_glyph("ᐃ", system_fonts=True) or pdf._has_glyph("ᐃ", system_fonts=False):
        pytest.skip("needs a system font with Inuktitut syllables, such as DejaVu Sans")
    assert "ᐃᓄᒃ" in pages(Document("en", "T", (), "ᐃᓄᒃ"))[0]
