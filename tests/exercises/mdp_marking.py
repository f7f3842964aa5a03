"""What the tests of the exercises on decision processes share."""

import exercises
from grader.ladder import mark
from kiai_engine.exercise import draw, lecture_examples


def variants(exercise_id, count=20, **pinned):
    return [draw(exercises.load(exercise_id), seed, pinned) for seed in range(count)]


def lecture(exercise_id, final_only=False):
    (drawn,) = lecture_examples(exercises.load(exercise_id), final_only)
    return drawn


def keys(drawn, name):
    return [part.key for part in drawn.variant.parts if part.name == name]


def values(drawn, *names):
    return [part.key.value for part in drawn.variant.parts if part.name in names]


def outcomes(drawn, *answers):
    """Per answer the slip, "full" for full marks, or else the verdict. Later parts are left blank."""
    blanks = [""] * (len(drawn.variant.parts) - len(answers))
    marks = mark(drawn.variant, [*answers, *blanks])[: len(answers)]
    return [x.slip or ("full" if x.credit() == 1 else str(x.verdict)) for x in marks]
