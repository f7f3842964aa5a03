"""Prices and pictures in an instructor's own text."""

import random
from pathlib import Path

import pikepdf
import PIL.Image
import pytest

from kiai.documents import sheets
from kiai.render import render, text
from kiai.render.document import Figure
from kiai.spec.file import read_spec
from kiai.spec.own_text import passage, with_prices
from kiai.store.sheet import Sheet
from kiai.workflows.contents import draw_contents
from kiai_engine.errors import KiaiError


@pytest.fixture(autouse=True)
def _beside_a_picture(tmp_path, monkeypatch):
    PIL.Image.new("RGBA", (200, 100), (255, 0, 0, 128)).save(tmp_path / "net.png")
    monkeypatch.chdir(tmp_path)


def paper_of(words, top="", issued=()):
    spec = f"{top}\n[[exercise]]\ntitle = 'A'\npoints = 1\ntext = '''{words}'''\n"
    Path("spec.toml").write_text(spec, encoding="utf-8")
    return read_spec(Path("spec.toml"), issued).paper


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("A ticket costs $5 and a pass costs $20.", "A ticket costs $5 and a pass costs $20."),
        ("From $5-$20.", "From $5-$20."),
        ("Pay 5$ or 20$.", "Pay 5$ or 20$."),
        ("It costs $5, so $x = 5$ and $2^n$.", "It costs $5, so x = 5 and 2^n."),
        ("Take $2 + 3$ and $4$, or $ 5 $.", "Take 2 + 3 and 4, or 5."),
    ],
)
def test_prices_are_no_formulas(written, shown):
    assert " ".join(text.line(with_prices(written)).split()) == shown


def test_a_picture_stands_after_its_paragraph():
    pictures = paper_of("![a](net.png)").items[0].open.pictures
    blocks = passage("See ![the net](net.png) here.\n\nThen:\n\n![](net.png)\n\nWhy `![a](b)`?", pictures)
    shown = [x.description if isinstance(x, Figure) else x for x in blocks]
    assert shown == ["See the net here.", "the net", "Then:", "net.png", "Why `![a](b)`?"]


def test_every_format_holds_the_picture(tmp_path):
    paper = paper_of("See ![the net](net.png).")
    contents = draw_contents(paper, "1", "#1")
    document = sheets.questions(paper, Sheet("", contents.variants), contents.wordings)
    signs = {
        "html": b'href="data:image/png',
        "md": b"![the net](data:",
        "tex": b"/W 200",
        "txt": b"[the net]",
    }
    for format, sign in signs.items():
        assert sign in render(document, format)
    (tmp_path / "sheet.pdf").write_bytes(render(document, "pdf"))
    with pikepdf.open(tmp_path / "sheet.pdf") as pdf:
        assert any(isinstance(x, pikepdf.Stream) and x.get("/Width") == 200 for x in pdf.objects)


def test_a_large_picture_is_stored_small_and_outlives_its_file():
    PIL.Image.frombytes("L", (900, 900), random.Random(0).randbytes(810_000)).save("net.png")
    items = paper_of("![a](net.png)").items
    assert len(items[0].open.pictures["net.png"].image.content) <= 150 << 10
    Path("net.png").unlink()
    assert paper_of("![a](net.png)", issued=items).items == items


@pytest.mark.parametrize(
    ("words", "top", "reason"),
    [
        ("![a](gone.png)", "", ":5: .*gone.png: No such file"),
        ("![a](spec.toml)", "", "save it as PNG or JPEG"),
        ("![a](https://example.org/a.png)", "", "has to be a file"),
        ("Why?", "instructions = '![a](net.png)'", ":1: .*only an open question"),
    ],
)
def test_a_picture_that_cannot_be_shown_is_refused(words, top, reason):
    with pytest.raises(KiaiError, match=reason):
        paper_of(words, top)
