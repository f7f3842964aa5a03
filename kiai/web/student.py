"""A student's own sheet: the questions with their answers, and after release the feedback."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, NamedTuple

from flask import Blueprint, current_app, g, jsonify, render_template, request
from flask.typing import ResponseReturnValue

from grader.names import Names
from kiai.classroom.students import Student
from kiai.documents import sheets
from kiai.documents.feedback import feedback
from kiai.render.document import Passage, Question
from kiai.results.grading import Marker
from kiai.store import Store
from kiai.store.records import Release, Saved
from kiai.web import links, terms
from kiai.web.access import guard, store
from kiai.web.fields import Field, Reading, field, posted, reading
from kiai.web.pages import from_script, pdf, words
from kiai.web.saving import Change, Receipt, Save
from kiai.workflows.withholding import Embargo
from kiai_engine.keys import Key
from kiai_engine.rounding import amount

pages = Blueprint("student", __name__, url_prefix="/sheet/<code>")
guard(pages, lambda: links.path_of(g.code))


class Answer(NamedTuple):
    shown: str
    """What its field is to hold: what was saved, or what was typed if that was refused."""
    saved: str
    reading: Reading


@pages.url_value_preprocessor
def _take_code(_: str | None, values: dict[str, Any] | None) -> None:
    g.code = (values or {}).pop("code")


@pages.url_defaults
def _give_code(_: str, values: dict[str, Any]) -> None:
    values.setdefault("code", g.code)


@pages.route("/", methods=["GET", "POST"])
def home() -> ResponseReturnValue:
    if request.method == "POST":
        return _save()
    current = terms.Terms(store())
    if current.shows_feedback(g.owner):
        current_app.config["COSTLY"].spend(g.code)
        _note_release(store())
        return feedback_page(store(), g.code, "document.html", Embargo(store()).withheld(g.code))
    saved = store().get("web", g.code, Saved)
    return _sheet_page(
        Receipt(saved.answers if saved else {}, current.phase(g.owner, saved, terms.now())), {}
    )


@pages.get("/questions.pdf")
def paper() -> ResponseReturnValue:
    current_app.config["COSTLY"].spend(g.code)
    sheet, wordings = store().sheet(g.code), store().wordings(g.code)
    return pdf(sheets.questions(store().spec.paper, sheet, wordings), f"{g.code}.pdf")


def readers(code: str) -> dict[str, tuple[Key, Names]]:
    """What it takes to read each part's answer."""
    return {name: (part.key, Names.of(x)) for name, x, part in store().sheet(code).parts()}


def _save() -> ResponseReturnValue:
    parts = current_app.config["READERS"](g.code).keys() & request.form.keys()
    sent = {part: Change(posted(f"was-{part}"), posted(part)) for part in sorted(parts)}
    changes = {part: change for part, change in sent.items() if change.typed != change.was}
    receipt: Receipt = current_app.config["WRITER"].save(Save(g.code, g.owner, changes, terms.now()))
    if not from_script():
        return _sheet_page(receipt, changes)
    news = [x for x in sent if x in changes or sent[x].was != receipt.answers.get(x, "")]
    answers = {part: _answer(part, receipt, changes)._asdict() for part in news}
    return jsonify(parts=answers, saved=receipt.answers, closed=receipt.phase == "closed")


def _answer(part: str, receipt: Receipt, changes: Mapping[str, Change]) -> Answer:
    saved = receipt.answers.get(part, "")
    shown = changes[part].typed if part in changes else saved
    key, names = current_app.config["READERS"](g.code)[part]
    return Answer(shown, saved, reading(shown, key, names, g.voice))


def _sheet_page(receipt: Receipt, changes: Mapping[str, Change]) -> str:
    answers = {part: _answer(part, receipt, changes) for part in current_app.config["READERS"](g.code)}
    current, student = terms.Terms(store()), store().get("student", g.owner, Student)
    return render_template(
        "sheet.html",
        reader=(student.name, student.id) if student else (),
        rules=(store().spec.paper.instructions, *g.voice.passage("sheet-rules")),
        exercises=list(_exercises()),
        answers=answers,
        is_refused=any(x.shown != x.saved for x in answers.values()),
        phase=receipt.phase,
        due=current.due(g.owner),
        penalty=amount(current.rules.late.penalty),
    )


def _exercises() -> Iterator[tuple[Passage, list[Field]]]:
    """Only what a handout has goes to the template."""
    for place in sheets.places(store().sheet(g.code), store().wordings(g.code)):
        names, intros = Names.of(place.variant), place.intros(g.voice)
        before: Passage = (place.heading(g.voice), *place.wording.question)
        for name, part, own in place.parts():
            question = Question(name, own.prompt, sheets.points_text(g.voice, [part]), "none")
            yield (*before, *intros.get(name, ())), [field(name, question, part.key, names)]
            before = ()


def feedback_page(store: Store, code: str, template: str, withheld: Collection[int] = ()) -> str:
    """Marked now, so it has every override. Without work that counts it has the solutions."""
    marker, contents = Marker(store), (store.sheet(code), store.wordings(code))
    owner = next(sheet.owner for sheet in marker.issued if sheet.code == code)
    on_the_web = (
        x.who for x in marker.attempts if x.on_the_web and x.sheet == code and x.who in marker.uploads
    )
    who = owner if owner in marker.uploads else next(on_the_web, None)
    result, doubts, _ = marker.mark(who) if who else (None, [], [])
    notes = [words("provisional")] if doubts else []
    if result and result.parts and result.sheet == code:
        document = feedback(store.spec, *contents, result, withheld=withheld)
    elif withheld:
        document, notes = sheets.questions(store.spec.paper, *contents), [words("no-work-yet"), *notes]
    else:
        document, notes = sheets.solutions(store.spec.paper, *contents), [words("no-work"), *notes]
    return render_template(template, document=document, notes=notes)


def _note_release(store: Store) -> None:
    """So that an answer that comes after the solutions were seen goes to review."""
    if store.get("release", g.code, Release) is None:
        store.put("release", g.code, Release(store.last_run(), terms.now()))
        store.commit()
