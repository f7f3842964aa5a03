"""Going between a course's own pages and its assignments, each of which has a cookie of its own."""

from flask import abort, g, redirect, request
from werkzeug import Response

from kiai.classroom.students import Student
from kiai.course.plan import Assignment
from kiai.store import Store
from kiai.web import links, terms
from kiai.web.access import store, with_cookie, without_cookie
from kiai.web.course.site import Site, site

STAFF_KEY = ""


def sign_in(key: str, assignment: str | None = None) -> Response:
    """Signs the browser in as the student with this key, or with `STAFF_KEY` as staff.

    It leads to their page of the course, or on to the assignment with this name if they can open it. This is
    for a request to the course's own application, and the caller has checked who asks.
    """
    path = site().paths.get(key)
    if path is None or not (key == STAFF_KEY or key in site().members.students):
        abort(403)
    home, wanted = f"{request.script_root}/{path}/", site().plan.assignments.get(assignment or "")
    response = redirect(home, 303)
    if wanted and (key == STAFF_KEY or wanted.has_opened(terms.now())):
        with site().lent(wanted) as own:
            if inner := path_in(site(), wanted, own, key):
                response.location = onward = f"{request.script_root}/{wanted.slug}/{inner}/"
                with_cookie(response, own, inner, onward)
    return with_cookie(response, store(), path, home)


def path_in(course: Site, assignment: Assignment, own: Store, key: str) -> str | None:
    """Their path within an assignment, if that is served and has a link for them."""
    code = key and own.code_of(course.members.key_in(own, key))
    path = links.STAFF if key == STAFF_KEY else links.path_of(code or "")
    return path if assignment.on_the_web and links.exists(own, path) else None


def sign_out(response: Response, course: Site, root: str, key: str) -> Response:
    """Takes away their cookies of the whole course, which the browser finds at `root`."""
    for assignment, own, clock in course.assignments():
        if (key == STAFF_KEY or clock.has_opened) and (path := path_in(course, assignment, own, key)):
            without_cookie(response, f"{root}/{assignment.slug}/{path}/")
    return without_cookie(response, f"{root}/{course.paths[key]}/")


def key_of_visitor(course: Site) -> str | None:
    """Within an assignment: the course's key of whoever was let in."""
    if "owner" not in g:
        return None
    student = store().get("student", g.owner, Student)
    key = course.members.key_of(student) if student else STAFF_KEY if request.blueprint == "staff" else None
    return key if key in course.paths else None
