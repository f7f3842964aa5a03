"""`kiai export` for banks: what is asked, what is left out, and what the instructor is told."""

import html
import re
import struct
import sys
import zipfile
from xml.etree import ElementTree

import pytest

import templates
from grader import ladder
from grader.marks import RIGHT
from kiai.compose.voice import Voice
from kiai.export import TARGETS
from kiai.export.bank import bank_of
from kiai.export.variants import draw_places
from kiai.spec import Item, Paper
from kiai.store import open_store
from tests.kiai.course import run
from tests.kiai.export.platforms import READERS, outcomes, parsed

OWN = """
from kiai_engine.exact import rational
from kiai_engine.exercise import Exercise

def solve(p, work):
    n = work.given("n", p["n"])
{}

EXERCISE = Exercise("own", minutes=1, draw=lambda rng: {{"n": rng.randint({}), "word": {!r}}}, solve=solve)
"""
WORDS = "@title\nOwn\n@question\nTake $n = << p.n >>$. << p.word >>\n@slip off\nOff: << p.word >>\n"
CHOICE = "@ask pick\nWhich?\n@why pick\nThose.\n"


@pytest.fixture
def export(tmp_path):
    def exported(to, *words, count=2):
        out = tmp_path / f"bank{TARGETS[to].suffix}"
        said = run("export", *words, "--to", to, "--count", count, "--seed", 1, "--out", out).stderr
        return list(READERS[to](out.read_bytes())), said

    return exported


@pytest.fixture
def own(tmp_path):
    def written(*lines, numbers="3, 9", word="", words=""):
        code = OWN.format("\n".join(f"    {line}" for line in lines), numbers, word)
        (tmp_path / "own.py").write_text(code, encoding="utf-8")
        (tmp_path / "own.md").write_text(WORDS + words, encoding="utf-8")
        return tmp_path / "own.py"

    return written


def test_a_bank_differs_in_itself_and_from_an_assignment_with_the_same_seed(tmp_path):
    run("sheet", "bellman", "--seed", 1, "--count", 6, "--format", "txt", "--out", tmp_path / "week")
    with open_store(tmp_path / "week") as store:
        places = draw_places(Paper((Item("bellman"), Item("bellman"))), "1", 6, one_box=False)
        drawn = {x.finished.wording.fingerprint for place in places for x in place.variants}
        assert len(drawn) == 12
        assert not any(fingerprint in store for fingerprint in drawn)


@pytest.mark.parametrize("to", TARGETS)
def test_the_same_seed_gives_the_same_file_and_the_losses_are_named(tmp_path, to):
    files = [tmp_path / f"{name}{TARGETS[to].suffix}" for name in "abc"]
    for out, seed in zip(files, (1, 1, 2), strict=True):
        said = run("export", "bayes-rule", "--to", to, "--count", 2, "--seed", seed, "--out", out).stderr
    assert files[0].read_bytes() == files[1].read_bytes() != files[2].read_bytes()
    assert "follow-through and answers typed as fractions are lost" in said
    assert ("tried on a local Moodle" if to == "moodle" else "not been tried on a live platform") in said


def test_no_figure_of_a_bank_depends_on_how_python_adds_floats(export, monkeypatch):
    """`sum` rounds them differently from Python 3.12 on."""
    exact_sum, callers = sum, set()

    def watched_sum(values, start=0):
        total = exact_sum(values, start)
        caller = sys._getframe(1).f_globals["__name__"]
        if isinstance(total, float) and caller.startswith(("kiai.compose", "kiai.render")):
            callers.add(caller)
        return total

    monkeypatch.setattr("builtins.sum", watched_sum)
    questions, _ = export("moodle", "version-space", "inference", "id3", count=2)
    assert len({x.pool for x in questions if x.pictures}) == 3
    assert callers == set()


def test_moodle_finds_no_emoticon(export, own):
    word = "P(y) $P(n)$ (h) :-) (y)-)"
    pick = 'work.pick("pick", ["(y)", "(n)"], ["(y)"], slips={"off": "(n)"})'
    (question,), _ = export("moodle", own(pick, word=word, words=CHOICE + "So (y).\n"), count=1)
    (box,) = question.boxes
    pages = [question.text, question.solution, box.feedback(1), *box.options]
    assert not any(re.search(r"\([ynh]\)|-\)", page) for page in pages)
    assert all(re.search(r"\([yn]\)", html.unescape(page)) for page in pages)


def test_an_exercise_that_runs_out_says_so(export, own):
    questions, said = export("moodle", own('work.count("c", "c", n * 7, ask=True)', numbers="3, 5"), count=5)
    assert len({x.text for x in questions}) == len(questions) == 3
    assert "own has run out of variants that can be asked: the bank has 3" in said


def test_a_spec_gives_points_titles_and_language(export, tmp_path):
    spec = tmp_path / "week.toml"
    spec.write_text(
        'title = "A/B <1>"\nlanguage = "nl"\n[[exercise]]\nid = "bellman"\npoints = 7.5\n'
        'title = "Stap & co"\n'
        '[[exercise]]\ntitle = "Why"\ntext = "Explain."\npoints = 4\n',
        encoding="utf-8",
    )
    (moodle, _), said = export("moodle", spec)
    assert moodle.pool == "$course$/top/A∕B <1>/1. Stap & co"
    assert "Bereken" in moodle.text
    assert "2. Why is left out: it is an open question" in said
    (item, _), _ = export("qti21", spec)
    assert sum(box.most for box in item.boxes) == 7.5
    assert len({x.most / y.most for x, y in zip(moodle.boxes, item.boxes, strict=True)}) == 1
    questions, _ = export("canvas", spec, "--lang", "en")
    assert sum({x.pool: x.boxes[0].most for x in questions}.values()) == 7.5
    assert "Compute" in questions[0].text


def test_a_spec_with_own_data_or_for_working_by_hand(export):
    examples = templates.ROOT.with_name("examples")
    questions, said = export("moodle", examples / "midterm.toml", count=1)
    assert "is drawn without by_hand" in said
    assert questions
    assert not any(re.search("calculator|rekenmachine", x.text) for x in questions)


def test_final_only_asks_less(export):
    (whole, _), (final, _) = (export("moodle", "bellman", *words)[0] for words in ((), ("--final-only",)))
    assert len(final.boxes) < len(whole.boxes)


LATER_CLASH = (
    'first = work.step("a", "a", n / 23, ask=True, slips={"off": n / 11})',
    'work.step("b", "b", first * 3, ask=True, slips={"off": first * 3 + %s})',
)


@pytest.mark.parametrize("to", TARGETS)
def test_a_slip_that_lands_in_a_later_band_never_earns_marks(export, own, to):
    """The sheet's filter lets this through, because the slip has shown at the first part."""
    questions, said = export(to, own(LATER_CLASH[0], LATER_CLASH[1] % 'rational("0.0002")'), count=1)
    assert [len(x.boxes) for x in questions] == [1]
    assert "part `b` is left out, because a slip gives a number that is accepted" in said


def test_a_variant_with_such_a_slip_is_drawn_again(export, own):
    sometimes = 'rational("0.0002" if p["n"] % 2 else "0.2")'
    questions, said = export("moodle", own(LATER_CLASH[0], LATER_CLASH[1] % sometimes), count=3)
    assert sorted(re.search(r"n = (\d)", x.text)[1] for x in questions) == ["4", "6", "8"]
    assert "left out" not in said


@pytest.mark.parametrize("to", TARGETS)
def test_tiny_and_negative_numbers(export, own, to):
    step = 'work.step("a", "a", -n / 97000, ask=True, slips={"off": -n / 91000})'
    (question,), _ = export(to, own(step, numbers="3, 3"), count=1)
    typed = ["-0.0000309", "-0.000031", "-0.000030", "-0.000033", "-0.000032", "0.000031", "0", "-0.031"]
    assert [question.boxes[0].score(x) for x in typed] == [1, 1, 1, 0, 0, 0, 0, 0]
    assert "type the hyphen (-)" in html.unescape(question.text)
    assert ("multiplied by 1000" in question.text) == (to == "canvas")


def test_a_count_that_a_float_cannot_hold_is_left_out(export, own):
    steps = 'work.count("small", "s", n * 7, ask=True)', 'work.count("large", "l", n**40, ask=True)'
    questions, said = export("moodle", own(*steps), count=1)
    assert len(questions[0].boxes) == 1
    assert "part `large` is left out, because it has more than ten digits" in said


@pytest.mark.parametrize("to", TARGETS)
def test_ties_and_text_that_looks_like_markup(export, own, to):
    word = r"{1:SA:=x} $$$ \(a\) <b>&amp; ]]> #~}"
    options = ["=a~b", "%50%c#d", "{e} & <f>\\", "-1"]
    slips = f'slips={{"off": {options[1]!r}}}'
    pick = f'work.pick("pick", {options!r}, {[options[0], options[2]]!r}, {slips})'
    (question,), _ = export(to, own(pick, word=word, words=CHOICE), count=1)
    (box,) = question.boxes

    def shown(page):
        return "".join(ElementTree.fromstring(f"<div>{page}</div>").itertext())

    assert [shown(option) for option in box.options] == options
    assert [box.score(number) for number in range(4)] == [1, 0, 1, 0]
    assert word in shown(question.text)
    assert "$$" not in question.text
    assert r"\(a" not in question.text
    assert to != "moodle" or shown(box.feedback(1)) == f"Off: {word}"


def test_a_choice_that_would_give_away_a_later_part_is_done_on_paper(export):
    (question, _), said = export("moodle", "id3")
    assert "part `tree` is left out, because as a choice it would give away a later part" in said
    assert re.search("on paper.*Give the decision tree.*does your tree give", question.text)
    assert all(len(option) < 5 for box in question.boxes for option in box.options)


def test_a_part_that_rests_on_one_of_several_right_answers_is_left_out(export):
    questions, said = export("canvas", "current-best")
    assert "part `outcome` is left out, because its key depends on which right answer" in said
    assert "part `revise` has become a choice" in said
    assert not any("your" in x.text.lower().split() for x in questions)


def test_a_question_with_one_box_has_the_steps_and_the_working_that_it_builds_on(export):
    questions, _ = export("brightspace", "prefix-code", count=4)
    excess = next(x for x in questions if "(excess)" in x.title)
    assert re.search("Give a prefix code.*mean word length.*entropy.*Question.*your code", excess.text)
    assert "Huffman" in excess.solution
    assert "Someone finds out" not in excess.text + excess.solution


def _typed_tree(items):
    """From the nested list of an option."""
    branches = []
    for item in items:
        attribute, value = item.text.strip(": ").split(" = ")
        branches.append(f"{value}: {item[0].text if item[0].tag == 'strong' else _typed_tree(item[0])}")
    return f"{attribute}({', '.join(branches)})"


def _typed_policy(table):
    return " / ".join(" ".join(x.text for x in row if x.text in "↑→↓←") for row in table.iter("tr"))


@pytest.mark.parametrize(("exercise", "typed"), [("id3", _typed_tree), ("optimal-policy", _typed_policy)])
def test_the_grader_agrees_with_the_trees_and_policies_that_are_offered(export, exercise, typed):
    questions, _ = export("brightspace", exercise, count=4)
    (place,) = draw_places(Paper((Item(exercise),)), "1", 4, one_box=True)
    offered = [x for x in questions if re.search(r"\((tree|policy)\)", x.title)]
    assert len(offered) > 2
    for question in offered:
        variant, (box,) = place.variants[int(question.title[-3:]) - 1].finished.variant, question.boxes
        for number, option in enumerate(box.options):
            answers = [typed(ElementTree.fromstring(option)) * part.key.wide for part in variant.parts]
            (mark,) = (mark for mark in ladder.mark(variant, answers) if mark.typed)
            assert mark.read_as
            assert (mark.verdict in RIGHT) == bool(box.score(number))


@pytest.mark.parametrize("to", ["moodle", "canvas", "qti21"])
def test_figures_are_files_with_their_facts_as_text(export, to):
    (question, *_), _ = export(to, "inference", count=1)
    ((address, data),) = question.pictures.items()
    alt, width = re.search(rf'src="{re.escape(address)}" alt="([^"]+)" width="(\d+)"', question.text).groups()
    assert len(html.unescape(alt)) > 60
    if to == "moodle":
        assert ElementTree.fromstring(data).get("width") == width
    else:
        assert data.startswith(b"\x89PNG")
        assert struct.unpack(">I", data[16:20]) == (2 * int(width),)


def test_qti_sets_the_feedback_that_inspera_needs(export, own, tmp_path):
    steps = 'work.count("a", "a", n * 7, ask=True)', 'work.count("b", "b", n * 9, ask=True)'
    export("qti21", own(*steps, numbers="3, 3"), count=1)
    with zipfile.ZipFile(tmp_path / "bank.zip") as archive:
        item = parsed(archive.read(archive.namelist()[2]))
    answers = [{}, {"R1": 1.0}, {"R2": 27.0}, {"R1": 21.0, "R2": 27.0}]
    assert [(x["SCORE"], x["FEEDBACK"]) for x in (outcomes(item, typed) for typed in answers)] == [
        (0, "feedback_unanswered"),
        (0, "feedback_wrong"),
        (1, "feedback_partially_correct"),
        (2, "feedback_correct"),
    ]


@pytest.mark.parametrize("to", ["qti21", "ans"])
def test_a_qti_test_adds_up_and_each_answer_shows_the_solution(export, own, tmp_path, to):
    steps = 'work.count("a", "a", n * 7, ask=True)', 'work.count("b", "b", n * 9, ask=True)'
    (question, *_), _ = export(to, own(*steps, numbers="3, 3"), count=1)
    assert ("<math" in question.text, r"\(" in question.text) == (to == "qti21", to == "ans")
    with zipfile.ZipFile(tmp_path / "bank.zip") as archive:
        test, item = (parsed(archive.read(name)) for name in archive.namelist()[1:3])
    assert test.findtext("outcomeDeclaration[@identifier='MAXSCORE']//value") == "2"
    added = test.find("outcomeProcessing/setOutcomeValue[@identifier='SCORE']/sum/testVariables")
    assert added.get("variableIdentifier") == "SCORE"
    solutions = {x.get("identifier") for x in item.iter("modalFeedback") if len(x)}
    for typed in ({}, {"R1": 1.0}, {"R1": 21.0}):
        assert outcomes(item, typed)["FEEDBACK"] in solutions


def test_brightspace_gets_a_file_per_pool_in_a_folder(tmp_path):
    run(
        "export",
        "bayes-update",
        "--to",
        "brightspace",
        "--count",
        2,
        "--seed",
        1,
        "--out",
        tmp_path / "pools",
    )
    pools = [list(READERS["brightspace"](path.read_bytes())) for path in (tmp_path / "pools").iterdir()]
    assert len(pools) > 1
    assert all(len({x.pool for x in pool}) == 1 for pool in pools)
    assert all("<math" in x.text and "<img" not in x.text for pool in pools for x in pool)


@pytest.mark.parametrize("language", templates.LANGUAGES)
def test_a_part_that_is_asked_alone_does_not_speak_of_the_other_parts(language):
    rule = Voice(language).say("situations-rule")
    paper = Paper((Item("learning-concepts"),), language)
    for to, is_said in (("moodle", True), ("brightspace", False)):
        places = list(draw_places(paper, "1", 1, TARGETS[to].one_box))
        stem = bank_of(paper, "1", places, TARGETS[to]).pools[0].questions[0].stem
        assert (rule in stem[0]) == is_said


def test_what_cannot_be_exported_is_refused_with_its_cause(tmp_path):
    spec, out = tmp_path / "week.toml", tmp_path / "bank.xml"
    spec.write_text('[[exercise]]\ntitle = "Why"\ntext = "Explain."\npoints = 4\n', encoding="utf-8")
    (tmp_path / "week").mkdir()
    (tmp_path / "week" / "assignment.sqlite").touch()
    for words, code, cause in [
        ((spec, "--out", out), 1, "nothing here can be asked in a bank: 1. Why is left out"),
        (("gain", "--out", spec), 1, "exists, and is no .xml file"),
        (("gian", "--out", out), 1, "Did you mean gain?"),
        (("gain", "--count", 10_001, "--out", out), 1, "at most 10,000 variants"),
        ((spec, "gain", "--out", out), 2, "give it alone"),
        ((tmp_path / "week", "--out", out), 2, "is an assignment"),
    ]:
        assert cause in run("export", *words, "--to", "moodle", code=code).stderr
    assert not out.exists()
    assert "Explain" in spec.read_text(encoding="utf-8")
