"""The staff page about the platform: what has not arrived there, and whom a person must match."""

from flask import Flask, g, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from kiai.lti import records
from kiai.lti.status import Status, status_of
from kiai.web import links
from kiai.web.course import staff
from kiai.web.course.site import site
from kiai.web.lti.exchange import exchange


def add_to(app: Flask) -> None:
    """By their endpoints' names these are staff pages, and so are behind that door."""
    path, name = f"/{links.STAFF}/platform", staff.pages.name
    app.add_url_rule(path, f"{name}.platform", _page)
    app.add_url_rule(path, f"{name}.exchange", _hurry, methods=["POST"])
    app.add_template_global(_status, "platform_status")


def _status() -> Status | None:
    """None for a course that does without a platform."""
    if not (site().folder / records.FILE).is_file():
        return None
    with records.open_records(site().folder) as store:
        return status_of(store)


def _page() -> str:
    status = _status()
    problems = [x.refusal().said(g.voice) for x in status.problems] if status else []
    return render_template("lti/staff.html", status=status, problems=problems, members=site().members)


def _hurry() -> ResponseReturnValue:
    exchange().hurry()
    return redirect(url_for(".platform", asked=1), 303)
