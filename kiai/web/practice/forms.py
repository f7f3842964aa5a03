"""What the practice pages share: a part as a field, and what the browser sends back."""

from functools import lru_cache
from hashlib import sha256
from time import time
from typing import TypeVar

import msgspec
from flask import abort, current_app, request

import exercises
from grader.names import Names
from kiai.documents.sheets import Place
from kiai.practice.history import Round, history
from kiai.practice.rounds import TOKEN, gists, practice_round
from kiai.spec import Item
from kiai.web.fields import Field, field

T = TypeVar("T")

_TRIES_FOR_A_FREE_ONE = 20

gists_of = lru_cache(1024)(gists)


class AllAssigned(Exception):
    """The sheets of a course hold about every variant of an exercise."""


def place_of(language: str, exercise: str, token: str) -> Place:
    """Beside a course, another variant takes the place of one that is on somebody's sheet."""
    if not TOKEN.fullmatch(token):
        abort(404)
    for _ in range(_TRIES_FOR_A_FREE_ONE):
        if not current_app.config["IS_ASSIGNED"](exercise, token):
            return _drawn_place(language, exercise, token)
        token = sha256(token.encode()).hexdigest()[:32]
    raise AllAssigned


@lru_cache(1024)
def _drawn_place(language: str, exercise: str, token: str) -> Place:
    return Place(1, *practice_round(Item(exercise), token, language))


def asked(place: Place, numbered: bool = False) -> list[Field]:
    """The parts under their letters, or `numbered` as on a sheet."""
    names = Names.of(place.variant)
    return [
        field(part_id if numbered else part_id[-1], words, part.key, names)
        for part_id, part, words in place.parts()
    ]


def decoded(text: str | msgspec.Raw, shape: type[T]) -> T | None:
    """None for what a browser has kept in a damaged state, so that the rest still counts."""
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError):
        return None


def posted_history(*latest: Round) -> list[Round]:
    """The history that the browser keeps. The `latest` rounds replace what it has of their variants."""
    kept = (decoded(x, Round) for x in decoded(request.form.get("rounds", ""), list[msgspec.Raw]) or [])
    rounds = {(x.exercise, x.token): x for x in (*kept, *latest) if x}
    tallies = decoded(request.form.get("tallies", ""), dict[str, list[bool]]) or {}
    return [x for x in history(rounds.values(), tallies) if x.exercise in exercises.TOPIC_OF]


def now() -> int:
    return int(time())
