from datetime import date, datetime
from io import BytesIO

import docx
import pypdf
import pytest
import typst
from pypdf.annotations import FreeText

from kiai.classroom.form import write_form
from kiai.classroom.pdf import merge_for_printing
from kiai.classroom.submissions import read_upload
from kiai.classroom.uploads import Upload

QUESTION = "The gain of Pat, where you may use what you found in 1a and the table above it, in bits"
FORM = write_form("K7Q2-9XMD", "s1", [], [("1a", [QUESTION]), ("1b", [QUESTION]), ("1c", [QUESTION])])
FORM = FORM.replace("1a: ", "1a: 0,940").replace("1b: ", "1b: Pat")
ANSWERS = {"1a": "0,940", "1b": "Pat"}


def read(data, name="answers"):
    return read_upload(Upload(name, data.encode() if isinstance(data, str) else data))


def answers(data, name="answers"):
    (form,) = read(data, name)
    assert form.problems == ()
    return form.answers


def saved(document):
    file = BytesIO()
    document.save(file)
    return file.getvalue()


def pdf(source):
    return typst.compile(source.encode(), ignore_system_fonts=True)


@pytest.fixture
def word(zipped):
    spaces = 'xmlns="urn:w" xmlns:m="urn:m"'
    return lambda body: zipped({"word/document.xml": f"<document {spaces}><p>{body}</p></document>"})


@pytest.mark.parametrize("name", ["a.txt", "a.docx", "a.csv", "a"])
def test_text_under_any_name(name):
    assert answers(FORM.encode("utf-16"), name) == ANSWERS


def test_word_paragraphs_soft_breaks_and_tables():
    document = docx.Document()
    document.add_paragraph("Sheet: K7Q2–9XMD\n1a: 0,940")
    paragraph = document.add_paragraph("1b: ")
    paragraph.add_run("0.5").font.strike = True
    paragraph.add_run("6×10")
    for piece in "-5":
        paragraph.add_run(piece).font.superscript = True
    table = document.add_table(2, 2)
    for row, texts in zip(table.rows, [("1c", ""), ("1d", "-0.5")], strict=True):
        row.cells[0].text, row.cells[1].text = texts
    assert answers(saved(document)) == {"1a": "0,940", "1b": "6×10^(-5)", "1d": "-0.5"}


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        ("<del><r><delText>1</delText></r></del><ins><r><t>2</t></r></ins>", "2"),
        ("<m:f><m:num><m:t>1</m:t></m:num><m:den><m:t>2</m:t></m:den></m:f>", "((1)/(2))"),
        (
            "<m:sSup><m:e><m:d><m:e><m:t>1-2</m:t></m:e></m:d></m:e><m:sup><m:t>3</m:t></m:sup></m:sSup>",
            "(1-2)^(3)",
        ),
        ("<m:rad><m:e><m:t>2</m:t></m:e></m:rad>", "[equation 2]"),
        ('<r><sym font="Symbol" char="F02D"/><t>1</t></r>', "-1"),
        ("<r><drawing/></r>", "[picture]"),
    ],
)
def test_word_shows_more_than_its_plain_text(word, xml, text):
    assert answers(word(f"<r><t>1a: 1</t><br/><t>1b: </t></r>{xml}")) == {"1a": "1", "1b": text}


@pytest.mark.parametrize(
    "page",
    [
        "<p>1a:&nbsp;0,940<br>1b: <b>P</b>at</p>",
        "<html><head><title>W3: Kim</title><style>p {}</style></head><body>\n<h1>W3: Kim</h1>"
        "<div><p>1a: <s>1</s>0,940</p><p>1b:</p><p>Pat</p></div>",
        "<table><tr>\n<td><p>1a</p></td>\n<td><p>0,940</p></td></tr><tr><td>1b<td>Pat</table>",
        f"<pre>{FORM}</pre>",
        FORM.replace("\n", "<br />"),
    ],
)
def test_a_text_box(page):
    assert answers(page, "onlinetext.html") == ANSWERS


def test_powers_and_fractions_in_a_text_box():
    page = (
        "<p>1a: 2<sup>3</sup> log<sub>2</sub>3</p><p>1b: <math><mfrac><mn>1</mn><mn>2</mn></mfrac></math></p>"
    )
    assert answers(page) == {"1a": "2^(3) log2 3", "1b": "[equation]12"}


def test_a_tag_that_never_ends_is_text():
    assert answers("<p>1a: a&amp;b<c") == {"1a": "a&b<c"}


def test_a_pdf_that_wraps_its_comments():
    assert answers(pdf(f"#set page(width: 12cm)\n```\n{FORM}```")) == ANSWERS
    assert answers(pdf("1a: 6×10#super(typographic: false)[-5] \\ 1b: 2")) == {"1a": "6×10^(−5)", "1b": "2"}


def test_a_page_number_is_no_answer():
    (form,) = read(pdf('#set page(numbering: "1")\n1a: 5 \\ 1b:'))
    assert form.answers == {"1a": "5"}


def test_writing_on_top_of_a_pdf_is_noticed():
    writer = pypdf.PdfWriter(clone_from=BytesIO(pdf("1a:")))
    writer.add_annotation(0, FreeText(text="0.5", rect=(0, 0, 9, 9)))
    writer.write(file := BytesIO())
    (form,) = read(file.getvalue())
    assert (form.answers, [problem.part for problem in form.problems]) == ({}, [None])


def test_pdfs_that_give_no_form():
    def changed(content=None, password=None):
        writer = pypdf.PdfWriter(clone_from=BytesIO(pdf("1a: 5")))
        page = writer.pages[0]
        if content:
            stream = pypdf.generic.DecodedStreamObject()
            stream.set_data(content + page.get_contents().get_data())
            page[pypdf.generic.NameObject("/Contents")] = writer._add_object(stream.flate_encode())
        if password:
            writer.encrypt(password, algorithm="RC4-128")
        writer.write(file := BytesIO())
        return file.getvalue()

    assert read(pdf("#rect()")).reason == "scan"
    assert read(changed(b"3 Tr\n")).reason == "scan"
    assert read(changed(b" " * 9_000_000)).reason == "too-large"
    assert read(changed(password="x")).reason == "encrypted"


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"\xff\xd8\xff\xe0", "photo"),
        (b"\0\0\0\x18ftypheic", "photo"),
        (b'<p><img src="data:image/png;base64,' + b"A" * 2**21 + b'"></p>', "photo"),
        (b" \n", "empty"),
        (b"student,1a\n", "empty"),
        (b"Dear teacher, I was ill.", "not-a-form"),
        (b"student,1a,score,max\ns1,1,1,1", "not-a-form"),
        (b"<p>Zie bijlage</p>", "cover-note"),
        (b"Beste docent,\n\nZie de bijlage.\nGroetjes, Anna", "cover-note"),
        (b"Rar!", "unsupported"),
        (b"{\\rtf1 1a: 5", "damaged"),
        (b'{"cells": [', "damaged"),
        (bytes(range(9)) * 9, "unsupported"),
        (b"%PDF-1.7 cut off", "damaged"),
        (b"PK\x03\x04 cut off", "damaged"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (b"1a: 1\n" * 200_000, "too-large"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_reasons(data, reason):
    assert read(data).reason == reason


def test_word_files_that_would_exhaust_us(word, zipped):
    assert read(word(" " * 9_000_000)).reason == "too-large"
    assert read(word("<a>" * 5000 + "</a>" * 5000)).reason == "damaged"
    assert read(zipped({"word/document.xml": '<!DOCTYPE a [<!ENTITY b "c">]><a/>'})).reason == "damaged"


@pytest.mark.parametrize(
    "text",
    [
        'student,sheet,1a,1b\ns1,K7Q2-9XMD,"0,940",Pat\n-,-,(bits),-\nTotal,,0.94,',
        "Week 3\n\n1B;1A;Bladcode;Studentnummer;\n\nPat;0,940;K7Q2-9XMD;s1;\n;;;;",
        "Your student number\tSheet code (see the top)\t1A. Entropy, in bits\t1b) Best?\t1b) Best? [Score]\n"
        "s1\tK7Q2-9XMD\t0,940\tPat\t1 / 1",
    ],
)
@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
def test_a_row_per_student(text, name):
    (form,) = read(text, name)
    assert (form.student, form.sheet, form.answers, form.problems) == ("s1", "K7Q2-9XMD", ANSWERS, ())


def test_a_form_tools_workbook(workbook):
    header = ["ID", "Start time", "Completion time", "Email", "Name", "Sheet code", "1a. Entropy", "1b. Gain"]
    start, end = datetime(2025, 9, 3, 9), datetime(2025, 9, 3, 10, 5)
    rows = [header, [7, start, end, "s1@x.nl", "Anna", "K7Q2-9XMD", 0.94, date(2025, 1, 2)]]
    (form,) = read(workbook(A=rows))
    assert (form.row, form.student, form.name, form.time) == (2, "s1@x.nl", "Anna", end)
    assert form.answers == {"1a": "0.94", "1b": "[date 02 Jan 2025]"}


def test_every_worksheet_is_read(workbook):
    forms = read(workbook(A=[["id", "1a"], ["s1", 1]], B=[["1a", "id"], [2, "s2"]]))
    assert [(form.worksheet, form.student, form.answers["1a"]) for form in forms] == [
        ("A", "s1", "1"),
        ("B", "s2", "2"),
    ]


def test_a_form_typed_into_a_spreadsheet(workbook):
    assert answers(workbook(A=[["student", "s1"], ["1a", "0,940"], [], ["1b:", "Pat"]])) == ANSWERS
    assert answers('sheet,K7Q2-9XMD\n1a,"0,940"\n1b,Pat', "a.csv") == ANSWERS


def test_doubtful_cells_and_rows():
    dated, shifted = read("Timestamp,id,1a,1b\n3/9/2025 10:00,s1,1/2/2025,1/2\n,s2,0,5,", "a.csv")
    assert (dated.time, dated.unclear_time) == (None, "3/9/2025 10:00")
    assert dated.answers == {"1a": "[date 1/2/2025]", "1b": "1/2"}
    assert (shifted.student, shifted.answers) == ("s2", {})
    assert [(problem.line, problem.part) for problem in shifted.problems] == [(3, "1a"), (3, "1b")]


def test_each_merged_document_starts_on_an_odd_page():
    merged = merge_for_printing([pdf("A"), pdf("B #pagebreak() C"), pdf("D")])
    texts = [page.extract_text() for page in pypdf.PdfReader(BytesIO(merged)).pages]
    assert texts == ["A", "", "B", "C", "D", ""]
