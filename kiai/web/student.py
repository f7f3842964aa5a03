"""A student's own sheet: the questions with their answers, and after release the feedback."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from flask import Blueprint, abort, current_app, g, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from grader.names import Names
from kiai.classroom.students import Student
from kiai.documents import printing, sheets
from kiai.render.document import Passage
from kiai.store.records import Saved
from kiai.web import feedback, links, terms
from kiai.web.access import guard, store, take_code
from kiai.web.fields import Field, Reading, as_typed, field, reading
from kiai.web.limits import MAX_ANSWER
from kiai.web.pages import from_script, pdf
from kiai.web.refusal import refusal
from kiai.web.saving import Change, Receipt, Save
from kiai.workflows import appeals
from kiai.workflows.essays import Outline
from kiai.workflows.refusals import Refused
from kiai.workflows.withholding import Embargo, note_release
from kiai_engine.errors import KiaiError
from kiai_engine.rounding import amount

pages = Blueprint("student", __name__, url_prefix="/sheet/<code>")
take_code(pages)
guard(pages, lambda: links.path_of(g.code))


class Answer(NamedTuple):
    shown: str
    """What its field is to hold: what was saved, or what was typed if that was refused."""
    saved: str
    reading: Reading


@pages.route("/", methods=["GET", "POST"])
def home() -> ResponseReturnValue:
    if request.method == "POST":
        return _save()
    current = terms.Terms(store())
    if current.is_released_to(g.owner, terms.now()):
        current_app.config["COSTLY"].spend(g.code)
        return _feedback_page()
    saved = store().get("web", g.code, Saved)
    return _sheet_page(
        Receipt(saved.answers if saved else {}, current.phase(g.owner, saved, terms.now())), {}
    )


@pages.get("/questions.pdf")
def paper() -> ResponseReturnValue:
    current_app.config["COSTLY"].spend(g.code)
    return pdf(sheets.questions(store().spec.paper, *store().contents(g.code)), f"{g.code}.pdf")


@pages.post("/appeal")
def appeal() -> ResponseReturnValue:
    current_app.config["COSTLY"].spend(g.code)
    part, text = request.form["part"], request.form["text"]
    if part not in outline_of(g.code):
        abort(400)
    if not terms.Terms(store()).is_released_to(g.owner, terms.now()):
        return refusal(Refused("appeal-closed", part=part), lambda: render_template("refused.html"))
    result = feedback.of_sheet(store(), g.code).result
    try:
        if result is None:
            raise Refused("appeal-closed", part=part)
        appeals.lodge(store(), result, next(x for x in result.parts if x.id == part), text, terms.now())
    except KiaiError as error:
        store().rollback()
        return refusal(error, _feedback_page)
    return redirect(url_for(".home", _anchor="appeals"), 303)


def _feedback_page() -> str:
    note_release(store(), [g.code], terms.now())
    document, notes, result = feedback.of_sheet(store(), g.code, Embargo(store()).withheld(g.code))
    cases = [x for x in appeals.cases(store()) if x.appeal.sheet == g.code]
    queried, now = {x.appeal.part for x in cases}, terms.now()
    until = appeals.last_moments(store(), result) if result else {}
    saved = store().get("web", g.code, Saved)
    return render_template(
        "feedback.html",
        document=document,
        notes=notes,
        cases=cases,
        until={part: end for part, end in until.items() if now <= end and part not in queried},
        has_appeals=bool(until or cases),
        saved=saved.answers if saved else {},
    )


def outline_of(code: str) -> Outline:
    """The application keeps these, as a sheet never changes."""
    kept: Outline = current_app.config["OUTLINES"](code)
    return kept


def _save() -> ResponseReturnValue:
    """An answer that is too long is refused like a stale one: it comes back as it was typed."""
    parts = outline_of(g.code).keys() & request.form.keys()
    sent = {part: Change(as_typed(f"was-{part}"), as_typed(part)) for part in sorted(parts)}
    changes = {part: change for part, change in sent.items() if change.typed != change.was}
    fitting = {part: change for part, change in changes.items() if len(change.typed) <= MAX_ANSWER}
    receipt: Receipt = current_app.config["SAVE"](Save(g.code, g.owner, fitting, terms.now()))
    if not from_script():
        return _sheet_page(receipt, changes)
    news = [x for x in sent if x in changes or sent[x].was != receipt.answers.get(x, "")]
    answers = {part: _answer(part, receipt, changes)._asdict() for part in news}
    return jsonify(parts=answers, saved=receipt.answers, closed=receipt.phase == "closed")


def _answer(part: str, receipt: Receipt, changes: Mapping[str, Change]) -> Answer:
    saved = receipt.answers.get(part, "")
    shown = changes[part].typed if part in changes else saved
    asked = outline_of(g.code)[part]
    return Answer(shown, saved, reading(shown, asked.key, asked.names, g.voice))


def _sheet_page(receipt: Receipt, changes: Mapping[str, Change]) -> str:
    answers = {part: _answer(part, receipt, changes) for part in outline_of(g.code)}
    current, student = terms.Terms(store()), store().get("student", g.owner, Student)
    return render_template(
        "sheet.html",
        reader=(student.name, student.id) if student else (),
        rules=printing.rules(store().spec.paper, store().sheet(g.code), g.voice),
        fields=list(_fields()),
        answers=answers,
        is_refused=any(x.shown != x.saved for x in answers.values()),
        status=_status(answers.values(), receipt.phase),
        saved=receipt.answers,
        phase=receipt.phase,
        due=current.due(g.owner),
        penalty=amount(current.rules.late.penalty),
    )


def _status(answers: Iterable[Answer], phase: terms.Phase) -> str:
    """What the page says of itself until its script runs."""
    refused = [x.shown for x in answers if x.shown != x.saved]
    if phase == "closed":
        return "too-late" if refused else "closed"
    if refused:
        return "too-long" if max(map(len, refused)) > MAX_ANSWER else "undecided"
    return "saved" if request.method == "POST" else "press-save"


def _fields() -> Iterator[tuple[Passage, Field]]:
    """Each with what stands before it. Only what a handout has goes to the template."""
    for place in sheets.places(*store().contents(g.code)):
        names, intros = Names.of(place.variant), place.intros(g.voice)
        before: Passage = (place.heading(g.voice), *place.wording.question)
        for name, part, own in place.parts():
            points = sheets.points_text(g.voice, part.points)
            yield (*before, *intros.get(name, ())), field(name, own, part.key, names, points)
            before = ()
