"""What every page has: its layout, its words, its headers, and its errors."""

from datetime import datetime
from functools import partial
from types import CodeType
from typing import Any

import jinja2
from flask import Blueprint, Flask, Response, abort, current_app, g, render_template, request, url_for
from jinja2.bccache import Bucket
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

import templates
from kiai.compose.voice import Voice
from kiai.render import html, render
from kiai.render.document import Document, Passage
from kiai.web.limits import MAX_ANSWER, MAX_REQUEST
from kiai_engine.rounding import amount
from templates.words import language_names

_FILES = templates.ROOT / "web"
_LANGUAGE = "language"
_A_YEAR = 365 * 24 * 3600
_HEADERS = {"Referrer-Policy": "no-referrer", "X-Content-Type-Options": "nosniff"}


class _Compiled(jinja2.BytecodeCache):
    """Our templates, compiled once. A course has an application for each of its assignments."""

    def __init__(self) -> None:
        self._code: dict[tuple[str, str], CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get((bucket.key, bucket.checksum))

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key, bucket.checksum] = bucket.code


_JINJA_OPTIONS = {
    "undefined": jinja2.StrictUndefined,
    "trim_blocks": True,
    "lstrip_blocks": True,
    "bytecode_cache": _Compiled(),
}


def new_app(voice: Voice, own_templates: str = "") -> Flask:
    """A request speaks with `voice` until it sets `g.voice`."""
    app = Flask(__name__, template_folder=_FILES, static_folder=_FILES / "static")
    app.config.update(MAX_CONTENT_LENGTH=MAX_REQUEST, MAX_FORM_MEMORY_SIZE=MAX_REQUEST)
    app.jinja_options = _JINJA_OPTIONS
    app.jinja_env.globals.update(
        t=words,
        fragment=fragment,
        when=when,
        amount=amount,
        max_answer=MAX_ANSWER,
        language_names=language_names,
    )
    app.add_template_global(lambda: f"{request.script_root}/", "start_page")
    app.before_request(partial(_arrive, voice))
    app.after_request(_secure)
    app.register_error_handler(HTTPException, _error)

    @app.get("/sheet.css")
    def sheet_css() -> Response:
        response = Response(html.stylesheet(own_templates), mimetype="text/css")
        response.cache_control.no_cache = True
        response.add_etag()
        response.make_conditional(request)
        return response

    return app


def offer_languages(pages: Blueprint) -> None:
    """These pages are in the application's language until their reader chooses another."""

    @pages.before_request
    def speak() -> None:
        chosen = request.args.get(_LANGUAGE) or request.cookies.get(_LANGUAGE, "")
        if chosen != g.voice.language and chosen in language_names():
            g.voice = Voice(chosen)

    @pages.after_request
    def remember(response: Response) -> Response:
        if _LANGUAGE in request.args:
            response.set_cookie(_LANGUAGE, g.voice.language, _A_YEAR, path=url_for(".home"), samesite="Lax")
        return response


def when(time: datetime | None) -> str:
    """With the server's time zone, as a student may be in another."""
    return f"{time.astimezone():%Y-%m-%d %H:%M %Z}" if time else ""


def policy(forms_go_to: str = "'self'", framed_by: str = "'none'") -> str:
    """The Content-Security-Policy."""
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
        f"connect-src 'self'; form-action {forms_go_to}; base-uri 'none'; frame-ancestors {framed_by}"
    )


def words(name: str, /, **facts: Any) -> str:
    """Plain text, from `common/web.md` in the language of the request."""
    voice: Voice = g.voice
    return voice.plain(f"web {name}", **facts)


def fragment(blocks: Passage) -> Markup:
    return Markup(html.fragment(blocks))


def pdf(document: Document, name: str) -> Response:
    return download(render(document, "pdf"), name, "application/pdf")


def download(data: bytes, name: str, mimetype: str) -> Response:
    response = Response(data, mimetype=mimetype)
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


def from_script() -> bool:
    """Our script posts the same forms as a browser without it, and asks for JSON back."""
    return request.headers.get("Accept") == "application/json"


def _arrive(voice: Voice) -> None:
    g.voice = voice
    if request.blueprint in current_app.config.get("FOR_OTHER_SITES", ()):
        return
    if request.method == "POST" and request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        abort(403)


def _secure(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Content-Security-Policy", policy())
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _error(error: HTTPException) -> Response:
    section = f"error {error.code}"
    message = words(section if f"web {section}" in g.voice.sections else "error")
    is_lost = error.code == 404
    page = render_template("message.html", title=words("error-title"), message=message, is_lost=is_lost)
    return Response(page, error.code, error.get_headers())
