"""A part as a field on a page. Nothing here depends on what is right."""

from typing import Any, NamedTuple

from flask import abort, request
from markupsafe import Markup

from grader import answers
from grader.names import Names
from grader.notes import Unreadable
from kiai.compose.voice import Voice
from kiai.render.document import Passage, Question
from kiai.web.limits import MAX_ANSWER
from kiai.web.pages import fragment
from kiai_engine.keys import Key
from kiai_engine.keys.base import Namer
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.open import OpenKey
from kiai_engine.keys.policy import PolicyKey
from kiai_engine.keys.sets import SetKey
from kiai_engine.keys.tree import TreeKey
from kiai_engine.learning.tree import Leaf, Tree
from kiai_engine.mdp.grid import ARROWS


class Reading(NamedTuple):
    html: str = ""
    state: Any = None
    """What the widget is to show, so that the script needs no reader of its own."""


class Field(NamedTuple):
    id: str
    question: Question
    shape: str
    """`short`, `wide` or `text`."""
    widget: dict[str, Any] | None


def field(part_id: str, question: Question, key: Key, names: Names) -> Field:
    shape = "text" if isinstance(key, OpenKey) else "wide" if key.wide else "short"
    return Field(part_id, question, shape, _widget(key, names.shown))


def posted(name: str) -> str:
    """A browser sends the line breaks of a form as CRLF, and shows them as LF."""
    text = request.form.get(name, "").replace("\r\n", "\n")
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
    return Reading(shown, _state(read.value, key, names.shown))


def _unreadable(why: Passage, voice: Voice) -> str:
    return fragment((f"**{voice.say('web unreadable')}**", *why))


def _widget(key: Key, name: Namer) -> dict[str, Any] | None:
    """What there is to choose from, under the names that the sheet uses."""
    match key:
        case ChoiceKey():
            return {"kind": "choice", "options": [name(x) for x in key.options]}
        case SetKey():
            members = [(name(x), name(key.names.get(x, ""))) for x in key.members]
            return {"kind": "set", "members": members}
        case PolicyKey():
            actions = [(name(x), ARROWS[x] if key.layout else "") for x in key.actions]
            states = [name(x) for x in key.states]
            return {"kind": "policy", "states": states, "actions": actions, "layout": key.layout}
        case TreeKey():
            attributes = [(name(x), [name(v) for v in values]) for x, values in key.table.inputs.items()]
            return {"kind": "tree", "attributes": attributes, "classes": [name(x) for x in key.table.classes]}
    return None


def _state(value: Any, key: Key, name: Namer) -> Any:
    match key:
        case ChoiceKey() | SetKey():
            return [name(x) for x in value]
        case PolicyKey():
            return [[name(x) for x in value.get(state, ())] for state in key.states]
        case TreeKey():
            return _tree_state(value, name)
    return None


def _tree_state(tree: Tree, name: Namer) -> dict[str, Any]:
    if isinstance(tree, Leaf):
        return {"label": name(tree.label)}
    branches = {name(value): _tree_state(child, name) for value, child in tree.branches}
    return {"attribute": name(tree.attribute), "branches": branches}
