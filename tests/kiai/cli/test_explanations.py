"""The bank of open questions, from a spec to a sheet."""

import json
import re

import pytest
from click.testing import CliRunner

import exercises
from docs.make_catalogue import PAGE
from exercises.explanations import POINTS, TOPIC_OF
from kiai.cli import kiai
from kiai.documents import sheets
from kiai.files.codec import pack, unpack
from kiai.render import render
from kiai.spec import Paper
from kiai.spec.file import read_spec
from kiai.store.sheet import Sheet
from kiai.workflows.contents import draw_contents
from kiai_engine.errors import KiaiError
from templates import LANGUAGES

LONG = """\
[[exercise]]
title = "Trees"
scenario = "flights"

[[exercise.part]]
explain = "id3-greedy"
points = 6

[[exercise.part]]
id = "tree-depth"
"""


def paper_of(tmp_path, text):
    (tmp_path / "spec.toml").write_text(text, encoding="utf-8")
    return read_spec(tmp_path / "spec.toml").paper


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_question_is_printed_and_only_its_solution_has_the_answer(tmp_path, language):
    entries = "".join(f'[[exercise]]\nexplain = "{name}"\n' for name in TOPIC_OF)
    paper = paper_of(tmp_path, f'language = "{language}"\n{entries}')
    assert unpack(pack(paper), Paper) == paper
    contents = draw_contents(paper, "seed", "")
    printed = paper, Sheet("K7Q2-9XMD", contents.variants), contents.wordings
    asked, solved = (render(x(*printed), "txt").decode() for x in (sheets.questions, sheets.solutions))
    assert not re.search(r"\\[a-z]{2}|\$|<<", asked + solved)
    assert render(sheets.solutions(*printed), "pdf")
    for name, variant in zip(TOPIC_OF, contents.variants, strict=True):
        (part,) = variant.parts
        assert tuple(element.points for element in part.key.elements) == POINTS[name]
        assert part.points == sum(POINTS[name])
        longest = max((x for element in part.key.elements for x in re.split(r"[$*]", element.text)), key=len)
        assert longest.strip() in " ".join(solved.split())
        assert longest.strip() not in " ".join(asked.split())


def test_a_part_of_a_long_question_spreads_its_own_points(tmp_path):
    (variant,) = draw_contents(paper_of(tmp_path, LONG), "seed", "").variants
    assert [part.key.kind for part in variant.parts] == ["open", "tree", "set"]
    assert [element.points for element in variant.parts[0].key.elements] == [1.5, 1.5, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (LONG.replace("id3-greedy", "id3-gredy"), r"spec.toml:6: .*Did you mean id3-greedy\? .*On bayes: "),
        ('[[exercise]]\nexplain = ""', r"spec.toml:2: .*no question ''. On learning: kinds-of-learning"),
        ('[[exercise]]\nexplain = ["bias"]', r"spec.toml:2: .*must be"),
        (
            '[[exercise]]\nexplain = "bias"\nsolution = "Mine"',
            r"spec.toml:3: .*Allowed here: explain, points",
        ),
        (
            LONG.replace('title = "Trees"', 'explain = "bias"'),
            r"spec.toml:2: .*under a line \[\[exercise.part",
        ),
    ],
)
def test_a_mistake_is_refused_with_its_line(tmp_path, text, message):
    with pytest.raises(KiaiError, match=message):
        paper_of(tmp_path, text)


def test_the_list_and_the_catalogue_page_have_every_question():
    def run(line):
        return CliRunner().invoke(kiai, line, catch_exceptions=False).stdout

    rows = json.loads(run("list explain --json"))
    assert [row["id"] for row in rows] == list(TOPIC_OF)
    assert TOPIC_OF.keys().isdisjoint({*exercises.TOPIC_OF, *exercises.TOPICS})
    everything, page = run("list"), PAGE.read_text(encoding="utf-8")
    assert all(name in everything and f"`{name}`" in page for name in TOPIC_OF)
    assert "oneindige som" in " ".join(run("list explain discount --lang nl").split())


def test_a_question_comes_in_the_language_that_the_command_asks(tmp_path):
    paper_of(tmp_path, '[[exercise]]\nexplain = "discount"')
    line = [
        "sheet",
        str(tmp_path / "spec.toml"),
        "--lang",
        "nl",
        "--format",
        "md",
        "--out",
        str(tmp_path / "w"),
    ]
    assert CliRunner().invoke(kiai, line).exit_code == 0
    (sheet,) = tmp_path.glob("w/handout/*.md")
    assert "De discount factor" in sheet.read_text(encoding="utf-8")
