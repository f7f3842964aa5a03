"""What `kiai grade` and `kiai gradebook` print and write."""

import re
import shutil
import zipfile
from io import BytesIO

import pytest
from pypdf import PdfReader

from kiai.compose.words import Wording
from kiai.files.tables import read_table
from tests.kiai.course import (
    ANNA,
    CLASS_LIST,
    FULL,
    FUTURE,
    KIM,
    LATER,
    NAMES,
    PAST,
    PHOTO,
    TOM,
    ZOE,
    Course,
    brightspace,
    moodle,
    run,
)

PAGE = f"feedback/{ANNA}.html"


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path, PAST)
    course.less = FULL - course.points(ANNA, "1g")
    course.both = {brightspace(ANNA): course.form(ANNA, {"1g": "77"}), brightspace(TOM): course.form(TOM)}
    return course


def add_a_point(course):
    course.override("mark", ANNA, "1g", "1", "--reason", "on appeal")


def test_the_json_of_key(course):
    assert [key["student"] for key in course.keys] == list(NAMES)
    for part in course.keys[0]["parts"]:
        assert part.keys() >= {"id", "exercise", "kind", "points", "answer", "value", "slips"}
        assert isinstance(part["value"], int | float) == (part["kind"] in ("number", "count"))
        assert all(slip.keys() >= {"name", "answer"} for slip in part["slips"])


def test_the_json_of_grade(course):
    slip = course.sheets[ANNA]["parts"][0]["slips"][0]
    graded = course.grade({"a.txt": course.form(ANNA, {"1a": slip["answer"]}), "b.jpg": PHOTO})
    wanted = {"id": "1a", "typed": slip["answer"], "verdict": "slip", "points": 0, "slip": slip["name"]}
    assert graded.part(ANNA, "1a").items() >= wanted.items()
    absent = {"sheet": course.code(TOM), "student": TOM, "score": None, "max": FULL, "parts": []}
    assert graded.results[TOM].items() >= absent.items()
    stray = {
        "reason": "photo",
        "sheet": None,
        "student": None,
        "file": f"{course.root.as_posix()}/download.zip/b.jpg",
    }
    assert graded.review[0].items() >= stray.items()


def test_input_that_cannot_be_used_exits_with_1_and_usage_with_2(course):
    (course.root / "empty").mkdir()
    for words, message in [
        ((course.root / "nowhere",), "no such folder"),
        ((course.root / "empty",), "not an assignment"),
        ((course.folder, course.root / "lost.txt"), "no such file"),
        ((course.folder, course.root / "empty"), "nothing was found"),
        ((course.folder, course.zip({".DS_Store": "x"})), "nothing was found"),
        ((course.folder, course.write("cut.zip", b"PK\x03\x04 and no more")), "damaged"),
        ((course.folder, course.root), "holds the assignment itself"),
    ]:
        result = run("grade", *words, "--json", code=1)
        assert (result.stdout, result.stderr.count("\n")) == ("", 1)
        assert message in result.stderr
    course.run("grade", "--format", "doc", code=2)
    course.override("mark", ANNA, "1a", "1", code=2)
    assert course.grade().json["attempts"] == []


@pytest.mark.parametrize(
    ("rules", "grade"), [("", "10"), ('scale = "percent"\n', "50"), ('scale = "dutch"\n', "5.5")]
)
def test_the_grade_tables_and_the_scales(course, rules, grade):
    course.set_rules(rules)
    course.grade({"a.txt": course.form(ZOE, {x: "" for x in course.answers(ZOE) if x[0] == "2"})})
    header, *rows = course.rows("grades.csv")
    by_student = {row[0]: dict(zip(header, row, strict=True)) for row in rows}
    wanted = {"name": NAMES[ZOE], "status": "marked", "grade": grade, "score": "10", "2a": "0"}
    assert by_student[ZOE].items() >= wanted.items()
    assert [by_student[TOM][x] for x in ("status", "grade", "score", "1a")] == ["missing", "", "", ""]
    workbook = read_table("grades.xlsx", course.files()["grades.xlsx"])
    assert [list(row.cells) for row in workbook] == [header, *rows]


def test_the_credit_of_a_verdict_can_be_changed_afterwards(course):
    course.grade(course.both)
    course.set_rules("[credit]\nwrong = 0.5\n")
    assert course.grade().scores[ANNA] == (FULL + course.less) / 2


def test_the_same_zip_twice_changes_nothing(course):
    files = course.both | {brightspace(KIM, file="a.jpg"): PHOTO}
    first = course.grade(files)
    before = course.files()
    second = course.grade(course.zip(files, "download (1).zip"))
    assert course.files() == before
    assert second.json == first.json | {"changes": []}


def test_a_dry_run_shows_the_changes_and_stores_nothing(course):
    course.grade(course.both)
    before, better = course.files(), {brightspace(ANNA, LATER): course.form(ANNA)}
    changes = course.grade(better, "--dry-run").json["changes"]
    assert [(x["student"], x["before"], x["after"]) for x in changes] == [(ANNA, course.less, FULL)]
    assert course.files() == before
    assert course.grade(better).json["changes"] == changes


def test_a_mac_zip_holds_one_submission(course):
    graded = course.grade({"s01.txt": course.form(ANNA), "__MACOSX/._s01.txt": b"\0\5", ".DS_Store": b"\0"})
    assert (graded.scores, len(graded.json["attempts"])) == ({ANNA: FULL}, 1)


def test_forms_in_the_handout_count_once_typed_into_wherever_the_folder_moves(tmp_path):
    course = Course(tmp_path, class_list="", options=("--count", 2))
    typed, opened = (f"week/handout/{course.code(n)}-answers.txt" for n in (0, 1))
    course.write(opened, (tmp_path / opened).read_bytes() + b"\r\n")
    course.write(typed, course.form(0, {"1g": "77"}))
    assert "77" in course.run("grade").stdout
    course.write(typed, course.form(0))
    course.folder = shutil.move(course.folder, tmp_path / "moved")
    graded = course.grade()
    assert [x["score"] == x["max"] for x in graded.json["results"]] == [True]
    assert graded.reasons == []


def test_feedback_waits_for_the_deadline_unless_told(course):
    course.set_rules(FUTURE)
    said = course.run("grade", course.zip(course.both))
    assert (course.feedback(), course.zipped_feedback()) == ([], {})
    assert "--feedback" in said.stderr
    assert "You typed" not in said.stdout
    course.grade("--feedback")
    assert course.feedback() == [f"{ANNA}.html", f"{TOM}.html"]


def test_an_extension_holds_back_only_the_feedback_that_would_help(course):
    course.override("extend", ANNA, "2099-01-01 12:00")
    course.grade(course.both)
    assert course.feedback() == [f"{TOM}.html"]


@pytest.mark.parametrize("kind", [{"class_list": ""}, {"options": ("--lecture",)}])
def test_on_a_shared_sheet_that_is_everyones(tmp_path, kind):
    course = Course(tmp_path, PAST, **kind)
    course.override("extend", ANNA, "2099-01-01 12:00")
    graded = course.grade({"a.txt": course.form(TOM if TOM in course.sheets else 0, student=TOM)})
    page = course.files()[f"feedback/{TOM}.html"].decode()
    assert (list(graded.scores), page.count("solution of this exercise follows later")) == ([TOM], 2)


def test_feedback_follows_the_marks_and_goes_back_under_the_platforms_names(course):
    course.grade(course.both | {brightspace(KIM): course.form(KIM, {"1g": "0..3"})})
    add_a_point(course)
    course.grade()
    zipped = course.zipped_feedback()
    assert list(zipped) == [brightspace(x, file="feedback.html") for x in (ANNA, TOM)]
    assert zipped[brightspace(ANNA, file="feedback.html")] == course.files()[PAGE].decode()
    assert f"{course.less + 1:g} of 20 points" in course.files()[PAGE].decode()


def test_feedback_that_is_out_of_date_does_not_stay_behind(course):
    course.grade(course.both)
    add_a_point(course)
    course.grade("--no-feedback")
    assert course.feedback() == [f"{TOM}.html"]
    assert list(course.zipped_feedback()) == [brightspace(TOM, file="feedback.html")]
    course.grade({brightspace(TOM, LATER): course.form(TOM, {"1g": "0..3"})}, "--no-feedback")
    assert "feedback.zip" not in course.files()


def test_feedback_with_a_remark_stays_when_no_feedback_is_written(course):
    course.grade({brightspace(TOM): course.form(TOM, {"1a": "-" + course.answers(TOM)["1a"]})})
    course.grade("--no-feedback")
    assert course.feedback() == [f"{TOM}.html"]


def test_answers_typed_in_from_a_photo_get_feedback_on_the_platform(course):
    course.grade({brightspace(ANNA, file="a.jpg"): PHOTO}, course.write("typed.txt", course.form(ANNA)))
    course.override("settle", "--all")
    course.grade()
    assert list(course.zipped_feedback()) == [brightspace(ANNA, file="feedback.html")]


def test_pdf_feedback_replaces_html_and_a_missing_font_stops_nobody(course):
    course.grade(
        {brightspace(ZOE): course.form(ZOE), brightspace(TOM): course.form(TOM, {"1g": "𓀀\U00016a40"})}
    )
    graded = course.grade("--format", "pdf")
    assert course.feedback() == [f"{ZOE}.pdf"]
    assert re.search(f"{TOM}.pdf could not be written.*font", graded.said)
    assert "Zoë" in PdfReader(BytesIO(course.files()[f"feedback/{ZOE}.pdf"])).pages[0].extract_text()


@pytest.mark.parametrize("name", ["grades.csv", "review.csv", "gradebook.csv", "report.html", PAGE])
def test_nothing_that_a_person_edited_is_overwritten(course, name):
    def everything():
        said = course.grade(course.both).said
        course.run("gradebook", course.write("export.csv", CLASS_LIST), "--column", "Week", "--max", 10)
        return said + course.run("report").stderr

    everything()
    path, beside = course.write(f"week/{name}", "mine"), ".new.".join(name.split("."))
    add_a_point(course)
    everything()
    everything()
    assert (path.read_text(), [x for x in course.files() if ".new" in x]) == ("mine", [beside])
    new = course.files()[beside]
    path.unlink()
    everything()
    assert (path.read_bytes(), beside in course.files()) == (new, False)


def test_a_remark_added_to_feedback_is_sent_until_the_marks_change(course):
    course.grade(course.both)
    course.write(f"week/{PAGE}", course.files()[PAGE] + b"Well done!")
    course.grade()
    assert "Well done!" in course.zipped_feedback()[brightspace(ANNA, file="feedback.html")]
    add_a_point(course)
    for _ in range(2):
        assert "has been edited" in course.grade().said
        assert "on appeal" in course.zipped_feedback()[brightspace(ANNA, file="feedback.html")]


def test_student_text_stays_text(tmp_path):
    course = Course(tmp_path, class_list="")
    answers = {"1a": "<script>alert(1)</script>", "1b": "$\\input{x}$ **b** << 7*7 >>", "1c": "\x1b[2J"}
    files = {
        "a.txt": course.form(0, answers, student="=cmd|'/c calc'!A1"),
        "b.txt": course.form(0, student="../../up"),
    }
    said = course.run("grade", course.zip(files)).output + course.run("report").output
    assert "\x1b" not in said
    assert len(course.feedback()) == 2
    assert not list(tmp_path.glob("up*"))
    pages = "".join(data.decode() for name, data in course.files().items() if name.startswith("feedback/"))
    assert "<script" not in pages
    assert "$\\input{x}$ **b** &lt;&lt; 7*7 &gt;&gt;" in pages
    for table in ("grades.csv", "review.csv", "attempts.csv"):
        assert [x for row in course.rows(table) for x in row if x.startswith("=")] == []
        assert b"'=cmd" in course.files()[table]
    with zipfile.ZipFile(course.folder / "grades.xlsx") as workbook:
        assert b"<f>" not in workbook.read("xl/worksheets/sheet1.xml")


def test_a_long_review_list_shows_every_reason(course):
    said = course.run("grade", course.zip({f"{n}.jpg": PHOTO for n in range(60)} | {"z.txt": ""})).stdout
    assert "40 more of photo" in said
    assert "z.txt: the file is empty" in said


def test_a_canvas_round(tmp_path):
    export = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Week 9 (4711)\nPoints Possible,,,,,10\n"
        f'"Vries, Anna de",2041,{ANNA},anna,AI,\n"Bakker, Tom",2042,{TOM},tom,AI,\n'
        f'"Jansen, Kim",2043,{KIM},kim,AI,\n'
    )
    course = Course(tmp_path, PAST, export)
    typed = "<p>" + course.form(KIM, student=None).replace("\n", "<br>") + "</p>"
    files = {"renamed_2041_88310_answers.txt": course.form(ANNA), "jansenkim_2043_text.html": typed}
    graded = course.grade(files | {"bakkertom_LATE_2042_88377_answers.txt": course.form(TOM)})
    assert (graded.scores, graded.reasons) == ({ANNA: FULL, KIM: FULL}, ["late"])
    assert "renamed_2041_88310_feedback.html" in course.zipped_feedback()
    course.run("gradebook", tmp_path / "class.csv", "--column", "Week 9")
    assert [row[-1] for row in course.rows("gradebook.csv")] == ["Week 9 (4711)", "10", "10", "10"]
    assert course.rows("gradebook.csv")[2][:5] == ["Vries, Anna de", "2041", ANNA, "anna", "AI"]


def test_a_moodle_round(tmp_path):
    export = "First name,Last name,ID number,Institution,Department,Email address\n"
    export += f"Anna,de Vries,{ANNA},,,anna@example.org\nTom,Bakker,{TOM},,,tom@example.org\n"
    course = Course(tmp_path, 'scale = "percent"\n', export)
    graded = course.grade({moodle(ANNA): course.form(ANNA, student=None)})
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, [])
    assert list(course.zipped_feedback()) == [moodle(ANNA, "feedback.html")]
    course.run("gradebook", tmp_path / "class.csv", "--column", "Week 9", "--max", 100)
    assert [row[-1] for row in course.rows("gradebook.csv")] == ["Week 9", "100"]


def test_a_gradebook_is_refused_on_another_scale_and_says_when_it_is_ahead(course):
    course.grade(course.both)
    add_a_point(course)
    assert course.gradebook() == {ANNA: course.less + 1, TOM: FULL}
    assert "run `kiai grade`" in course.said
    assert "run `kiai gradebook` again" in course.grade().said
    course.set_rules('scale = "dutch"\n')
    assert (
        "is out of 20"
        in course.run("gradebook", course.root / "export.csv", "--column", "Week", code=1).stderr
    )


def test_a_class_list_from_excel_keeps_its_one_name(tmp_path):
    course = Course(tmp_path, class_list="\ufeffid;naam\r\ns01;Zoë van 't Hof\r\n")
    course.grade(course.write("s01.txt", course.form("s01")))
    assert [row[:2] for row in course.rows("grades.csv")[1:]] == [["s01", "Zoë van 't Hof"]]


def test_marks_and_feedback_need_no_exercise_code(course, monkeypatch):
    from exercises.mdp import bellman
    from kiai.spec import catalogue

    monkeypatch.setattr(catalogue, "exercise", None)
    monkeypatch.setattr(bellman, "solve", None)
    assert course.grade(course.both).scores == {ANNA: course.less, TOM: FULL}
    assert len(course.feedback()) == 2


def test_a_late_student_and_another_order_change_no_sheet_and_no_mark(course):
    before = course.grade(course.both)
    header, *rows = CLASS_LIST.splitlines()
    longer = course.write("new.csv", "\n".join([header, "s0000009,Aad Aalbers,", *reversed(rows)]))
    course.set_rules(PAST, "--roster", longer)
    after = course.grade()
    assert after.results.pop("s0000009")["score"] is None
    assert after.results == before.results


def test_fewer_variants_than_students_gives_a_warning(course, monkeypatch):
    monkeypatch.setattr(Wording, "fingerprint", b"the only one")
    two = course.write("two.csv", f"{ANNA}\n{TOM}\n")
    said = run("sheet", "bellman", "--roster", two, "--out", course.root / "few", "--format", "md").stderr
    assert "bellman has run out of variants" in said


def test_a_gradebook_says_when_it_takes_a_class_list_for_an_export(course):
    course.grade(course.both)
    class_list = course.write("list.csv", CLASS_LIST)
    assert "taken for Moodle's" in course.run("gradebook", class_list, "--column", "W", "--max", 10).stderr
    course.gradebook()
    assert "Moodle" not in course.said
