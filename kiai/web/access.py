"""The door: a link becomes a cookie that opens one path, and that every other request there needs."""

import hmac
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path

from flask import Blueprint, Flask, abort, current_app, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Request, Response

from kiai.store import FILE, Store, open_store
from kiai.web import links
from kiai.web.limits import MAX_REQUEST, PER_ADDRESS, PER_LINK, Allowance

_COOKIE = "kiai"


class Stores(ExitStack):
    """Open stores, each lent to one request at a time. Opening one costs more than a save."""

    def __init__(self, folder: Path, file: str = FILE) -> None:
        super().__init__()
        self._folder, self._file = folder, file
        self._idle: list[Store] = []

    @contextmanager
    def lent(self) -> Iterator[Store]:
        try:
            taken = self._idle.pop()
        except IndexError:
            taken = self.enter_context(open_store(self._folder, file=self._file))
        try:
            yield taken
        finally:
            taken.rollback()
            self._idle.append(taken)


def prepare(app: Flask, stores: Stores) -> None:
    """Gives an application what `store` and `guard` need."""
    app.config.update(STORES=stores, PER_LINK=Allowance(PER_LINK), PER_ADDRESS=Allowance(PER_ADDRESS))
    app.teardown_request(lambda _: g.pop("held", ExitStack()).close())


def held(resource: AbstractContextManager[Store]) -> Store:
    """It is closed or given back when the request ends."""
    stack: ExitStack = g.setdefault("held", ExitStack())
    return stack.enter_context(resource)


def store() -> Store:
    """Until the request ends."""
    if "store" not in g:
        g.store = held(current_app.config["STORES"].lent())
    own: Store = g.store
    return own


def take_code(pages: Blueprint) -> None:
    """The `<code>` in the blueprint's prefix becomes `g.code`, and its own addresses keep it."""
    pages.url_value_preprocessor(lambda _, values: setattr(g, "code", (values or {}).pop("code")))
    pages.url_defaults(lambda _, values: values.setdefault("code", g.code))


def guard(pages: Blueprint, path: Callable[[], str], largest: int = MAX_REQUEST) -> None:
    """`path` names the link that a request needs. The blueprint's own front page is called `home`."""
    pages.before_request(lambda: _admit(path(), largest))
    pages.add_url_rule("/enter", "enter", lambda: _enter(path()), methods=["POST"])
    pages.add_url_rule("/leave", "leave", _leave, methods=["POST"])


def is_signed_in(asking: Request, own: Store, path: str) -> bool:
    return links.admitted(own, path, asking.cookies.get(_COOKIE, "")) is not None


def _admit(path: str, largest: int) -> str | None:
    page = (request.endpoint or "").partition(".")[2]
    if page == "enter":
        return None
    link = links.admitted(store(), path, request.cookies.get(_COOKIE, ""))
    if link is None:
        if page == "home" and request.method != "POST":
            return render_template("door.html", refused=False)
        spend_of_address()
        abort(403)
    current_app.config["PER_LINK"].spend(link.secret)
    g.owner, g.form_token = link.owner, hmac.new(link.secret.encode(), b"form", "sha256").hexdigest()
    request.max_content_length = largest
    if request.method == "POST":
        token = request.form.get("token", "")
        if not hmac.compare_digest(token.encode(), g.form_token.encode()):
            abort(403)
    return None


def _enter(path: str) -> ResponseReturnValue:
    if links.admitted(store(), path, request.form.get("link", "")) is None:
        spend_of_address()
        return render_template("door.html", refused=True), 403
    return sign_in(path, url_for(".home"))


def sign_in(path: str, onward: str) -> ResponseReturnValue:
    """Leads on with the cookie for the link that opens `path` now. The caller has checked who asks."""
    return with_cookie(redirect(onward, 303), store(), path, url_for(".home"))


def with_cookie(response: Response, own: Store, path: str, home: str) -> Response:
    """`home` is where the browser finds `path`."""
    link = own.get("link", path, links.Link)
    assert link is not None
    is_https = (own.get("setting", "address", str) or "").startswith("https:")
    response.set_cookie(_COOKIE, link.secret, path=home, secure=is_https, httponly=True, samesite="Strict")
    return response


def _leave() -> ResponseReturnValue:
    return without_cookie(redirect(url_for(".home"), 303), url_for(".home"))


def without_cookie(response: Response, home: str) -> Response:
    response.delete_cookie(_COOKIE, path=home)
    return response


def spend_of_address() -> None:
    """Behind a door only for a request that is refused, so that nobody can lock a neighbour out."""
    current_app.config["PER_ADDRESS"].spend(request.remote_addr or "")
