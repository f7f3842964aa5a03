"""`kiai list`, `sheet`, `read` and `audit`, and the spec file, as a user calls them."""

import json
import subprocess
import sys
from datetime import datetime
from fractions import Fraction
from pathlib import Path

import pytest
from click.testing import CliRunner

import exercises
from kiai.cli import kiai
from kiai.spec import catalogue
from kiai.spec.file import read_spec
from kiai_engine.errors import KiaiError


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("kiai.workflows.workers.all_cores", lambda: 1)


def run(line, code=0, **options):
    result = CliRunner().invoke(kiai, line, **options)
    assert result.exit_code == code, result.output
    return result


def data(line, **options):
    return json.loads(run(f"{line} --json", **options).stdout)


def files(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).glob("*/*")}


def test_list():
    rows = data("list")
    assert [(row["id"], row["topic"]) for row in rows] == list(exercises.TOPIC_OF.items())
    assert all(row["title"] for row in rows)
    assert "gamma" in run("list bellman").stdout


def test_the_default_sheet_has_the_five_core_exercises():
    result = run("sheet --out w")
    (sheet,) = data("key w")
    assert list(dict.fromkeys(part["exercise"] for part in sheet["parts"])) == [
        x.id for x in catalogue.DEFAULT
    ]
    code = sheet["sheet"]
    assert files("w").keys() == {
        f"handout/{code}.pdf",
        f"handout/{code}-answers.txt",
        f"solutions/{code}.pdf",
    }
    assert (result.stdout, "kiai grade w" in result.stderr) == ("", True)


def test_a_seed_gives_the_same_files_and_no_seed_gives_new_ones():
    for out, seed in (("a", "--seed 5"), ("b", "--seed 5"), ("c", ""), ("d", "")):
        run(f"sheet gain --out {out} {seed} --format pdf --format html --format tex --format md --format txt")
    assert files("a") == files("b")
    assert data("key c") != data("key d")


def test_running_again_adds_what_is_missing_and_changes_nothing():
    run("sheet bellman --out w --count 2 --format txt")
    form = next(Path("w/handout").glob("*-answers.txt"))
    form.write_text("typed by a person")
    before = files("w")
    next(Path("w/solutions").iterdir()).unlink()
    run("sheet bellman --out w --count 3")
    assert before.items() < files("w").items()
    assert len(data("key w")) == 3


@pytest.mark.parametrize("other", ["gain", "bellman --lang nl", "bellman --seed 2", "bellman --final-only"])
def test_a_folder_never_gets_other_sheets(other):
    run("sheet bellman --out w --seed 1 --format txt")
    before = files("w")
    assert "choose another --out" in run(f"sheet {other} --out w", code=1).stderr
    assert files("w") == before


def test_one_exercise_twice_gives_two_variants_and_final_only_fewer_parts():
    run("sheet bellman bellman:gamma=0,5 --out w --final-only --format txt")
    one, other = data("key w")[0]["parts"]
    assert one["value"] != other["value"]
    assert "γ = 0.5" in next(Path("w/handout").glob("????-????.txt")).read_text(encoding="utf-8")


@pytest.mark.parametrize("pins", ["q-update:alpha=0.5", "q-update:alpha=1:gamma=1", "bellman:reward=0"])
def test_a_number_at_which_a_slip_is_the_right_method_can_be_pinned(pins):
    run(f"sheet {pins} --out w --format txt")
    assert any(part["slips"] for part in data("key w")[0]["parts"])


def test_the_lectures_examples():
    run("sheet --lecture --out w --format txt --lang nl")
    assert {"0.5409", "Weer", "0.0163", "0.988", "0.9178"} <= {
        part["answer"] for part in data("key w")[0]["parts"]
    }


@pytest.mark.parametrize("seed", range(5))
def test_a_mixed_sheet_fills_its_time_from_every_topic(seed):
    items = catalogue.items((), str(seed), minutes=45)
    assert 35 <= sum(catalogue.exercise(item.id).minutes for item in items) <= 45
    assert {exercises.TOPIC_OF[item.id] for item in items} == exercises.TOPICS.keys()
    assert {exercises.TOPIC_OF[item.id] for item in catalogue.items(["bayes"], str(seed))} == {"bayes"}


@pytest.mark.parametrize(
    ("line", "code", "message"),
    [
        ("sheet gian --out w", 1, "Did you mean gain?"),
        ("sheet bellman:gama=1 --out w", 1, "Did you mean gamma?"),
        ("sheet bellman:gamma=2 --out w", 1, "between 0 and 1"),
        ("sheet inference:kind=odd --out w", 1, "diagnostic, causal, intercausal, mixed"),
        ("sheet absent.toml --out w", 1, "absent.toml"),
        ("sheet --minutes 1 --out w", 1, "no exercise fits"),
        ("sheet --out w --count 1000000", 1, "at most 100,000"),
        ("sheet --out w --count 2 --roster x", 2, "not both"),
        ("sheet", 2, "--out"),
        ("key w", 1, "no such folder"),
        ("audit nothing", 1, "no exercise 'nothing'"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(line, code, message):
    assert message in run(line, code).stderr
    assert not Path("w").exists()


def test_read():
    assert data("read -0,04")["value"] == -0.04
    assert data("read 2^2^6 --kind count")["value"] == 2**64
    lines = run("read - --json", input="3/8\r\n\nlog(3)\n").stdout.splitlines()
    assert [next(iter(json.loads(line))) for line in lines] == ["value", "error", "error"]


def test_audit():
    (report,) = data("audit noisy-or --variants 4")
    assert (report["exercise"], report["figures"]["keys"]) == (
        "noisy-or",
        {"share": 1, "hits": 4, "out_of": 4},
    )


def test_help_and_completion_load_no_heavy_library():
    script = (
        "import sys, kiai.cli; print({'sympy', 'gmpy2', 'jinja2', 'msgspec', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
    shell = {"_KIAI_COMPLETE": "bash_complete", "COMP_WORDS": "kiai sheet bell", "COMP_CWORD": "2"}
    assert run("", env=shell).stdout.split() == ["plain,bellman"]


def documented_spec():
    page = (Path(__file__).parents[3] / "docs" / "spec.md").read_text(encoding="utf-8")
    return page.split("```toml\n")[1].split("```")[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_documented_spec(encoding):
    Path("s.toml").write_text(documented_spec(), encoding=encoding, newline="\r\n")
    rules = read_spec(Path("s.toml")).rules
    assert (rules.deadline, rules.late.rule, rules.credits["coarse"]) == (
        datetime(2027, 4, 17, 23, 59),
        "penalty",
        0.75,
    )
    run("sheet s.toml --out w --count 3 --format txt")
    for sheet in data("key w"):
        assert (
            sum(Fraction(str(part["points"])) for part in sheet["parts"] if part["exercise"] == "gain") == 12
        )


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('language = "nl"', 'language = "de"', r"s.toml:2: language: 'de' is not one of: en, nl"),
        ("scale =", "scael =", r"s.toml:4: scael: unknown setting. Did you mean scale\?"),
        ("2027-04-17 23:59:00", '"17-4-2027"', r"s.toml:5: deadline: this must be a date and time"),
        ("penalty = 10", "penalty = 200", r"s.toml:8: late, penalty: this must be a number from 0 to 100"),
        ("coarse =", "close =", r"s.toml:12: credit, close: unknown setting"),
        ('"bellman"', '"belman"', r"s.toml:20: exercise 2, id: .*Did you mean bellman\?"),
        ("points = 8", 'points = "8"', r"s.toml:21: exercise 2, points: this must be a number"),
        ('"root"', '"leaf"', r"s.toml:17: exercise 1, node: .*root, below"),
        ('"dutch"', "“dutch”", r"s.toml: this is not valid TOML.*line 4"),
    ],
)
def test_a_mistake_in_a_spec_is_reported_with_its_place(right, wrong, message):
    Path("s.toml").write_text(documented_spec().replace(right, wrong), encoding="utf-8")
    with pytest.raises(KiaiError, match=message):
        read_spec(Path("s.toml"))


def test_the_real_owner_of_a_corrected_id_does_not_inherit_a_sheet():
    ann, ann_corrected, bo = "1000001,Ann,ann@x.org", "1000010,Ann,ann@x.org", "1000001,Bo,bo@x.org"
    for rows, code in (([ann], 0), ([ann_corrected], 0), ([ann_corrected, bo], 1)):
        Path("class.csv").write_text("\n".join(["id,name,email", *rows]))
        result = run("sheet entropy --roster class.csv --format html --out w", code)
    assert "both 1000001 and 1000010" in result.stderr


@pytest.mark.parametrize(
    ("before", "after", "note"),
    [
        ("11,Ann,a@x.org", "12,Ann,a@x.org", "keep the first: 12 (was 11)"),
        ("11,Ann,", "12,Ann,", "with --sheet: 12 (like 11)"),
        (
            "11,Ann,a@x.org\n12,Bo,b@x.org",
            "12,Ann,a@x.org\n11,Bo,b@x.org",
            "its id: 12 (was 11), 11 (was 12)",
        ),
        ("11,Ann,\n12,Bo,", "12,Ann,\n11,Bo,", "its id: 12 (was 11), 11 (was 12)"),
        ("11,Ann,\n12,Ann,", "12,Ann,\n11,Ann,\n13,Ann,", None),
    ],
)
def test_a_new_class_list_says_whose_id_has_changed(before, after, note):
    for rows in (before, after):
        Path("class.csv").write_text(f"id,name,email\n{rows}")
        said = run("sheet entropy --roster class.csv --format html --out w").stderr
    assert note in said if note else "Note" not in said, said


def test_points_that_change_after_issuing_are_not_passed_over_in_silence():
    spec = Path("w.toml")
    spec.write_text('[[exercise]]\nid = "entropy"\npoints = 5')
    run("sheet w.toml --format html --out w")
    assert "weigh" not in run("grade w").output
    spec.write_text('[[exercise]]\nid = "entropy"\npoints = 4')
    assert "kiai override w weigh" in run("grade w").output
    assert "weigh" in run("sheet w.toml --out w", 1).stderr


def test_an_answer_that_stands_in_the_question_is_pointed_out():
    Path("m.csv").write_text("state,action,next,probability,reward\na,go,b,1,3\na,stay,a,1,1\nb,go,a,1,6")
    said = run("sheet bellman:process=m.csv:gamma=0.5:state=a:values=optimal --format html --out w").stderr
    assert "a number in the question earns the marks of `expected`" in said
