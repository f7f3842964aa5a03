import os
import re
import shutil
import subprocess

import pytest
from pypdf import PdfReader

from kiai.render import render, tex
from kiai.render.characters import MissingFont
from kiai.render.document import Document, escape
from kiai.render.formula.symbols import COMMAND_OF, SYMBOLS
from kiai.render.tex_text import NATIVE


@pytest.fixture
def pdflatex(tmp_path):
    if not shutil.which("pdflatex") and os.environ.get("CI") != "true":
        pytest.skip("pdflatex is not installed")

    def text_of(source):
        (tmp_path / "sheet.tex").write_bytes(source)
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "sheet.tex"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
        assert run.returncode == 0, run.stdout[-2000:]
        log = (tmp_path / "sheet.log").read_text(errors="replace")
        assert not re.findall(r"Overfull.*|Missing character.*", log)
        return re.sub(
            r"\s", "", "".join(page.extract_text() for page in PdfReader(tmp_path / "sheet.pdf").pages)
        )

    return text_of


def test_a_sheet_with_every_symbol_and_letter_compiles(pdflatex, sheet):
    symbols = " ".join(f"$a {command} b$" for command in SYMBOLS)
    letters = escape(" ".join(sorted(NATIVE | set(COMMAND_OF))) + " Nguyễn ǔ log₂ √ ✗ \x07")
    unicode_math = "$x ¬ γ → é ≈ −1 · y′ \\text{¬ë}$"
    text = pdflatex(render(Document("en", "T", (*sheet.blocks, symbols, letters, unicode_math)), "tex"))
    assert all(word in text for word in ("Inference", "0.376", "Reversed", "leaf"))


def test_data_stays_text(pdflatex, awkward):
    data, document = awkward
    assert pdflatex(render(document, "tex")).count(data.replace(" ", "")) == 9


def test_what_is_too_large_is_made_to_fit(pdflatex, oversized):
    words, document = oversized
    text = pdflatex(render(document, "tex"))
    assert all(word in text for word in words)
    assert text.count("K7Q2-9XMD") > 4


def test_a_fragment_needs_only_the_preamble(pdflatex, sheet):
    source = (
        rf"\documentclass{{article}}{tex.preamble()}\usepackage{{lmodern}}\textwidth=476bp\begin{{document}}"
    )
    assert "Reversed" in pdflatex(f"{source}\n{tex.fragment(sheet.blocks)}\n\\end{{document}}".encode())


def test_other_scripts_are_refused_by_name():
    with pytest.raises(MissingFont, match=r"王 \(U\+738B\).*PDF or HTML"):
        render(Document("en", "T", (), "王"), "tex")
