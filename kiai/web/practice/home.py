"""The home page of practice, on which the coach says how a student stands and what to do next."""

from flask import Blueprint, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

import exercises
from kiai.practice import coach
from kiai.practice.coach import Advice
from kiai.practice.history import faded
from kiai.web.pages import from_script
from kiai.web.practice.exam import LENGTHS
from kiai.web.practice.forms import now, posted_history

pages = Blueprint("home", __name__)


@pages.route("/", methods=["GET", "POST"])
def page() -> ResponseReturnValue:
    """The page comes as for a newcomer. Its script then posts the history, and gets the student's own."""
    history = posted_history()
    facts = {
        "topics": exercises.TOPICS,
        "masteries": coach.masteries(history, exercises.TOPIC_OF, now()),
        "habits": coach.habits(history),
        "advice": coach.advice(history, list(exercises.TOPIC_OF), now()),
        "lengths": LENGTHS,
    }
    if from_script():
        return jsonify(
            html=render_template("practice/coach.html", **facts),
            faded=[(x.exercise, x.token) for x in faded(history) if x.token],
        )
    return render_template("practice/home.html", **facts)


@pages.get("/next")
def next_step() -> ResponseReturnValue:
    """A link that a course page can give: where a newcomer starts, in one topic or in all."""
    among = exercises.TOPICS.get(request.args.get("topic", ""), tuple(exercises.TOPIC_OF))
    return redirect(address_of(coach.advice([], among, now())[0]))


def address_of(advice: Advice) -> str:
    if advice.token:
        return url_for("practice.variant.page", exercise=advice.exercise, token=advice.token)
    if advice.slip:
        return url_for("practice.variant.showing", exercise=advice.exercise, slip=advice.slip)
    return url_for("practice.variant.new", exercise=advice.exercise)
