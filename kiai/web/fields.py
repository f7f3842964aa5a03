"""A part as a field on a page. Nothing here depends on what is right."""

from typing import Any, NamedTuple

from flask import abort, request
from markupsafe import Markup

from grader import answers
from grader.names import Names
from grader.notes import Unreadable
from kiai.compose.roles import Role
from kiai.compose.voice import Voice
from kiai.compose.words import PartWords
from kiai.render.document import Passage, Question
from kiai.web.limits import MAX_ANSWER
from kiai.web.pages import fragment
from kiai.web.widgets import state, widget
from kiai_engine.keys import Key
from kiai_engine.keys.open import OpenKey


class Reading(NamedTuple):
    html: str = ""
    state: Any = None
    """What the widget is to show, so that the script needs no reader. It is None if nothing was read."""


class Field(NamedTuple):
    id: str
    question: Question
    shape: str
    """`short`, `wide` or `text`."""
    widget: dict[str, Any] | None
    typing: Passage
    """How to type the answer, which someone who clicks it together need not read."""


def field(part_id: str, words: PartWords, key: Key, names: Names, points: str = "") -> Field:
    shape = "text" if isinstance(key, OpenKey) else "wide" if key.wide else "short"
    own_widget, prompt = widget(key, names.shown), words.prompt
    typing: Passage = ()
    if own_widget and any(x.role is Role.TYPING for x in words.roles):
        prompt = words.prompt_without(Role.TYPING)
        typing = words.prompt_without(*(x for x in Role if x is not Role.TYPING))
    return Field(part_id, Question(part_id, prompt, points, "none"), shape, own_widget, typing)


def as_typed(name: str) -> str:
    """A browser sends the line breaks of a form as CRLF, and shows them as LF."""
    return request.form.get(name, "").replace("\r\n", "\n")


def posted(name: str) -> str:
    """An answer in practice, whose field takes no more than the limit."""
    text = as_typed(name)
    if len(text) > MAX_ANSWER:
        abort(413)
    return text


def reading(typed: str, key: Key, names: Names, voice: Voice) -> Reading:
    if isinstance(key, OpenKey) or answers.is_blank(typed, key, names):
        return Reading()
    try:
        read = answers.read(typed, key, names)
    except Unreadable as error:
        return Reading(_unreadable(voice.passage(f"unreadable {error.note.code}", **error.note.facts), voice))
    except Exception:  # the ladder sends such an answer to a person; it must not keep a page from showing
        return Reading(_unreadable((), voice))
    shown = Markup("<p>{} <strong>{}</strong></p>").format(voice.plain("web read-as"), read.shown)
    return Reading(shown, state(read.value, key, names.shown))


def _unreadable(why: Passage, voice: Voice) -> str:
    return fragment((f"**{voice.say('web unreadable')}**", *why))
