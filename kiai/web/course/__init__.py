"""The server of a course: its own pages, with practice and each assignment as applications below them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask, abort, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug import Request, Response

from kiai.compose.voice import Voice
from kiai.store import COURSE_FILE, FILE, Store
from kiai.web import access, limits, links, practice, terms
from kiai.web.course import doors, staff, student
from kiai.web.course.site import Site
from kiai.web.pages import new_app
from kiai.web.practice.forms import gists_of
from kiai.workflows.workers import Workers

PRACTICE = "practice"


class Served:
    """The WSGI application. `app` has the course's own pages, and takes more until its first request."""

    def __init__(self, site: Site, stores: access.Stores) -> None:
        self.site, self.app = site, _own_app(site, stores)
        self._practice = practice.create_app(partial(_is_assigned, site))

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self.site.follow(may_wait=environ["REQUEST_METHOD"] == "GET")
        first, slash, rest = environ.get("PATH_INFO", "").removeprefix("/").partition("/")
        inner = environ | {
            "SCRIPT_NAME": f"{environ.get('SCRIPT_NAME', '')}/{first}",
            "PATH_INFO": slash + rest,
        }
        app = self._practice if first == PRACTICE else self._assignment(first, Request(inner, False))
        return app(inner, start_response) if app else self.app(environ, start_response)

    def _assignment(self, slug: str, asking: Request) -> WSGIApplication | None:
        """Before its opening time it is there only for staff, who come from the course's page."""
        assignment = next((x for x in self.site.plan.assignments.values() if x.slug == slug), None)
        if not (assignment and assignment.on_the_web and (assignment.folder / FILE).is_file()):
            return None
        with self.site.lent(assignment) as own:
            if not links.exists(own, links.STAFF):
                return None
            is_style = asking.path.startswith("/static/") or asking.path == "/sheet.css"
            if not (is_style or assignment.has_opened(terms.now()) or _is_of_staff(asking, own)):
                return None
        return self.site.mount(assignment).app(partial(_join, self.site))


@contextmanager
def open_course(folder: Path, address: str, workers: Workers | None = None) -> Iterator[Served]:
    """`address` is where students reach it. Whoever has no sheet or link yet gets one."""
    with Site(folder, address, workers) as site, access.Stores(folder, COURSE_FILE) as stores:
        yield Served(site, stores)


def _is_of_staff(asking: Request, own: Store) -> bool:
    return asking.path.startswith(f"/{links.STAFF}/") and access.is_signed_in(asking, own, links.STAFF)


def _own_app(site: Site, stores: access.Stores) -> Flask:
    app = new_app(Voice(site.language))
    access.prepare(app, stores)
    app.config.update(SITE=site, PAGES=limits.Allowance(limits.COURSE_PAGES))
    app.context_processor(
        lambda: {"assignment": site.plan.title, "practice": f"{request.script_root}/{PRACTICE}/"}
    )

    @app.before_request
    def speak() -> None:
        g.voice = Voice(site.language)

    @app.after_request
    def leave_everywhere(response: Response) -> Response:
        if not _is_leaving(response):
            return response
        return doors.sign_out(response, site, request.script_root, g.owner)

    @app.get("/")
    def home() -> str:
        return render_template("course/front.html")

    @app.get("/health")
    def health() -> ResponseReturnValue:
        access.store().last_run()  # fails if the store cannot be read
        return {"status": "problem" if site.problem else "ok"}

    @app.get("/sheet/<code>/")
    def mailed(code: str) -> ResponseReturnValue:
        """A link from when one assignment was served at this address. The browser takes its secret along."""
        access.spend_of_address()
        path = links.path_of(code)
        for assignment, own, clock in site.assignments():
            if assignment.on_the_web and clock.has_opened and links.exists(own, path):
                return redirect(f"{request.script_root}/{assignment.slug}/{path}/")
        return abort(404)

    app.register_blueprint(student.pages)
    app.register_blueprint(staff.pages)
    return app


def _join(site: Site, app: Flask) -> None:
    """Gives an assignment's pages a way back to the course, and makes signing out hold for all of it."""

    def root() -> str:
        return request.script_root.rpartition("/")[0]

    @app.template_global()
    def course_page() -> str | None:
        key = doors.key_of_visitor(site)
        return None if key is None else f"{root()}/{site.paths[key]}/"

    @app.template_global()
    def start_page() -> str:
        return course_page() or f"{root()}/"

    @app.after_request
    def leave_everywhere(response: Response) -> Response:
        key = doors.key_of_visitor(site) if _is_leaving(response) else None
        return response if key is None else doors.sign_out(response, site, root(), key)


def _is_leaving(response: Response) -> bool:
    return (request.endpoint or "").endswith(".leave") and response.status_code == 303


def _is_assigned(site: Site, exercise: str, token: str) -> bool:
    """Whether this practice variant happens to be on a sheet that can still be handed in."""
    for _, own, clock in site.assignments():
        is_asked = any(x.id == exercise for item in clock.paper.items for x in (item, *item.parts))
        if is_asked and clock.takes_work and any(x in own for x in gists_of(exercise, token)):
            return True
    return False
