"""A mock exam. Its address names the exercises, and the browser keeps the answers and the clock."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec
from flask import Blueprint, abort, g, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

import exercises
from grader.names import Names
from kiai.documents.sheets import Place, worked
from kiai.practice import coach, mock_exam
from kiai.practice.rounds import new_token, verdict
from kiai.spec import Item
from kiai.web.fields import Reading, posted, reading
from kiai.web.pages import from_script
from kiai.web.practice.forms import AllAssigned, asked, now, place_of, posted_history

LENGTHS = (20, 45, 90)
"""The minutes that a student can choose from."""

_AMONG = {"all": tuple(exercises.TOPIC_OF), **exercises.TOPICS}

pages = Blueprint("exam", __name__, url_prefix="/exam")


@pages.get("")
def new() -> ResponseReturnValue:
    topic, minutes = request.args.get("topic", ""), request.args.get("minutes", 0, type=int)
    return redirect(
        url_for(
            ".page",
            topic=topic if topic in _AMONG else "all",
            minutes=minutes if minutes in LENGTHS else LENGTHS[0],
            token=new_token(),
        )
    )


@pages.route("/<topic>/<int:minutes>/<token>", methods=["GET", "POST"])
def page(topic: str, minutes: int, token: str) -> ResponseReturnValue:
    if topic not in _AMONG or minutes not in LENGTHS:
        abort(404)
    places = _places(mock_exam.chosen([*map(Item, _AMONG[topic])], minutes, token), token)
    if request.form.get("do") == "hand-in":
        return _diagnosis(places, token)
    if from_script():
        return jsonify(readings=_readings(places))
    questions = [(place, asked(place, numbered=True)) for place in places]
    facts = {
        "questions": questions,
        "minutes": minutes,
        "name": f"{topic}/{minutes}/{token}",
        "unread": Reading(),
    }
    return render_template("practice/exam.html", **facts)


def _places(items: Sequence[Item], token: str) -> list[Place]:
    places: list[Place] = []
    for item in items:
        with suppress(AllAssigned):
            places.append(place_of(g.voice.language, item.id, token)._replace(number=len(places) + 1))
    if not places:
        raise AllAssigned
    return places


def _readings(places: Sequence[Place]) -> dict[str, Reading]:
    return {
        part_id: reading(posted(part_id), part.key, Names.of(place.variant), g.voice)
        for place in places
        for part_id, part, _ in place.parts()
    }


def _diagnosis(places: Sequence[Place], token: str) -> ResponseReturnValue:
    results = [
        mock_exam.marked(place, token, [posted(x) for x, _, _ in place.parts()], now()) for place in places
    ]
    rounds = [result.round for result in results if result.round]
    facts = {
        "results": results,
        "slips": coach.slips_made(rounds),
        "advice": coach.advice(posted_history(*rounds), list(exercises.TOPIC_OF), now()),
        "points": mock_exam.points,
        "verdict": verdict,
        "worked": worked,
    }
    if from_script():
        return jsonify(
            html=render_template("practice/diagnosis.html", **facts), rounds=msgspec.to_builtins(rounds)
        )
    return render_template("practice/marked.html", **facts)
