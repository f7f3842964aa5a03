"""The review list by student, a page for each, and the overrides that settle them."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from functools import partial

from flask import abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kiai.files.findings import in_language
from kiai.files.toml import local_moment
from kiai.results.corrections import in_force
from kiai.results.grading import Marker, mark_all
from kiai.results.records import OPEN_QUESTION, Doubt, Result
from kiai.results.review import actions_for, item_of, needs_a_copy
from kiai.store import Store
from kiai.store.records import Correction
from kiai.web import feedback
from kiai.web.access import store
from kiai.web.refusal import refusal
from kiai.web.staff import uploads
from kiai.web.staff.frame import log_once, pages
from kiai.workflows import correcting, rulings
from kiai.workflows.log_words import LogWords
from kiai.workflows.refusals import Outdated, Refused
from kiai_engine.errors import KiaiError

_LISTED = 200
_ON_ONE_PAGE = 20
"""The most doubts, and the most files."""


@pages.get("/review")
def review() -> str:
    """Open questions are only counted here, as the marking screen is for those."""
    items = mark_all(store()).review
    others = [item for item in items if _other_than_essays(item.doubts)]
    essays = sum(_is_on_the_marking_screen(x) for item in items for x in item.doubts)
    in_words = LogWords(store().roster(), g.voice.language)
    log = [(x, in_words(x)) for x in in_force(store().overrides())[::-1][:_LISTED]]
    facts = {"items": others[:_LISTED], "waiting": len(others), "essays": essays, "log": log}
    names = {student.key: student.name for student in store().roster()}
    return render_template("staff/review.html", names=names, logged=_logged(), **facts)


@pages.get("/review/next")
def next_case() -> ResponseReturnValue:
    """Only the students up to that one are marked."""
    marker, after = Marker(store()), request.args["after"]
    everyone = list(marker.uploads)
    for who in everyone[everyone.index(after) + 1 :] if after in everyone else ():
        if _other_than_essays(marker.mark(who).doubts):
            return redirect(url_for(".case", who=who))
    return redirect(url_for(".review"))


@pages.get("/review/case")
def case() -> str:
    """One student, or one file that is nobody's."""
    marker, who, stray = Marker(store()), request.values.get("who", ""), request.values.get("stray", "")
    result, doubts = _doubts(store(), marker, who, stray)
    named = {stray, *(doubt.attempt for doubt in doubts)}
    files = {x.id: x for x in (*(x for x in marker.attempts if x.id in named), *marker.uploads.get(who, ()))}
    if result is None and not files:
        abort(404)
    return render_template(
        "staff/case.html",
        place={"who": who} if result else {"stray": stray},
        result=result,
        needs_a_copy=needs_a_copy,
        in_language=in_language,
        item=item_of(doubts, result) if doubts else None,
        doubts=[
            (x, actions_for(x), feedback.of_part(store(), result, x.part)) for x in doubts[:_ON_ONE_PAGE]
        ],
        files=[uploads.preview(x) for x in list(files.values())[:_ON_ONE_PAGE]],
        student=result and (result.label if marker.students else next(iter(result.attempts), "")),
        logged=_logged(),
    )


def _doubts(own: Store, marker: Marker, who: str, stray: str) -> tuple[Result | None, Sequence[Doubt]]:
    if who in marker.uploads:
        result, doubts, _ = marker.mark(who)
        return result, doubts
    # Whether a file can be a student's shows only in their marks, so this takes the whole class.
    items = (item for item in mark_all(own).review if not item.who and item.attempt == stray)
    return None, [doubt for item in items for doubt in item.doubts]


def _other_than_essays(doubts: Iterable[Doubt]) -> bool:
    return not all(map(_is_on_the_marking_screen, doubts))


def _is_on_the_marking_screen(doubt: Doubt) -> bool:
    """That screen has only students with work that counts, and so not one who sent just a photo."""
    return doubt.reason == OPEN_QUESTION and bool(doubt.attempt)


def _logged() -> str:
    number, log = request.args.get("logged", 0, type=int), store().overrides()
    return LogWords(store().roster(), g.voice.language)(log[number - 1]) if 0 < number <= len(log) else ""


@pages.post("/override")
def override() -> ResponseReturnValue:
    """It leads back to the page that the form was on."""
    form = {name: text.strip() for name, text in request.form.items()}
    place = {name: form[name] for name in ("who", "stray") if form.get(name)}
    try:
        number = log_once(partial(_corrections, form), form.get("reason", ""))
    except KiaiError as error:
        return refusal(error, case if place else review)
    if place:
        return redirect(url_for(".case", who=place.get("who"), stray=place.get("stray"), logged=number), 303)
    return redirect(url_for(".review", logged=number), 303)


def _corrections(form: Mapping[str, str], changing: Store) -> list[Correction]:
    if "item" in form:
        # A student may have typed on, or a colleague decided, and a decision is for what staff saw.
        _, doubts = _doubts(changing, Marker(changing), form.get("who", ""), form.get("stray", ""))
        if not (seen := [doubt for doubt in doubts if doubt.id == form["item"]]):
            raise Outdated("decided-meanwhile")
        if form.get("action") == "settle":
            return [correcting.settling(correcting.closable(form["item"], seen))]
    try:
        return _made(changing, form)
    except KeyError:
        abort(400)


def _made(changing: Store, form: Mapping[str, str]) -> list[Correction]:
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
        case "copy":
            return [rulings.copy(changing, form["file"], form["original"])]
        case "use":
            return [correcting.use(changing, form["file"])]
        case "drop":
            return [correcting.drop(changing, form["file"])]
        case "void":
            return [correcting.void(changing, form["part"])]
        case "extend":
            return [correcting.extend(changing, form["student"], _time(form["deadline"]))]
        case "grade":
            return [rulings.set_grade(changing, form["student"], form["grade"])]
        case "excuse":
            return [rulings.excuse(changing, form["student"])]
        case "undo":
            number = request.form.get("number", 0, type=int)
            return [*correcting.undo(changing, number, number)]
    raise KeyError(form["action"])


def _time(text: str) -> datetime:
    try:
        return local_moment(text)
    except (ValueError, OverflowError):
        raise Refused("not-a-time", text=repr(text[:40])) from None
