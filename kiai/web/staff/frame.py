"""What all staff pages share: their door, their language, and acting once on a form."""

import hashlib
import secrets
from collections.abc import Callable, Sequence

from flask import Blueprint, request

from kiai.store import Store, change_store
from kiai.store.records import Correction, Override
from kiai.web import limits, links
from kiai.web.access import guard, store
from kiai.web.pages import offer_languages, words
from kiai.workflows import correcting

_LONGEST_NAME = 60
_NAMELESS = "staff page"

pages = Blueprint("staff", __name__, url_prefix=f"/{links.STAFF}")
offer_languages(pages)
guard(pages, lambda: links.STAFF, limits.MAX_UPLOAD)
pages.add_app_template_global(secrets.token_hex, "nonce")


@pages.app_template_global()
def author_of(entry: Override) -> str:
    """Who made an override, in the reader's language if they gave no name."""
    return words("staff nameless") if entry.by == _NAMELESS else entry.by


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
            correcting.log(changing, corrections, reason, name or _NAMELESS)
        return len(changing.overrides())
