"""Who has saved what, the links, and the release of feedback."""

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kiai.store import change_store
from kiai.store.records import Saved
from kiai.web import feedback, links, terms
from kiai.web.access import sign_in, store
from kiai.web.refusal import refusal
from kiai.web.staff.frame import is_repeated, note_request, pages
from kiai.workflows.handouts import to_hand_out
from kiai_engine.errors import KiaiError


@pages.get("/")
def home() -> str:
    current, work = terms.Terms(store()), store().all("web", Saved)
    rows = [(sheet, student, work.get(sheet.code)) for sheet, student in to_hand_out(store()).items()]
    is_due = current.rules.deadline is not None and current.phase("", None, terms.now()) != "open"
    started = sum(bool(saved and saved.given) for _, _, saved in rows)
    return render_template("staff/progress.html", rows=rows, started=started, terms=current, is_due=is_due)


@pages.errorhandler(KiaiError)
def _refused(error: KiaiError) -> ResponseReturnValue:
    """For a page that cannot be made at all. A form that is refused comes back on its own page."""
    return refusal(error, lambda: render_template("staff/layout.html"))


@pages.post("/release")
def release() -> ResponseReturnValue:
    terms.release(store(), request.form["release"] == "yes")
    return redirect(url_for(".home"), 303)


@pages.get("/sheet/<code>")
def sheet(code: str) -> str:
    if not links.exists(store(), links.path_of(code)):
        abort(404)
    shown = feedback.of_sheet(store(), code)
    return render_template("staff/document.html", document=shown.document, notes=shown.notes)


@pages.get("/link")
def link() -> str:
    whose = request.args["whose"]
    address = links.link(store(), links.path_for(store(), whose))
    return render_template("staff/link.html", whose=whose, link=address)


@pages.post("/link")
def replace_link() -> ResponseReturnValue:
    """The new link is shown on a page of its own, so that a reload does not replace it again."""
    whose = request.form["whose"].strip()
    try:
        with change_store(store().folder) as changing:
            if not is_repeated(changing):
                note_request(changing)
                links.replace(changing, whose)
    except KiaiError as error:
        return refusal(error, home)
    return sign_in(links.STAFF, url_for(".link", whose=whose))
