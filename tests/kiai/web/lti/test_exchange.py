"""The class list and the grades, against a platform side that others wrote."""

import gzip
from threading import Event

from flask import redirect

from kiai.lti.grades import Gradebook
from tests.kiai.term import ANNA, BRAM, CAS, WEEKS, in_days, run
from tests.kiai.web.lti.conftest import fields
from tests.kiai.web.lti.platform_side import INSTRUCTOR, LEARNER, LTI


def member(user, number=None, **more):
    return {"user_id": user, "roles": [LEARNER], "lis_person_sourcedid": number, **more}


def ids(tool):
    return {x.id for x in tool.served.site.members.students.values()}


def test_the_class_list_is_read_whole_and_who_comes_late_gets_a_sheet(tool, platform, foreign):
    platform.members += [member("gone", "s1000009", status="Inactive"), member("dirk", "s1000004")]
    platform.members.append(member(7, email="eva@example.org", given_name="Eva", family_name="Fris"))
    platform.pages_at = foreign
    tool.exchange.round(is_full=True)
    assert ids(tool) == {ANNA, BRAM, CAS}
    assert "not among the servers" in tool.staff_page()
    platform.pages_at = platform.address
    tool.exchange.round(is_full=True)
    assert ids(tool) == {ANNA, BRAM, CAS, "s1000004", "eva@example.org"}
    assert tool.term.code("week2", "s1000004")
    late = {f"{LTI}lis": {"person_sourcedid": "s1000005"}}
    assert tool.launch("fenna", claims=late, custom={"activity": "week3"})[1].status_code == 200
    tool.restart()
    assert tool.term.code("week3", "s1000005") in tool.launch("fenna", custom={"activity": "week3"})[1].text


def test_nobody_becomes_another_student_by_editing_their_profile(unregistered, platform):
    tool = unregistered
    platform.members[1:3] = [member("bram", BRAM), member("twin", BRAM), member("cas", name="Eik, Cas")]
    tool.register(tool.invite())
    tool.connect()
    tool.exchange.round()
    as_anna = {f"{LTI}lis": {"person_sourcedid": ANNA}}
    for user in ("bram", "twin"):
        assert "Ask your teacher" in tool.launch(user, claims=as_anna)[1].text
    assert "Eik, Cas" in tool.staff_page()
    assert ids(tool) == {ANNA, BRAM, CAS}
    tool.run("match", "cas", "s999", code=1)
    tool.run("match", "cas", CAS)
    tool.run("match", "twin", "", "--new", code=1)
    tool.run("match", "twin", "s1000008", "--new")
    tool.exchange.round()
    assert "s1000008" in ids(tool)
    assert "Cas Eik" in tool.launch("cas", claims=as_anna)[1].text
    assert tool.launch("twin")[1].request.path.startswith("/student/")


def test_a_number_that_is_taken_or_has_another_name_gives_no_match(tool):
    (tool.term.home / "class.csv").write_text("student,name,email\ns1000004,Dana Es,dana@example.org\n")
    other = {"name": "Mal Lory", "email": "mal@example.org"}
    for user, number, more in (("copy", ANNA, {}), ("mal", "s1000004", other)):
        page = tool.launch(user, claims={f"{LTI}lis": {"person_sourcedid": number}, **more})[1]
        assert "Ask your teacher" in page.text


def test_an_odd_student_number_is_only_text(tool):
    for user, number in enumerate(("#", "staff", "../../<b>x", "=1+1")):
        browser, page = tool.launch(f"odd{user}", claims={f"{LTI}lis": {"person_sourcedid": number}})
        assert page.request.path.startswith("/student/")
        assert "<b>x" not in page.text
        assert browser.get(f"{tool.address}/staff/totals").status_code == 403
    assert len(ids(tool)) == 7
    assert not list(tool.term.home.parent.glob("*x*"))


def test_only_released_and_sure_grades_are_sent_and_changes_follow(tool, platform):
    term = tool.term

    def gradebook():
        tool.exchange.round()
        return platform.gradebook()

    term.answer("week1", ANNA, 1)
    term.answer("week1", BRAM, typed={"1a": "0..3"})
    assert gradebook() == {}
    tool.release("week1")
    assert gradebook() == {("Week 1", "anna"): 5.5}
    assert platform.scores[0][1].items() >= {"scoreMaximum": 10, "gradingProgress": "FullyGraded"}.items()
    platform.calls.clear()
    gradebook()
    assert platform.calls == []
    term.answer("week1", BRAM)
    term.override("week1", "grade", ANNA, "20", "--reason", "appeal")
    assert gradebook() == {("Week 1", "anna"): 10, ("Week 1", "bram"): 10}
    term.answer("week1", BRAM, typed={"1a": "0..3"})
    assert gradebook() == {("Week 1", "anna"): 10, ("Week 1", "bram"): None}

    platform.add_column({"label": "A later link", "resourceId": "week1"})
    tool.exchange.round(is_full=True)
    assert gradebook()["A later link", "anna"] == 10
    assert len(platform.columns) == 2

    sent = len(platform.scores)
    term.answer("week1", CAS)
    term.rules("week1", more="no such = setting")
    gradebook()
    assert len(platform.scores) == sent
    assert "waits for this to be put right" in tool.staff_page()
    term.rules("week1")
    tool.release("week1", False)
    assert set(gradebook().values()) == {None}


def test_a_zero_is_a_grade_and_an_extension_holds_one_back(tool, platform):
    term = tool.term
    plan = term.home / "course.toml"
    plan.write_text(plan.read_text().replace("dutch", "percent"))
    term.answer("week1", ANNA, 0, typed={"1a": "77"})
    term.answer("week1", BRAM)
    term.answer("week2", CAS)
    term.override("week1", "extend", BRAM, f"{in_days(1):%Y-%m-%d}")
    for week in WEEKS:
        tool.release(week)
    tool.exchange.round()
    assert platform.gradebook() == {("Week 1", "anna"): 0, ("Week 2", "cas"): 100}


def test_a_long_run_sends_no_grade_that_has_come_into_doubt(tool, platform, monkeypatch):
    monkeypatch.setattr("kiai.lti.grades._AT_A_TIME", 1)
    for student in (ANNA, BRAM):
        tool.term.answer("week1", student)
    tool.release("week1")
    send = Gradebook.send

    def meanwhile(*given):
        tool.term.answer("week1", BRAM, typed={"1a": "0..3"})
        send(*given)

    monkeypatch.setattr(Gradebook, "send", meanwhile)
    tool.exchange.round()
    assert [x["userId"] for _, x in platform.scores if "scoreGiven" in x] == ["anna"]


def test_sending_survives_a_restart_and_a_platform_that_is_down(tool, platform, foreign, caplog):
    for student in (ANNA, BRAM):
        tool.term.answer("week1", student)
    tool.release("week1")
    scores = "/columns/0/scores"
    troubles = [
        {"all": ("", 503)},
        {"/token": "<html>"},
        {scores: redirect(foreign, 307)},
        {scores: redirect("/keys")},
    ]
    for platform.answers in troubles:
        tool.exchange.round(is_full=True)
        assert "0 arrived, 2 not yet" in tool.run("status").stdout
    platform.answers = {}
    assert "Cijfers die niet zijn aangekomen" in tool.staff_page("nl")

    platform.locked = {"anna"}
    tool.restart()
    tool.exchange.round()
    assert platform.gradebook() == {("Week 1", "bram"): 10}
    assert all(x in tool.staff_page() for x in ("Anna Berg", "HTTP status 403"))
    staff, home = tool.launch("teacher", roles=[INSTRUCTOR])
    tool.term.answer("week1", CAS)
    platform.calls.clear()
    tool.exchange.round()
    assert platform.calls.count(scores) == 1  # What was rejected waits for a full round.
    assert "needs your attention" in home.text

    platform.locked, has_run, real = set(), Event(), tool.exchange.round
    tool.exchange.round = lambda: (real(), has_run.set())
    staff.post(f"{tool.address}/staff/platform", data={"token": fields(home.text)["token"]})
    assert has_run.wait(60)
    assert [x["userId"] for _, x in platform.scores] == ["bram", "cas", "anna"]
    assert "have not arrived" not in tool.staff_page()
    assert caplog.text == ""


def test_a_grade_follows_its_student_to_another_account(tool, platform):
    tool.term.answer("week1", ANNA)
    tool.release("week1")
    tool.exchange.round()
    tool.run("match", "bram", ANNA)
    tool.exchange.round()
    assert platform.gradebook() == {("Week 1", "anna"): None, ("Week 1", "bram"): 10}


def test_a_student_who_has_left_cannot_enter_and_their_cell_waits_for_their_return(tool, platform):
    for student in (ANNA, BRAM):
        tool.term.answer("week1", student)
    tool.release("week1")
    platform.locked = {"bram"}
    tool.exchange.round()
    tool.term.plan("".join(f'[[student]]\nid = "{x}"\nleft = true\n' for x in (ANNA, BRAM)))
    tool.term.override("week1", "excuse", ANNA, "--reason", "ill")
    platform.locked = set()
    tool.exchange.round(is_full=True)
    assert ids(tool) == {CAS}
    assert "no longer in this course" in tool.launch("anna")[1].text
    assert platform.gradebook() == {("Week 1", "anna"): 10}
    assert tool.run("status").stdout.endswith("0 not yet\n")
    tool.term.plan()
    tool.exchange.round()
    assert platform.gradebook() == {("Week 1", "anna"): None, ("Week 1", "bram"): 10}


def test_a_fault_in_the_class_list_keeps_out_only_who_is_new(tool):
    (tool.term.home / "class.csv").write_text("")
    assert "Anna Berg" in tool.launch("anna")[1].text
    assert "cannot take in a new student" in tool.launch("fenna")[1].text


def test_of_two_accounts_that_claim_one_student_the_first_to_launch_does_not_win(unregistered, platform):
    tool = unregistered
    platform.members.append(member("twin", BRAM))
    tool.register(tool.invite())
    tool.connect()
    tool.exchange.round()
    for user, number in (("twin", BRAM), ("third", BRAM), ("bram", None), ("twin", BRAM)):
        page = tool.launch(user, claims={f"{LTI}lis": {"person_sourcedid": number}})[1]
        assert "Ask your teacher" in page.text
    tool.run("match", "bram", BRAM)
    assert "Bram" in tool.launch("bram")[1].text


def test_an_answer_that_is_too_large_is_not_used(tool, platform, monkeypatch):
    monkeypatch.setattr("kiai.lti.calls.MAX_MEGABYTES", 1)
    large = b" " * 2_000_000
    packed = gzip.compress(large), {"Content-Encoding": "gzip"}
    for answer in (large, packed, (large, 302, {"Location": "/keys"})):
        platform.answers = {"all": answer}
        tool.exchange.round(is_full=True)
        assert "larger than 1 MB" in tool.run("status").stdout


def test_the_grades_of_an_assignment_that_is_taken_out_wait_unseen_for_its_return(tool, platform):
    tool.term.answer("week1", ANNA)
    tool.release("week1")
    platform.answers = {"/columns/0/scores": ("", 503)}
    tool.exchange.round()
    assert "1 not yet" in tool.run("status").stdout
    platform.answers = {}
    tool.term.plan(weeks=WEEKS[1:])
    tool.exchange.round()
    assert tool.run("status").stdout.endswith("0 arrived, 0 not yet\n")
    tool.term.plan()
    tool.exchange.round()
    assert platform.gradebook() == {("Week 1", "anna"): 10}


def test_a_course_can_get_its_whole_class_from_the_platform(unregistered, platform):
    tool, home = unregistered, unregistered.term.home
    (home / "course.toml").write_text('title = "AI"\n')
    platform.members += [member("eva", email="eva@example.org"), member("nameless")]
    tool.restart()
    tool.register(tool.invite())
    tool.connect()
    tool.exchange.round()
    run("sheet", home / "week1.toml", "--roster", home / "links.csv", "--out", home / "new", "--format=txt")
    (home / "course.toml").write_text('title = "AI"\n[[assignment]]\nfolder = "new"\n')
    for user in ("anna", "eva", "nameless"):
        assert tool.launch(user, custom={"activity": "new"})[1].request.path.startswith("/new/sheet/")
    assert len(list((home / "new" / "handout").glob("*-answers.txt"))) == len(ids(tool)) == 5
