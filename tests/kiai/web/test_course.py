"""The server of a course, without a browser."""

import csv
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from werkzeug.test import Client

import exercises
from kiai.classroom.students import Student
from kiai.results.grading import Marker
from kiai.spec import Item, catalogue
from kiai.web import practice
from kiai.web.course import doors, open_course
from tests.kiai.term import ANNA, BRAM, CLASS, WEEKS, in_days, run
from tests.kiai.web.visiting import Visitor, publish


class Server:
    def __init__(self, term, served):
        self.term, self.served, self.site = term, served, served.site

    def test_client(self):
        return Client(self.served)

    def get(self, path):
        return self.test_client().get(path)

    def student(self, number=0, within=""):
        return Visitor(self, links_in(self.term.home / within)[number])

    def staff(self):
        return Visitor(self, (self.term.home / "staff-link.txt").read_text().strip())


def links_in(folder):
    with (folder / "links.csv").open(encoding="utf-8-sig") as file:
        return [row["link"] for row in csv.DictReader(file)]


def follow(visitor, page):
    return visitor.client.get(visitor.home + page, follow_redirects=True)


@pytest.fixture
def start(term):
    with ExitStack() as stack:
        yield lambda: Server(term, stack.enter_context(open_course(term.home, "http://localhost/")))


def test_one_link_leads_to_each_sheet_and_signing_out_closes_all(term, start):
    term.rules("week3", days=1)
    server = start()
    anna = server.student()
    assert anna.get().text.index("Week 3") < anna.get().text.index("Grades") < anna.get().text.index("Week 1")
    sheet = follow(anna, "open/week3")
    assert term.code("week3", ANNA) in sheet.text
    assert f'href="{anna.home}"' in sheet.text
    assert server.student(within="week3").is_saved("1a", "0.5")
    assert "1 answer saved" in anna.get().text
    for path in ("/staff/totals", "/week3/staff/review", server.student(1).home + "open/week3"):
        assert anna.client.get(path).status_code == 403
    follow(anna, "open/week1")
    anna.client.post(
        f"/week3/sheet/{term.code('week3', ANNA)}/leave", data={"token": server.student(within="week3").token}
    )
    for path in (anna.home, f"/week1/sheet/{term.code('week1', ANNA)}/"):
        assert 'id="door"' in anna.client.get(path).text


def test_nothing_of_an_assignment_is_reachable_before_it_opens(term, start, monkeypatch):
    term.rules("week3", days=5)
    term.plan(week3=f"opens = {in_days(1)}")
    server = start()
    anna, link = server.student(), links_in(term.home / "week3")[0]
    assert "week3" not in anna.get().text.lower().replace(" ", "")
    assert follow(anna, "open/week3").request.path == anna.home
    path = urlsplit(link).path
    for page in ("/week3/", "/week3/health", "/week3/staff/", path, path.removeprefix("/week3")):
        assert server.get(page).status_code == 404
    assert server.test_client().post(f"{path}enter", data={"link": link}).status_code == 404
    assert "Release feedback" in follow(server.staff(), "open/week3").text
    monkeypatch.setattr("kiai.web.terms.now", lambda: in_days(2))
    assert term.code("week3", ANNA) in follow(anna, "open/week3").text


def test_a_student_sees_only_grades_that_are_released_and_sure(term, start, monkeypatch):
    term.plan(f'[[student]]\nid = "{BRAM}"\nextra_days = 11', week2="web = false")
    for student in (ANNA, BRAM):
        term.answer("week1", student)
        term.answer("week2", student, 1)
    server = start()
    anna, bram, staff = server.student(), server.student(1), server.staff()
    assert "5.5" not in anna.get().text
    assert server.get("/week2/").status_code == 404
    staff.post("release", name="week2", release="yes")
    asked, mark = [], Marker.mark
    monkeypatch.setattr(Marker, "mark", lambda self, who: asked.append(who) or mark(self, who))
    assert anna.get().text.count(">5.5<") == 2
    assert "5.5" not in bram.get().text
    assert asked == ["1000001"]
    staff.post("release", name="week1", release="yes")
    assert "Voorlopig eindcijfer" in anna.get("?language=nl").text
    assert ">7.8<" in anna.get().text
    term.answer("week1", ANNA, typed={"1a": "0..3"})
    assert "Wordt nog bekeken" in anna.get().text
    assert "indcijfer<" not in anna.get().text
    assert all(staff.get(page).status_code == 200 for page in ("totals", "term", "totals.csv", "links.csv"))


def test_a_total_is_not_called_final_while_the_grade_of_a_resit_is_to_come(term, start):
    term.plan(weeks=WEEKS[:2], week2='replaces = "week1"')
    term.answer("week2", ANNA)
    server = start()
    anna, staff = server.student(), server.staff()
    for week, is_provisional in (("week1", True), ("week2", False)):
        staff.post("release", name=week, release="yes")
        assert ("Voorlopig eindcijfer" in anna.get("?language=nl").text) == is_provisional


def test_what_is_added_appears_without_a_restart_and_a_fault_stops_nothing(term, start):
    term.rules("week3", days=1)
    term.plan(weeks=WEEKS[:2])
    server = start()
    anna, staff = server.student(), server.staff()
    assert server.get("/week3/").status_code == 404
    term.plan()
    (term.home / "class.csv").write_text(f"{CLASS}s1000004,Dana Es\n")
    assert "Week 3" in anna.get().text
    assert term.code("week3", "s1000004") in follow(server.student(3), "open/week3").text
    (term.home / "course.toml").write_text("")
    assert "Week 3" in anna.get().text
    term.plan("weight = ")
    assert "Week 3" in anna.get().text
    assert "not valid TOML" in staff.get().text
    assert staff.get("totals").status_code == 400
    term.plan()
    assert staff.get("totals").status_code == 200
    (term.home / "class.csv").write_text(CLASS)
    assert server.test_client().get("/health").json == {"status": "ok"}
    assert "1000004" not in staff.get("links.csv").text


def test_a_fault_in_a_spec_is_shown_and_does_not_bring_back_an_old_deadline(term, start):
    server = start()
    anna, staff = server.student(within="week1"), server.staff()
    term.rules("week1", days=1)
    assert "week1.toml" not in staff.get().text
    term.rules("week1", days=1, more="scale = 3")
    assert "week1.toml:3" in staff.get().text
    assert anna.is_saved("1a", "1")
    term.rules("week1", days=1)
    assert server.get("/health").json == {"status": "ok"}


def test_links_that_were_mailed_keep_working(term, start):
    term.rules("week1", days=1)
    publish(term.home / "week1", "http://localhost/week1/")
    publish(term.home / "week2", "http://localhost/")
    below, at_the_root = links_in(term.home / "week1")[0], urlsplit(links_in(term.home / "week2")[0])
    server = start()
    assert Visitor(server, below).is_saved("1a", "1")
    onward = server.get(at_the_root.path).location
    assert term.code("week2", ANNA) in Visitor(server, f"{onward}#{at_the_root.fragment}").get().text


def test_a_replaced_link_takes_those_of_the_assignments_along(term, start):
    server = start()
    anna, bram = server.student(), server.student(1)
    sheet = follow(anna, "open/week1").request.path
    run("serve", term.home, "--replace-link", ANNA)
    assert all('id="door"' in anna.client.get(path).text for path in (anna.home, sheet))
    assert follow(server.student(), "open/week1").request.path == sheet
    assert "Bram &lt;b&gt;" in bram.get().text
    staff = server.staff()
    assert "works" in staff.client.get(staff.post("link", whose="staff").location).text


@pytest.mark.parametrize(
    ("exercise", "entry"),
    [
        ("bellman", 'id = "bellman"\nask = ["action"]'),
        ("express", 'id = "express"\nfinal_only = true'),
        (
            "noisy-or",
            '[[exercise.part]]\nid = "noisy-or"\n[[exercise.part]]\nexplain = "bias"',
        ),
    ],
    ids=["ask", "final-only", "long"],
)
def test_practice_avoids_a_variant_that_can_still_be_handed_in(term, start, monkeypatch, exercise, entry):
    params, solver = catalogue.drawer(Item(exercise))("practice abc").params, exercises.load(exercise)
    spec, address = term.home / "quiz.toml", f"/practice/en/{exercise}/abc"
    text = f'language = "nl"\ndefinitions = false\n[[exercise]]\n{entry}'
    spec.write_text(f"deadline = {in_days(-1)}\n{text}")
    with monkeypatch.context() as patch:
        patch.setitem(vars(solver), "draw", lambda _: params)
        run("sheet", spec, "--out", term.home / "quiz", "--format", "txt")
    term.plan(weeks=["quiz"])
    server = start()
    before = server.get(address).text
    spec.write_text(f"deadline = {in_days(1)}\n{text}")
    assert server.get(address).text != before
    assert server.test_client().get("/practice", follow_redirects=True).request.path == "/practice/en/"


def test_practice_says_so_when_all_variants_are_assigned():
    client = practice.create_app(lambda exercise, _: exercise != "bellman").test_client()
    assert "can still be handed in" in client.get("/en/gain/abc").text
    exams = (client.get(f"/en/exam/mdp/90/{token}") for token in "abc")
    assert "1. The Bellman equation" in next(x for x in exams if x.status_code == 200).text


def test_a_student_can_be_enrolled_and_signed_in_by_other_means(term, start):
    server = start()
    server.served.app.add_url_rule("/lti/<key>", "launch", lambda key: doors.sign_in(key, "week1"))
    server.site.enrol([Student("1000001"), Student("p42", "Pia")])
    assert (
        server.test_client().get("/lti/p42", follow_redirects=True).request.path.startswith("/week1/sheet/")
    )
    assert server.get("/lti/nobody").status_code == 403
    assert list(term.results())[3:] == ["p42"] == [x.student.id for x in server.site.survey().standings][3:]


def test_a_wrong_address_leads_back_to_the_course(start):
    server = start()
    for path in ("/nothing", "/week1/nothing"):
        assert '<a href="/">To the start page</a>' in server.get(path).text
