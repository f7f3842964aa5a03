import exercises
from kiai_engine.dependence import builds_on
from kiai_engine.exercise import draw, lecture_examples
from kiai_engine.keys.hypotheses import OWN_BOUNDARIES


def test_a_part_builds_on_the_nearest_answers_only():
    variant = lecture_examples(exercises.load("bellman"))[0].variant
    names = [part.name for part in variant.parts]
    assert names == ["expected"] * 4 + ["action", "utility", "q"]
    assert [builds_on(variant, place) for place in (0, 4, 5)] == [[], [0, 1, 2, 3], [0, 1, 2, 3]]
    assert len(builds_on(variant, 6)) == 1


def test_what_lies_between_the_boundaries_decides_nothing_later():
    seen = set()
    for seed in range(10):
        variant = draw(exercises.load("version-space"), seed).variant
        for place, part in enumerate(variant.parts):
            if part.basis and part.basis.part == OWN_BOUNDARIES:
                seen.update(variant.parts[x].key.role for x in builds_on(variant, place))
    assert seen == {"specific", "general"}
