"""The staff pages of a course: its assignments, the totals, the term, and the links."""

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from kiai.course import term
from kiai.course.overview import TOTALS, totals_table
from kiai.course.totals import grade
from kiai.web import course_links, links, terms
from kiai.web.access import guard, sign_in, store
from kiai.web.course import doors
from kiai.web.course.site import site
from kiai.web.pages import download, offer_languages
from kiai.web.refusal import refusal
from kiai_engine.errors import KiaiError

pages = Blueprint("staff", __name__, url_prefix=f"/{links.STAFF}")
offer_languages(pages)
guard(pages, lambda: links.STAFF)


@pages.errorhandler(KiaiError)
def _refused(error: KiaiError) -> ResponseReturnValue:
    return refusal(error, home)


@pages.get("/")
def home() -> str:
    rows = [
        (x, clock, doors.path_in(site(), x, own, doors.STAFF_KEY)) for x, own, clock in site().assignments()
    ]
    return render_template("course/staff.html", rows=rows, site=site())


@pages.get("/open/<path:name>")
def assignment(name: str) -> ResponseReturnValue:
    return doors.sign_in(doors.STAFF_KEY, name)


@pages.post("/release")
def release() -> ResponseReturnValue:
    """For an assignment that is not on the web, and so has no staff page of its own."""
    with site().lent(site().plan.assignments.get(request.form["name"]) or abort(404)) as own:
        terms.release(own, request.form["release"] == "yes")
    return redirect(url_for(".home"), 303)


@pages.get("/totals")
def totals() -> str:
    whole, voice = site().survey(), term.voice_in(g.voice.language)
    return render_template(
        "course/totals.html",
        whole=whole,
        cautions=[term.caution_in_words(caution, voice) for caution in whole.cautions()],
        grade=lambda share: grade(share, whole.plan.scale),
    )


@pages.get(f"/{TOTALS}")
def totals_file() -> ResponseReturnValue:
    return download(totals_table(site().survey()), TOTALS, "text/csv")


@pages.get("/term")
def term_page() -> str:
    return render_template("course/term.html", document=term.document(site().survey(), g.voice.language))


@pages.get(f"/{links.LINKS}")
def links_file() -> ResponseReturnValue:
    return download(course_links.table(store(), site().members), links.LINKS, "text/csv")


@pages.get("/link")
def link() -> str:
    """The new link is shown on a page of its own, so that a reload does not replace it again."""
    whose = request.args["whose"]
    address = links.link(store(), course_links.find(store(), whose)[1])
    return render_template("course/link.html", whose=whose, link=address)


@pages.post("/link")
def replace_link() -> ResponseReturnValue:
    whose = request.form["whose"].strip()
    course_links.replace(site().folder, whose)
    return sign_in(links.STAFF, url_for(".link", whose=whose))
