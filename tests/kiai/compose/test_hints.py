import json
import re

import pytest
from click.testing import CliRunner

import exercises
from kiai.cli import kiai
from kiai.compose import sections
from kiai.compose.hints import hints
from kiai.compose.mistakes import catalogued, mistake_name, mistake_names
from kiai.compose.voice import Voice
from kiai.practice.rounds import practice_round
from kiai.render import text
from kiai.spec import Item
from kiai_engine.errors import ExerciseError


def hints_of(exercise, token, language="en", final_only=False):
    variant, wording = practice_round(Item(exercise, final_only=final_only), token, language)
    for place, (part, words) in enumerate(zip(variant.parts, wording.parts, strict=True)):
        said = [" ".join(text.text(x, 1000).split()) for x in hints(variant, place, words, Voice(language))]
        yield part, part.key.answer(variant.name), said


def test_hints_go_from_a_nudge_to_the_rule_to_the_numbers():
    *_, (_, _, (nudge, *_, rule, numbers)) = hints_of("bellman", "1")
    assert not re.search(r"\d", nudge)
    assert "builds on your answer to (" in nudge
    assert "R(s) + γ · EU" in rule
    assert "R(s)" not in numbers


@pytest.mark.parametrize("exercise", exercises.TOPIC_OF)
def test_every_part_has_hints_and_none_gives_the_answer(exercise):
    for settings in (("1", "en"), ("2", "nl"), ("3", "en", True)):
        for part, answer, said in hints_of(exercise, *settings):
            assert len(set(said)) == len(said) >= 2, part.name
            assert all(said)
            assert not re.search(r"\d\.\d", said[0])
            # A lone digit, letter or word is also in sentences that tell nothing.
            if len(answer) > 1 and (part.key.kind != "choice" or len(answer) > 8):
                alone = rf"(?<![\w.]){re.escape(answer.lstrip('-'))}(?!\w|\.\d)"
                assert not re.search(alone, " ".join(said)), (part.name, said)


def test_a_written_hint_belongs_to_an_exercise_and_is_the_same_for_every_variant():
    written = {name: x for name, x in sections.common("en").items() if name.startswith("hint ")}
    assert {name.split()[1] for name in written} <= set(exercises.TOPIC_OF)
    assert all(x.is_static for x in written.values())


def test_a_slip_of_an_own_exercise_goes_by_its_id():
    assert mistake_name("no-cost", "nl") == "No cost"


def test_a_slip_that_a_long_question_has_numbered_is_still_the_same_slip():
    assert catalogued("no-discount-2") == catalogued("no-discount") == "no-discount"
    assert catalogued("off-by-1") == "off-by-1"


def test_a_missing_name_of_a_slip_is_an_error(monkeypatch):
    monkeypatch.setitem(mistake_names("en"), "untranslated", "Untranslated")
    with pytest.raises(ExerciseError, match=r"mistakes\.toml has no translation of untranslated"):
        mistake_names.__wrapped__("nl")


def test_the_key_has_the_hints_of_each_part(tmp_path):
    CliRunner().invoke(
        kiai, ["sheet", "id3", "--lang", "nl", "--format", "txt", "--out", str(tmp_path / "a")]
    )
    (sheet,) = json.loads(CliRunner().invoke(kiai, ["key", str(tmp_path / "a"), "--json"]).stdout)
    assert sheet["parts"][0]["hints"][0].startswith("Vraag je in elke knoop")
    assert all(len(part["hints"]) >= 2 for part in sheet["parts"])
