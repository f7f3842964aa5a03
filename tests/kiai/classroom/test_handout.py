"""The handout PDF as a form. PDFium, the engine of Chrome, fills it in as someone at a keyboard would."""

import json
from io import BytesIO

import pikepdf
import pypdfium2
import pytest
from pikepdf import Dictionary, Name
from pypdfium2 import raw

from kiai.classroom.pdf import read_pages
from kiai.classroom.submissions import read_upload
from kiai.classroom.uploads import Upload
from kiai.files.page_seal import SEAL
from tests.kiai.course import run

SPEC = """
seed = 5
[[exercise]]
id = "gain"
[[exercise]]
id = "id3"
[[exercise]]
title = "Open"
text = "Why is ID3 greedy?"
solution = "It never looks back."
points = 4
"""
TYPED = {
    "1a": "−0,5",
    "1b": "¬één → ↑",
    "2a": "Pat\n  Some: yes",
    "3a": "Reason #1.\n\n" + "So on. " * 60 + "End",
}


def issued(folder, *options):
    (folder / "spec.toml").write_text(SPEC, encoding="utf-8")
    run("sheet", folder / "spec.toml", "--out", folder / "week", *options)
    (path,) = (folder / "week" / "handout").glob("*.pdf")
    return path


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return issued(tmp_path_factory.mktemp("handout"))


@pytest.fixture(scope="module")
def handout(path):
    return path.read_bytes()


def boxes(data):
    with pikepdf.open(BytesIO(data)) as pdf:
        return {
            str(box.T): (number, [float(x) for x in box.Rect])
            for number, page in enumerate(pdf.pages)
            for box in page.get("/Annots", ())
            if "/T" in box
        }


def filled(data, texts, flatten=False):
    with pypdfium2.PdfDocument(data) as pdf:
        pdf.init_forms()
        for name, text in texts.items():
            number, (left, bottom, right, top) = boxes(data)[name]
            page = pdf[number]
            for click in (raw.FORM_OnLButtonDown, raw.FORM_OnLButtonUp):
                click(pdf.formenv, page, 0, (left + right) / 2, (bottom + top) / 2)
            for character in text.replace("\n", "\r"):
                raw.FORM_OnChar(pdf.formenv, page, ord(character), 0)
            raw.FORM_ForceToKillFocus(pdf.formenv)
        for page in pdf if flatten else ():
            page.flatten()
        pdf.save(file := BytesIO())
    return file.getvalue()


def changed(data, change):
    with pikepdf.open(BytesIO(data)) as pdf:
        change(pdf)
        pdf.save(file := BytesIO())
    return file.getvalue()


def noted(data, box, text="", kind=Name.FreeText):
    number, (left, bottom, right, top) = boxes(data)[box] if box else (0, (5, 300, 50, 320))
    note = Dictionary(Subtype=kind, Contents=text, Rect=[left - 5, bottom + 6, right + 30, top + 3])
    return changed(data, lambda pdf: pdf.pages[number].Annots.append(pdf.make_indirect(note)))


def read(data):
    return read_upload(Upload("a.pdf", data))


def outcome(data):
    (form,) = read(data)
    return form.answers, [problem.part for problem in form.problems]


def test_each_part_has_a_field(path, handout):
    (sheet,) = json.loads(run("key", path.parents[1], "--json").stdout)
    with pikepdf.open(BytesIO(handout)) as pdf:
        fields = {str(field.T): int(field.Ff) for field in pdf.Root.AcroForm.Fields}
    assert list(fields) == ["student", *(part["id"] for part in sheet["parts"])]
    assert [name for name, flags in fields.items() if flags & 1 << 12] == ["2a", "3a"]


def test_what_was_typed_is_read(path, handout):
    (form,) = read(filled(handout, {"student": "s1234567", **TYPED}))
    assert (form.sheet, form.student, form.answers, form.problems) == (path.stem, "s1234567", TYPED, ())


def test_notes(handout):
    one = filled(handout, {"1a": "1"})
    assert outcome(noted(handout, "1b", "0,5")) == ({"1b": "0,5"}, [])
    assert outcome(noted(one, "1a", "1")) == ({"1a": "1"}, [])
    assert outcome(noted(one, None, "1b: 2\r1c: 3")) == ({"1a": "1", "1b": "2", "1c": "3"}, [])
    assert outcome(noted(one, "1a", "2")) == ({}, ["1a"])
    assert outcome(noted(one, None, "0,5")) == ({"1a": "1"}, [None])


def test_nothing_else_on_a_page_goes_unnoticed(handout):
    one = filled(handout, {"1a": "1"})

    def with_content(content):
        return changed(one, lambda pdf: pdf.pages[0].contents_add(content))

    assert outcome(noted(one, "1a", kind=Name.Ink)) == ({}, ["1a", None])
    assert outcome(noted(one, None, kind=Name.Ink)) == ({"1a": "1"}, [None])
    assert outcome(noted(one, "1a", kind=Name.Highlight)) == ({"1a": "1"}, [])
    assert outcome(with_content(b"9 9 m 90 90 l S")) == ({"1a": "1"}, [None])
    assert outcome(with_content(b"BT /F1 9 Tf 450 230 Td (0.5) Tj ET")) == ({"1a": "1"}, [None])
    assert outcome(changed(one, lambda pdf: pdf.add_blank_page())) == (
        {"1a": "1"},
        [None],
    )


def unsealed(pdf):
    for page in pdf.pages:
        del page.obj[SEAL]


def test_the_text_of_a_page_is_read_only_if_a_viewer_has_rewritten_it(handout):
    one = filled(handout, {"1a": "1"})
    assert {page.text for page in read_pages(one)} == {""}
    assert read(changed(one, unsealed)) == read(one)

    def drawn_into(pdf):
        content = pdf.pages[0].Contents
        content.write(content.read_bytes() + b" 9 9 m 90 90 l S")

    assert outcome(changed(one, drawn_into)) == ({"1a": "1"}, [None])


def test_a_missing_page_is_reported(handout):
    short = changed(filled(handout, {"1a": "1"}), lambda pdf: pdf.pages.remove(p=2))
    for data in (short, changed(short, unsealed)):
        (form,) = read(data)
        assert (form.answers, "lacks page 2 of" in str(form.problems[0].message)) == ({"1a": "1"}, True)


def test_a_box_may_hold_several_answers_with_their_labels(handout):
    assert outcome(filled(handout, {"1a": "1a: 1; 1b: 2"})) == ({"1a": "1", "1b": "2"}, [])


def test_a_handout_without_typed_answers_is_one_refusal(handout):
    one = filled(handout, {"1a": "1"})
    with pypdfium2.PdfDocument(one) as pdf:
        pdf[0].render(0.2).to_pil().save(picture := BytesIO(), "PDF")
    cases = [
        ("untouched", handout),
        ("untouched", filled(handout, {"student": "s1"})),
        ("flattened", filled(one, {}, flatten=True)),
        ("flattened", noted(handout, "1a", kind=Name.Ink)),
        ("scan", picture.getvalue()),
        ("damaged", one[: len(one) // 2]),
        ("damaged", handout + b"99 0 obj\n<< /V (1"),
    ]
    for reason, data in cases:
        refusal = read(data)
        assert refusal.reason == reason
        assert "ask " in str(refusal.message)


def test_grade_finds_the_handout_once_it_is_typed_into(tmp_path):
    path = issued(tmp_path)
    week = path.parents[1]
    (sheet,) = json.loads(run("key", week, "--json").stdout)
    path.write_bytes(filled(path.read_bytes(), {}))
    assert "1a" not in run("grade", week, "--json").stdout
    path.write_bytes(filled(path.read_bytes(), {"1a": sheet["parts"][0]["answer"]}))
    (result,) = json.loads(run("grade", week, "--json").stdout)["results"]
    assert [part["verdict"] for part in result["parts"][:2]] == ["correct", "blank"]


def test_the_copy_for_printing_is_not_about_typing(tmp_path):
    issued(tmp_path, "--print")
    printed = (tmp_path / "week" / "print.pdf").read_bytes()
    assert boxes(printed) == {}
    assert "Type your answers" not in read_pages(printed)[0].text
