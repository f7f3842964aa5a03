"""Word processors' files and notebooks, with the numbering and the formatting that they add."""

import json
from io import BytesIO
from zipfile import ZipFile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from odfdo import Document, Element, Table

from kiai.classroom.submissions import read_upload
from kiai.classroom.uploads import Upload

ANSWERS = {"1a": "0,5", "1b": "Olie", "2a": "6×10^(-5)"}


def answers(data):
    (form,) = read_upload(Upload("answers", data))
    assert (form.sheet, form.problems) == (None, ())
    return form.answers


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def word(levels, paragraphs):
    """Each paragraph is a text, with its list and its depth. List 91 starts anew, and 90 counts on."""
    document = docx.Document()
    design = "".join(
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="1"/>'
        f'<w:numFmt w:val="{numeral}"/><w:lvlText w:val="{text}"/></w:lvl>'
        for depth, (numeral, text) in enumerate(levels)
    )
    anew = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride>'
    numbering = document.part.numbering_part.element
    numbering.insert(
        0, parse_xml(f'<w:abstractNum {nsdecls("w")} w:abstractNumId="90">{design}</w:abstractNum>')
    )
    for number, more in ((90, ""), (91, anew)):
        inside = f'<w:abstractNumId w:val="90"/>{more}'
        numbering.append(parse_xml(f'<w:num {nsdecls("w")} w:numId="{number}">{inside}</w:num>'))
    for text, *place in paragraphs:
        paragraph = document.add_paragraph(text)
        if place:
            mark = paragraph._p.get_or_add_pPr().get_or_add_numPr()
            mark.get_or_add_numId().val, mark.get_or_add_ilvl().val = place
    return saved(document)


@pytest.mark.parametrize("inner", ["%2.", "(%2)", "%1%2", "%1.%2."])
def test_words_list_of_two_levels(inner):
    paragraphs = [("Gain", 90, 0), ("5", 90, 1), ("", 90, 1), ("Olie", 90, 1), ("", 90, 0), ("-3", 90, 1)]
    data = word([("decimal", "%1."), ("lowerLetter", inner)], paragraphs)
    assert answers(data) == {"1a": "5", "1c": "Olie", "2a": "-3"}


def test_words_letters_under_typed_headings():
    paragraphs = [("Opgave 1",), ("5", 90, 0), ("6", 90, 0), ("Opgave 2",), ("7", 91, 0)]
    assert answers(word([("lowerLetter", "%1)")], paragraphs)) == {"1a": "5", "1b": "6", "2a": "7"}


def test_words_numbering_by_a_style():
    document = docx.Document()
    for text in ("a) 5", "a) 7"):
        document.add_paragraph("Title", style="List Number")
        document.add_paragraph(text)
    assert answers(saved(document)) == {"1a": "5", "2a": "7"}


def test_open_document():
    def item(text, *inner):
        below = f"<text:list>{''.join(map(item, inner))}</text:list>" if inner else ""
        return f"<text:list-item><text:p>{text}</text:p>{below}</text:list-item>"

    document = Document("text")
    styles = [
        '<style:style style:name="up" style:family="text">'
        '<style:text-properties style:text-position="super 58%"/></style:style>',
        '<style:style style:name="out" style:family="text">'
        '<style:text-properties style:text-line-through-style="solid"/></style:style>',
        '<text:list-style style:name="L">'
        '<text:list-level-style-number text:level="1" style:num-format="1" style:num-suffix="."/>'
        '<text:list-level-style-number text:level="2" style:num-format="a" style:num-suffix=")"/>'
        "</text:list-style>",
    ]
    for style in styles:
        document.content.get_element("//office:automatic-styles").append(Element.from_tag(style))
    first = item("Gain", '<text:span text:style-name="out">0,4</text:span>0,5', "Olie")
    second = item("Bellman", '6×10<text:span text:style-name="up">-5</text:span>')
    for items in (first, second):
        start = '<text:list text:style-name="L" text:continue-numbering="true">'
        document.body.append(Element.from_tag(f"{start}{items}</text:list>"))
    data = saved(document)
    assert answers(data) == ANSWERS
    assert read_upload(Upload("a.odt", data[:-200])).reason == "damaged"


@pytest.mark.parametrize(
    "body",
    [
        r"1a: {\strike 0,4}0,5\par 1b\cell Olie\cell\row 2a: 6\'d710{\super -5}\par",
        r"Opgave 1\par{\listtext a)\tab}\strike 0,4\strike0 0,5\par{\pntext b)\tab}"
        r"Olie\line 2a: 6\u215?10\super -5\nosupersub\par",
    ],
)
def test_rich_text(body):
    assert answers((r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}}" + body + "}").encode()) == ANSWERS


def test_rich_text_with_a_greek_font_and_a_link():
    fonts = r"{\fonttbl{\f0\fcharset0 Arial;}{\f1\fbidi \froman\fcharset161{\*\panose 02}Times Greek;}}"
    link = r'{\field{\*\fldinst{HYPERLINK "x"}}{\fldrslt{\ul 0.5}}}'
    assert answers(rf"{{\rtf1{fonts}1a: {{\f1\'e3}}\par 1b: {link}}}".encode()) == {"1a": "γ", "1b": "0.5"}


def test_a_picture_in_rich_text_is_not_a_blank():
    data = rb"{\rtf1 1a: 1\par 1b: {\pict\pngblip " + b"0f" * 2_000_000 + b"}}"
    assert answers(data) == {"1a": "1", "1b": "[picture]"}


def test_a_text_box_with_lists():
    page = '<ol><li>Gain<ol type="a"><li>0,5<li>Olie</ol><li>Bellman<ol style="list-style: lower-alpha">'
    assert answers(f"<div>{page}<li>6×10<sup>-5</sup></ol></ol></div>".encode()) == ANSWERS


def notebook(*cells):
    def cell(source, *outputs):
        return {
            "cell_type": "code" if outputs else "markdown",
            "source": source,
            "outputs": [*filter(None, outputs)],
        }

    return json.dumps({"cells": [cell(*each) for each in cells], "nbformat": 4}).encode()


def test_a_notebook_gives_its_text_and_what_it_printed():
    data = notebook(
        ("import math", None),
        (["### 1a\n"],),
        ("h = 1/2\nh", {"data": {"text/plain": ["np.float64(0.5)"]}}),
        ("**1b:** Olie",),
        ("print('2a:', 1 - 4)", {"name": "stdout", "text": ["2a: -3\n"]}),
    )
    assert answers(data) == {"1a": "0.5", "1b": "Olie", "2a": "-3"}


def test_code_that_printed_nothing_is_not_a_blank():
    (form,) = read_upload(Upload("a.ipynb", notebook(("### 1a",), ("best = 'Oil'", None))))
    assert (form.answers, [problem.part for problem in form.problems]) == ({}, ["1a"])


def test_a_spreadsheet_whose_media_type_is_compressed(zipped):
    document = Document("spreadsheet")
    document.body.clear()
    document.body.append(table := Table("Answers"))
    table.set_values([["1a", "1b"], ["0,5", "Olie"]])
    with ZipFile(BytesIO(saved(document))) as archive:
        compressed = zipped({name: archive.read(name) for name in archive.namelist()})
    assert answers(compressed) == {"1a": "0,5", "1b": "Olie"}
