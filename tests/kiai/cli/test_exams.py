"""Exams, an instructor's own templates and exercises, and the examples in the repository."""

import json
import os
import re
import shutil
import subprocess
from itertools import combinations
from pathlib import Path

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

import exercises
from grader.ladder import mark
from kiai.cli import kiai
from kiai.compose import sections
from kiai.spec import Exam, Item, Paper
from kiai.store import open_store
from kiai.workflows.versions import draw_versions
from kiai_engine.exercise.joining import structure

EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.fixture(autouse=True)
def _beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(line, code=0):
    result = CliRunner().invoke(kiai, line)
    assert result.exit_code == code, result.output
    return result


def edit(file, old, new):
    text = Path(file).read_text(encoding="utf-8")
    assert old in text
    Path(file).write_text(text.replace(old, new, 1), encoding="utf-8")


def read(pattern):
    return next(Path().glob(pattern)).read_text(encoding="utf-8")


def questions(text):
    return re.split(r"^\d\. .* points$", text, flags=re.MULTILINE)[1:]


def test_the_example_exam():
    run("sheet exam.toml --out e --seed 1")
    with open_store(Path("e")) as store:
        issued = store.issued()
        sheets = [store.sheet(each.code) for each in issued]
    assert [each.version for each in issued] == list("ABCD")
    assert {sheet.points for sheet in sheets} == {50}
    cover = PdfReader(f"e/handout/{issued[1].code}.pdf").pages[0].extract_text()
    assert all(x in cover for x in ("Version B", "2 hours", "Student number", "ID3 is greedy", "50"))
    assert "Compute" not in cover
    for one, other in combinations(sheets, 2):
        for mine, theirs in zip(one.variants, other.variants, strict=True):
            copied = mark(mine, [part.key.answer() for part in theirs.parts])
            computed = [
                x
                for x, part in zip(copied, mine.parts, strict=True)
                if part.key.kind == "number" and not part.plain
            ]
            assert not {result.verdict for result in computed} & {"correct", "rounded"}


@pytest.mark.parametrize("exercise_id", exercises.TOPIC_OF)
def test_every_exercise_has_versions_of_one_structure(exercise_id):
    versions = draw_versions(Paper((Item(exercise_id),), exam=Exam(versions=3)), "seed").values()
    first, *others = (structure(contents.variants[0]) for contents in versions)
    assert others == [first, first]
    assert len({contents.fingerprints[0] for contents in versions}) == 3


def test_the_scheme_has_each_key_range_and_slip():
    run("sheet exam.toml --out e --format md --seed 1")
    sheet = json.loads(run("key e --sheet A --json").stdout)[0]
    scheme = read(f"e/solutions/{sheet['sheet']}-scheme.md").replace("−", "-")
    for part in sheet["parts"]:
        if part["kind"] == "number":
            own = re.split(r"\*\*\d[a-z]\b", scheme.partition(f"**{part['id']}")[2])[0]
            assert all(f"{slip['answer']}\xa0(E" in own for slip in part["slips"])
            band = re.search(r"Right from (\S+) to (\S+)\.\s", own)
            low, high = band.groups() if band else re.findall(r"mathbf\{(.*?)\}", own) * 2
            assert float(low) <= part["value"] <= float(high)
    assert "never reconsiders" in scheme


def test_a_candidate_can_be_pinned_without_moving_the_other_questions():
    edit("exam.toml", "versions = 4", "versions = 2")
    run("sheet exam.toml --out e --draft --format txt --seed 1")
    before = questions(read("e/draft/A.txt"))
    run("sheet exam.toml --out e --candidates 3 --format txt")
    edit("exam.toml", 'id = "inference"', 'id = "inference"\nvariant = 4')
    run("sheet exam.toml --out e --format txt")
    code = json.loads(run("key e --sheet A --json").stdout)[0]["sheet"]
    after = questions(read(f"e/handout/{code}.txt"))
    assert [old == new for old, new in zip(before, after, strict=True)] == [True, True, False, True, True]
    story = after[2].strip("─\n").partition("3a ")[0]
    assert story in read("e/draft/candidates-3.txt").split("variant = ")[4]


def test_an_open_question_waits_for_a_mark():
    Path("class.txt").write_text("s1\ns2\n")
    run("sheet exam.toml --out e --format txt --roster class.txt --seed 1")
    parts = json.loads(run("key e --sheet C --json").stdout)[0]["parts"]
    Path("a.csv").write_text(
        f"student,sheet,{','.join(x['id'] for x in parts)}\ns1,c,{','.join(x['answer'] for x in parts)}\n"
    )
    graded = json.loads(run("grade e a.csv --json").stdout)
    assert ([x["score"] for x in graded["results"]], [x["reason"] for x in graded["review"]]) == (
        [44, None],
        ["open-question"],
    )
    run("override e mark s1 2a 4,5 --reason fine")
    graded = json.loads(run("grade e --json").stdout)
    assert (graded["results"][0]["score"], graded["review"]) == (48.5, [])


@pytest.mark.skipif(not shutil.which("pdflatex") and not os.environ.get("CI"), reason="needs pdflatex")
def test_latex_compiles_whole_and_as_fragments():
    edit("exam.toml", "versions = 4", "versions = 1")
    run("sheet exam.toml --out e --format tex --fragments --seed 1")
    inputs = "".join(rf"\input{{e/latex/A-{n}{kind}}}" for n in range(1, 6) for kind in ("", "-solution"))
    Path("mine.tex").write_text(
        rf"\documentclass{{article}}\input{{e/latex/preamble}}\begin{{document}}{inputs}\end{{document}}"
    )
    for file in (
        Path("mine.tex"),
        *Path("e/handout").glob("*.tex"),
        *Path("e/solutions").glob("*-scheme.tex"),
    ):
        subprocess.run(["pdflatex", "-halt-on-error", file], check=True, capture_output=True, input=b"")
    assert "Bellman update" in "".join(page.extract_text() for page in PdfReader("mine.pdf").pages)


def test_the_example_week_with_templates_of_ones_own():
    own = {
        "nl/exercises/gain.md": "@title\nWinst\n",
        "nl/common/x.md": "@sheet-rules\nSucces één\n",
        "layout/sheet.css": "p{}",
    }
    for name, text in own.items():
        Path("ours", name).parent.mkdir(parents=True)
        Path("ours", name).write_text(text, encoding="cp1252", newline="\r\n")
    edit("week.toml", "language", 'templates = "ours"\nlanguage')
    run("sheet week.toml --out w --format html")
    assert all(
        x in read("w/handout/*.html") for x in ("1. Winst", "Succes één", "<style>\np{}", "entropie vooraf")
    )


def own_words(text, name="nl/common/x.md"):
    Path("ours", name).parent.mkdir(parents=True, exist_ok=True)
    Path("ours", name).write_text(text)
    Path("s.toml").write_text('language = "nl"\ntemplates = "ours"\n[[exercise]]\nid = "gain"\n')


@pytest.mark.parametrize(
    ("name", "text", "code", "said"),
    [
        ("nl/common/x.md", "@verdict blnak\nx", 0, "x.md:1: @verdict blnak is no section of kiai. Did you"),
        ("nl/common/x.md", "@verdict *\nblank: x\nopn: y", 0, "x.md:3: @verdict opn is no section"),
        ("nl/exercises/gain.md", "@slip mine\nx", 0, "gain.md:1: @slip mine is no section"),
        ("nl/exercises/gian.md", "@title\nx", 0, "gian.md is not read"),
        ("nl/common/x.md", "@verdict *\nopen: x\nblank y", 1, "x.md:3: under @verdict *, write `key: text`"),
        ("nl/common/x.md", "@verdict blank\nx\n<< oops", 1, "x.md:3: unexpected end"),
    ],
)
def test_a_typing_mistake_in_own_templates_is_named(name, text, code, said):
    own_words(text, name)
    assert said in run("sheet s.toml --out w --format txt", code=code).stderr


def test_feedback_follows_own_templates_when_they_change_or_go():
    own_words("@verdict*\nblank:<< insert('mine') >>\n@mine\nOvergeslagen")
    assert "section" not in run("sheet s.toml --out w --format txt").stderr
    (sheet,) = json.loads(run("key w --json").stdout)
    Path("a.txt").write_text(f"sheet: {sheet['sheet']}\n1a: 0.3")
    run("grade w a.txt")
    assert "1b. Overgeslagen" in read("w/feedback/*.html")
    own_words("@verdict blank\nLeeg")
    sections.common.cache_clear()  # as in a new process
    run("grade w")
    assert "1b. Leeg" in read("w/feedback/*.html")
    shutil.rmtree("ours")
    sections.common.cache_clear()
    assert "ours is gone" in run("grade w").stderr


def test_a_new_exercise_works_as_it_is_and_is_graded_without_its_files():
    run("new mine/first --lang nl")
    assert "exists already" in run("new mine/first", code=1).stderr
    assert len(Path("mine/first.py").read_text().splitlines()) < 40
    assert (
        json.loads(run("audit mine/first.py --variants 5 --json").stdout)[0]["figures"]["keys"]["share"] == 1
    )
    run("sheet mine/first.py --out w --format txt")
    shutil.rmtree("mine")
    (sheet,) = json.loads(run("key w --json").stdout)
    Path("a.txt").write_text(f"sheet: {sheet['sheet']}\n1a: {sheet['parts'][0]['slips'][0]['answer']}")
    assert "Je bent ervan uitgegaan" in run("grade w a.txt").stdout


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("routes.py", "short * prize,", "short * prise,", r"routes.py:16: NameError: name 'prise'"),
        ("routes.py", "short * prize,", "short / 0,", r"routes.py:16: ZeroDivisionError"),
        ("routes.py", "short * prize,", "short * 0.5,", r"routes.py:16: 0.5 is a float"),
        ("routes.py", "def solve(p, work):", "def solve(p, work)", r"routes.py:12: SyntaxError"),
        ("routes.py", '"U(A)"', r'r"\mystery(A)"', r"routes.py:16: .*\\mystery"),
        ("routes.py", "EXERCISE =", "OTHER =", r"routes.py: it needs a line `EXERCISE"),
        (
            "routes.py",
            "    prize, cost =",
            "    work.names(['a']); prize, cost =",
            r"routes.py:14: work.names",
        ),
        ("routes.md", "@title", "@titel", r"routes.md has no section @title"),
        ("routes.md", "p.long", "p.lang", r"routes.md:8: .*'lang'"),
        ("routes.md", "@slip certain", "@slip sure", r"routes.md has no section @slip certain"),
        ("routes.md", "$U(A)$", r"$\mystery$", r"routes.md:12: .*\\mystery"),
        ("exam.toml", r"A \oplus B", r"\mystery", r"exam.toml:\d+: exercise 2, solution: .*\\mystery"),
        ("exam.toml", "routes.py", "absent.py", r"exam.toml:\d+: exercise 5, id: .*absent.py"),
    ],
)
def test_an_authors_mistake_is_reported_with_their_file_and_line(file, old, new, message):
    edit(file, old, new)
    edit("exam.toml", "versions = 4", "versions = 1")
    assert re.search(message, run("sheet exam.toml --out e", code=1).stderr)
    assert not Path("e/handout").exists()


def test_a_typed_table_may_give_the_version_under_that_heading():
    Path("two.toml").write_text('[exam]\nversions = 2\n[[exercise]]\nid = "noisy-or"\n', encoding="utf-8")
    run("sheet two.toml --out two --format txt")
    code = json.loads(run("key two --sheet B --json").stdout)[0]["sheet"]
    assert f"Sheet {code}, version B" in run("key two").stdout
    tables = {
        "letters.csv": "Studentnummer;Versie;1a\ns1;b;0,5\ns2;D;0,5\n",
        "both.csv": f"student,version,sheet,1a\ns3,B,{code},0.5\n",
        "neither.csv": "student,1a\ns4,0.5\n",
    }
    for name, table in tables.items():
        Path(name).write_text(table, encoding="utf-8")
    graded = json.loads(run(f"grade two {' '.join(tables)} --no-feedback --json").stdout)
    assert {x["student"]: x["sheet"] for x in graded["results"]} == {"s1": code, "s3": code}
    messages = {x["reason"]: x["message"] for x in graded["review"]}
    assert "the versions are A, B" in messages["mistyped-code"]
    assert "column `sheet`" in messages["missing-code"]


def test_below_the_root_of_an_own_table_not_every_attribute_is_the_best():
    # Where Lock is good, Weather and Place have the same gain.
    rows = "sgsn rbsy sbhn rghn sbsy mbcy mgcn rgsy sgcn rbcy mbhn".replace("g", "G").split()
    table = "\n".join(["Weather,Lock,Place,Stolen", *map(",".join, rows)])
    Path("bikes.csv").write_text(table, encoding="utf-8")
    run("sheet gain:table=bikes.csv:node=below --count 8 --seed 1 --out bikes --format txt")
    for file in Path("bikes/handout").glob("*.txt"):
        assert "Lock = G" not in " ".join(file.read_text(encoding="utf-8").split())
