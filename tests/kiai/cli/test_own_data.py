"""An instructor's own tables, networks and grids, and the other things that they pin."""

import json
import re
import shutil
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

import exercises
from grader.ladder import mark
from kiai.cli import kiai
from kiai.render import text
from kiai.spec import Paper, catalogue
from kiai.store import open_store
from kiai.workflows.contents import finished
from kiai_engine.errors import KiaiError
from kiai_engine.unfiltered import earning_slips

EXAMPLES = Path(__file__).parents[3] / "examples"

COURSE = """\
No,Highest previous qualification,Attends the tutorials,Paid work (hours),Final result
1,pre-university,almost always,<8,distinction
2,applied sciences,"now, and then",>16,failed
3,pre-university,"now, and then",8-16,passed
4,baccalaureate,almost always,<8,distinction
5,applied sciences,almost always,8-16,passed
6,pre-university,hardly ever,>16,failed
7,baccalaureate,hardly ever,<8,failed
8,pre-university,almost always,>16,passed
9,applied sciences,"now, and then",<8,passed
10,pre-university,hardly ever,<8,passed
"""
PLAIN = re.sub("[()]|,(?= )", "", COURSE).replace("<", "under ")
EVEN = "A,B,Class\nx,p,yes\nx,p,yes\nx,q,yes\nx,q,no\nx,q,yes\ny,p,no\ny,q,no\ny,p,no\n"


def bif(*variables):
    """Each is (name, states, parents, the rows of its table by label)."""
    text = "network test {}\n"
    for name, states, _, _ in variables:
        listed = states.split()
        text += f"variable {name} {{ type discrete [ {len(listed)} ] {{ {', '.join(listed)} }}; }}\n"
    for name, _, parents, rows in variables:
        body = " ".join(f"({label}) {row};" if label else f"table {row};" for label, row in rows.items())
        text += f"probability ( {name}{f' | {parents}' * bool(parents)} ) {{ {body} }}\n"
    return text


ALARM_ROWS = {
    "yes, yes": "0.05, 0.95",
    "yes, no": "0.06, 0.94",
    "no, yes": "0.71, 0.29",
    "no, no": "0.999, 0.001",
}
WET_ROWS = {"on, yes": "0.05, 0.95", "on, no": "0.1, 0.9", "off, yes": "0.3, 0.7", "off, no": "1, 0"}
FILES = {
    "course.csv": COURSE,
    "plain.csv": PLAIN,
    "even.csv": EVEN,
    "sport.csv": "Sky,Air,Wind,Water,Enjoy\nsun,warm,strong,warm,yes\nsun,warm,weak,warm,yes\n"
    "rain,cold,strong,warm,no\nsun,warm,strong,cool,yes\n",
    "long.csv": EVEN + "x,p,no\ny,q,yes\nx,q,yes\ny,p,no\nx,p,yes\ny,q,no\nx,q,no\n",
    "lawn.bif": bif(
        ("Cloudy", "yes no", "", {"": "0.4, 0.6"}),
        ("Sprinkler", "on off", "Cloudy", {"yes": "0.1, 0.9", "no": "0.55, 0.45"}),
        ("Rain", "yes no", "Cloudy", {"yes": "0.8, 0.2", "no": "0.3, 0.7"}),
        ("Wet", "no yes", "Sprinkler, Rain", WET_ROWS),
    ),
    "world.txt": ". . . . +10\n. # # . .\n. . . . .\n-20 -20 . +1 .\n",
    "burglary.bif": bif(
        ("Burglary", "no yes", "", {"": "0.999, 0.001"}),
        ("Earthquake", "yes no", "", {"": "0.002, 0.998"}),
        ("Alarm", "no yes", "Burglary, Earthquake", ALARM_ROWS),
        ("JohnCalls", "yes no", "Alarm", {"yes": "0.9, 0.1", "no": "0.05, 0.95"}),
        ("MaryCalls", "yes no", "Alarm", {"yes": "0.7, 0.3", "no": "0.01, 0.99"}),
    ),
    "roads.bif": bif(
        ("TimeOfYear", "winter spring summer", "", {"": "0.3333333, 0.3333333, 0.3333334"}),
        (
            "Temperature",
            "low high",
            "TimeOfYear",
            {"winter": "0.9, 0.1", "spring": "0.4, 0.6", "summer": "0.1, 0.9"},
        ),
        (
            "Traffic",
            "light normal jammed",
            "Temperature",
            {"low": "0.2, 0.3, 0.5", "high": "0.4, 0.45, 0.15"},
        ),
        ("TrainLate", "true false", "Temperature", {"low": "0.35, 0.65", "high": "0.2, 0.8"}),
    ),
}
DATA = {"table": ["course.csv", "plain.csv"], "network": ["burglary.bif", "roads.bif"], "grid": ["world.txt"]}
CHOOSY = {
    "order-choice": ["lawn.bif"],
    "cluster-choice": ["lawn.bif"],
    "joint-table": ["lawn.bif"],
    "tree-evaluation": ["long.csv"],
    "version-space": ["sport.csv"],
    **{name: ["lawn.bif"] for name in ("clustering", "conditioning", "sampling", "node-order")},
}
CASES = [
    f"{exercise_id}:{kind}={file}"
    for exercise_id in exercises.TOPIC_OF
    for kind in DATA
    if kind in exercises.load(exercise_id).options
    for file in CHOOSY.get(exercise_id, DATA[kind])
    if (exercise_id, file) != ("joint", "roads.bif")
]


@pytest.fixture(autouse=True)
def _among_the_files(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "course")
    for name, content in FILES.items():
        (tmp_path / name).write_text(content, encoding="utf-8")
    monkeypatch.chdir(tmp_path)


def run(*arguments, code=0):
    result = CliRunner().invoke(kiai, list(arguments), catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def issue(*arguments, code=0):
    return " ".join(run("sheet", *arguments, "--out", "out", "--format", "txt", code=code).stderr.split())


def shown(written, seed=0, language="en"):
    item = catalogue.item(written)
    drawn = catalogue.drawer(item)(seed)
    wording = finished(Paper((item,), language), item, drawn).wording
    return drawn, " ".join(text.text(wording.question).split())


@pytest.mark.parametrize("written", CASES)
def test_every_exercise_that_takes_data_marks_its_keys_and_slips(written):
    for seed, language in enumerate(("en", "nl")):
        drawn, words = shown(written, seed, language)
        variant = drawn.variant
        assert words.startswith(("Consider", "An agent") if language == "en" else ("Gegeven", "Een agent"))
        assert 2 <= len(variant.parts) <= 8
        key = [part.key.answer() for part in variant.parts]
        assert all(result.credit() == 1 for result in mark(variant, key))
        for place, part in enumerate(variant.parts):
            for mistake in part.mistakes:
                assert (
                    mark(variant, [*key[:place], mistake.key.answer(), *key[place + 1 :]])[place].credit() < 1
                )


@pytest.mark.parametrize(
    ("written", "exact"),
    [
        ("inference:network=burglary.bif:query=P(b|j)", "0.016284"),
        ("inference:network=burglary.bif:query=P(Burglary=no | j, m)", "0.715828"),
        # P(low) = 0.3333·0.9 + 0.3333·0.4 + 0.3334·0.1 = 0.46663
        ("inference:network=roads.bif:query=P(Temperature=low | Traffic=jammed)", "0.744653"),
        # passed: 5/10 · 1/5 · 2/5, failed: 3/10 · 2/3 · 1/3, distinction: 0
        (
            "naive-bayes:table=course.csv:example=Attends the tutorials=hardly ever, Paid work (hours)=<8",
            "0.625",
        ),
    ],
)
def test_a_pinned_question_has_the_known_answer(written, exact):
    assert abs(shown(written)[0].variant.parts[-1].key.value - Fraction(exact)) < Fraction(2, 10**6)


def test_each_variable_keeps_its_initial():
    rows = "p.TT = 0.9\np.TF = 0.7\np.FT = 0.4\np.FF = 0.1"
    leak = f'[Lek]\np = 0.1\n[Tuin]\np = 0.3\n[Vies]\nparents = ["Lek", "Tuin"]\n{rows}\n'
    Path("lek.toml").write_text(leak, encoding="utf-8")
    assert shown("inference:network=lek.toml:query=P(l|v,t)")[0].params.query == r"P(l \mid v, t)"


def test_measurements_are_split_at_their_best_threshold():
    rows = (f"{n},{'pq'[n % 2]},{'-+'[n > 40 and n != 63]}" for n in (12, 25, 31, 38, 44, 52, 63, 70, 77))
    Path("d.csv").write_text("\n".join(["Age,B,Class", *rows]), encoding="utf-8")
    table = shown("id3:table=d.csv")[0].params.table
    assert (table.values("Age"), table.classes) == (("≤ 41", "> 41"), ("+", "-"))
    assert "Age at 41" in issue("gain:table=d.csv")
    assert len(shown("gain:table=d.csv:categories=Age")[0].params.table.values("Age")) == 9


def test_the_typing_help_shows_classes_as_they_are_typed():
    Path("d").write_text("A,B,C\nx,p,+\nx,q,-\ny,p,-\ny,q,-\nz,p,+\nz,q,+\n", encoding="utf-8")
    issue("id3:table=d")
    (questions,) = (x for x in Path("out/handout").glob("*.txt") if "answers" not in x.name)
    assert "Shape(round: +, flat: Colour(red: -," in " ".join(questions.read_text(encoding="utf-8").split())


def test_the_only_value_of_a_column_may_stand_for_a_question_mark():
    Path("d").write_text(FILES["sport.csv"].replace("weak,warm", "strong,hot"), encoding="utf-8")
    item = replace(catalogue.item("version-space:table=d:form=sizes"), final_only=True)
    variant = catalogue.drawer(item)(0).variant
    for typed in ("(sun, warm, strong, ?)", "(sun, warm, ?, ?)"):
        assert mark(variant, [typed, *[""] * (len(variant.parts) - 1)])[0].credit() == 1


def test_thirds_stay_thirds():
    door = '[Door]\nstates = ["a", "b", "c"]\np = [0.3333, 0.3333, 0.3333]\n'
    Path("d").write_text(
        f'{door}[Win]\nparents = ["Door"]\np = {{a = 0.9, b = 0.2, c = 0.1}}', encoding="utf-8"
    )
    assert shown("marginal:network=d")[0].params.network["D"].table[()] == (Fraction(1, 3),) * 3
    assert "0.3333 was taken as 1/3" in issue("marginal:network=d")


def test_what_is_not_pinned_is_still_drawn():
    params = [shown("bellman:grid=world.txt:noise=0.1", seed)[0].params for seed in range(6)]
    assert {(p.grid.noise, p.grid.terminals[5, 4]) for p in params} == {(Fraction(1, 10), 10)}
    assert len({p.cell for p in params}) > 1
    assert len({p.utilities[1, 4] for p in params}) > 1
    assert len({shown("inference:network=roads.bif", seed)[0].params.query for seed in range(6)}) > 1


def test_the_plain_options():
    assert shown("bellman:cell=(1,2):noise=0,1")[0].params.cell == (1, 2)
    assert shown("q-update:cell=2,1")[0].params.path[0] == (2, 1)
    assert [len(shown(f"gain:rows={rows}")[0].params.table.rows) for rows in (8, 16)] == [8, 16]
    assert (
        shown("gain:table=course.csv:attribute=attends the tutorials")[0].params.compared[0].startswith("Att")
    )
    assert shown("inference:scenario=traffic:query=P(r | not b)")[0].params.query == r"P(r \mid \neg b)"
    params = shown("noisy-or:strengths=0,4 0.8,0.9:leak=0.03")[0].params
    assert [*params.strengths.values(), params.leak] == list(map(Fraction, ("0.4", "0.8", "0.9", "0.03")))


def test_a_story_is_markdown_and_data_is_text():
    Path("odd.csv").write_text(EVEN.replace("x", "$$*").replace("B", "a_b"), encoding="utf-8")
    words = shown("gain:table=odd.csv:story=Note: *all* of $2^n$.")[1]
    assert words.startswith("Note: all of 2^n.")
    assert "$$*" in words
    assert "a_b" in words


def test_the_instructor_hears_which_slips_earn_marks():
    told = issue("gain:table=even.csv:node=root")
    with open_store(Path("out")) as store:
        (variant,) = store.sheet(store.issued()[0].code).variants
    assert earning_slips(variant) == ["one-bit-before"]
    assert re.search("exercise 1 .gain.: .* earns that part's marks: one-bit-before", told)


def test_the_instructor_hears_when_rounding_can_cost_marks():
    assert "rounding to 3 decimals on the way can cost marks" in issue(
        "inference:network=burglary.bif:query=P(b|j,m)"
    )


def test_a_class_on_data_with_few_variants_is_warned():
    assert "gain has run out of variants" in issue("gain:table=even.csv:node=root", "--count", "4")


@pytest.mark.parametrize(
    ("lines", "content", "reason"),
    [
        ('id = "gain"\ntable = "d"', EVEN + "x,?,no\n", ":3: .*values are missing in B"),
        ('id = "gain"\ntable = "d"', EVEN + "x,p,no\n" * 30, "38 examples, and a sheet holds 30"),
        ('id = "gain"\ntable = "d"\ntarget = "Klass"', EVEN, 'no column "Klass"'),
        ('id = "gain"\ntable = "d"\nattribute = "C"', EVEN, ':4: .*no attribute "C"'),
        ('id = "gain"\ntable = "d"\nrows = 9', EVEN, "together with rows"),
        ('id = "gain"\ntarget = "Class"', "", "needs the option table"),
        ('id = "gain"\ntable = "gone.csv"', "", ":3: .*gone.csv: No such file"),
        ('id = "gain"\ntable = "d"', EVEN.replace("B", "A*"), "could not be read"),
        ('id = "gain"\ntable = "d"', "x,B,Class" + EVEN[9:].replace("q", "B"), "the option header = false"),
        ('id = "gain"\ntable = "d"', "A,C\n" + "".join(f"{x},a\n" for x in "9182736O"), "option categories"),
        ('id = "marginal"\nnetwork = "d"', '[A]\n[B]\nparents = ["A"]', "no probabilities.*numbers = drawn"),
        ('id = "entropy"\ntable = "d"', EVEN, "unknown setting"),
        ('id = "joint"\nnetwork = "roads.bif"', "", "two states, and TimeOfYear has more"),
        ('id = "inference"\nnetwork = "burglary.bif"\nquery = "P(j|a)"', "", ":4: .*stands in a table"),
        ('id = "inference"\nnetwork = "burglary.bif"\nquery = "P(j)"', "", "with some evidence"),
        (
            'id = "inference"\nnetwork = "roads.bif"\nquery = "P(TimeOfYear | TrainLate)"\nby_hand = true',
            "",
            "by hand",
        ),
        ('id = "bellman"\ngrid = "world.txt"\ncell = [2, 3]', "", r"\(2, 3\) is not a free cell"),
        ('id = "bellman"\ngrid = "d"', ". # . 1\n", r"cannot be reached from \(1, 1\)"),
        ('id = "bellman"\ngrid = "d"', ". . .\n", "needs a terminal"),
        ('id = "noisy-or"\nstrengths = [0.4, 0.8]', "", "three numbers"),
    ],
)
def test_what_cannot_be_used_is_refused_with_its_line_and_reason(lines, content, reason):
    Path("d").write_text(content, encoding="utf-8")
    Path("spec.toml").write_text(f"[[exercise]]\n{lines}\n", encoding="utf-8")
    assert re.search(f"spec.toml.*{reason}".replace(".*:", ":"), issue("spec.toml", code=1))
    assert not Path("out").exists()


def test_data_that_leave_nothing_to_ask_are_refused():
    Path("d").write_text("A,C\nx,yes\ny,no\nx,no\n", encoding="utf-8")
    with pytest.raises(KiaiError, match="it has one attribute"):
        catalogue.check(catalogue.item("gain:table=d"))


def test_an_issued_assignment_keeps_its_data():
    Path("spec.toml").write_text('[[exercise]]\nid = "id3"\ntable = "plain.csv"\n', encoding="utf-8")
    issue("spec.toml")
    Path("plain.csv").write_text(PLAIN.replace("8-16,passed", "8-16,failed"), encoding="utf-8")
    assert "data of exercise 1 (id3) have changed" in issue("spec.toml", "--count", "2", code=1)
    Path("plain.csv").write_text("Our course\n\n" + PLAIN, encoding="utf-16", newline="\r\n")
    assert "which makes 2" in issue("spec.toml", "--count", "2")
    Path("plain.csv").unlink()
    assert "which makes 3" in issue("spec.toml", "--count", "3")
    trees = {sheet["parts"][0]["answer"] for sheet in json.loads(run("key", "out", "--json").stdout)}
    assert len(trees) == 1


def test_the_example_midterm():
    assert "versions share the answer to 1a" in issue("course/midterm.toml", "--seed", "1", "--draft")
    assert "versions share the answer to 1a" in issue("course/midterm.toml")
    questions = [x for x in Path("out/handout").glob("*.txt") if "answers" not in x.name]
    assert len(questions) == 2
    for words in (" ".join(x.read_text(encoding="utf-8").split()) for x in questions):
        assert "twelve bicycles" in words
        assert "log₂(7) ≈ 2.807" in words
        assert words.count("Without a calculator") == 1


def test_an_exercise_can_opt_out_of_by_hand():
    spec = 'by_hand = true\n[[exercise]]\nid = "bellman"\n[[exercise]]\nid = "gain"\nby_hand = false\n'
    Path("spec.toml").write_text(spec, encoding="utf-8")
    issue("spec.toml")
    with open_store(Path("out")) as store:
        assert [item.by_hand for item in store.spec.paper.items] == [True, False]


def test_the_audit_takes_data_and_goes_by_hand():
    arguments = "gain:table=course/bicycles.csv", "--by-hand", "--variants", "3", "--json"
    (report,) = json.loads(run("audit", *arguments).stdout)
    assert report["figures"]["keys"]["share"] == 1
    assert report["figures"]["honest_loss"]["share"] == 0
