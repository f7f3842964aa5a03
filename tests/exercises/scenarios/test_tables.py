import random
from statistics import mean

import pytest

from exercises.scenarios.tables import RESTAURANT, SCENARIOS, TENNIS, draw_table
from kiai_engine.errors import ExerciseError
from templates.words import labels

each_scenario = pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.id)


def names(scenario):
    """All that a student may have to type."""
    values = [value for leanings in scenario.leanings.values() for value in leanings]
    extra = [scenario.numeric.name, scenario.irrelevant.name, *scenario.irrelevant.values]
    return [*scenario.leanings, *values, *extra, scenario.target, "yes", "no"]


def test_there_are_at_least_eight_stories():
    assert len({scenario.story for scenario in SCENARIOS}) >= 8


@each_scenario
def test_a_scenario_has_its_shape(scenario):
    assert len(scenario.leanings) in (5, 6)
    for leanings in scenario.leanings.values():
        assert len(leanings) in (2, 3)
        assert -2 <= min(leanings.values()) < 0 < max(leanings.values()) <= 2
    assert scenario.numeric.high - scenario.numeric.low >= 20
    assert scenario.numeric.leaning in (-1, 1)
    assert len(scenario.irrelevant.values) >= 6


@each_scenario
def test_no_two_things_share_a_name_in_either_language(scenario):
    dutch = labels("truth").translated("nl") | scenario.words.translated("nl")
    spellings = [word for name in names(scenario) for word in {name.lower(), dutch.get(name, name).lower()}]
    assert len(spellings) == len(set(spellings))
    assert all(word.isalnum() and word.isascii() for word in spellings)
    assert not {"and", "or", "not", "en", "of", "niet", "true", "false", "waar", "onwaar"} & set(spellings)


@pytest.mark.parametrize("scenario", [*SCENARIOS, RESTAURANT[0], TENNIS[0]], ids=lambda scenario: scenario.id)
def test_a_story_explains_its_target_in_both_languages(scenario):
    story = scenario.words.translated("nl")[scenario.story]
    assert story != scenario.story
    assert scenario.target in scenario.story
    assert scenario.words.translated("nl")[scenario.target] in story
    assert {scenario.item, scenario.items} <= scenario.words.translated("nl").keys()


@each_scenario
@pytest.mark.parametrize(("rows", "attributes"), [(2, 1), (3, 2), (8, 3), (14, 3), (14, 4), (20, 5)])
def test_a_drawn_table_keeps_its_promises(scenario, rows, attributes):
    for seed in range(20):
        table = draw_table(random.Random(seed), scenario, rows, attributes)
        assert (len(table.rows), len(table.attributes), table.classes) == (rows, attributes, ("yes", "no"))
        assert len({tuple(map(row.get, table.attributes)) for row in table.rows}) == rows
        assert all(any(counts) for name in table.attributes for counts in table.split(name).values())
        assert min(table.counts()) >= max(1, rows // 4)


@each_scenario
def test_labels_follow_the_leanings_but_not_always(scenario):
    tables = [draw_table(random.Random(seed), scenario, 14, 4) for seed in range(100)]
    rows = [row for table in tables for row in table.rows]
    for name, leanings in scenario.leanings.items():
        against, towards = (
            mean(row[scenario.target] == "yes" for row in rows if row.get(name) == value)
            for value in (min(leanings, key=leanings.get), max(leanings, key=leanings.get))
        )
        assert 0 < against < towards - 0.1 < 0.9


def test_a_seed_keeps_its_table():
    table = draw_table(random.Random(1), SCENARIOS[0], 4, 2)
    assert [" ".join(row.values()) for row in table.rows] == [
        "sunny light yes",
        "wet heavy no",
        "cloudy light no",
        "sunny heavy yes",
    ]


@pytest.mark.parametrize(("rows", "attributes"), [(10, 2), (1, 3), (10, 7), (5, 0)])
def test_an_impossible_size_is_refused(rows, attributes):
    with pytest.raises(ExerciseError, match=f"no {attributes} attributes that give {rows} distinct rows"):
        draw_table(random.Random(0), SCENARIOS[0], rows, attributes)


@pytest.mark.parametrize(("lecture", "counts"), [(RESTAURANT, (6, 6)), (TENNIS, (9, 5))])
def test_a_lectures_table_uses_and_translates_all_its_values(lecture, counts):
    scenario, table = lecture
    assert table.counts() == counts
    for name, values in table.domains.items():
        assert {row[name] for row in table.rows} == set(values)
        assert {name, *values} <= scenario.words.translated("nl").keys()


def test_tennis_has_the_lectures_dutch():
    scenario, table = TENNIS
    assert [scenario.words.translated("nl")[name] for name in table.attributes] == [
        "Weer",
        "Temp",
        "Vochtigheid",
        "Wind",
    ]
    assert [scenario.words.translated("nl")[value] for value in table.rows[3].values()] == [
        "regen",
        "gem",
        "hoog",
        "zwak",
        "ja",
    ]
