"""What all staff pages share: their door, their language, and acting once on a form."""

import hashlib
import secrets
from collections.abc import Callable, Sequence

from flask import Blueprint, Response, g, request, url_for

from kiai.compose.voice import Voice
from kiai.store import Store, change_store
from kiai.store.records import Correction
from kiai.web import limits, links
from kiai.web.access import guard, store
from kiai.workflows import correcting
from templates.words import language_names

_LANGUAGE = "language"
_A_YEAR = 365 * 24 * 3600
_LONGEST_NAME = 60

pages = Blueprint("staff", __name__, url_prefix=f"/{links.STAFF}")


@pages.before_request
def _speak() -> None:
    """Staff get the language of the sheets until they choose another."""
    chosen = request.args.get(_LANGUAGE) or request.cookies.get(_LANGUAGE, "")
    if chosen != g.voice.language and chosen in language_names():
        g.voice = Voice(chosen)


@pages.after_request
def _remember_language(response: Response) -> Response:
    if _LANGUAGE in request.args:
        response.set_cookie(_LANGUAGE, g.voice.language, _A_YEAR, path=url_for(".home"), samesite="Lax")
    return response


guard(pages, lambda: links.STAFF, limits.MAX_UPLOAD)
pages.add_app_template_global(secrets.token_hex, "nonce")


def is_repeated(changing: Store) -> bool:
    """Whether this very form has been acted on. A form has a nonce, so a new page can do the same again."""
    return "once" in request.form and changing.get("request", _request_name(), bool) is not None


def note_request(changing: Store) -> None:
    """This lasts from the same commit as what the request does."""
    if "once" in request.form:
        changing.put("request", _request_name(), True)


def _request_name() -> str:
    return hashlib.sha256(repr(list(request.form.lists())).encode()).hexdigest()


def log_once(make: Callable[[Store], Sequence[Correction]], reason: str = "") -> int:
    """Logs the corrections as the command line does. Returns the number of the last entry in the log."""
    name = " ".join(request.form.get("by", "").split())[:_LONGEST_NAME]
    with change_store(store().folder) as changing:
        if not is_repeated(changing) and (corrections := make(changing)):
            note_request(changing)
            correcting.log(changing, corrections, reason, name or "staff page")
        return len(changing.overrides())
