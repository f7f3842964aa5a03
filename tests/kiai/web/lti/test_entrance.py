"""Registration, launches and deep linking, against a platform side that others wrote."""

import logging
import re
import stat
import time

import jwt
import requests
from flask import redirect
from playwright.sync_api import expect
from werkzeug.test import Client

from kiai.lti.launch import role_of
from kiai.lti.records import open_records, platform_of
from kiai.lti.registration import for_library
from tests.kiai.term import ANNA, BRAM, in_days
from tests.kiai.web.lti.platform_side import INSTRUCTOR, LEARNER, LTI

TEACHES_ELSEWHERE = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Instructor"


def shows_nothing(page):
    has_secrets = re.search("Week|Anna|connect DIR|JWT", page.text) or "Set-Cookie" in page.headers
    return page.status_code == 403 and not has_secrets


def test_registration_is_by_invitation_and_only_at_named_servers(
    unregistered, platform, foreign, monkeypatch
):
    tool = unregistered
    assert Client(tool).get("/lti/register").status_code == 404
    invitation = tool.invite()
    assert shows_nothing(tool.register(invitation[:-1]))
    assert "not among the servers" in tool.register(invitation, at=foreign).text
    assert platform.calls == []
    for name in ("jwks_uri", "token_endpoint", "authorization_endpoint", "registration_endpoint"):
        platform.says = {name: f"{foreign}/there"}
        assert "not among the servers" in tool.register(invitation).text
    platform.says, platform.answers = {}, {"/configuration": redirect(foreign)}
    assert "not among the servers" in tool.register(invitation).text
    platform.answers = {}
    assert "/register" not in platform.calls
    assert "is registered" in tool.register(invitation).text
    assert "has been used" in tool.register(invitation).text
    monkeypatch.setattr("kiai.lti.registration.INVITATION_DAYS", -1)
    assert "has expired" in tool.register(tool.invite()).text
    assert stat.S_IMODE((tool.term.home / "lti.sqlite").stat().st_mode) == 0o600


def test_by_hand_and_nothing_opens_until_staff_connect_a_course(unregistered, platform, foreign):
    tool, at = unregistered, platform.address
    platform.know(*re.findall(r"http\S+", tool.run("status").stdout))
    given = [
        "--issuer",
        at,
        "--client-id",
        "kiai-1",
        "--login-url",
        f"{at}/auth",
        "--token-url",
        f"{at}/token",
    ]
    assert foreign in tool.run("register", at, *given, "--keys-url", foreign, code=1).output
    assert "https" in tool.run("register", "ftp://127.0.0.1", *given, "--keys-url", at, code=1).output
    tool.run("register", f"{at}/my/courses.php", *given, "--keys-url", f"{at}/keys")
    assert shows_nothing(tool.launch("anna")[1])
    browser, page = tool.launch("stranger", roles=[INSTRUCTOR], course="other")
    assert "connect DIR" in page.text
    assert browser.get(f"{tool.address}/staff/totals").status_code == 403
    tool.run("connect", "0123", code=1)
    tool.connect()
    assert "already" in tool.run("connect", re.search(r"DIR (\w+)", page.text)[1], code=1).output
    assert "Anna Berg" in tool.launch("anna", claims={f"{LTI}lis": {"person_sourcedid": ANNA}})[1].text
    tool.run("forget", "--yes")
    assert shows_nothing(Client(tool).get(platform.login_url("anna")))


def test_a_launch_opens_what_was_picked_by_role(tool, platform):
    tool.term.plan(week3=f"opens = {in_days(1)}")
    picker = tool.launch("teacher", roles=[INSTRUCTOR], picking=True)[1].text
    for token in re.findall(r'name="JWT" value="([^"]+)"', picker):
        assert requests.post(f"{platform.address}/picked", data={"JWT": token}).ok
    assert [x["title"] for x in platform.picked] == ["Week 1", "Week 2", "Week 3", "Practice", "AI"]
    assert [x["scoreMaximum"] for x in platform.columns] == [10, 10, 10]
    first, _, unopened, practice, whole = (x.get("custom") for x in platform.picked)

    anna, sheet = tool.launch("anna", custom=first)
    assert tool.term.code("week1", ANNA) in sheet.text
    assert tool.term.code("week1", BRAM) in tool.launch("bram", custom=first)[1].text
    assert tool.launch("anna", custom=practice)[1].request.path.startswith("/practice/")
    for custom in (whole, unopened, {"activity": "staff"}):
        assert tool.launch("anna", custom=custom)[1].request.path.startswith("/student/")
    assert "Release feedback" in tool.launch("teacher", roles=[INSTRUCTOR], custom=first)[1].text

    others = (
        tool.launch("anna", roles=[LEARNER, x], custom=first)[0] for x in (INSTRUCTOR, TEACHES_ELSEWHERE)
    )
    for browser in (anna, *others):
        for path in ("/staff/totals", "/staff/platform", "/week1/staff/review"):
            assert browser.get(tool.address + path).status_code == 403
        assert browser.post(f"{tool.address}/staff/platform").status_code == 403


def test_each_bad_launch_is_refused_and_shows_nothing(tool, platform, foreign, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    bad = {
        "signature": {"key": "another"},
        "issuer": {"claims": {"iss": foreign}},
        "audience": {"claims": {"aud": "another"}},
        "a second audience": {"claims": {"aud": ["kiai-1", "another"]}},
        "party": {"claims": {"azp": "another"}},
        "deployment": {"claims": {f"{LTI}deployment_id": "2"}},
        "expired": {"seconds": -5},
        "endless": {"seconds": None},
        "course": {"course": "other"},
        "its teacher": {"course": "other", "roles": [INSTRUCTOR]},
        "its picker": {"course": "other", "roles": [INSTRUCTOR], "picking": True},
        "no course": {"claims": {f"{LTI}context": None}},
        "nobody": {"claims": {"sub": ""}},
        "version": {"claims": {f"{LTI}version": "1.1"}},
        "no role": {"roles": [TEACHES_ELSEWHERE]},
        "a student picks": {"picking": True},
    }
    assert [name for name, launch in bad.items() if not shows_nothing(tool.launch("anna", **launch)[1])] == []

    browser, form = tool.signed("anna")
    claims = jwt.decode(form["id_token"], options={"verify_signature": False})
    unsigned = jwt.encode(claims, None, "none", {"kid": jwt.get_unverified_header(form["id_token"])["kid"]})
    for token in (unsigned, "", "é.b.c", "W10.W10.W10", tool.signed("anna")[1]["id_token"]):
        assert shows_nothing(tool.post(browser, form | {"id_token": token}))
    assert shows_nothing(tool.post(browser, form | {"state": "é"}))
    cookies = {"Cookie": "; ".join(f"{x.key}={x.value}" for x in browser._cookies.values())}
    assert tool.post(browser, form).status_code == 200
    replayed = Client(tool, use_cookies=False).post("/lti/launch", data=form, headers=cookies)
    assert shows_nothing(replayed)
    assert "could not be opened" in replayed.text

    assert "did not keep our cookie" in tool.post(Client(tool), tool.signed("anna")[1]).text
    before_a_restart = tool.signed("anna")
    tool.restart()
    assert shows_nothing(tool.post(*before_a_restart))
    slow, later = tool.signed("anna", seconds=5000), int(time.time()) + 700
    monkeypatch.setattr("itsdangerous.TimestampSigner.get_timestamp", lambda _: later)
    assert shows_nothing(tool.post(*slow))
    assert shows_nothing(Client(tool).get(platform.login_url("anna").replace("kiai-1", "kiai-2")))
    assert caplog.text == ""


def test_a_platform_whose_clock_is_ahead_can_launch(tool):
    ahead = dict.fromkeys(("iat", "nbf"), int(time.time()) + 30)
    assert "Anna Berg" in tool.launch("anna", claims=ahead)[1].text


def test_a_token_is_asked_for_the_audience_that_brightspace_and_canvas_expect(unregistered, platform):
    tool, brightspace = unregistered, "https://api.example.org/auth/token"
    for said, audience in ((brightspace, brightspace), ("canvas.example.org", f"{platform.address}/token")):
        platform.says = {"authorization_server": said}
        tool.register(tool.invite())
        with open_records(tool.term.home) as store:
            assert for_library(store, platform_of(store)).get_auth_audience() == audience


def test_roles_in_their_spellings():
    assistant = "http://purl.imsglobal.org/vocab/lis/v2/membership/Instructor#TeachingAssistant"
    roles = ["Instructor", assistant, "Learner", "Mentor", LEARNER.replace("#", "/") + "#Instructor"]
    assert [role_of([x]) for x in roles] == ["staff", "staff", "student", None, "student"]


def test_in_a_frame_picking_stays_and_a_student_gets_a_window(tool, platform, browser):
    with browser.new_context() as context:
        page = context.new_page()

        def framed(user, **launch):
            course = requests.Request("GET", f"{platform.address}/course")
            course.params = {"frame": platform.login_url(user, **launch)}
            page.goto(course.prepare().url)
            return page.frame_locator("iframe")

        frame = framed("teacher", roles=[INSTRUCTOR], picking=True)
        button = frame.get_by_role("button", name="Week 2")
        button.wait_for()
        context.clear_cookies()
        button.click()
        expect(frame.get_by_text("The link was made.")).to_be_visible(timeout=30_000)
        with context.expect_page() as opened:
            framed("anna", custom=platform.picked[0]["custom"]).get_by_role("button").click()
        expect(opened.value.get_by_text(tool.term.code("week2", ANNA))).to_be_visible(timeout=30_000)
        opened.value.wait_for_load_state()  # hanging up on a script leaves its file open in the test's server
