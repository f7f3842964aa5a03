"""The page of one variant, with its verdicts, hints and result."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from flask import Blueprint, g, jsonify, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from msgspec.structs import replace

import exercises
from grader.names import Names
from kiai.compose import sections
from kiai.documents import sheets
from kiai.documents.sheets import Place
from kiai.practice import coach
from kiai.practice.history import Round
from kiai.practice.rounds import (
    Standing,
    Turn,
    hint_callouts,
    new_token,
    standings,
    summary,
    tally,
    token_showing,
    verdict,
)
from kiai.render.document import Callout
from kiai.spec import Item, Paper
from kiai.store.sheet import Sheet
from kiai.web.fields import Reading, posted, reading
from kiai.web.pages import fragment, from_script, pdf, words
from kiai.web.practice.forms import asked, decoded, now, place_of, posted_history

_MOST_HINTS = 99

pages = Blueprint(
    "variant", __name__, url_prefix=f"/<any({', '.join(map(repr, exercises.TOPIC_OF))}):exercise>"
)


class Shown(NamedTuple):
    """What the page shows of one part. `turn` goes back and forth in a field of the form."""

    typed: str
    reading: Reading
    turn: str
    verdict: str
    help: str
    outcome: str
    counted: str
    """The outcome in words."""
    hint_costs: bool


@pages.get("")
def new(exercise: str) -> ResponseReturnValue:
    return redirect(url_for(".page", exercise=exercise, token=new_token()))


@pages.get("/showing/<slip>")
def showing(exercise: str, slip: str) -> ResponseReturnValue:
    """A new variant in which this slip would show."""
    is_known = f"slip {slip}" in sections.of_exercise(g.voice.language, exercise)
    token = token_showing(Item(exercise), slip if is_known else "", new_token())
    return redirect(url_for(".page", exercise=exercise, token=token))


@pages.route("/<token>", methods=["GET", "POST"])
def page(exercise: str, token: str) -> ResponseReturnValue:
    place = place_of(g.voice.language, exercise, token)
    letters = [part_id[-1] for part_id, _, _ in place.parts()]
    parts = standings(place.variant, [posted(x) for x in letters], [_turn(x) for x in letters], now())
    shown = dict(zip(letters, _shown(place, parts), strict=True))
    so_far = summary(place.variant, token, [part.turn for part in parts])
    ending = _ending(place, parts, so_far) if so_far.is_complete else ""
    if from_script():
        kept = msgspec.to_builtins(so_far) if any(so_far.outcomes) else None
        return jsonify(parts={x: own._asdict() for x, own in shown.items()}, ending=ending, round=kept)
    facts = {"place": place, "parts": asked(place), "shown": shown, "ending": ending}
    return render_template("practice/variant.html", exercise=exercise, token=token, **facts)


@pages.get("/<token>/<any(questions, solutions):what>.pdf")
def paper(exercise: str, token: str, what: str) -> ResponseReturnValue:
    _, drawn, wording = place_of(g.voice.language, exercise, token)
    compose = sheets.questions if what == "questions" else sheets.solutions
    document = compose(Paper((Item(exercise),), g.voice.language), Sheet(token, (drawn,)), [wording])
    return pdf(document, f"{exercise}-{token}-{what}.pdf")


def _turn(letter: str) -> Turn:
    """What the form remembers, and what the button that was pressed adds."""
    turn, pressed = decoded(request.form.get(f"turn-{letter}", ""), Turn) or Turn(), request.form.get("do")
    if pressed in ("check", f"check {letter}"):
        return replace(turn, checked=posted(letter))
    if pressed == f"hint {letter}":
        return replace(turn, hints=min(turn.hints + 1, _MOST_HINTS))
    return replace(turn, solution=True) if pressed == f"solution {letter}" else turn


def _shown(place: Place, parts: Sequence[Standing]) -> Iterator[Shown]:
    names = Names.of(place.variant)
    for index, (standing, (part_id, part, _)) in enumerate(zip(parts, place.parts(), strict=True)):
        turn, typed = standing.turn, posted(part_id[-1])
        yield Shown(
            typed,
            reading(typed, part.key, names, g.voice),
            msgspec.json.encode(turn).decode(),
            fragment(
                () if standing.right is None else (verdict(standing, place.wording, g.voice, quoting=False),)
            ),
            fragment(tuple(_help(place, index, turn))),
            turn.outcome,
            turn.outcome and g.voice.plain(f"outcome {turn.outcome}"),
            hint_costs=not (turn.outcome or turn.hints),
        )


def _help(place: Place, index: int, turn: Turn) -> Iterator[Callout]:
    if turn.solution:
        working = sheets.worked(
            g.voice, place.variant, place.variant.parts[index], place.wording.parts[index]
        )
        yield Callout("neutral", words("solution"), working)
    elif turn.hints:
        known = hint_callouts(place, index, g.voice)
        yield from known[: turn.hints]
        if turn.hints > len(known):
            yield Callout("neutral", "", g.voice.passage("web no-hint"))


def _ending(place: Place, parts: Sequence[Standing], done: Round) -> Markup:
    """The result and the next step. The solution's closing words wait until no part is open."""
    history = posted_history(done)
    facts = {
        "closing": place.wording.closing if all(part.is_done for part in parts) else (),
        "round": done,
        "tally": tally(done, g.voice),
        "mastery": coach.masteries(history, [done.exercise], now())[done.exercise],
        "slips": coach.slips_made([done]),
        "advice": coach.advice(history, list(exercises.TOPIC_OF), now()),
    }
    return Markup(render_template("practice/result.html", **facts))
