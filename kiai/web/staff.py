"""The staff pages, which are in English as the commands are."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kiai.classroom.origin import safe_name
from kiai.classroom.students import Student
from kiai.compose.voice import Voice
from kiai.results.corrections import in_force
from kiai.results.grading import Marker, mark_all
from kiai.results.review import at_stake
from kiai.store import Store, change_store
from kiai.store.records import Correction, Saved
from kiai.web import limits, links, student, terms
from kiai.web.access import guard, store
from kiai.web.pages import download
from kiai.workflows import correcting, rulings
from kiai.workflows.folder import GRADEBOOK, GRADES, WORKBOOK, Written, update
from kiai.workflows.grade_tables import write_grades
from kiai.workflows.gradebook import fill, left_and_replaced, notes
from kiai.workflows.log_words import LogWords
from kiai_engine.errors import KiaiError
from kiai_engine.rounding import amount

_LISTED = 200

pages = Blueprint("staff", __name__, url_prefix=f"/{links.STAFF}")


class Row(NamedTuple):
    code: str
    student: Student
    answers: int
    saved: datetime | None
    extension: datetime | None


@pages.before_request
def _speak() -> None:
    g.voice = Voice("en")


guard(pages, lambda: links.STAFF, limits.MAX_UPLOAD)


@pages.errorhandler(KiaiError)
def _refused(error: KiaiError) -> ResponseReturnValue:
    return render_template("staff/refused.html", message=str(error)), 400


@pages.get("/")
def home() -> str:
    current = terms.Terms(store())
    rows = list(_progress(current))
    is_due = current.rules.deadline is not None and current.phase("", None, terms.now()) != "open"
    started = sum(bool(row.answers) for row in rows)
    return render_template("staff/progress.html", rows=rows, started=started, terms=current, is_due=is_due)


def _progress(current: terms.Terms) -> Iterator[Row]:
    students, work = store().all("student", Student), store().all("web", Saved)
    for sheet in store().issued():
        saved = work.get(sheet.code)
        answers, time = (len(saved.given), saved.time) if saved else (0, None)
        person = students.get(sheet.owner, Student(""))
        yield Row(sheet.code, person, answers, time, current.extensions.get(sheet.owner))


@pages.post("/release")
def release() -> ResponseReturnValue:
    terms.release(store(), request.form["release"] == "yes")
    return redirect(url_for(".home"), 303)


@pages.get("/sheet/<code>")
def sheet(code: str) -> str:
    if store().get("link", links.path_of(code), links.Link) is None:
        abort(404)
    return student.feedback_page(store(), code, "staff/document.html")


@pages.post("/link")
def replace_link() -> str:
    whose = request.form["whose"].strip()
    with change_store(store().folder) as changing:
        link, _ = links.replace(changing, whose)
    return render_template("staff/link.html", whose=whose, link=link)


@pages.get("/review")
def review() -> str:
    items = mark_all(store()).review
    in_words = LogWords(store().roster())
    log = [(x, in_words(x)) for x in reversed(in_force(store().overrides()))]
    return render_template(
        "staff/review.html",
        items=items[:_LISTED],
        at_stake=at_stake,
        waiting=len(items),
        log=log[:_LISTED],
        has_list=bool(len(store().roster())),
        logged={x.number: text for x, text in log}.get(request.args.get("logged", 0, type=int)),
    )


@pages.post("/override")
def override() -> ResponseReturnValue:
    form = {name: text.strip() for name, text in request.form.items()}
    with change_store(store().folder) as changing:
        if "item" in form:
            _check_unchanged(changing, form["item"], form.get("who", ""))
        try:
            corrections = _corrections(changing, form)
        except KeyError:
            abort(400)
        logged = correcting.log(changing, corrections, form.get("reason", ""), "staff page")
    return redirect(url_for(".review", logged=logged[-1].number), 303)


def _check_unchanged(changing: Store, item: str, who: str) -> None:
    """A student may have typed on since the list was shown, and a mark is for the answer that staff saw."""
    marker = Marker(changing)
    if who not in marker.uploads or item not in [x.id for x in marker.mark(who).doubts]:
        raise KiaiError(
            "this answer has been changed or marked since the list was shown; load the list again"
        )


def _corrections(changing: Store, form: Mapping[str, str]) -> list[Correction]:
    match form["action"]:
        case "mark":
            return [correcting.set_mark(changing, form["student"], form["part"], form["points"])]
        case "read":
            return [correcting.read_as(changing, form["student"], form["part"], form["text"])]
        case "accept":
            return [correcting.accept(changing, form["part"], form["text"], form["student"], False)]
        case "assign":
            return [correcting.assign(changing, form["file"], form["student"], form["sheet"] or None)]
        case "pair":
            return [rulings.pair(changing, form["file"], (), None)]
        case "use":
            return [correcting.use(changing, form["file"])]
        case "drop":
            return [correcting.drop(changing, form["file"])]
        case "void":
            return [correcting.void(changing, form["part"])]
        case "extend":
            return [correcting.extend(changing, form["student"], _time(form["deadline"]))]
        case "settle":
            return [correcting.settle(changing, [form["id"]])]
        case "undo":
            number = request.form.get("number", 0, type=int)
            return [*correcting.undo(changing, number, number)]
    raise KeyError(form["action"])


def _time(text: str) -> datetime:
    try:
        return datetime.strptime(text, "%Y-%m-%dT%H:%M")
    except ValueError:
        raise KiaiError(f"{text[:40]!r} is not a time; write it like 2027-04-17T23:59") from None


@pages.get("/report")
def report() -> str:
    from kiai.report import study
    from kiai.report.document import document

    return render_template("staff/document.html", document=document(store(), study(store())), notes=())


@pages.route("/gradebook", methods=["GET", "POST"])
def gradebook() -> str:
    facts = {"column": store().spec.paper.title, "tables": (GRADES, WORKBOOK), "name": GRADEBOOK}
    if request.method != "POST":
        return render_template("staff/gradebook.html", book=None, **facts)
    upload, column = request.files["export"], request.form["column"].strip()
    maximum = request.form.get("maximum", "").strip() or None
    with TemporaryDirectory() as scratch, change_store(store().folder) as changing:
        export = Path(scratch, safe_name(upload.filename or "export.csv"))
        upload.save(export)
        try:
            book = fill(changing, export, column, "pending" in request.form, maximum)
        except KiaiError as error:
            raise KiaiError(str(error).replace(str(export), export.name)) from None
        update(changing, GRADEBOOK, book.filled.data)
    said = {"maximum": amount(book.maximum), "lists": left_and_replaced(book), "remarks": list(notes(book))}
    return render_template("staff/gradebook.html", book=book, **said, **facts)


@pages.post(f"/<any({links.LINKS!r}, {GRADES!r}, {WORKBOOK!r}, {GRADEBOOK!r}):name>")
def file(name: str) -> ResponseReturnValue:
    """It is brought up to date in the assignment's folder first, and so this is no GET."""
    with change_store(store().folder) as changing:
        if name == links.LINKS:
            links.publish(changing)
        elif name != GRADEBOOK:
            write_grades(changing, mark_all(changing))
        written = changing.get("written", name, Written)
    if written is None or not written.path(store().folder / name).is_file():
        raise KiaiError(f"there is no {name} yet")
    return download(written.path(store().folder / name).read_bytes(), name, "application/octet-stream")
