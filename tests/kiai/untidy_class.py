"""Simulated students who hand in as students do. Each habit states the fair result, before any grading."""

import ctypes
import json
import re
import zipfile
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from io import BytesIO
from pathlib import Path

import docx
import odfdo
import pypdf
import pypdfium2
from pypdf.annotations import FreeText
from pypdfium2 import raw

from tests.kiai.course import PHOTO

DEADLINE = datetime(2025, 12, 17, 23, 59)
ESSAY, ESSAY_MARK = "It takes the best attribute now.\nIt never goes back, so the #1 split stays.", 3
WRONG = "7.77"
HABITS = {}
"""Each with the number of students who have it, in a class of 115."""


@dataclass
class Student:
    number: int
    name: str
    habit: str
    sheet: str = ""
    parts: list = field(default_factory=list)
    handout: Path = Path()
    answers: dict = field(default_factory=dict)
    """Those that a fair marker counts, or None."""
    uploads: list = field(default_factory=list)
    typed_copy: str = ""
    overrides: list = field(default_factory=list)
    neighbour: "Student | None" = None

    @property
    def id(self):
        return str(3100000 + 1237 * self.number)

    @property
    def key(self):
        return {part["id"]: part["answer"] for part in self.parts if part["kind"] != "open"}

    @property
    def last(self):
        return list(self.key)[-1]

    @property
    def fair_score(self):
        if self.answers is None:
            return None
        right = sum(x["points"] for x in self.parts if self.answers.get(x["id"]) == x["answer"])
        return right + (ESSAY_MARK if "3a" in self.answers else 0)

    def only(self, exercises):
        return {part: text for part, text in self.answers.items() if part[0] in exercises}

    def hand_in(self, name, data, hours=-5):
        time = DEADLINE + timedelta(hours=hours, minutes=-self.number)
        self.uploads.append((time, name, data))

    def form(self, answers=None):
        text = self.handout.with_name(f"{self.sheet}-answers.txt").read_text(encoding="utf-8")
        answers = {"student": f"s{self.id}"} | (answers or self.answers)
        return re.sub(r"(?m)^(\w+): *$", lambda label: f"{label[1]}: {answers.get(label[1], '')}", text)

    def outline(self, heading, item):
        for exercise in filter(self.only, "123"):
            yield heading.format(exercise)
            yield from (item.format(x[1], y.replace("\n", " ")) for x, y in self.only(exercise).items())

    def pdf(self, answers=None, student=None):
        writer = pypdf.PdfWriter(clone_from=self.handout)
        values = {"student": self.id if student is None else student} | (answers or self.answers)
        writer.update_page_form_field_values(None, values)
        return saved(writer.write)

    def boxes(self):
        for number, page in enumerate(pypdf.PdfReader(self.handout).pages):
            for box in (annotation.get_object() for annotation in page.get("/Annots", ())):
                if box.get("/T") in self.answers:
                    yield number, self.answers[box["/T"]], tuple(map(float, box["/Rect"]))

    def pdf_from_chrome(self, flatten=False):
        document = pypdfium2.PdfDocument(self.handout)
        document.init_forms()
        pages = list(document)
        for number, text, (left, bottom, right, top) in self.boxes():
            for event in (raw.FORM_OnMouseMove, raw.FORM_OnLButtonDown, raw.FORM_OnLButtonUp):
                event(document.formenv, pages[number], 0, (left + right) / 2, (bottom + top) / 2)
            typed = ctypes.create_string_buffer(f"{text}\0".encode("utf-16-le"))
            raw.FORM_ReplaceSelection(
                document.formenv, pages[number], ctypes.cast(typed, raw.FPDF_WIDESTRING)
            )
            raw.FORM_ForceToKillFocus(document.formenv)
        for page in pages if flatten else ():
            raw.FPDFPage_Flatten(page, raw.FLAT_PRINT)
        data = saved(document.save)
        document.close()
        return data


def saved(save):
    file = BytesIO()
    save(file)
    return file.getvalue()


def habit(students):
    def register(function):
        HABITS[function.__name__] = function, students
        return function

    return register


@habit(24)
def chrome(student):
    student.hand_in(f"{student.sheet}.pdf", student.pdf_from_chrome())


@habit(1)
def wrong_sheet(student):
    other = student.neighbour
    student.parts, student.answers = other.parts, dict(other.answers)
    student.hand_in("w9.pdf", other.pdf(student=student.id))
    student.overrides.append(("assign", "FILE", student.id, "--sheet", other.sheet))


@habit(17)
def decimal_commas(student):
    answers = {part: text.replace(".", ",") for part, text in student.answers.items()}
    student.hand_in("week 9 (1).pdf", student.pdf(answers, student=""))


@habit(1)
def neighbours_file(student):
    student.hand_in("w9.pdf", student.neighbour.uploads[0][2], -3)
    student.hand_in("mine.pdf", student.pdf(), -2)


@habit(12)
def text_form(student):
    student.hand_in("answers.txt", student.form().replace("\n", "\r\n").encode("utf-16"))


@habit(3)
def notes_on_boxes(student):
    writer = pypdf.PdfWriter(clone_from=student.handout)
    for page, text, (left, bottom, right, top) in student.boxes():
        writer.add_annotation(page, FreeText(text=text, rect=(left - 4, bottom + 3, right - 10, top + 4)))
    student.hand_in("annotated.pdf", saved(writer.write))


@habit(1)
def flattened(student):
    student.hand_in("print.pdf", student.pdf_from_chrome(flatten=True))
    student.typed_copy = student.form()


@habit(1)
def damaged_and_again(student):
    student.hand_in("w9.pdf", student.pdf()[:3000], -50)
    student.hand_in("w9.pdf", student.pdf())


@habit(1)
def untouched(student):
    student.hand_in("w9.pdf", student.handout.read_bytes())
    student.answers = None


@habit(2)
def untouched_beside_a_form(student):
    student.hand_in("w9.pdf", student.handout.read_bytes())
    student.hand_in("answers.txt", student.form())


@habit(4)
def word(student):
    document = docx.Document()
    for line in ("AI homework", f"{student.name} (s{student.id})", *student.outline("Exercise {}", "{}) {}")):
        document.add_paragraph(line)
    student.hand_in("Huiswerk.docx", saved(document.save))


@habit(1)
def word_table(student):
    document = docx.Document()
    table = document.add_table(0, 2)
    for row in [("Vraag", "Antwoord"), *student.answers.items()]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    student.hand_in("tabel.docx", saved(document.save))


@habit(2)
def open_document(student):
    document = odfdo.Document("text")
    for line in student.outline("Opgave {}", "{}. {}"):
        document.body.append(odfdo.Paragraph(line))
    student.hand_in("week9.odt", saved(document.save))


@habit(1)
def rich_text(student):
    student.hand_in(
        "week9.rtf", r"{\rtf1\ansi " + r"\par ".join(student.outline("Question {}", "({}) {}")) + "}"
    )


@habit(2)
def notebook(student):
    cells = [{"cell_type": "code", "metadata": {}, "source": "from math import log2", "outputs": []}]
    cells += [{"cell_type": "markdown", "source": f"### {x}\n\n{y}"} for x, y in student.answers.items()]
    student.hand_in("hw.ipynb", json.dumps({"nbformat": 4, "metadata": {}, "cells": cells}))


@habit(3)
def text_box(student):
    answers = "".join(f"<p><strong>{x})</strong>&nbsp;{y}</p>" for x, y in student.answers.items())
    student.hand_in("onlinetext.html", f"<p>Hi,</p>{answers}<p>Kind regards,<br>{student.name}</p>")


@habit(2)
def own_headings(student):
    top = "Huiswerk KI week 9", f"{student.name}, s{student.id}", "17-12-2025"
    student.hand_in("ai.txt", "\n".join((*top, *student.outline("Opdracht {}:", "{}. {}"), "Groetjes")))


@habit(2)
def working(student):
    first = student.answers["2a"]
    student.hand_in(
        "answers.txt", student.form(student.answers | {"2a": f"\n  U = 2 * {first} / 2\n    = {first}"})
    )


@habit(1)
def gave_up(student):
    student.answers = student.only("1")
    student.hand_in("a.pdf", student.pdf(student.answers | {"2a": "?", "2b": "geen idee", "3a": "-"}))


@habit(3)
def split(student):
    student.hand_in("part1.pdf", student.pdf(student.only("1")), -50)
    student.hand_in("part2.txt", student.form(student.only("23")))


@habit(3)
def resubmitted(student):
    student.hand_in("w9.txt", student.form(student.answers | {"1a": WRONG, student.last: WRONG}), -50)
    student.answers |= student.key
    student.hand_in("w9.txt", student.form())


@habit(1)
def changed_for_the_worse(student):
    student.hand_in("w9.txt", student.form(student.answers | student.key), -50)
    student.answers[student.last] = WRONG
    student.hand_in("w9.txt", student.form())


@habit(2)
def twice(student):
    student.hand_in("w9.txt", student.form(), -6)
    student.hand_in("w9.txt", student.form())


@habit(1)
def correction(student):
    student.hand_in("w9.txt", student.form(student.answers | {student.last: WRONG}), -50)
    student.answers |= student.key
    student.hand_in(
        "new.txt", f"Sorry, I made a mistake.\n{student.last}: {student.key[student.last]}\nThanks!"
    )


@habit(1)
def typing_error(student):
    student.hand_in("a.txt", student.form(student.answers | {"1a": "0..5x?"}))
    student.overrides.append(("read", student.id, "1a", student.key["1a"]))


@habit(2)
def greeting(student):
    student.answers[student.last] = WRONG
    student.hand_in("w9.txt", student.form())
    student.hand_in("onlinetext.html", "<p>Beste docent,</p><p>Hierbij mijn huiswerk. Fijne kerst!</p>")


@habit(1)
def zipped(student):
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("hw/answers.txt", student.form())
        archive.writestr("hw/entropy.py", "import math\nprint(math.log2(3))\n")
    student.hand_in("hw.zip", file.getvalue())


@habit(1)
def partner(student):
    """The next student hands in for both."""


@habit(1)
def pair(student):
    other = student.neighbour
    student.hand_in("samen.pdf", student.pdf(student=f"s{student.id} en s{other.id}"))
    other.parts, other.answers = student.parts, student.answers
    other.overrides.append(("pair", "FILE"))


@habit(2)
def late(student):
    student.hand_in("w9.txt", student.form(), 10)
    student.answers = None


@habit(1)
def late_improvement(student):
    student.hand_in("w9.txt", student.form(student.only("1")))
    student.hand_in("w9.txt", student.form(), 12)
    student.answers = student.only("1")


@habit(2)
def late_with_an_extension(student):
    student.hand_in("w9.txt", student.form(), 30)
    student.overrides.append(("extend", student.id, "2025-12-20 12:00"))


@habit(1)
def late_photo(student):
    student.hand_in("IMG_1.jpg", PHOTO, 9)
    student.answers = None


@habit(4)
def photos(student):
    student.hand_in("IMG_1.jpg", PHOTO)
    student.hand_in("IMG_2.jpg", PHOTO)
    student.typed_copy = student.form()


@habit(2)
def photo_of_working(student):
    student.hand_in("w9.txt", student.form())
    student.hand_in("kladje.jpg", PHOTO)


@habit(1)
def photo_of_half(student):
    student.hand_in("a.txt", student.form(student.only("1")), -40)
    student.hand_in("rest.jpg", PHOTO)
    student.typed_copy = student.form(student.only("23"))


@habit(3)
def absent(student):
    student.answers = None


@habit(2)
def dropped_out(student):
    student.answers = None
    student.overrides.append(("remove", student.id))
