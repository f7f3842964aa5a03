"""The queue of appeals. Only the student whose appeal is open on the page is marked."""

from flask import redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kiai.render.document import Passage
from kiai.results.grading import Marker
from kiai.store import Store
from kiai.store.records import Appeal, Correction
from kiai.web import feedback
from kiai.web.access import store
from kiai.web.refusal import refusal
from kiai.web.staff.frame import log_once, pages
from kiai.workflows import correcting
from kiai.workflows.appeals import cases, reply
from kiai.workflows.lookup import Finder
from kiai.workflows.refusals import Outdated
from kiai_engine.errors import KiaiError


@pages.get("/appeals")
def appeals() -> str:
    """It opens the appeal that was asked for, or else the one that has waited longest."""
    every, asked = cases(store()), (request.values.get("who"), request.values.get("part"))
    waiting = [x for x in every if not x.reply]
    chosen = next((x for x in every if (x.appeal.who, x.appeal.part) == asked), next(iter(waiting), None))
    return render_template(
        "staff/appeals.html",
        days=store().spec.rules.appeal_days,
        waiting=waiting,
        answered=[x for x in reversed(every) if x.reply],
        chosen=chosen,
        part=_part(chosen.appeal) if chosen else (),
        names={x.key: x.name or x.id for x in store().roster()},
    )


def _part(appeal: Appeal) -> Passage:
    marker = Marker(store())
    result = marker.mark(appeal.who).result if appeal.who in marker.uploads else None
    return feedback.of_part(store(), result, appeal.part)


@pages.post("/appeals")
def answer_appeal() -> ResponseReturnValue:
    """A new mark has the reply as its reason, so that it stands in the feedback files too."""
    try:
        log_once(_corrections, request.form["reply"] if request.form.get("points", "").strip() else "")
    except KiaiError as error:
        return refusal(error, appeals)
    return redirect(url_for(".appeals", answered="yes"), 303)


def _corrections(changing: Store) -> list[Correction]:
    who, part, points = request.form["who"], request.form["part"], request.form.get("points", "").strip()
    answer = reply(changing, who, part, request.form["reply"])
    if not points:
        return [answer]
    finder = Finder(changing)
    if who not in finder.marker.uploads:
        raise Outdated("decided-meanwhile")
    work = finder.marker.work(who)
    marked = correcting.part_of(finder.score(work).parts, part)
    return [correcting.mark_for(work, marked, points), answer]
