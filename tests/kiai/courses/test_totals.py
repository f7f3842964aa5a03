"""`kiai course`. A sheet that is half right is a 5.5, and an empty one would be a 1."""

import shutil
from datetime import datetime
from pathlib import Path

import pytest

from kiai.course import ledger
from kiai.course.plan import read_plan
from kiai.results.grading import Marker
from kiai.store import change_store, open_store
from kiai.store.records import Release
from tests.kiai.term import ANNA, BRAM, CAS, CLASS, WEEKS, in_days, run


@pytest.fixture
def worked(term):
    """Anna has 100%, 50% and 100%. Bram has only 50% in the second week, and Cas has nothing."""
    for week, right in zip(WEEKS, (2, 1, 2), strict=True):
        term.answer(week, ANNA, right)
    term.answer("week2", BRAM, 1)
    return term


@pytest.fixture
def marked(monkeypatch):
    """Whom the marker has been asked for."""
    asked, mark = [], Marker.mark
    monkeypatch.setattr(Marker, "mark", lambda self, who: asked.append(who) or mark(self, who))
    return asked


def test_weights_and_missing_work(worked):
    worked.plan(week2="weight = 2")
    results = worked.results()
    assert results[BRAM]["grades"] == {"week1": None, "week2": 5.5, "week3": None}
    assert [x["total"] for x in results.values()] == [7.8, 3.3, 1]  # 7.75 and 3.25 go up
    assert (
        f"{BRAM},Bram <b>Dijk</b>,missing,5.5,missing,3.3,final" in (worked.home / "totals.csv").read_text()
    )


def test_the_best_two_of_three(worked):
    worked.plan('[[best]]\ncount = 2\nof = ["week1", "week2", "week3"]')
    assert worked.totals() == [10, 3.3, 1]
    assert worked.results()[ANNA]["counting"] == ["week1", "week3"]


def test_the_better_of_a_resit_counts_and_to_skip_it_costs_nothing(worked):
    worked.plan(week2='replaces = "week1"')
    assert worked.totals() == [10, 3.3, 1]
    worked.override("week1", "excuse", BRAM, "--reason", "ill")
    worked.override("week1", "excuse", CAS, "--reason", "ill")
    assert worked.results()[BRAM]["counting"] == ["week2", "week3"]
    assert worked.results()[CAS]["counting"] == ["week3"]


def test_a_better_resit_has_the_weight_of_the_first_and_holds_up_only_who_began_it(worked):
    worked.rules("week3", days=1)
    worked.plan(week2="weight = 3", week3='replaces = "week2"')
    assert [(x["total"], x["status"]) for x in worked.results().values()] == [
        (10, "provisional"),
        (4.4, "final"),
        (1, "final"),
    ]
    worked.answer("week3", BRAM)
    worked.plan(
        f'[[student]]\nid = "{ANNA}"\nexempt = ["week3"]', week2="weight = 3", week3='replaces = "week2"'
    )
    results = worked.results()
    assert (results[ANNA]["total"], results[ANNA]["status"], results[BRAM]["total"]) == (6.6, "final", 7.8)


def test_an_assignment_that_is_void_is_left_out(worked):
    for exercise in "12":
        worked.override("week2", "void", exercise, "--reason", "unfair")
    assert worked.totals() == [10, 1, 1]


@pytest.mark.parametrize(
    ("days", "setting", "more", "statuses"),
    [
        (None, "address", "", ("provisional", "open")),
        (None, "released", "", ("final", "missing")),
        (1, "released", "", ("final", "missing")),
        (-1, None, "opens = 2999-01-01", ("provisional", "open")),
        (-1, "released", f'[[student]]\nid = "{BRAM}"\nextra_days = 2', ("final", "open")),
    ],
)
def test_when_an_assignment_has_ended(worked, days, setting, more, statuses):
    """The statuses are those of Anna's total, who has work, and of Bram's assignment, who has none."""
    worked.rules("week1", days=days)
    worked.plan(more, weeks=["week1"])
    if setting:
        with change_store(worked.home / "week1") as store:
            store.put("setting", setting, in_days(0) if setting == "released" else "http://localhost/")
            store.commit()
    results = worked.results()
    assert (results[ANNA]["status"], results[BRAM]["statuses"]["week1"]) == statuses


def test_an_exemption_leaves_an_assignment_out(worked):
    worked.plan(
        '[[student]]\nid = 1000002\nexempt = ["week1", "week3"]\n'
        f'[[student]]\nid = "{CAS}"\nexempt = {list(WEEKS)}'
    )
    assert worked.totals() == [8.5, 5.5, None]


def test_missing_work_counts_only_once_the_deadline_has_passed(worked):
    worked.rules("week1", days=1)
    worked.rules("week3", days=None)
    bram = worked.results()[BRAM]
    assert (bram["total"], bram["status"]) == (5.5, "provisional")
    assert "week3 has no deadline" in worked.said


def test_open_review_gives_no_total(worked):
    worked.answer("week1", ANNA, typed={"1a": "0..3"})
    assert worked.totals() == [None, 2.5, 1]
    assert f"no total for {ANNA}" in worked.said
    worked.override("week1", "mark", ANNA, "1a", "0", "--reason", "wrong")
    assert worked.totals()[0] == 7


def test_a_file_that_nobody_has_read_is_never_a_zero(worked, tmp_path):
    (tmp_path / "photo.jpg").write_bytes(b"\xff\xd8\xff\xe0" + bytes(100))
    run("grade", worked.home / "week2", tmp_path / "photo.jpg", "--no-feedback")
    assert worked.totals() == [8.5, 2.5, None]
    assert "counts for nobody" in worked.said


def test_an_assignment_that_was_never_graded_is_named(term):
    term.plan(week2='replaces = "week1"')
    term.results()
    assert "week1 has ended and has no work at all" in term.said
    assert "week2 has ended, and nobody seems to have taken this resit" in term.said


def test_a_student_who_joins_gets_sheets_and_one_who_leaves_has_no_total(worked):
    codes = [worked.code(week, ANNA) for week in WEEKS]
    (worked.home / "class.csv").write_text(
        CLASS.replace(f"{CAS},Cas Eik", "s1000004,Dana Es").replace("s1", "1")
    )
    assert list(worked.results()) == ["1000001", "1000002", "1000004"]
    assert worked.totals() == [8.5, 2.5, 1]
    assert [worked.code(week, ANNA) for week in WEEKS] == codes
    assert all((worked.home / x / "handout" / f"{worked.code(x, 's1000004')}.txt").exists() for x in WEEKS)


def test_work_of_a_student_whose_id_has_changed_is_named(worked):
    worked.results()
    (worked.home / "class.csv").write_text(CLASS.replace(BRAM, "bdijk"))
    assert "bdijk" in worked.results()
    assert f"week2 has work of students who are not in the course: {BRAM}" in worked.said


def test_an_id_that_is_corrected_on_the_list_keeps_its_work(worked):
    listed = f"student,email\n{ANNA},anna@example.org\n{BRAM},bram@example.org\n"
    (worked.home / "class.csv").write_text(listed)
    worked.results()
    (worked.home / "class.csv").write_text(listed.replace(ANNA, "s1000010"))
    assert {x: y["total"] for x, y in worked.results().items()} == {"s1000010": 8.5, BRAM: 2.5}
    assert "new sheet" not in worked.said


def test_a_student_who_was_removed_from_one_assignment_gets_no_total(worked):
    for student in (ANNA, CAS):
        worked.override("week1", "remove", student)
    assert worked.totals() == [None, 2.5, None]
    assert f"has taken out {ANNA}, {CAS}," in worked.said
    worked.plan(f'[[student]]\nid = "{CAS}"\nexempt = ["week1"]')
    assert worked.totals() == [None, 2.5, None]
    worked.plan(f'[[student]]\nid = "{ANNA}"\nleft = true')
    assert list(worked.results()) == [BRAM, CAS]
    assert ANNA not in worked.said


def test_a_removal_does_not_hide_that_an_assignment_has_no_work(term):
    term.override("week1", "remove", CAS)
    term.results()
    assert "week1 has ended and has no work at all" in term.said


def test_extra_time_follows_the_deadline_also_when_the_assignment_is_used_alone(term):
    term.answer("week1", ANNA, days=-9)
    assert term.results()[ANNA]["statuses"]["week1"] == "review"
    term.plan(f'[[student]]\nid = "{ANNA}"\nextra_days = 2')
    assert term.results()[ANNA]["grades"]["week1"] == 10
    term.rules("week1", days=-5)
    term.answer("week1", ANNA, days=-4)
    term.override("week1", "extend", ANNA, f"{in_days(-4.5):%Y-%m-%d %H:%M}")
    assert '"review":[]' in run("grade", term.home / "week1", "--json", "--no-feedback").stdout
    term.plan()
    assert term.results()[ANNA]["statuses"]["week1"] == "review"


def test_nothing_is_marked_again_until_what_it_came_from_changes(worked, marked, monkeypatch):
    def again():
        marked.clear()
        return worked.totals(), sorted(marked)

    everyone = ["1000001", "1000002", "1000003"]
    assert again() == ([8.5, 2.5, 1], sorted(everyone * 3))
    assert again() == ([8.5, 2.5, 1], [])
    worked.answer("week1", CAS)
    assert again() == ([8.5, 2.5, 4], ["1000003"])
    worked.override("week2", "void", "2", "--reason", "unfair")
    assert again() == ([10, 4, 4], everyone)
    worked.rules("week3", more="[credit]\ncorrect = 0.5")
    assert again() == ([8.5, 4, 4], everyone)
    with change_store(worked.home / "week1") as store:
        store.put("release", worked.code("week1", CAS), Release(0, in_days(-12)))
        store.commit()
    assert again() == ([8.5, 4, None], ["1000003"])
    monkeypatch.setattr(ledger, "_code_digest", lambda: b"another kiai")
    assert again()[1] == sorted(everyone * 3)


def test_kept_marks_follow_a_spec_that_no_command_has_read_yet(worked):
    worked.results()
    with ledger.Ledger(worked.home, read_plan(worked.home).assignments["week1"]) as kept:
        before = kept.everyone().by_who["1000001"].score
        worked.rules("week1", more="[credit]\ncorrect = 0.5")
        assert kept.everyone().by_who["1000001"].score == before / 2


def test_a_deadline_that_passes_needs_no_other_change(worked, monkeypatch):
    worked.rules("week1", days=1)
    assert worked.totals()[1] == 3.3
    monkeypatch.setattr("kiai.course.overview.datetime", type("Later", (), {"now": lambda: in_days(2)}))
    assert worked.totals()[1] == 2.5


def test_a_faulty_spec_or_an_edited_grade_stops_it(worked):
    run("grade", worked.home / "week2", "--no-feedback")
    table = worked.home / "week2" / "grades.csv"
    table.write_text(table.read_text().replace(",10,", ",17,"))
    assert "was edited" in run("course", worked.home, code=1).stderr
    worked.rules("week1", more="scale = 3")
    assert "week1.toml:3" in run("course", worked.home, code=1).stderr


def test_an_exam_without_a_class_list_is_matched_by_id(term, tmp_path):
    (term.home / "class.csv").write_text(f"student,email\n{ANNA},anna@example.org\n{BRAM},\n{CAS},\n")
    (term.home / "exam.toml").write_text(f'deadline = {in_days(-1)}\n[[exercise]]\nid = "bellman"')
    run("sheet", term.home / "exam.toml", "--out", term.home / "exam", "--format", "txt")
    with open_store(term.home / "exam") as store:
        sheet = store.sheet(store.issued()[0].code)
    answers = "".join(f"{name}: {part.key.answer(x.name)}\n" for name, x, part in sheet.parts())

    def hand_in(student):
        (tmp_path / f"{student}.txt").write_text(f"sheet: {sheet.code}\nstudent: {student}\n{answers}")
        run("grade", term.home / "exam", tmp_path / f"{student}.txt", "--no-feedback")

    hand_in("1000001")
    hand_in("s7654321")
    term.plan(weeks=["exam"])
    assert term.totals() == [10, None, None]
    assert all(x in term.said for x in ("(s7654321)", f"no total for {BRAM}, {CAS}"))
    assert "open review" not in term.said
    term.override("exam", "assign", "F2", BRAM)
    assert term.totals() == [10, 10, 1]
    hand_in("anna@example.org")
    assert term.totals() == [None, 10, 1]
    assert f"{ANNA} under two ids" in term.said


def test_the_page_names_who_is_behind_and_what_persists(worked):
    for week in WEEKS[:2]:
        with open_store(worked.home / week) as store:
            parts = list(store.sheet(worked.code(week, CAS)).parts())
        slips = {
            x: y.key.answer(z.name) for x, z, part in parts for y in part.mistakes if y.slip == "no-discount"
        }
        worked.answer(week, CAS, 0, typed=slips)
    worked.results()
    page = (worked.home / "term.html").read_text()
    assert "week1 (1), week2 (1)" in page
    assert "Bram &lt;b&gt;Dijk" in page
    assert "below 5.5 in what has ended" in page
    assert "Anna" not in page


def test_to_skip_work_without_a_weight_is_not_to_fall_behind(term):
    term.plan(week2="weight = 0", week3="weight = 0")
    term.answer("week1", ANNA)
    assert term.totals() == [10, 1, 1]
    assert "Anna" not in (term.home / "term.html").read_text()


def test_the_example_in_the_docs(worked):
    page = (Path(__file__).parents[3] / "docs" / "course.md").read_text(encoding="utf-8")
    (worked.home / "course.toml").write_text(
        page.split("```toml")[1].split("```")[0].replace(" 09:00:00", "")
    )
    for name in ("exam", "resit"):
        shutil.copytree(worked.home / "week3", worked.home / name)
    assert read_plan(worked.home).assignments["week2"].opens == datetime(2027, 2, 15)
    assert worked.results()[ANNA]["counting"] == ["week2", "exam"]


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("wieght = 2", ":13: assignment 3, wieght: unknown setting"),
        ("weight = -1", ":13: assignment 3, weight"),
        ('replaces = "week3"', "is a resit itself"),
        ('replaces = "wek1"', "week1"),
        ('replaces = "week1"\nweight = 3', "has the weight of what it replaces"),
        ('[[assignment]]\nfolder = "week9"', ":14: assignment 4, folder: "),
        ('[[assignment]]\nfolder = "./week1/"', "listed already"),
        ('[[best]]\ncount = 3\nof = ["week1", "week2"]', ":14: best 1, count"),
        ('weight = 2\n[[best]]\ncount = 1\nof = ["week1", "week3"]', "the same weight"),
        ('[[best]]\ncount = 1\nof = ["week1", 2]', "text in quotes"),
        ('[[student]]\nid = "s999"\nextra_days = 1', ":14: student 1, id: 's999' is not on the class list"),
        (f'[[student]]\nid = "{ANNA}"\n[[student]]\nid = 1000001', ":16: student 2, id"),
    ],
)
def test_a_mistake_has_its_line(term, more, message):
    term.plan(more)
    assert message in run("course", term.home, code=1).stderr


def test_a_course_without_a_class_list_says_so(term):
    (term.home / "course.toml").write_text('[[assignment]]\nfolder = "week1"\n')
    assert term.totals() == []
    assert "has no students yet" in term.said
    assert "it is a course" in run("grade", term.home, code=1).stderr
    assert "name the folder that has course.toml" in run("course", term.home / "week1", code=1).stderr
