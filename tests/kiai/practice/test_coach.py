import random

import pytest
from msgspec.structs import replace

import exercises
from kiai.compose.voice import Voice
from kiai.practice import coach, mock_exam
from kiai.practice.coach import DAY
from kiai.practice.history import Round, faded
from kiai.practice.rounds import Turn, practice_round, standings, summary, token_showing, verdict
from kiai.spec import Item, catalogue
from kiai_engine.derivation import EXACT, Evaluation
from kiai_engine.rounding import fixed

ALL = list(exercises.TOPIC_OF)


def drawn(exercise, token):
    return catalogue.drawer(Item(exercise))(f"practice {token}").variant


def answers_with(slip, variant):
    """A simulated student who makes this slip wherever it can be made, and goes on from their own values."""
    changes = next((x.changes for x in variant.slips if x.name == slip), {})
    steps = [
        replace(step, expr=changes[place]) if place in changes else step
        for place, step in enumerate(variant.steps)
    ]
    own = Evaluation(steps, EXACT)
    try:
        [own[place] for place in range(len(steps))]
    except ZeroDivisionError:  # carried on, the slip leads nowhere, so the student starts each part afresh
        changes = {}
    return [
        fixed(own[part.key.step], 6 if part.key.kind == "number" else 0)
        if part.key.kind in ("number", "count") and changes
        else next((x.key for x in part.mistakes if x.slip == slip), part.key).answer()
        for part in variant.parts
    ]


def played(variant, typed):
    """The standings after each part has been checked in turn."""
    turns = [Turn() for _ in typed]
    for place, text in enumerate(typed):
        turns[place] = replace(turns[place], checked=text)
        parts = standings(variant, [x.checked for x in turns], turns, 1)
        turns = [x.turn for x in parts]
    return parts


def rounds_until_told(exercise, slip, token):
    history = []
    for number in range(1, 6):
        variant = drawn(exercise, token)
        parts = played(variant, answers_with(slip, variant))
        assert [x.turn.outcome == "right" for x in parts] == [bool(x.right) for x in parts]
        history.append(summary(variant, token, [x.turn for x in parts]))
        if slip in [habit.slip for habit in coach.habits(history)]:
            return number, history
        token = token_showing(Item(exercise), slip, f"n{number}")
    return None, history


@pytest.mark.parametrize("exercise", ALL)
def test_a_planted_misconception_is_named_within_five_exercises_that_can_show_it(exercise):
    token, slips = next(
        (x, y) for x in "123456" if (y := [m.slip for p in drawn(exercise, x).parts for m in p.mistakes])
    )
    slip = random.Random(exercise).choice(slips)
    number, history = rounds_until_told(exercise, slip, token)
    assert number, slip
    (habit,) = (x for x in coach.habits(history) if x.slip == slip)
    assert habit.name(Voice("en")) != habit.name(Voice("nl"))
    best = coach.advice(history[-2:], [exercise], 1)[0]
    assert best.reason == "habit" or number > 2


def test_a_first_try_counts_a_hint_halves_it_and_a_mended_answer_takes_nothing_away():
    variant, wording = practice_round(Item("bellman"), "7", "en")
    typed = answers_with("move-certain", variant)
    parts = played(variant, typed)
    assert parts[-1].mark.verdict == "follow-through"
    mended = [part.key.answer() for part in variant.parts[:-1]]
    turns = [replace(x.turn, checked=text) for x, text in zip(parts, [*mended, typed[-1]], strict=True)]
    later = standings(variant, [x.checked for x in turns], turns, 2)
    assert [x.turn.outcome for x in later] == [x.turn.outcome for x in parts]
    assert verdict(later[-1], wording, Voice("en")).tone == "neutral"

    helped = [Turn(mended[0], hints=1), Turn(mended[1], solution=True), Turn(hints=1), *[Turn()] * 4]
    outcomes = [x.turn.outcome for x in standings(variant, [x.checked for x in helped], helped, 1)]
    assert outcomes[:3] == ["hinted", "missed", ""]


def good(day, exercise="gain", **more):
    return Round(exercise, f"t{day}", ("right",) * 5, day * DAY + 1, **more)


def bad(day, exercise="gain", **more):
    return replace(good(day, exercise, **more), outcomes=("right", "missed", "missed"))


def level(history, day):
    return coach.masteries(history, ALL, day * DAY + 1)["gain"].level


def test_what_is_mastered_comes_back_after_ever_longer_rests():
    assert level([good(1)], 1) == "learning"
    assert [level([good(1), good(1)], day) for day in (2, 3)] == ["mastered", "due"]
    assert [level([good(1), good(1), good(3)], day) for day in (8, 9)] == ["mastered", "due"]
    assert level([good(1), good(1), bad(3)], 3) == "learning"
    assert coach.advice([good(1), good(1)], ALL, 9 * DAY)[0][:2] == ("due", "gain")
    assert coach.advice([good(1), good(1)], ALL, 2 * DAY)[0][:2] == ("new", "entropy")


def test_a_habit_goes_when_it_has_been_avoided_twice():
    history = [bad(1, slips=("gini",)), bad(2, "entropy", slips=("gini",)), good(3, avoided=("gini",))]
    assert coach.habits(history[:1]) == []
    assert coach.advice(history, ALL, 3 * DAY)[0][:3] == ("habit", "entropy", "gini")
    assert coach.habits([*history, good(4, avoided=("gini",))]) == []


def test_nobody_is_stuck_with_one_exercise():
    assert coach.advice([bad(1), bad(1)], ALL, DAY)[0].exercise == "gain"
    assert coach.advice([bad(1)] * 3, ALL, DAY)[0].exercise != "gain"
    assert coach.advice([bad(1)] * 3, ["gain"], DAY)[0].exercise == "gain"


def test_old_rounds_fade_only_within_their_exercise():
    assert faded([good(0, "id3"), *map(good, range(13))]) == [good(0)]


def test_a_mock_exam_fits_its_time_and_mixes_the_topics():
    for token in "123":
        chosen = [x.id for x in mock_exam.chosen([*map(Item, ALL)], 90, token)]
        assert 75 <= sum(exercises.load(x).minutes for x in chosen) <= 90
        assert {exercises.TOPIC_OF[x] for x in chosen} == set(exercises.TOPICS)
