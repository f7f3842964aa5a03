"""The exercise `id3`, and the working of ID3 on any table."""

import pytest

from exercises.learning.id3 import EXERCISE
from exercises.working.id3 import explain_id3
from grader.ladder import mark
from grader.marks import Verdict
from kiai.compose.voice import Voice
from kiai.render import render
from kiai.render.document import Document
from kiai_engine.exercise import draw, lecture_examples
from kiai_engine.learning.id3 import id3_trees
from kiai_engine.learning.tree import Split, classify, nodes, one_line, route
from kiai_engine.work import Work
from tests.kiai_engine.learning.examples import TENNIS, column, numeric_gain, table, weka_table
from tests.languages import mark_in

LECTURE = {drawn.lecture: drawn.variant for drawn in lecture_examples(EXERCISE)}


def reaching(examples, path):
    return examples.with_rows(row for row in examples.rows if dict(path).items() <= row.items())


def working(examples, language="en"):
    work = Work()
    explain_id3(work, examples)
    blocks = [x for line in work.lines for x in Voice(language).passage(f"why {line.name}", **line.facts)]
    return " ".join(render(Document(language, "", tuple(blocks)), "txt").decode().split())


@pytest.mark.parametrize("seed", range(30))
def test_every_id3_tree_leads_to_the_same_full_marks(seed):
    drawn = draw(EXERCISE, seed)
    p = drawn.params
    assert not any(p.classified.items() <= row.items() for row in p.table.rows)
    for tree in id3_trees(p.table, class_ties=True):
        for path, node in nodes(tree):
            if isinstance(node, Split):
                here = reaching(p.table, path)
                gains = {x: numeric_gain(column(here, x), column(here, here.target)) for x in here.attributes}
                assert gains[node.attribute] == max(gains.values())
        classes = set(column(reaching(p.table, route(tree, p.followed)[0]), p.table.target))
        wrong = [
            str(n) for n, row in enumerate(p.table.rows, 1) if classify(tree, row) != row[p.table.target]
        ]
        results = mark(
            drawn.variant, [one_line(tree), classify(tree, p.classified), str(len(classes) + 1), *wrong]
        )
        assert {(result.verdict, result.note) for result in results} == {(Verdict.CORRECT, None)}


def test_the_lectures_trees():
    tennis = "Weer(zon: Vochtigheid(hoog: N, normaal: J), bewolkt: J, regen: Wind(zwak: J, sterk: N))"
    restaurant = (
        "Pat(None: F, Some: T, Full: Hun(F: F, T: Type(French: T, Italian: F, Burger: T, "
        "Thai: Fri(F: F, T: T))))"
    )
    results = mark_in("nl", LECTURE["tennis"], [tennis, "nee", "2"])
    results += mark(LECTURE["restaurant"], [restaurant, "F", "1"])
    assert {result.verdict for result in results} == {Verdict.CORRECT}


def test_a_wrong_leaf_costs_once():
    tree = (
        "Outlook(sunny: Humidity(high: yes, normal: yes), overcast: yes, rain: Wind(weak: yes, strong: no))"
    )
    verdicts = [result.verdict for result in mark(LECTURE["tennis"], [tree, "yes", "2"])]
    assert verdicts == [Verdict.PARTIAL, Verdict.FOLLOW_THROUGH, Verdict.CORRECT]
    assert mark(LECTURE["tennis"], ["yes", "yes", ""])[1].credit() == 0


@pytest.mark.parametrize(
    ("name", "tree", "slip"),
    [
        ("tennis", "Outlook(sunny: no, overcast: yes, rain: yes)", "id3-stopped-early"),
        ("tennis", "Temp(hot: no, mild: yes, cool: yes)", "id3-lowest-gain"),
        (
            "restaurant",
            "Pat(None: F, Some: T, Full: Hun(F: F, T: Type(Italian: F, Burger: T, Thai: Est(0-10/10-30/>60: T, 30-60: F))))",  # noqa: E501
            "id3-empty-branch",
        ),
    ],
)
def test_a_slip_is_named_in_any_tree_that_shows_it(name, tree, slip):
    assert mark(LECTURE[name], [tree, "", ""])[0].slip == slip


def test_the_working_has_the_lectures_gains():
    text = working(TENNIS)
    assert all(
        gain in text for gain in ("0.2467", "0.0292", "0.1518", "0.0481", "0.5710", "0.9710", "0.0200")
    )
    assert "examples 3, 7, 12 and 13, with one class (case 2): yes" in text


@pytest.mark.parametrize("language", ["en", "nl"])
def test_the_working_takes_many_classes_and_every_case(language):
    rows = "a x red", "a x green", "a y blue", "b x blue", "b z blue", "b y blue"
    text = working(table("P Q Colour", *rows), language).replace("geval", "case")
    assert all(f"case {number}" in text for number in (1, 2, 3, 4))
    assert "1 × red, 1 × green, 4 × blue" in text
    assert "case 2" in working(table("P Y", "a same", "b same"), language).replace("geval", "case")


def test_with_very_many_classes_a_branch_shows_only_its_size():
    assert "P 4, 3 " in working(table("P Y", *(f"{'ab'[n % 2]} class{n}" for n in range(7))))


def test_a_wide_table_shows_only_its_best_attributes():
    votes = weka_table("vote")
    assert "The 6 attributes with the lowest gains are left out" in working(votes.with_rows(votes.rows[:40]))
