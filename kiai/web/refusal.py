"""A form that is refused comes back on its own page, with the reason and with what was typed."""

from collections.abc import Callable

from flask import g
from flask.typing import ResponseReturnValue

from kiai.workflows.refusals import Outdated, Refused
from kiai_engine.errors import KiaiError


def said(error: KiaiError) -> tuple[str, str]:
    """The reason, and its language. One that only the commands have words for is in English."""
    return (error.said(g.voice), g.voice.language) if isinstance(error, Refused) else (str(error), "en")


def refusal(error: KiaiError, page: Callable[[], str]) -> ResponseReturnValue:
    """The templates take the reason from `g`, and what was typed from the request."""
    g.refusal = said(error)
    return page(), 409 if isinstance(error, Outdated) else 400
