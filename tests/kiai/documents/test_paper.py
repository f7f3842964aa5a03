"""Sheets, exams and marking schemes as they are printed."""

import re
from functools import cache
from io import BytesIO
from pathlib import Path

import pytest
from msgspec.structs import replace
from pypdf import PdfReader

from exercises import TOPIC_OF, syllabus
from grader.ladder import mark
from grader.marks import DEFAULT_CREDIT, Verdict
from kiai.documents import schemes, sheets
from kiai.render import page, paging, render, text
from kiai.render.document import Beside, Document, Figure, Heading, Question
from kiai.render.shapes import Label
from kiai.spec import Exam, Item, Paper, Spec, catalogue
from kiai.spec.file import read_spec
from kiai.store import open_store
from kiai.store.sheet import Sheet
from kiai.workflows import hardness
from kiai.workflows.contents import draw_contents
from kiai.workflows.issuing import issue
from kiai.workflows.versions import draw_versions
from kiai_engine.exact import HALF
from kiai_engine.rounding import amount

EXAMPLE = Path(__file__).parents[3] / "examples" / "tentamen.toml"


def given(paper, contents=None):
    contents = contents or draw_contents(paper, "1", "#1")
    return paper, Sheet("CODE", contents.variants), contents.wordings


@cache
def example():
    paper = read_spec(EXAMPLE).paper
    return [given(paper, contents) for contents in draw_versions(paper, "1").values()]


def words(document):
    return " ".join(render(document, "txt").decode().split())


def pages(document):
    return [x.extract_text() for x in PdfReader(BytesIO(render(document, "pdf"))).pages]


def parts_of(document):
    return {x.label: x for x in document.blocks if isinstance(x, Question) and x.label}


def test_the_example_exam_is_four_pages_that_say_draw_and_say_things_once():
    for version in example():
        questions = sheets.questions(*version, fillable=True)
        said = words(questions)
        assert (version[1].points, len(version[1].variants)) == (100, 5)
        assert len(pages(questions)) <= 4
        assert said.count("Zonder rekenmachine") == said.count("1.585") == 1
        assert "Teken de boom" in said
        assert "Teken het netwerk" in said
        assert not re.search(r"\b[Tt]yp(en)?\b|meerderheid|___", said)
        assert {x.key.kind for _, _, x in version[1].parts()} >= {"open", "symbolic", "tree", "number"}
        assert 130 <= sum(wording.minutes for wording in version[2]) <= 180


@pytest.mark.parametrize("credits", [DEFAULT_CREDIT, {**DEFAULT_CREDIT, Verdict.SLIP: HALF}])
def test_the_scheme_gives_a_wrong_answer_what_the_grader_gives(credits):
    paper, sheet, wordings = example()[0]
    printed, checked = parts_of(schemes.scheme(paper, sheet, wordings, credits=credits)), []
    for part_id, variant, part in sheet.parts():
        place, body = variant.parts.index(part), printed[part_id].body
        remarks = " ".join(text.line(x) for x in body if isinstance(x, str))
        figures = [x for block in body if isinstance(block, Beside) for x in block.items]
        for mistake in part.mistakes if part.key.kind in ("number", "count", "tree", "parents") else ():
            answers = [x.key.answer(variant.name) for x in variant.parts]
            answers[place] = typed = mistake.key.answer(variant.name)
            points = amount(part.points * mark(variant, answers)[place].credit(credits))
            if figures:
                assert any(re.fullmatch(rf"F\d+: {points} punt(en)?", x.shapes[-1].text) for x in figures)
            else:
                before = re.split(rf"(?<= ){re.escape(typed.replace('-', '−'))}\s\(F", remarks)[0]
                assert before != remarks
                assert re.findall(r"([\d.]+) punt(?:en)? voor", before)[-1] == points
            checked.append(points)
    assert len(checked) > 50
    assert len(set(checked)) > 2


def test_the_scheme_has_criteria_and_what_builds_on_what_and_no_slip_ids():
    paper, sheet, wordings = example()[0]
    said = " ".join(render(schemes.scheme(paper, sheet, wordings), "md").decode().split())
    for expected in ("Elke boom die ID3 kan opleveren", "Elke formule is goed", "Bouwt voort op 1f", "Marge"):
        assert expected in said
    assert not any(x.slip in said for _, _, part in sheet.parts() for x in part.mistakes if "-" in x.slip)


@pytest.mark.parametrize("exercise_id", TOPIC_OF)
def test_every_exercise_has_a_paper_and_a_scheme(exercise_id):
    language = "nl" if len(exercise_id) % 2 else "en"
    paper, sheet, wordings = given(Paper((Item(exercise_id),), language, exam=Exam(), definitions=False))
    assert not re.search(
        r"\b(Typ|Type) (a|een|each|elke|per)\b", words(sheets.questions(paper, sheet, wordings))
    )
    scheme = schemes.scheme(paper, sheet, wordings)
    assert list(parts_of(scheme)) == [part_id for part_id, _, _ in sheet.parts()]
    assert all(x.body for x in parts_of(scheme).values())


def test_room_goes_by_the_kind_of_answer():
    booklet = Paper((Item("id3"), Item("noisy-or", {"form": "table"})), exam=Exam(room=2))
    parts = parts_of(sheets.questions(*given(booklet)))
    assert [round(parts[x].room * 2.54 / 72) for x in ("1a", "1b", "2a")] == [9, 0, 2]


@pytest.mark.parametrize(
    ("exam", "definitions", "shown"),
    [
        (None, None, [True, True]),
        (Exam(), None, [False, True]),
        (Exam(), True, [True, True]),
        (None, False, [False, False]),
    ],
)
def test_definitions(exam, definitions, shown):
    paper = Paper((Item("id3"), Item("prefix-code")), exam=exam, definitions=definitions)
    said = words(sheets.questions(*given(paper)))
    assert ["majority class of the parent" in said, "A prefix code gives" in said] == shown
    assert "a branch for every value" in said


def test_the_rule_on_decimals_stands_only_above_decimals():
    said = (words(sheets.questions(*given(Paper((Item(x),))))) for x in ("gain", "learning-concepts"))
    assert ["3 decimals" in x for x in said] == [True, False]


def test_no_story_comes_twice():
    grids = Paper((Item("bellman"), Item("td-update"), Item("q-update", {"scenario": "drone"})))
    for owner in range(8):
        assert len({x.story for x in draw_contents(grids, "1", f"#{owner}").wordings}) == 3
    pinned = Paper(tuple(Item(x, {"scenario": "flights"}) for x in ("gain", "id3")))
    said = words(sheets.questions(*given(pinned)))
    assert (said.count("An airline"), said.count("that of exercise 1")) == (1, 1)


@pytest.mark.parametrize("exercise_id", ["clustering", "gain", "id3"])
def test_versions_are_equally_large_and_hard(exercise_id):
    paper = Paper((Item(exercise_id),), exam=Exam(versions=4))
    one, *others = (x.places[0] for x in draw_versions(paper, "1").values())
    for other in others:
        assert hardness.size(one.wording)[:2] == hardness.size(other.wording)[:2]
        assert hardness.gap(hardness.work(one.variant), hardness.work(other.variant)) == 0


def test_an_exercise_stays_on_one_page():
    paper = Paper(catalogue.DEFAULT)
    for owner in "#1", "#2":
        contents = given(paper, draw_contents(paper, "1", owner))
        printed = pages(sheets.questions(*contents, fillable=True))
        for place in sheets.places(*contents[1:]):
            (own,) = (x for x in printed if f"{place.number}. {place.wording.title}" in x)
            assert all(part_id in own for part_id, _, _ in place.parts())


def test_a_number_with_unasked_steps_gets_more_room():
    booklet = Paper((Item("gain", {"node": "root"}),), exam=Exam(room=2))
    first, *_, last_gain, _ = parts_of(sheets.questions(*given(booklet))).values()
    assert last_gain.room == 2 * first.room > 0


def test_data_stays_on_the_page_of_its_first_part():
    figure = Figure(400, 150, (Label((200, 75), "Drawn", 10),), "", ())
    for count in range(20, 30, 2):
        parts = [Question(f"a{number}", ("Compute it.",), box="none") for number in range(count)]
        later = [Question(f"b{number}", ("Use it.",), box="none") for number in range(20)]
        blocks = (Heading("One"), *parts, "For the rest.", figure, "A cell is marked.", *later)
        printed = pages(Document("en", "Title", blocks, keeps_sections=True))
        (own,) = (x for x in printed if "Use it" in x and "b0" in x)
        assert all(x in own for x in ("For the rest", "Drawn", "A cell is marked"))


def test_what_is_left_of_a_page_becomes_room_for_working():
    parts = [Question(f"a{number}", ("Compute it.",), room=150) for number in range(5)]
    blocks = (Heading("One"), *parts, Question("b", ("Choose.",)))
    last = PdfReader(BytesIO(render(Document("en", "Title", blocks, keeps_sections=True), "pdf"))).pages[-1]
    heights = {}
    last.extract_text(visitor_text=lambda said, cm, tm, *_: heights.setdefault(said.strip(), cm[5] + tm[5]))
    assert next(y for said, y in heights.items() if "Compute" in said) > 700
    assert next(y for said, y in heights.items() if "Choose" in said) < 150


def test_a_last_page_is_not_nearly_empty():
    for count in range(30, 36):
        blocks = tuple(Question(f"q{number}", ("Compute it.",)) for number in range(count))
        assert pages(Document("en", "Title", blocks))[-1].count("Compute") >= 8


def test_tables_stand_by_their_nodes():
    _, _, (wording,) = given(Paper((Item("inference", {"scenario": "traffic"}),)))
    (beside,) = (x for x in wording.question if isinstance(x, Beside))
    flanks = paging.flanked(beside, page.WIDTH)
    assert isinstance(beside.items[0], Figure)
    anchors = dict(zip(beside.items[1:], beside.anchors, strict=True))
    for side, sign in (flanks.left, -1), (flanks.right, 1):
        points = [anchors[table] for _, table in side]
        assert all(sign * (x - flanks.figure.width / 2) > -flanks.figure.width / 8 for x, _ in points)
        assert [y for _, y in points] == sorted(y for _, y in points)
    assert len(flanks.left + flanks.right) == 5


def test_numbered_sheets_are_worth_the_same_also_when_added_later(tmp_path):
    spec = Spec(Paper((Item("inference"), Item("gain"))))
    for count in 2, 6:
        issue(tmp_path, spec, seed="1", count=count, formats=["txt"])
    with open_store(tmp_path) as store:
        drawn = [store.sheet(x.code) for x in store.issued()]
    assert len({len(list(sheet.parts())) for sheet in drawn}) > 1
    assert len({sheet.points for sheet in drawn}) == 1


def test_points_follow_the_work():
    item = Item("gain", {"node": "root"})
    *_, subtraction, whole_gain, _, pick = given(Paper((item,)))[1].variants[0].parts
    assert pick.points < subtraction.points < whole_gain.points
    gain, pick = given(Paper((replace(item, final_only=True),)))[1].variants[0].parts
    assert pick.points < gain.points


def test_a_mix_takes_core_exercises_first():
    for seed in "12345":
        assert {x.id for x in catalogue.items((), seed, 170)} >= set(syllabus.CORE)
        assert {x.id for x in catalogue.items(["bayes"], seed, 30)} & set(syllabus.CORE)
    assert {*syllabus.CORE, *syllabus.FURTHER} <= set(TOPIC_OF)


def test_help_with_typing_stands_once_in_an_exercise():
    said = words(sheets.questions(*given(Paper((Item("express"), Item("bayes-formulas"))))))
    assert said.count("Type probabilities") == 2


@pytest.mark.parametrize("exercise_id", ["order-choice", "cluster-choice"])
def test_a_second_network_has_letters_of_its_own_and_fits_on_the_page(exercise_id):
    p = catalogue.drawer(Item(exercise_id))(1).params
    assert all(node.isalpha() and node not in p.scenario.graph for node in p.shape)
    paper = Paper((Item("bayes-rule"), Item(exercise_id, {"scenario": "greenhouse"})))
    assert len(pages(sheets.questions(*given(paper), fillable=True))) == 2


@pytest.mark.parametrize(("exercise_id", "name"), [("gain", "branch"), ("clustering", "cell")])
def test_working_that_is_not_asked_stands_with_the_part_that_needs_it(exercise_id, name):
    for seed in range(8):
        lines = [x for x in catalogue.drawer(Item(exercise_id))(seed).work.lines if x.name == name]
        assert [bool(x.ask) for x in lines[:2]] == [True, True]
