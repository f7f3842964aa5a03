"""A language is files alone."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

import exercises
import templates
from grader.ladder import mark
from kiai.compose import sections
from kiai.compose.naming import named
from kiai_engine.exercise import draw, lecture_examples
from templates.words import labels

SCRIPT = """
import json, sys
from click.testing import CliRunner
from kiai.cli import kiai
results = [CliRunner().invoke(kiai, command, input=typed) for command, typed in json.load(sys.stdin)]
print(json.dumps([f"{x.output}{x.exception or ''}" for x in results]))
"""


def keys(language):
    folder = templates.ROOT / language
    found = {(x.relative_to(folder), key) for x in folder.rglob("*.md") for key in sections.read([x])}
    for path in folder.rglob("*.toml"):
        for entry, value in tomllib.loads(path.read_text(encoding="utf-8")).items():
            inner = value if isinstance(value, dict) else [""]
            found |= {(path.relative_to(folder), f"{entry}.{key}") for key in inner}
    return found


@pytest.mark.parametrize("language", templates.LANGUAGES[1:])
def test_each_language_has_the_keys_of_english(language):
    assert keys(language) == keys("en")


def test_the_code_and_the_english_file_spell_labels_alike():
    entries = tomllib.loads((templates.ROOT / "en" / "names.toml").read_text(encoding="utf-8"))
    del entries["language"]
    assert all(key == name for entry in entries.values() for key, name in entry.items())


def test_a_variant_stores_only_the_names_that_it_can_use():
    variant = named(draw(exercises.load("bellman"), 7), "nl")
    assert set(variant.names) == set(variant.synonyms) == {"up", "right", "down", "left"}
    assert named(draw(exercises.load("td-update"), 7), "nl").names == {}


def test_a_drawn_variant_accepts_the_names_of_any_language():
    variant = lecture_examples(exercises.load("gain"))[1].variant
    assert variant.parts[-1].key.answer() == "Outlook"
    assert mark(variant, ["Weer"] * len(variant.parts))[-1].verdict.value == "correct"


@pytest.mark.parametrize("exercise_id", exercises.TOPIC_OF)
def test_each_word_in_a_label_or_an_option_can_be_translated(exercise_id):
    for drawn in (draw(exercises.load(exercise_id), seed) for seed in range(3)):
        glossaries = (labels("truth"), *drawn.work.glossaries)
        known = {word for glossary in glossaries for word in glossary.translated("nl")}
        printed = {x for step in drawn.variant.steps for x in re.findall(r"\\text\{(.*?)\}", step.label)}
        printed |= {x for part in drawn.variant.parts for x in getattr(part.key, "options", ())}
        assert {x for x in printed - known if re.search("[a-z]{3}", x)} == set()


def rewrite(path, pattern, replacement):
    text, count = re.subn(pattern, replacement, path.read_text(encoding="utf-8"))
    assert count
    path.write_text(text, encoding="utf-8")


@pytest.fixture(scope="module")
def in_zz(tmp_path_factory):
    """What commands print beside a made-up language, which is English with some words of its own."""
    home = tmp_path_factory.mktemp("zz")
    shutil.copytree(templates.ROOT, home / "templates")
    zz = shutil.copytree(templates.ROOT / "en", home / "templates" / "zz")
    rewrite(zz / "stories/tables.toml", '"Outlook"', '"Zork"')
    rewrite(zz / "stories/tables.toml", "A tennis player", "Zib zab")
    rewrite(zz / "stories/grids.toml", 'story = ("""|")', r"\g<0>Zoom. ")
    rewrite(zz / "names.toml", '"before"', '"zefore"')
    rewrite(zz / "stories/causes.toml", r"\[fever\]\nstory.*", "[fever]")
    rewrite(zz / "exercises/entropy.md", "@why surprise", "@why misspelt")
    unfinished = shutil.copytree(templates.ROOT / "en", home / "templates" / "yy")
    rewrite(unfinished / "reading.toml", "(?m)^blank =", "misspelt =")
    (unfinished / "form-words.toml").unlink()
    (home / "t.csv").write_text("Sky,Play\nsunny,yes\nsunny,yes\nrainy,no\nrainy,yes\n")
    lecture = ["--lecture", "--format", "md", "--out"]
    commands = {
        "sheet": (["sheet", "gain", "--lang", "zz", *lecture, "zz"], ""),
        "solve": (["solve", "gain", "t.csv", "--lang", "zz"], ""),
        "practice": (["practice", "bellman", "--lang", "zz"], "quit\n"),
        "no story": (["sheet", "noisy-or", "--lang", "zz", *lecture, "a"], ""),
        "no section": (["sheet", "entropy", "--lang", "zz", *lecture, "b"], ""),
        "no list": (["sheet", "gain", "--lang", "yy", *lecture, "c"], ""),
        "english": (["sheet", "noisy-or", "entropy", *lecture, "en"], ""),
    }
    return home, dict(zip(commands, run(home, list(commands.values())), strict=True))


def run(home, commands):
    paths = os.pathsep.join([str(home), str(templates.ROOT.parent)])
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        input=json.dumps(commands),
        cwd=home,
        env=os.environ | {"PYTHONPATH": paths, "XDG_CONFIG_HOME": str(home)},
        capture_output=True,
        text=True,
        check=True,
    )
    return json.loads(done.stdout)


def test_a_made_up_language_is_issued_and_marked(in_zz):
    home, _ = in_zz
    sheets = " ".join(x.read_text(encoding="utf-8") for x in home.glob("zz/handout/*.md"))
    assert "Zib zab" in sheets
    assert "Zork" in sheets
    (key,) = run(home, [(["key", "zz", "--json"], "")])
    (sheet,) = json.loads(key)
    answers = {part["id"]: part["answer"] for part in sheet["parts"]}
    assert "Zork" in answers.values()
    (form,) = home.glob("zz/handout/*-answers.txt")
    for part, answer in answers.items():
        rewrite(form, rf"(?m)^{part}\b.*", f"{part}: {answer}")
    (graded,) = run(home, [(["grade", "zz", "--json"], "")])
    assert set(re.findall(r'"verdict": ?"([\w-]+)"', graded)) == {"correct"}


def test_a_made_up_language_solves_and_practises(in_zz):
    _, printed = in_zz
    assert "zefore" in printed["solve"]
    assert "Zoom. " in printed["practice"]


def test_a_missing_translation_names_the_file_and_the_key_and_stops_only_its_language(in_zz):
    _, printed = in_zz
    assert re.search(r"zz.stories.causes\.toml:\s+fever\.story", printed["no story"])
    assert re.search(r"zz.exercises.entropy\.md has no translation of @why surprise", printed["no section"])
    assert re.search(r"yy.reading\.toml has no list called blank", printed["no list"])
    assert "Issued 1 sheet" in printed["english"]
