"""A form that is refused comes back on its own page, with the reason and with what was typed."""

from collections.abc import Callable

from flask import g
from flask.typing import ResponseReturnValue

from kiai.files.findings import Finding, in_language
from kiai.files.refusal import UnusableFile
from kiai.workflows.refusals import Outdated, Refused
from kiai_engine.errors import KiaiError


def said(error: KiaiError) -> tuple[str, str]:
    """The reason, and its language. One that only the commands have words for is in English."""
    language = g.voice.language
    match error:
        case Refused():
            return error.said(g.voice), language
        case UnusableFile(message=Finding() as found) | KiaiError(args=[Finding() as found]):
            return in_language(found, language), language
    return str(error), "en"


def refusal(error: KiaiError, page: Callable[[], str]) -> ResponseReturnValue:
    """The templates take the reason from `g`, and what was typed from the request."""
    g.refusal = said(error)
    return page(), 409 if isinstance(error, Outdated) else 400
