"""Practice. The server keeps nothing: the address names the variant, and the form holds the rest."""

import random
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from flask import Blueprint, Flask, abort, g, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

import exercises
import templates
from grader.names import Names
from kiai.compose import sections
from kiai.compose.voice import Voice
from kiai.compose.words import PartWords
from kiai.documents import sheets
from kiai.documents.sheets import Place
from kiai.practice.rounds import Turn, hints, new_token, practice_round, standings, verdict, weakest
from kiai.render.document import Callout, Question
from kiai.spec import Item, Paper
from kiai.store.sheet import Sheet
from kiai.web import limits
from kiai.web.fields import Field, Reading, field, posted, reading
from kiai.web.pages import fragment, from_script, new_app, pdf, words
from kiai_engine.errors import ExerciseError, KiaiError
from kiai_engine.variant import Part

_MOST_HINTS = 999
_TALLY = re.compile(r"([a-z0-9-]+):([0-9]{1,3})/([0-9]{1,3})")
_EXERCISE = f"<any({', '.join(map(repr, exercises.TOPIC_OF))}):exercise>"

pages = Blueprint("practice", __name__, url_prefix=f"/<any({', '.join(templates.LANGUAGES)}):language>")


class Progress(NamedTuple):
    """What the page shows of one part. `asked` goes back and forth in the form's fields."""

    typed: str
    reading: Reading
    asked: Turn
    verdict: str
    help: str
    right: bool | None
    unaided: bool | None
    is_done: bool


def create_app() -> Flask:
    app = new_app(Voice(templates.LANGUAGES[0]))
    app.register_blueprint(pages)
    requests, pdfs = limits.for_an_address(), limits.for_pdfs()

    @app.before_request
    def limit() -> None:
        if request.blueprint:
            (pdfs if request.endpoint == "practice.paper" else requests).spend(request.remote_addr or "")

    @app.get("/")
    def home() -> ResponseReturnValue:
        wanted = (tag.partition("-")[0].lower() for tag in request.accept_languages.values())
        language = next((x for x in wanted if x in templates.LANGUAGES), templates.LANGUAGES[0])
        return redirect(url_for("practice.topics", language=language))

    @app.get("/health")
    def health() -> ResponseReturnValue:
        return {"status": "ok"}

    return app


@pages.before_request
def _speak() -> None:
    g.voice = Voice((request.view_args or {})["language"])


@pages.get("/")
def topics(language: str) -> str:
    titles = {
        topic: {x: sections.of_exercise(language, x)["title"].source for x in ids}
        for topic, ids in exercises.TOPICS.items()
    }
    return render_template("topics.html", topics=titles, language=language)


@pages.get("/next")
def weakest_exercise(language: str) -> ResponseReturnValue:
    """The browser sends its tallies along, as `gain:3/8`."""
    tallies = {
        x: (int(right), int(tried)) for x, right, tried in _TALLY.findall(request.args.get("tallies", ""))
    }
    among = exercises.TOPICS.get(request.args.get("topic", ""), tuple(exercises.TOPIC_OF))
    return new_variant(language, weakest(tallies, among, random.Random()))


@pages.get(f"/{_EXERCISE}")
def new_variant(language: str, exercise: str) -> ResponseReturnValue:
    return redirect(url_for(".variant", language=language, exercise=exercise, token=new_token()))


@pages.route(f"/{_EXERCISE}/<token>", methods=["GET", "POST"])
def variant(language: str, exercise: str, token: str) -> ResponseReturnValue:
    place = _place(language, exercise, token)
    names = Names.of(place.variant)
    progress = dict(_progress(place, names, g.voice))
    is_done = all(x.is_done for x in progress.values())
    closing = fragment(place.wording.closing if is_done else ())
    if from_script():
        parts = {name: x._asdict() | {"asked": x.asked._asdict()} for name, x in progress.items()}
        return jsonify(parts=parts, closing=closing)
    facts = {"place": place, "fields": _fields(place, names), "progress": progress, "closing": closing}
    return render_template("variant.html", language=language, exercise=exercise, token=token, **facts)


@pages.get(f"/{_EXERCISE}/<token>/<any(questions, solutions):what>.pdf")
def paper(language: str, exercise: str, token: str, what: str) -> ResponseReturnValue:
    _, drawn, wording = _place(language, exercise, token)
    compose = sheets.questions if what == "questions" else sheets.solutions
    document = compose(Paper((Item(exercise),), language), Sheet(token, (drawn,)), [wording])
    return pdf(document, f"{exercise}-{token}-{what}.pdf")


@lru_cache(1024)
def _place(language: str, exercise: str, token: str) -> Place:
    try:
        return Place(1, *practice_round(Item(exercise), token, language))
    except ExerciseError:
        raise
    except KiaiError:  # it is no token
        abort(404)


def _fields(place: Place, names: Names) -> list[Field]:
    return [
        field(part_id[-1], Question(part_id[-1], own.prompt, box="none"), part.key, names)
        for part_id, part, own in place.parts()
    ]


def _progress(place: Place, names: Names, voice: Voice) -> Iterator[tuple[str, Progress]]:
    parts = [(part_id[-1], part, own) for part_id, part, own in place.parts()]
    turns = [_turn(letter) for letter, _, _ in parts]
    for (letter, part, own), turn, standing in zip(parts, turns, standings(place, turns), strict=True):
        result, right, unaided, is_done = standing
        said = fragment(() if right is None else (verdict(result, place.wording, voice),))
        helped = fragment(tuple(_help(place, part, own, turn, voice)))
        read = reading(turn.typed, part.key, names, voice)
        yield letter, Progress(turn.typed, read, turn, said, helped, right, unaided, is_done)


def _turn(letter: str) -> Turn:
    """What the form remembers, and what the button that was pressed adds."""
    typed = posted(letter)
    pressed = request.form.get("do")
    checked = typed if pressed in ("check", f"check {letter}") else posted(f"checked-{letter}")
    taken = max(0, request.form.get(f"hints-{letter}", 0, type=int)) + (pressed == f"hint {letter}")
    solution = pressed == f"solution {letter}" or request.form.get(f"solution-{letter}") == "true"
    return Turn(typed, checked, min(taken, _MOST_HINTS), solution)


def _help(place: Place, part: Part, own: PartWords, asked: Turn, voice: Voice) -> Iterator[Callout]:
    if asked.solution:
        yield Callout("neutral", words("solution"), sheets.worked(voice, place.variant, part, own))
    elif asked.hints:
        known = hints(own)
        for number, hint in enumerate(known[: asked.hints], 1):
            yield Callout("neutral", words("hint-number", number=number, count=len(known)), hint)
        if asked.hints > len(known):
            yield Callout("neutral", "", voice.passage("web no-hint"))
