"""Which sections an author's exercise gets, and lines that are continued."""

import pytest

from kiai.compose import sections
from kiai.compose.voice import Voice
from kiai.compose.wording import word
from kiai.render.document import Table
from kiai_engine.errors import ExerciseError
from kiai_engine.exercise import Exercise, example
from kiai_engine.expressions import largest


def worded(tmp_path, name, slips=None, template="", language="en"):
    def solve(_, work):
        work.names({"apple": "appel"})
        work.step(name, "Q", largest([work.given("q", 17), work.given("r", 4)]), ask=True, slips=slips)

    (tmp_path / "own.md").write_text(f'@title\nOwn\n@question\n<< "apple" >>\n{template}')
    return word(example(Exercise("own", 1, dict, solve, file=str(tmp_path / "own.py")), {}), language)


@pytest.mark.parametrize("name", ["after", "split", "joint", "expected", "naive-prior"])
def test_a_step_gets_none_of_our_sections_by_its_name(tmp_path, name):
    wording = worded(tmp_path, name)
    assert wording == worded(tmp_path, "unheard-of")
    assert wording.slips["not-the-maximum"]


def test_a_slip_gets_none_of_our_words(tmp_path):
    with pytest.raises(ExerciseError, match=r"own\.md has no section @slip gini"):
        worded(tmp_path, "x", {"gini": 3})


def test_shared_files_bring_their_sections(tmp_path):
    assert "Gini" in worded(tmp_path, "x", {"gini": 3}, "@shared files\nentropy").slips["gini"][0]


def test_an_authors_dutch_is_printed(tmp_path):
    assert worded(tmp_path, "x", language="nl").question == ("appel",)


def said(tmp_path, source):
    (tmp_path / "x.md").write_text(f"@x\n{source}\n")
    return Voice("en", sections.read([tmp_path / "x.md"])).say("x")


@pytest.mark.parametrize("source", ["a\n  b", '<< "a" >>\n  <% if\n  true %>b<% endif %>'])
def test_an_indented_line_continues_the_one_before(tmp_path, source):
    assert said(tmp_path, source) == "a b"


@pytest.mark.parametrize("source", ["- a\n  - b", "```\na\n  b\n```", "- a\n\n  b", "a\\\n  b"])
def test_lists_code_and_hard_breaks_keep_their_lines(tmp_path, source):
    assert said(tmp_path, source) == source


def test_a_mistake_in_a_continued_line_is_reported_at_that_line(tmp_path):
    with pytest.raises(ExerciseError, match=r"x\.md:4: 'nothing'"):
        said(tmp_path, "a\n  b\n  << nothing >>")


def test_pairs_and_joined_print_data_as_text(tmp_path):
    source = '<< {"a*": "{b}", "c": 2} | pairs("*{name}*: {value}") | joined("; ") >>'
    assert said(tmp_path, source) == r"*a\**: {b}; *c*: 2"


def test_a_section_may_have_several_names(tmp_path):
    assert said(tmp_path, '<< insert("y") >> << insert("z w") >>\n@y, z w\nb') == "b b"


def test_each_row_of_a_family_is_a_section(tmp_path):
    source = '<< insert("y a") >>, << insert("y b-c") >>\n@y *\na: one: two\n  three: four\nb-c: << 5 >>'
    assert said(tmp_path, source) == "one: two three: four, 5"


def test_a_mistake_in_a_row_is_reported_at_that_row(tmp_path):
    with pytest.raises(ExerciseError, match=r"x\.md:5: 'nothing'"):
        said(tmp_path, '<< insert("y b") >>\n@y *\na: a\nb: << nothing >>')
    with pytest.raises(ExerciseError, match=r"x\.md:5: @y a is also at .*x\.md:3"):
        said(tmp_path, "@y *\na: a\nb: b\n@y a")


def test_an_inserted_section_sees_the_facts_and_keeps_its_blocks_in_order(tmp_path):
    source = '@x\n<< table([a], []) >><< insert("y", b=2) >> c\n@y\n<< table([b], []) >><< a >>'
    (tmp_path / "x.md").write_text(source)
    blocks = Voice("en", sections.read([tmp_path / "x.md"])).passage("x", a=1)
    assert blocks == (Table(("1",), ()), Table(("2",), ()), "1 c")


@pytest.mark.parametrize("name", ["nothing", "placement"])
def test_a_figure_that_there_is_not_is_named(tmp_path, name):
    with pytest.raises(ExerciseError, match=rf"x\.md:2: there is no figure\.{name}"):
        said(tmp_path, f"<< figure.{name}() >>")
