"""Drawing variants and marking answers to them, for the tests of single exercises."""

import exercises
from grader.ladder import mark
from kiai_engine.exercise import draw, lecture_examples


def variants(exercise_id, count, **pinned):
    exercise = exercises.load(exercise_id)
    return [draw(exercise, f"test/{number}", pinned) for number in range(count)]


def lecture(exercise_id):
    (drawn,) = lecture_examples(exercises.load(exercise_id))
    return drawn


def keys(drawn, name):
    return [part.key for part in drawn.variant.parts if part.name == name]


def values(drawn, name):
    return [key.value for key in keys(drawn, name)]


def marks(drawn, *answers):
    """Per part, the slip or else the verdict. Parts after the last answer are left blank, and left out."""
    blanks = [""] * (len(drawn.variant.parts) - len(answers))
    results = mark(drawn.variant, [*answers, *blanks])[: len(answers)]
    return [result.slip or result.verdict.replace("rounded", "correct") for result in results]
