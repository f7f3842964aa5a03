"""docs/catalogue.md keeps up with the exercises."""

import random
import re
from itertools import count

import pytest

import exercises
from docs.make_catalogue import PAGE, few_variants

STALE = "docs/catalogue.md is out of date: run python docs/make_catalogue.py"


def entries():
    _, *pieces = re.split(r"^### ([\w-]+): ", PAGE.read_text(encoding="utf-8"), flags=re.MULTILINE)
    return dict(zip(pieces[::2], pieces[1::2], strict=True))


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def test_it_lists_every_exercise_in_order():
    assert list(entries()) == list(exercises.TOPIC_OF), STALE


@pytest.mark.parametrize("exercise_id", exercises.TOPIC_OF)
def test_it_has_the_minutes_options_and_lecture_examples(exercise_id):
    exercise, entry = exercises.load(exercise_id), entries().get(exercise_id, "")
    assert f"({exercise.minutes} minutes)" in entry, STALE
    assert quoted(re.search("^Lecture examples: .*", entry, re.MULTILINE)[0]) == list(exercise.lecture()), (
        STALE
    )

    lines = entry.partition("**Options**")[2].partition("**Slips**")[0].strip().splitlines()
    listed = {quoted(line)[0]: "".join(re.findall("(?:Drawn|On request): .*", line)) for line in lines}
    assert list(listed) == list(exercise.options), STALE
    for name, option in exercise.options.items():
        assert quoted(listed[name]) == list(option.spellings), STALE
        assert len(quoted(listed[name].partition("On request: ")[2])) == len(option.on_request), STALE


@pytest.mark.parametrize(("size", "reported"), [(1, 1), (40, 40), (300, 300), (1500, None), (10**6, None)])
def test_only_a_small_number_of_variants_is_reported(size, reported):
    rng = random.Random(size)
    assert few_variants(rng.randrange(size) for _ in count()) == reported
