"""The report, the tables of points, and a filled gradebook."""

from base64 import b64encode
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import g, render_template, request
from flask.typing import ResponseReturnValue

from kiai.classroom.origin import safe_name
from kiai.results.grading import mark_all
from kiai.store import change_store
from kiai.web import links
from kiai.web.access import store
from kiai.web.pages import download
from kiai.web.refusal import refusal
from kiai.web.staff.frame import pages
from kiai.workflows.folder import GRADEBOOK, GRADES, WORKBOOK, Written
from kiai.workflows.grade_tables import write_grades
from kiai.workflows.gradebook import Gradebook, fill, left_and_replaced, notes
from kiai_engine.errors import KiaiError


@pages.get("/report")
def report() -> str:
    from kiai.report import study
    from kiai.report.document import document

    return render_template("staff/document.html", document=document(store(), study(store())), notes=())


@pages.route("/gradebook", methods=["GET", "POST"])
def gradebook() -> ResponseReturnValue:
    """The filled file is in the page itself, so two people at once each get their own."""
    if request.method != "POST":
        return _page()
    try:
        book = _filled()
    except KiaiError as error:
        return refusal(error, _page)
    address = f"data:application/octet-stream;base64,{b64encode(book.filled.data).decode()}"
    language = g.voice.language
    return _page(
        book, lists=left_and_replaced(book, language), remarks=notes(book, language), address=address
    )


def _page(book: Gradebook | None = None, **facts: object) -> str:
    typed = {"column": store().spec.paper.title, **request.form}
    tables = GRADES, WORKBOOK
    return render_template(
        "staff/gradebook.html", book=book, typed=typed, tables=tables, name=GRADEBOOK, **facts
    )


def _filled() -> Gradebook:
    upload, column = request.files["export"], request.form["column"].strip()
    maximum = request.form.get("maximum", "").strip() or None
    with TemporaryDirectory() as scratch, change_store(store().folder) as changing:
        export = Path(scratch, safe_name(upload.filename or "export.csv"))
        upload.save(export)
        return fill(changing, export, column, "pending" in request.form, maximum)


@pages.post(f"/<any({links.LINKS!r}, {GRADES!r}, {WORKBOOK!r}):name>")
def file(name: str) -> ResponseReturnValue:
    """It is brought up to date in the assignment's folder first, and so this is no GET."""
    with change_store(store().folder) as changing:
        if name == links.LINKS:
            links.publish(changing)
        else:
            write_grades(changing, mark_all(changing))
        written = changing.get("written", name, Written)
        if written is None or not written.path(changing.folder / name).is_file():
            raise KiaiError(f"there is no {name} yet")
        return download(written.path(changing.folder / name).read_bytes(), name, "application/octet-stream")
