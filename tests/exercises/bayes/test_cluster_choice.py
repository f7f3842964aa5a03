import pytest

from exercises.bayes.cluster_choice import EXERCISE
from kiai_engine.exercise import draw
from tests.exercises.network_parts import lecture, marks


def story(name):
    scenario = EXERCISE.options["scenario"].spellings[name]
    return draw(EXERCISE, 1, {"scenario": scenario})


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [("S+R", "correct"), ("C, W", "cycle-made"), ("C, S", "loop-remains"), ("S, R, W", "too-many-merged")],
)
def test_merges_of_the_sprinkler_network(typed, verdict):
    assert marks(lecture("cluster-choice"), typed) == [verdict]


def test_the_count_follows_the_students_own_merge():
    assert marks(lecture("cluster-choice"), "Sprinkler and Rain", "11") == ["correct"] * 2
    assert marks(lecture("cluster-choice"), "S, R, W", "15")[1] == "follow-through"


def test_of_two_smallest_merges_the_cheaper_is_right():
    assert marks(story("application"), "A, E", "11") == ["correct"] * 2
    assert marks(story("application"), "A, C", "14") == ["costlier-merge", "follow-through"]
