"""Marking, review and appeals on an assignment's server, without a browser."""

import io
import json
import re

import PIL.Image
import pytest

from kiai.results.scoring import Scorer
from kiai.store import open_store
from kiai.web.assignment import open_app
from tests.kiai.web.visiting import ANNA, BRAM, SCRIPT, Visitor, graded, hand_in, in_minutes, publish

SCREEN = "marking/2:open"


@pytest.fixture
def app(essays):
    publish(essays.folder)
    hand_in(essays)
    with open_app(essays.folder) as app:
        yield app


@pytest.fixture
def staff(app, essays):
    return Visitor(app, essays.staff_link())


@pytest.fixture
def anna(app, essays):
    return Visitor(app, essays.links()[0])


def start(staff, screen=SCREEN):
    return json.loads(re.search("data-start='(.*?)'", staff.get(screen).text)[1])


def mark(staff, answers, version=0, **fields):
    seen = {name: [x[name] for x in answers] for name in ("who", "seen")}
    fields = {"own": "", "comment": "", "version": [version] * len(answers)} | seen | fields
    return staff.post(f"{SCREEN}/mark", SCRIPT, **fields).json


def remark(staff, **fields):
    return staff.post(f"{SCREEN}/remark", SCRIPT, **fields).json


def points(course):
    return [result["parts"][-1]["points"] for result in graded(course)["results"]]


def log(course):
    with open_store(course.folder) as store:
        return store.overrides()


def set_rules(course, rules):
    spec = course.home / "week.toml"
    spec.write_text(spec.read_text().replace("appeal_days = 7", rules))


def test_equal_and_blank_answers_go_together_and_the_rubric_starts_from_the_elements(staff):
    screen = start(staff)
    assert [x["group"] for x in screen["answers"]] == [0, 1, 1, 2, 3, 3]
    assert [x["isBlank"] for x in screen["answers"]] == [False] * 4 + [True] * 2
    assert [x["points"] for x in screen["news"]["rubric"]] == ["+3", "+1.5", "+1.5"]


def test_a_changed_remark_changes_the_mark_of_all_who_got_it(essays, staff, anna):
    answers = start(staff)["answers"]
    added = remark(staff, text="Too <i>vague</i> *", points="-0,5")["news"]["rubric"][3]
    mark(staff, answers[:3], remark=[1, 2, 4], comment="See slide 3")
    mark(staff, answers[3:4], remark=[4])
    assert points(essays) == [4, 4, 4, 0, 0, 0]
    change = {"number": 4, "was": added["state"], "text": added["text"]}
    assert not remark(staff, **change, points="-2")["refused"]
    assert "someone else" in remark(staff, **change, points="-1")["refused"]
    assert points(essays) == [2.5, 2.5, 2.5, 0, 0, 0]
    essays.run("override", essays.folder, "remark", "2a", added["text"], "-1", "--number", 4)
    essays.run("override", essays.folder, "weigh", "2", "12")
    assert points(essays) == [7, 7, 7, 0, 0, 0]
    staff.post("release", release="yes")
    page = anna.get().text
    for text in (
        "Too &lt;i&gt;vague&lt;/i&gt; * (−2)",
        "bias. (+6)",
        "See slide 3",
        "<p>“One paragraph.</p>",
    ):
        assert text in page
    assert " ".join(["More."] * 100) + "”" in page


def test_an_undone_remark_leaves_the_points_and_its_number_is_not_used_again(essays, staff):
    remark(staff, text="Good", points="3")
    mark(staff, start(staff)["answers"][:1], remark=[4])
    essays.run("override", essays.folder, "undo", 1)
    assert [x["number"] for x in remark(staff, text="Poor", points="1")["news"]["rubric"]] == [1, 2, 3, 5]
    assert points(essays)[0] == 3


def test_a_mark_acts_once_and_only_on_what_the_marker_saw(essays, staff, anna):
    answers = start(staff)["answers"][:1]
    for _ in range(2):
        assert not remark(staff, text="Good", points="3")["refused"]
        assert not mark(staff, answers, own="4", by="Kim")["refused"]
    assert [x.by for x in log(essays)] == ["staff page", "Kim"]
    assert "someone else has just marked" in mark(staff, answers, own="1")["refused"]
    assert mark(staff, answers, 2, own="1")["news"]["marks"]["1000001"]["points"] == "1"
    for bad in ({}, {"own": "7"}, {"own": "1/2"}, {"remark": 9}, {"own": "2", "comment": "x" * 2001}):
        assert mark(staff, answers, 3, **bad)["refused"]
    for text, worth in (("x" * 501, "1"), (" ", "1"), ("Fine", "-7"), ("Fine", "")):
        assert remark(staff, text=text, points=worth)["refused"]
    anna.save("2a", "Another answer", was=anna.post(headers=SCRIPT).json["saved"]["2a"])
    assert "has been changed" in mark(staff, answers, 3, own="6")["refused"]
    assert len(log(essays)) == 3


def test_marking_does_not_mark_the_class_again(staff, monkeypatch):
    monkeypatch.delattr(Scorer, "score")
    assert len(mark(staff, start(staff)["answers"], own="1")["news"]["marks"]) == 6


def test_only_the_shared_solution_and_its_remarks_wait_for_an_extension(app, essays, staff, anna):
    set_rules(essays, f"deadline = {in_minutes(-3)}")
    mark(staff, start(staff)["answers"][:1], remark=[2])
    staff.post("override", action="extend", student=BRAM, deadline=f"{in_minutes(60):%Y-%m-%dT%H:%M}")
    staff.post("release", release="yes")
    page = anna.get().text
    assert "1.5 / 6" in page
    assert page.count("follows later") == 1
    assert "prefers the simplest" not in page
    assert "has yet to mark" not in page
    assert "has yet to mark" in Visitor(app, essays.links()[2]).get().text
    assert "saved as you go" in Visitor(app, essays.links()[1]).get().text


def test_an_open_part_of_a_long_question_is_shared_but_its_equal_answers_are_not(course):
    parts = 'text = "Why?"\nsolution = "SECRET"\npoints = 1', 'id = "bellman"'
    spec = f'deadline = {in_minutes(5)}\n[[exercise]]\nscenario = "mouse"\n'
    (course.home / "long.toml").write_text(spec + "".join(f"[[exercise.part]]\n{x}\n" for x in parts))
    (course.home / "class.csv").write_text(f"student\n{ANNA}\n{BRAM}\n")
    course.folder = course.home / "long"
    files = course.home / "long.toml", "--roster", course.home / "class.csv", "--out", course.folder
    course.run("sheet", *files, "--format", "txt", "--seed", 1)
    publish(course.folder)
    with open_app(course.folder) as app:
        anna, bram, staff = (Visitor(app, link) for link in (*course.links(), course.staff_link()))
        anna.save("1a", "Go up"), bram.save("1a", "Go up")
        assert [x["group"] for x in start(staff, "marking/1:open")["answers"]] == [0, 1]
        staff.post("override", action="extend", student=BRAM, deadline=f"{in_minutes(60):%Y-%m-%dT%H:%M}")
        staff.post("release", release="yes")
        assert re.findall("The solution of (.*) follows later", anna.get().text) == ["1a"]
        assert "SECRET" not in anna.get().text


def test_an_appeal_and_its_answer(essays, staff, anna):
    appeal = {"part": "1a", "text": "I used <script>ln</script>.\r\nSee 1b."}
    assert "I used" in anna.post("appeal", **appeal).text
    staff.post("release", release="yes")
    assert anna.post("appeal", part="2a", text="It has no mark yet").status_code == 400
    too_long = anna.post("appeal", part="1a", text="x" * 2001)
    assert (too_long.status_code, "x" * 2001 + "</textarea>" in too_long.text) == (400, True)
    assert [anna.post("appeal", **appeal).status_code for _ in range(2)] == [303, 303]
    assert "already queried" in anna.post("appeal", part="1a", text="And another thing").text

    queue = staff.get("appeals").text
    assert "Waiting: 1" in queue
    assert "no answer has been given to 1 appeal;" in essays.run("grade", essays.folder).stderr
    reply = {"who": "1000001", "part": "1a", "reply": "You are <b>right</b>.", "once": "1"}
    assert "right&lt;/b&gt;.</textarea>" in staff.post("appeals", **reply, points="99").text
    assert [staff.post("appeals", **reply, points="1").status_code for _ in range(2)] == [303, 303]
    assert staff.post("appeals", **reply | {"once": "2"}).status_code == 409
    assert (len(log(essays)), graded(essays)["results"][0]["parts"][0]["points"]) == (2, 1)
    page = anna.get().text
    assert "has answered your query about 1a" in page
    assert "1 appeal" not in essays.run("grade", essays.folder).stderr
    assert not re.search("<b>right|<script>ln", queue + page + staff.get("appeals").text)
    essays.run("override", essays.folder, "undo", 2)
    essays.run("override", essays.folder, "reply", ANNA, "1a", "On second thoughts")
    assert "On second thoughts" in anna.get().text


@pytest.mark.parametrize("number", [1, 2])
def test_the_answer_to_an_appeal_and_its_mark_are_undone_as_one(essays, staff, anna, number):
    staff.post("release", release="yes")
    anna.post("appeal", part="1a", text="Near enough?")
    staff.post("appeals", who="1000001", part="1a", reply="Agreed", points="1")
    assert staff.get("review").text.count("Agreed") == 2
    assert essays.run("override", essays.folder, "log").stdout.count("Agreed") == 2
    said = essays.run("override", essays.folder, "undo", number).stderr
    assert re.findall(r"override (\d) is taken back", said) == ["1", "2"]
    assert graded(essays)["results"][0]["parts"][0]["points"] == 0
    assert "Waiting: 1" in staff.get("appeals").text


def test_a_reply_is_undone_without_a_mark_that_was_given_apart(essays, staff, anna):
    staff.post("release", release="yes")
    anna.post("appeal", part="1a", text="Near enough?")
    staff.post("override", action="mark", student=ANNA, part="1a", points="1", reason="Agreed")
    staff.post("appeals", who="1000001", part="1a", reply="Agreed")
    staff.post("override", action="undo", number="2")
    assert graded(essays)["results"][0]["parts"][0]["points"] == 1


def test_appeals_end_with_their_period(essays, staff, anna, monkeypatch):
    staff.post("release", release="yes")
    monkeypatch.setattr("kiai.web.terms.now", lambda: in_minutes(7 * 24 * 60 - 1))
    assert anna.post("appeal", part="1a", text="In time").status_code == 303
    monkeypatch.setattr("kiai.web.terms.now", lambda: in_minutes(7 * 24 * 60 + 1))
    staff.post("release", release="yes")
    assert "1b cannot be queried now" in anna.post("appeal", part="1b", text="Too late").text
    monkeypatch.undo()
    set_rules(essays, "")
    assert anna.post("appeal", part="1b", text="No period").status_code == 400


def test_an_override_acts_once_and_a_refused_one_keeps_what_was_typed(essays, staff):
    form = {"action": "mark", "student": ANNA, "part": "1a", "reason": "Near enough", "once": "1"}
    refused = staff.post("override", points="much", **form).text
    assert 'value="much"' in refused
    assert 'value="Near enough"' in refused
    answers = {staff.post("override", points="1", **form).location for _ in range(2)}
    assert (answers, len(log(essays))) == ({"/staff/review?logged=1"}, 1)


def test_files_are_shown_as_text_or_picture_and_never_as_a_page(essays, staff):
    page, photo = essays.home / "notes.html", essays.home / f"{ANNA}.png"
    page.write_text("<html><script>alert(1)</script><p>My notes on the week</p>")
    PIL.Image.new("RGB", (9, 9)).save(photo)
    graded(essays, page, photo)
    assert "stray=F1" in staff.get("review").text
    assert "&lt;script&gt;alert" in staff.get("review/case?stray=F1").text
    assert staff.get("upload/1").headers["Content-Disposition"].startswith("attachment")
    assert staff.get("upload/2").mimetype == "image/png"
    case = staff.get("review/case?who=1000001").text
    assert 'src="/staff/upload/2"' in case
    item = re.search(r'name="item" value="(\w+)">\s*<input type="hidden" name="file" value="F2"', case)[1]
    staff.post("override", action="drop", who="1000001", item=item, file="F2")
    assert "who=1000001" not in staff.get("review").text


def test_staff_pages_in_dutch_and_under_a_prefix(app, staff):
    mark(staff, start(staff)["answers"][:1], own="2")
    assert "Voortgang" in staff.get("?language=nl").text
    assert "Anna Berg (s1000001) krijgt 2 voor 2a" in staff.get("review").text
    assert "geen aantal punten" in mark(staff, start(staff)["answers"][1:2], own="twee")["refused"]
    mounted = {"base_url": "http://localhost/ai/", "headers": {"Cookie": f"kiai={staff.secret}"}}
    for page in ("", SCREEN, "review", "review/case?who=1000001", "appeals", "gradebook"):
        text = app.test_client(use_cookies=False).get(f"/staff/{page}", **mounted).text
        assert {x[:4] for x in re.findall(r'"(/\w[^"]*)"', text)} == {"/ai/"}


def test_refusals_details_and_the_log_are_in_dutch_too(staff, anna):
    staff.get("?language=nl")
    anna.save("1b", "about a third")
    case = staff.get("review/case?who=1000001").text
    assert "Een onleesbaar antwoord (1b)" in case
    assert "1b: &#39;about a third&#39; cannot be read" not in case
    for said, form in {
        "niet op de deelnemerslijst": {"action": "excuse", "student": "nobody"},
        "ook niet te lezen. Het": {"action": "read", "student": ANNA, "part": "1b", "text": "a third"},
        "heeft geen onderdeel": {"action": "mark", "student": ANNA, "part": "9z", "points": "1"},
        "er is geen onderdeel": {"action": "void", "part": "1z"},
        "een cijfer loopt hier": {"action": "grade", "student": ANNA, "grade": "999"},
        "correctie 7 geldt niet": {"action": "undo", "number": "7"},
    }.items():
        assert said in staff.post("override", **form).text
    remark(staff, text="Long " * 20, points="1")
    log_page = staff.get("review").text
    for text in ("opmerking 4 bij 2a", "…&#39;", "<td>een docent</td>"):
        assert text in log_page


def test_the_notes_on_a_gradebook_are_in_dutch_too(staff):
    def fill(data=b"Username,End-of-Line Indicator\n#s1000001,#\n#s1000009,#\n", **fields):
        return staff.post("gradebook", export=(io.BytesIO(data), "x.csv"), column="Week 10", **fields).text

    staff.get("?language=nl")
    page = fill()
    assert "Niet in de export: s1000002" in page
    assert "Let op: geef het nieuwe item" in page
    assert "het maximum is een getal boven 0" in fill(maximum="tien")
    assert ">x.csv: geen van de studenten" in fill(b"Username,End-of-Line Indicator\n#s1000009,#\n")
    assert ">x.csv: dit is geen tabel" in fill(b"%PDF-")


def test_what_is_wrong_with_a_line_or_a_file_is_in_dutch_too(essays, staff):
    (form := essays.home / f"{ANNA}.txt").write_text("1b: 0.3\n1b: 0.4\n")
    (photo := essays.home / f"{ANNA}.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    graded(essays, form, photo)
    case = staff.get("review/case?who=1000001&language=nl").text
    assert "1b is twee keer beantwoord" in case
    assert "Dit is een foto" in case


def test_an_open_question_that_the_marking_screen_lacks_stays_on_the_review_list(essays, staff):
    essays.run("override", essays.folder, "drop", "W1")
    essays.run("override", essays.folder, "mark", ANNA, "1a", "1", "--reason", "From the photo")
    essays.run("override", essays.folder, "settle", graded(essays)["review"][0]["id"])
    waiting = [x for x in start(staff)["answers"] if not x["isBlank"]]
    page = staff.get("review").text
    assert "who=1000001" in page
    assert re.search(rf'/marking">[^<]*: {len(waiting)}<', page)


def test_an_assignment_folds_away_how_to_type_what_can_be_clicked(course):
    course.run("sheet", "id3", "--out", course.home / "tree", "--format", "txt")
    course.folder = course.home / "tree"
    publish(course.folder)
    with open_app(course.folder) as app:
        page = Visitor(app, course.links()[0]).get().text
    asked, _, folded = page.partition('<details class="typing">')
    assert ("on one line" in asked, "on one line" in folded) == (False, True)


def test_progress_leaves_out_a_student_who_dropped_out(essays, staff):
    assert "Anna Berg" in staff.get("").text
    essays.run("override", essays.folder, "remove", ANNA)
    page = staff.get("").text
    assert "Anna Berg" not in page
    assert "of 5 have saved" in page
