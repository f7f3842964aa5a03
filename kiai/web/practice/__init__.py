"""Practice. The server keeps nothing: the address names the variant, and the browser sends the rest."""

import re
from collections.abc import Callable
from urllib.parse import quote

from flask import Blueprint, Flask, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import NotFound

import exercises
import templates
from kiai.compose.voice import Voice
from kiai.practice import coach
from kiai.web import limits
from kiai.web.pages import new_app
from kiai.web.practice import exam, home, variant
from kiai.web.practice.forms import AllAssigned

_COSTLY = ("practice.variant.paper", "practice.variant.showing")
_IN_A_SENTENCE = re.compile(r"(?P<path>/[\w-]+/(?:[\w/-]*\w(?:\.pdf)?)?)[.,;:!?)\]>'\"’”…/\s]+")
"""An address that took along the punctuation after it, as from a message."""


def create_app(is_assigned: Callable[[str, str], bool] = lambda *_: False) -> Flask:
    """`is_assigned` says of an exercise and a token whether that variant must not be shown."""
    app = new_app(Voice(templates.LANGUAGES[0]))
    app.config["IS_ASSIGNED"] = is_assigned
    app.jinja_env.globals.update(title_of=lambda x: coach.title(x, g.voice), address_of=home.address_of)
    pages = Blueprint("practice", __name__, url_prefix=f"/<any({', '.join(templates.LANGUAGES)}):language>")
    pages.url_value_preprocessor(_speak)
    pages.url_defaults(lambda _, values: values.setdefault("language", g.voice.language))
    for own in (home.pages, variant.pages, exam.pages):
        pages.register_blueprint(own)
    app.register_blueprint(pages)
    app.register_error_handler(NotFound, _lost)
    app.register_error_handler(AllAssigned, _assigned)
    requests, costly = limits.Allowance(limits.PER_ADDRESS), limits.Allowance(limits.PDFS)

    @app.before_request
    def limit() -> None:
        if request.blueprint:
            g.voice = Voice(g.language)
            (costly if request.endpoint in _COSTLY else requests).spend(request.remote_addr or "")

    @app.get("/")
    def front() -> ResponseReturnValue:
        return redirect(url_for("practice.home.page", language=_preferred_language()))

    @app.get("/health")
    def health() -> ResponseReturnValue:
        return {"status": "ok"}

    return app


def _speak(_: str | None, values: dict[str, str] | None) -> None:
    g.language = (values or {}).pop("language")


def _preferred_language() -> str:
    wanted = (tag.partition("-")[0].lower() for tag in request.accept_languages.values())
    return next((x for x in wanted if x in templates.LANGUAGES), templates.LANGUAGES[0])


def _lost(_: NotFound) -> ResponseReturnValue:
    """A way on from an address that leads nowhere."""
    if found := _IN_A_SENTENCE.fullmatch(request.path):
        return redirect(quote(request.script_root + found["path"]))
    pieces = re.findall(r"[\w-]+", request.path)
    g.voice = Voice(pieces[0] if pieces and pieces[0] in templates.LANGUAGES else _preferred_language())
    exercise = next((x for x in pieces if x in exercises.TOPIC_OF), None)
    return render_template("practice/lost.html", why="lost", exercise=exercise), 404


def _assigned(_: AllAssigned) -> ResponseReturnValue:
    return render_template("practice/lost.html", why="assigned", exercise=None), 409
