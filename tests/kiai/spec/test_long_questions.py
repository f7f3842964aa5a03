"""Long questions: several exercises and open parts on one setting."""

import json
import re
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

import exercises
from grader.ladder import mark
from grader.marks import Verdict
from kiai.cli import kiai
from kiai.documents import schemes, sheets
from kiai.render import render, text
from kiai.spec import Item, Paper, catalogue, part_names
from kiai.spec.file import read_spec
from kiai.store.sheet import Sheet
from kiai.workflows.contents import draw_contents, finished
from kiai.workflows.versions import draw_versions
from kiai_engine.derivation import EXACT, Evaluation
from kiai_engine.errors import KiaiError
from kiai_engine.exercise import Drawer, lecture_examples
from kiai_engine.exercise.joining import join
from kiai_engine.keys.numbers import NumberKey
from kiai_engine.rounding import TIGHT

EXAMPLE = Path(__file__).parents[3] / "examples" / "long.toml"
OPEN = 'text = "Explain it."\nsolution = "Like so."\npoints = 4'
NETWORK = """\
network lawn {}
variable Cloudy { type discrete [ 2 ] { yes, no }; }
variable Sprinkler { type discrete [ 2 ] { on, off }; }
variable Rain { type discrete [ 2 ] { yes, no }; }
variable Wet { type discrete [ 2 ] { yes, no }; }
probability ( Cloudy ) { table 0.4, 0.6; }
probability ( Sprinkler | Cloudy ) { (yes) 0.1, 0.9; (no) 0.55, 0.45; }
probability ( Rain | Cloudy ) { (yes) 0.8, 0.2; (no) 0.3, 0.7; }
probability ( Wet | Sprinkler, Rain ) { (on, yes) 0.99, 0.01; (on, no) 0.9, 0.1;
  (off, yes) 0.7, 0.3; (off, no) 0, 1; }
"""


@pytest.fixture(autouse=True)
def _among_the_files(tmp_path, monkeypatch):
    (tmp_path / "lawn.bif").write_text(NETWORK, encoding="utf-8")
    (tmp_path / "bicycles.csv").write_bytes(EXAMPLE.with_name("bicycles.csv").read_bytes())
    monkeypatch.chdir(tmp_path)


def question(setting, *parts):
    """A part that is one word is the id of an exercise."""
    tables = (f'id = "{part}"' if " " not in part else part for part in parts)
    return f"[[exercise]]\n{setting}\n" + "".join(f"[[exercise.part]]\n{table}\n" for table in tables)


def paper_of(written):
    Path("spec.toml").write_text(written, encoding="utf-8")
    return read_spec(Path("spec.toml")).paper


def drawn(written, seed="1"):
    return draw_contents(paper_of(written), seed, "#1").places[0]


def printed(written, writer=sheets.questions):
    paper = paper_of(written)
    contents = draw_contents(paper, "1", "#1")
    document = writer(paper, Sheet("", contents.variants), contents.wordings)
    return " ".join(render(document, "txt").decode().split())


def key_of(variant):
    return [part.key.answer(variant.name) for part in variant.parts]


def run(*arguments):
    result = CliRunner().invoke(kiai, list(arguments), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


QUESTIONS = [
    ("", "gain", "id3", "naive-bayes"),
    ("", "tree-evaluation", "gain"),
    ("", 'id = "gain"\nask = ["gain"]', 'id = "gain-ratio"\nask = ["ratio", "best"]'),
    ('table = "bicycles.csv"', "gain", "id3", "naive-bayes"),
    ("", "joint", "independence", "markov-blanket", "inference"),
    ("", "clustering", "conditioning", "sampling"),
    ("by_hand = true", "node-order", "inference"),
    ('network = "lawn.bif"', 'id = "inference"\nquery = "P(Sprinkler=off | Wet)"', "joint"),
    ('network = "lawn.bif"\nnumbers = "drawn"', "parameter-count", "joint", "conditioning"),
    ("", "value-iteration", "bellman", "td-update", "q-update"),
    ("gamma = 0.8", "optimal-policy", "direct-utility"),
    ("", "policy-iteration", "value-iteration"),
    ("", "noisy-or"),
]


@pytest.mark.parametrize("parts", QUESTIONS, ids=lambda parts: " ".join(re.findall(r"[\w.-]+", str(parts))))
def test_the_key_earns_all_and_each_slip_is_named_and_explained(parts):
    language = "nl" if QUESTIONS.index(parts) % 2 else "en"
    variant, wording = drawn(f'language = "{language}"\n' + question(*parts, OPEN))
    key = key_of(variant)
    assert [x.verdict for x in mark(variant, key)] == [*[Verdict.CORRECT] * (len(key) - 1), Verdict.OPEN]
    values = Evaluation(variant.steps, EXACT)
    for place, part in enumerate(variant.parts):
        if isinstance(part.key, NumberKey):
            assert values[part.key.step] == pytest.approx(part.key.value)
        for mistake in part.mistakes[:1]:
            answers = [*key[:place], mistake.key.answer(variant.name), *key[place + 1 :]]
            assert mark(variant, answers)[place].credit() < 1
            assert wording.slips[mistake.slip]


def test_an_exercise_is_marked_the_same_in_a_long_question_as_alone():
    variants = [lecture_examples(exercises.load(x))[0].variant for x in ("gain", "bellman", "optimal-policy")]
    whole, alone, answers = join(variants).variant, [], []
    for variant in variants:
        first = variant.parts[0].key
        own = Evaluation(variant.steps, EXACT, {first.step: TIGHT.nearest(first.value * Fraction(9, 10))})
        typed = [
            TIGHT.text(own[x.key.step]) if isinstance(x.key, NumberKey) else x.key.answer()
            for x in variant.parts
        ]
        answers += typed
        alone += [x.verdict for x in mark(variant, typed)]
    assert Verdict.FOLLOW_THROUGH in alone[-10:]
    assert [x.verdict for x in mark(whole, answers)] == alone


def test_rounding_too_far_costs_each_exercise_what_it_would_alone():
    variants = [catalogue.drawer(Item(name))(1).variant for name in ("joint", "inference", "td-update")]
    typed = [
        [
            f"{float(x.key.value):.2f}" if isinstance(x.key, NumberKey) else x.key.answer()
            for x in variant.parts
        ]
        for variant in variants
    ]
    alone = [x for pair in zip(variants, typed, strict=True) for x in mark(*pair)]
    assert sum(x.verdict is Verdict.COARSE for x in alone) > 1
    together = mark(join(variants).variant, [answer for answers in typed for answer in answers])
    assert [x.credit() for x in together] == [x.credit() for x in alone]


def test_a_mistake_is_followed_into_a_later_exercise_that_uses_the_answer():
    parts = 'id = "gain"\nask = ["before", "after"]', 'id = "gain"\nask = ["gain"]'
    variant = drawn(question("", *parts)).variant
    answers = [TIGHT.text(x.key.value + Fraction(17, 1000) * (x.name != "after")) for x in variant.parts]
    before, *others = (x.credit() for x in mark(variant, answers))
    assert before < 1
    assert others == [1] * len(others)


def test_feedback_names_the_first_error_by_its_letter_in_the_whole_question():
    variant = drawn(question("", OPEN, OPEN, 'id = "gain"\nask = ["before", "gain"]')).variant
    numbers = [TIGHT.text(x.key.value + Fraction(17, 1000)) for x in variant.parts[2:]]
    assert mark(variant, ["", "", *numbers])[-1].note.facts == {"part": "c"}


def test_the_setting_and_each_rule_are_printed_once():
    words = printed("by_hand = true\n" + question('scenario = "flights"', OPEN, "gain", "id3"))
    for once in ("An airline", "Without a calculator", "Work in bits"):
        assert words.count(once) == 1
    assert len(re.findall(r" Delayed ─", words)) == 1
    assert words.index("An airline") < words.index("Explain it.") < words.index("For 1b to")


def test_a_network_shows_tables_only_where_they_are_needed_and_spells_no_factorisation():
    assert "0." not in printed(question('scenario = "traffic"', "node-order")).partition("Rain")[2]
    assert "P(d | R, C)" in printed(question('scenario = "traffic"', "inference"))
    words = printed(question('scenario = "traffic"', "inference", "joint"))
    assert "P(d | …)" in words
    assert "shaded" not in words


def test_all_parts_on_a_grid_have_one_discount_and_one_reward():
    item = paper_of(question("", "bellman", "td-update", "q-update")).items[0]
    for seed in range(3):
        members = catalogue.drawer(item)(seed).members.values()
        assert len({(x.params.gamma, x.params.reward, x.params.grid.noise) for x in members}) == 1


def test_drawn_numbers_differ_and_lean_as_the_given_ones():
    item = paper_of(question('network = "lawn.bif"\nnumbers = "drawn"', "inference")).items[0]
    tables = [catalogue.drawer(item)(seed).setting.network["W"].table for seed in range(5)]
    chances = {tuple(row[0] for row in table.values()) for table in tables}
    assert len(chances) > 3
    assert all(a > b > c > Fraction(1, 2) and d == 0 for a, b, c, d in chances)


def test_points_are_as_chosen():
    parts = OPEN, 'id = "id3"\npoints = [5, 1.5, 0.5]', 'id = "gain"\nask = ["gain"]'
    variant = drawn(question("points = 17", *parts)).variant
    assert [x.points for x in variant.parts[:4]] == [4, 5, 1.5, 0.5]
    assert sum(x.points for x in variant.parts[4:]) == 6


@pytest.mark.parametrize("name", ["gain", "bellman", "inference", "joint", "naive-bayes"])
def test_a_part_that_is_asked_alone_keeps_its_working(name):
    exercise = exercises.load(name)
    for part in dict.fromkeys(x.name for x in next(part_names.samples(exercise)).variant.parts):
        item = Item(name, ask=(part,))
        variant, wording = finished(Paper((item,)), item, catalogue.drawer(item)(0))
        assert {x.name for x in variant.parts} == {part}
        assert all(x.credit() == 1 for x in mark(variant, key_of(variant)))
        assert all(text.text(words.solution) for words in wording.parts)


def test_the_working_of_parts_that_are_left_out_stands_in_the_solution():
    words = printed('[[exercise]]\nid = "bellman"\nask = ["utility"]', sheets.solutions)
    assert all(f"EU({action}) =" in words for action in ("up", "right", "down", "left"))
    assert "Q(" not in words


def test_an_answer_that_a_part_rests_on_stands_in_the_solution():
    words = printed('[[exercise]]\nid = "version-space"\nask = ["verdict"]', sheets.solutions)
    assert "G starts as" in words


def test_other_questions_and_open_parts_move_nothing():
    long, plain = question("", "gain", "id3"), '[[exercise]]\nid = "gain"\n'
    alone = [drawn(x).variant for x in (long, plain)]
    together = draw_contents(paper_of(question("", "joint", "inference") + long + plain), "1", "#1")
    assert list(together.variants[1:]) == alone
    assert key_of(drawn(question("", OPEN, "gain", "id3")).variant)[1:] == key_of(alone[0])


def test_versions_have_the_same_parts_and_other_numbers():
    paper = paper_of("[exam]\nversions = 2\n" + question("", "joint", OPEN, "inference"))
    one, other = (contents.variants[0].parts for contents in draw_versions(paper, "1").values())
    assert [(x.name, x.points) for x in one] == [(x.name, x.points) for x in other]
    assert all(x.key != y.key for x, y in zip(one, other, strict=True) if isinstance(x.key, NumberKey))


def test_the_scheme_has_the_open_parts_and_the_keys_in_order():
    words = printed(question("", OPEN, 'id = "gain"\nask = ["before"]', OPEN), schemes.scheme)
    assert re.search(r"1a Like so.* 1b .*0\.\d+ .*1c Like so", words)


def test_only_open_parts_are_the_same_for_everyone():
    paper = paper_of(question('scenario = "traffic"', OPEN, OPEN))
    one, other = (draw_contents(paper, "1", owner) for owner in ("#1", "#2"))
    assert one == other
    assert not one.fingerprints


@pytest.mark.parametrize(
    ("parts", "reason"),
    [
        (("", "gain", "bellman"), ":6: .*part 2.*bellman works on a grid.*table.*one of: gain, gain-ratio"),
        (('scenario = "traffic"', "gain"), ":4: .*gain works on a table.*network.*inference"),
        (("", "gain", "entropy"), ":6: .*entropy has data of its own"),
        (("", 'id = "gain"\nask = ["gian"]'), ":5: .*no part 'gian'. Did you mean.*gain.*before, branch"),
        (("", 'id = "id3"\nask = ["class"]'), ":5: .*own `tree`, so ask that too"),
        (("", "parameter-count", "node-order"), r':6: .*repeats parameter-count.*ask = \["parents"\]'),
        (("", 'id = "gain-ratio"\nform = "gains-given"', "id3"), "gain-ratio gives away `tree` of id3"),
        (("", 'id = "id3"\npoints = [1, 2]'), ":5: .*it has 3 parts, and points for 2"),
        (("", 'id = "id3"\npoints = [1, "2"]'), ":5: .*must be a number"),
        (("points = 3", OPEN, "gain"), ":2: .*have 4 points already"),
        (('scenario = "flight"', "gain"), ":2: .*no story 'flight'. Did you mean"),
        (("", 'id = "bellman"\ngamma = 0.9'), ":5: .*whole question"),
        (('table = "bicycles.csv"\ngamma = 0.9', "gain"), ":3: .*a table has no gamma"),
        (('scenario = "traffic"', "joint", "clustering"), ":6: .*needs a loop"),
        (('id = "gain"', "id3"), ":2: .*goes under a line"),
        (("", 'text = "Why?"'), ":4: .*needs points"),
    ],
)
def test_what_cannot_be_asked_is_refused_with_its_line(parts, reason):
    with pytest.raises(KiaiError, match=reason):
        paper_of(question(*parts))


def test_parts_that_always_clash_are_refused_after_a_few_draws(monkeypatch):
    attempts, attempt = [], Drawer.attempt
    monkeypatch.setattr(Drawer, "attempt", lambda *given: attempts.append(1) or attempt(*given))
    with pytest.raises(KiaiError, match="repeats gain"):
        paper_of(question("", "gain", "gain"))
    assert len(attempts) < 500


def test_the_list_shows_the_parts():
    assert re.search(r"share a table.*\n +before +Compute the entropy", run("list", "gain").stdout)


def test_the_example_from_sheet_to_feedback():
    run("sheet", str(EXAMPLE), "--out", "out", "--format", "txt", "--seed", "1")
    (sheet,) = json.loads(run("key", "out", "--json").stdout)
    parts = sheet["parts"]
    assert [x["exercise"] for x in parts[:7]] == [*["gain"] * 4, "id3", "id3", "open"]
    lines = [f"sheet: {sheet['sheet']}", "student: 1234567", *(f"{x['id']}: {x['answer']}" for x in parts)]
    Path("answers.txt").write_text("\n".join(lines), encoding="utf-8")
    run("grade", "out", "answers.txt")
    run("override", "out", "mark", "1234567", "1g", "1.5", "--reason", "Nearly.")
    (result,) = json.loads(run("grade", "out", "--json").stdout)["results"]
    assert (result["score"], result["max"]) == (39.5, 40)
    run("report", "out")


@pytest.mark.parametrize("target", ["moodle", "brightspace"])
def test_a_bank_says_what_each_part_needs(target):
    paper_of(question("", OPEN, 'id = "q-update"\nask = ["update"]\nmoves = 1', 'id = "td-update"'))
    told = run("export", "spec.toml", "--to", target, "--count", "1", "--out", f"bank.{target}").output
    assert "it is an open part" in " ".join(told.split())
    bank = Path(f"bank.{target}").read_text(encoding="utf-8")
    assert "learns Q-values" in bank
    assert "temporal difference" in bank
    assert "Explain it" not in bank


AUTHOR = """\
from exercises.scenarios.own import data_options, own_network, own_table
from kiai_engine.exercise import Exercise

def draw(rng):
    table, network = own_table(rng), own_network(rng, with_tables=False)
    return len(table[1].rows) if table else len(network[1]) if network else 99

def solve(p, work):
    work.count("size", "n", p, ask=True)

EXERCISE = Exercise("size", 1, draw, solve, data_options("table") | data_options("network"))
"""


def test_an_authors_exercise_takes_a_file_or_the_setting_of_its_question():
    Path("size.py").write_text(AUTHOR, encoding="utf-8")
    Path("size.md").write_text("@title\nSize\n\n@question\nCount.\n", encoding="utf-8")
    alone = '[[exercise]]\nid = "size.py"\n'
    specs = alone, alone + 'table = "bicycles.csv"', question('scenario = "traffic"', "size.py", "inference")
    assert [key_of(drawn(spec).variant)[0] for spec in specs] == ["99", "12", "5"]


def test_the_label_of_some_parts_does_not_stand_alone_above_a_figure():
    said = printed(question('scenario = "warehouse"', OPEN, "bellman"))
    assert re.search(r"For 1b to 1\w\. The grid shows", said)


def test_the_setting_of_a_process_states_the_discount_of_its_question():
    setting = f"process = '{EXAMPLE.with_name('racecar.csv')}'\ngamma = 0.7"
    assert "The discount factor is γ = 0.7." in printed(question(setting, "value-iteration", OPEN))
