"""The assignment's server as its students and staff use it, without a browser."""

import base64
import html
import io
import itertools
import json
import re
import shlex
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from urllib.parse import urlsplit

import PIL.Image
import pytest
from msgspec.structs import replace

from kiai.files.codec import pack
from kiai.store import FILE, Store, change_store, open_store
from kiai.store.records import Saved
from kiai.web.assignment import open_app
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.policy import PolicyKey
from kiai_engine.keys.sets import SetKey
from kiai_engine.keys.tree import TreeKey
from kiai_engine.learning.tree import Leaf
from tests.kiai.web.visiting import ANNA, BRAM, SCRIPT, Visitor, graded, in_minutes, publish, reasons


@pytest.fixture
def app(course):
    publish(course.folder)
    with open_app(course.folder) as app:
        yield app


@pytest.fixture
def anna(app, course):
    return Visitor(app, course.links()[0])


@pytest.fixture
def bram(app, course):
    return Visitor(app, course.links()[1])


@pytest.fixture
def staff(app, course):
    return Visitor(app, course.staff_link())


def test_answers_are_graded_while_the_server_runs(course, anna, staff):
    for name, part in course.parts().items():
        assert anna.is_saved(name, "0.5")
        assert anna.is_saved(name, part.key.answer(), was="0.5")
    outcome = graded(course)
    assert [(x["student"], x["score"]) for x in outcome["results"]] == [(ANNA, 40), (BRAM, None)]
    assert (outcome["review"], [x["attempt"] for x in outcome["attempts"]]) == ([], ["W1"])
    assert "work of 1 student" in course.run("report", course.folder).stderr

    export = f"OrgDefinedId,Username,End-of-Line Indicator\n#1000001,#{ANNA},#\n#1000002,#{BRAM},#\n".encode()
    mine, theirs = (
        staff.post("gradebook", column=x, export=(io.BytesIO(export), "e.csv")).text for x in "WX"
    )
    assert "filled in: 1" in mine
    for page, column in ((mine, "W"), (theirs, "X")):
        filled = base64.b64decode(re.search('base64,(.*?)"', page)[1]).decode()
        assert f"#{ANNA},40," in filled
        assert f",{column} Points" in filled
    assert f"{ANNA},Anna Berg" in staff.post("grades.csv").text
    refused = staff.post("gradebook", column="W", export=(io.BytesIO(b"nonsense"), "../e.csv"))
    assert refused.status_code == 400
    assert 'name="column" value="W"' in refused.text


def test_clearing_answers_needs_no_review(course, anna):
    anna.save("1a", "0.1"), anna.save("1b", "0.2"), graded(course)
    assert anna.is_saved("1b", "", was="0.2")
    assert reasons(course) == []
    assert anna.is_saved("1a", " ", was="0.1")
    assert graded(course)["results"][0]["score"] is None


def with_other_keys(variant):
    def other(key):
        match key:
            case NumberKey():
                return replace(
                    key, value=key.value + 7, tight=(key.value + 7,) * 2, loose=(key.value + 7,) * 2
                )
            case CountKey():
                return replace(key, value=key.value + 7)
            case ChoiceKey():
                return replace(key, right=tuple(x for x in key.options if x not in key.right))
            case SetKey():
                return replace(key, right=(tuple(x for x in key.members if x not in key.right[0]),))
            case TreeKey():
                return replace(key, tree=Leaf("neither"), goal="fewest-leaves")
            case PolicyKey():
                worst = (replace(x, best=tuple(sorted({*key.actions} - {x.best[0]}))) for x in key.decisions)
                return replace(key, decisions=tuple(worst))
        raise AssertionError(key)

    parts = tuple(replace(part, key=other(part.key), mistakes=()) for part in variant.parts)
    return replace(variant, steps=(), slips=(), parts=parts)


def without_solutions(wording):
    parts = tuple(replace(part, solution=("SECRET",)) for part in wording.parts)
    return replace(wording, parts=parts, closing=("SECRET",), slips={})


def test_no_response_depends_on_a_key_before_release(course, monkeypatch):
    """With every key and solution swapped, a student gets the same bytes for the same requests."""
    monkeypatch.setattr(
        "kiai.web.student.pdf", lambda document, _: pack(document)
    )  # a PDF has its time in it
    publish(course.folder)
    right = {name: part.key.answer() for name, part in course.parts().items()}
    course.run("grade", course.folder, "--feedback")

    def responses():
        with open_app(course.folder) as app:
            anna = Visitor(app, course.links()[0])
            pages = [x.rule.replace("/sheet/<code>/", anna.home) for x in app.url_map.iter_rules()]
            seen = [anna.client.get(page) for page in pages if "<" not in page]
            seen += [anna.post(headers=SCRIPT, **right), anna.post(**right), anna.get()]
            anna.post(**{f"was-{x}": text for x, text in right.items()}, **dict.fromkeys(right, "?!"))
            seen.append(anna.get())
            anna.post(**{f"was-{x}": "?!" for x in right}, **dict.fromkeys(right, ""))
            return [(response.status_code, response.data) for response in seen]

    before = responses()
    with open_store(course.folder) as store:
        code = store.issued()[0].code
        variants = pack([with_other_keys(x) for x in store.sheet(code).variants])
        wordings = pack([without_solutions(x) for x in store.wordings(code)])
        store._db.execute(
            "UPDATE sheets SET variants = ?, wordings = ? WHERE code = ?", (variants, wordings, code)
        )
        store.commit()
    assert {name: part.key.answer() for name, part in course.parts().items()}.items().isdisjoint(
        right.items()
    )
    assert responses() == before
    assert sum(b"Read as" in data for _, data in before) >= 3


def test_a_link_opens_nothing_of_another(app, anna, bram, staff):
    bram.save("1a", "0.987654")
    staff.post("release", release="yes")
    thief = app.test_client(use_cookies=False)
    stolen = {
        "headers": {"Cookie": f"kiai={anna.secret}"},
        "data": {"token": anna.token, "link": anna.secret},
    }
    tried = 0
    for rule in app.url_map.iter_rules():
        if rule.endpoint.startswith(("student.", "staff.")):
            path = re.sub("<any.*>", "links.csv", rule.rule.replace("<code>", bram.home.split("/")[2]))
            path = re.sub("<.*>", "1", path)
            for method in rule.methods - {"OPTIONS", "HEAD"}:
                response = thief.open(path, method=method, **stolen)
                assert response.status_code == 403 or 'id="door"' in response.text, path
                assert not re.search(f"Bram|987654|{bram.secret}", response.text)
                assert "Set-Cookie" not in response.headers
                tried += 1
    assert tried >= 17
    assert anna.client.post("/sheet/staff/enter", data={"link": staff.secret}).status_code == 403
    assert "987654" in bram.get().text
    assert "987654" not in anna.get().text


def test_a_replaced_link_stops_working_and_the_answers_stay(app, course, anna, bram, staff):
    anna.save("1a", "0.123")
    course.run("serve", course.folder, "--replace-link", "1000001")
    assert anna.post().status_code == 403
    assert "0.123" in Visitor(app, course.links()[0]).get().text
    assert bram.post().status_code == 200
    assert course.links()[0] in staff.post("links.csv").text
    assert "nobody" in staff.post("link", whose="nobody").text
    replaced = [(staff.post("link", whose=BRAM, once="1"), course.links()[1])[1] for _ in range(2)]
    assert replaced[0] == replaced[1] != f"http://localhost{bram.home}#{bram.secret}"
    colleague, onward = Visitor(app, course.staff_link()), staff.post("link", whose="Staff").location
    assert all(course.staff_link() in staff.client.get(onward).text for _ in range(2))
    assert colleague.get("review").status_code == 403


def test_forged_requests_change_nothing(course, anna, staff):
    assert anna.post(token="", **{"1a": "1"}).status_code == 403
    assert anna.post(token="é", **{"1a": "1"}).status_code == 403
    assert anna.post(headers={"Sec-Fetch-Site": "same-site"}, **{"1a": "1"}).status_code == 403
    assert staff.post("release", token=anna.token, release="yes").status_code == 403
    assert graded(course)["attempts"] == []
    assert "Press Save" in anna.get().text


def test_headers_and_cookie(course):
    publish(course.folder, "https://example.org/")
    with open_app(course.folder) as app:
        link = course.links()[0]
        response = app.test_client().post(f"{urlsplit(link).path}enter", data={"link": f" <{link}>."})
        assert app.test_client().get("/health").json == {"status": "ok"}
    assert response.headers["Set-Cookie"].endswith(
        f"Secure; HttpOnly; Path={urlsplit(link).path}; SameSite=Strict"
    )
    assert (response.headers["Referrer-Policy"], response.headers["Cache-Control"]) == (
        "no-referrer",
        "no-store",
    )
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    assert "unsafe" not in response.headers["Content-Security-Policy"]


def test_what_people_type_stays_text(anna, bram, staff):
    attack = '"><img src=x> *a* $\\x$ <<7*7>>'
    answer = bram.save("2a", attack)["parts"]["2a"]
    assert answer["saved"] == attack
    pages = [answer["reading"][0], bram.get().text, staff.get().text, staff.get("review").text]
    staff.post("release", release="yes")
    assert not re.search("<img|<b>", "".join([*pages, bram.get().text]))
    assert "No work of yours counts" in anna.get().text


def test_sizes_and_rates_are_limited_per_link(anna, bram, monkeypatch):
    page = anna.post(**{"1a": "1" * 10_403, "1b": "0.5"}).text
    assert ">Not everything is saved: an answer is too long." in page
    assert "1" * 10_403 in page
    assert anna.post(headers=SCRIPT).json["saved"] == {"1b": "0.5"}
    assert anna.post(padding="1" * 2**20).status_code == 413
    assert "4000" in anna.save("1a", "1" * 10_000)["parts"]["1a"]["reading"][0]
    assert anna.post(headers=SCRIPT, **{"99z": "1"}).json["parts"] == {}
    monkeypatch.setattr("kiai.web.limits.monotonic", itertools.repeat(time.monotonic()).__next__)
    statuses = [anna.post("leave", token="").status_code for _ in range(201)]
    assert (statuses[100], statuses[-1]) == (403, 429)
    assert bram.is_saved("1a", "1")


def test_a_stale_page_changes_only_what_nobody_else_did(anna):
    anna.save("1a", "0.1"), anna.save("1b", "0.2")
    parts = anna.post(headers=SCRIPT, **{"1a": "0.5", "1b": "", "1c": "0.3"}).json["parts"]
    assert {name: (x["shown"], x["saved"]) for name, x in parts.items()} == {
        "1a": ("0.5", "0.1"),
        "1b": ("0.2", "0.2"),
        "1c": ("0.3", "0.3"),
    }
    page = anna.post(**{"1a": "0.5"}).text
    assert "Not everything is saved" in page
    assert 'value="0.5"' in page


def test_of_two_saves_at_once_one_wins(app, course):
    tabs = [Visitor(app, course.links()[0]) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(lambda n: tabs[n].is_saved("1a", str(n)), range(8))) == 1


def test_a_save_that_does_not_reach_the_disk_is_not_acknowledged(course, anna, monkeypatch):
    def full(_):
        raise sqlite3.OperationalError("database or disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(Store, "commit", full)
        assert anna.post(headers=SCRIPT, **{"1a": "0.1"}).status_code == 500
    assert graded(course)["attempts"] == []
    assert anna.is_saved("1a", "0.2")


def test_deadline_grace_and_extension(course, anna, bram, staff):
    course.issue(f"deadline = {in_minutes(-3)}\nlate.grace_minutes = 10")
    assert anna.is_saved("1a", "0.1")
    assert reasons(course) == []
    course.issue(f"deadline = {in_minutes(-3)}")
    assert bram.save("1a", "0.1")["closed"]
    assert "This sheet is closed" in bram.get().text
    assert "last changes were not saved" in bram.post(**{"1a": "0.1"}).text
    assert graded(course)["results"][1]["score"] is None

    staff.post("override", action="extend", student=BRAM, deadline=f"{in_minutes(60):%Y-%m-%dT%H:%M}")
    staff.post("release", release="yes")
    assert bram.is_saved("1a", "0.1")
    assert "Your answers are saved as you go" in bram.get().text
    assert "solutions of your sheet" in anna.get().text
    assert graded(course)["results"][1]["score"] is not None


def test_a_late_rule_admits_only_those_with_nothing_on_time(course, anna, bram):
    anna.save("1a", "0.1")
    with change_store(course.folder) as store:
        store.put("web", store.issued()[0].code, Saved(in_minutes(-60), {"1a": "0.1"}))
        store.commit()
    course.issue(f"deadline = {in_minutes(-3)}\nlate.penalty = 1")
    assert not anna.is_saved("1b", "0.2")
    assert "costs 1%" in bram.get().text
    assert bram.is_saved("1a", course.parts(1)["1a"].key.answer())
    assert bram.is_saved("1b", "0.2")
    assert [x["late_penalty"] for x in graded(course)["results"]] == [0, 0.4]


def test_only_staff_release_and_later_answers_go_to_review(course, anna, staff, monkeypatch):
    anna.save("1a", course.parts()["1a"].key.answer())
    course.run("grade", course.folder, "--feedback")
    assert "1a. Correct" not in anna.get().text
    assert "1a. Correct" in staff.get(anna.home[1:-1]).text
    staff.post("release", release="yes")
    assert "1a. Correct" in anna.get().text
    assert not anna.is_saved("1b", "0.2")
    staff.post("release", release="no")
    assert reasons(course) == []
    monkeypatch.setattr("kiai.web.terms.now", lambda: in_minutes(1))
    assert anna.is_saved("1b", "0.2")
    assert reasons(course) == ["after-feedback"]


def test_a_decision_holds_only_for_the_answer_that_staff_saw(course, anna, staff):
    anna.save("1a", "a half")
    (item,) = graded(course)["review"]
    staff.post("override", action="settle", item=item["id"], who="1000001")
    anna.save("1b", "0.2")
    assert reasons(course) == []
    anna.save("1a", "a third", was="a half")
    assert reasons(course) == ["unreadable"]
    mark = {"action": "mark", "student": ANNA, "part": "1a", "points": "1", "who": "1000001"}
    assert "has been changed" in staff.post("override", item=item["id"], **mark).text
    staff.post("override", action="read", student=ANNA, part="1a", text=course.parts()["1a"].key.answer())
    assert graded(course)["results"][0]["parts"][0]["verdict"] == "correct"
    staff.post("override", action="undo", number="2")
    assert reasons(course) == ["unreadable"]
    for bad in (
        {"action": "mark"},
        {"action": "x"},
        {"action": "extend", "student": ANNA, "deadline": "soon"},
    ):
        assert staff.post("override", **bad).status_code == 400


def test_a_file_beside_web_answers_goes_to_a_person(course, anna, staff, monkeypatch):
    anna.save("1a", course.parts()["1a"].key.answer())
    file = course.home / f"{ANNA}.txt"
    file.write_text(f"sheet: {anna.home.split('/')[2]}\n1a: 0.2\n")
    assert reasons(course, file) == ["order-unclear"]
    staff.post("override", action="use", file="F1")
    assert reasons(course) == []
    monkeypatch.setattr("kiai.web.terms.now", lambda: in_minutes(1))
    anna.save("1b", "0.3")
    assert reasons(course) == ["after-override"]


def test_a_file_is_no_typed_copy_of_a_late_sheet(course, anna):
    course.issue(f"deadline = {in_minutes(-3)}\nlate.penalty = 1")
    anna.save("1a", course.parts()["1a"].key.answer())
    score = graded(course)["results"][0]["score"]
    file = course.home / "draft.txt"
    file.write_text(f"sheet: {anna.home.split('/')[2]}\n1a: 0.2\n")
    after = graded(course, file)
    assert after["results"][0]["score"] == score > 0
    assert "order-unclear" in [x["reason"] for x in after["review"][0]["doubts"]]


def answer_one_part_in_time(course, anna, monkeypatch):
    """Anna saves 1a, and the deadline passes. Returns the right answers."""
    right = {name: part.key.answer() for name, part in course.parts().items()}
    with monkeypatch.context() as patch:
        patch.setattr("kiai.web.terms.now", lambda: in_minutes(-60))
        anna.save("1a", right["1a"])
    course.issue(f"deadline = {in_minutes(-3)}")
    return right


def test_undoing_an_extension_keeps_what_was_saved_on_time(course, anna, staff, monkeypatch):
    right = answer_one_part_in_time(course, anna, monkeypatch)
    on_time = graded(course)["results"][0]["score"]
    staff.post("override", action="extend", student=ANNA, deadline=f"{in_minutes(60):%Y-%m-%dT%H:%M}")
    assert anna.is_saved("1b", right["1b"])
    assert graded(course)["results"][0]["score"] > on_time > 0
    staff.post("override", action="undo", number="1")
    assert (graded(course)["results"][0]["score"], reasons(course)) == (on_time, ["late"])


def test_an_extension_after_the_feedback_leaves_what_was_on_time_sure(course, anna, staff, monkeypatch):
    right = answer_one_part_in_time(course, anna, monkeypatch)
    course.run("grade", course.folder)
    on_time = graded(course)["results"][0]["score"]
    staff.post("override", action="extend", student=ANNA, deadline=f"{in_minutes(60):%Y-%m-%dT%H:%M}")
    monkeypatch.setattr("kiai.web.terms.now", lambda: in_minutes(1))
    assert anna.is_saved("1b", right["1b"])
    (item,) = graded(course)["review"]
    assert (item["reason"], item["sure"]) == ("after-feedback", on_time)
    case = staff.get("review/case?who=1000001").text
    assert re.findall(r'name="action" value="(settle|drop)"', case) == ["settle", "drop"]
    course.run(*shlex.split(item["command"])[1:])
    after = graded(course)
    assert (after["results"][0]["score"], after["review"]) == (item["best"], [])


def test_sheets_without_a_class_list_and_an_open_question(course):
    spec, course.folder = course.home / "open.toml", course.home / "open"
    spec.write_text('language = "nl"\n[[exercise]]\ntitle = "Waarom"\ntext = "Leg uit."\npoints = 4\n')
    course.run("sheet", spec, "--count", 2, "--out", course.folder, "--format", "txt")
    publish(course.folder)
    with open_app(course.folder) as app:
        student, staff = Visitor(app, course.links()[1]), Visitor(app, course.staff_link())
        assert student.save("1a", "Een\r\ntwee")["parts"]["1a"]["saved"] == "Een\ntwee"
        address = json.loads(re.search("data-start='(.*?)'", staff.get("marking/1:open").text)[1])
        case = staff.client.get(address["answers"][0]["files"]).text
        form = re.search(r'class="doubt".*?</form>', case, re.DOTALL)[0]
        given = dict(re.findall(r'name="(\w+)" value="(.*?)"', form))
        given["who"] = html.unescape(given["who"])
        assert staff.post("override", **given | {"action": "settle"}).status_code == 400
        assert staff.post("override", points="3", **given).status_code == 303
        staff.post("release", release="yes")
        assert "3 van de 4 punten" in student.get().text


def test_a_backup_of_a_running_server_restores_answers_and_links(course, anna):
    anna.save("1a", "0.123")
    restored = course.home / "restored"
    restored.mkdir()
    with (
        closing(sqlite3.connect(course.folder / FILE)) as live,
        closing(sqlite3.connect(restored / FILE)) as copy,
    ):
        live.backup(copy)
    publish(restored)
    with open_app(restored) as app:
        assert "0.123" in Visitor(app, course.links()[0]).get().text


def test_a_long_question_has_its_setting_its_intros_and_its_picture_on_the_page(tmp_path, course):
    PIL.Image.new("RGB", (20, 10)).save(tmp_path / "net.png")
    parts = 'text = "See ![a net](net.png)."\npoints = 1', 'id = "td-update"', 'id = "bellman"'
    spec = '[[exercise]]\nscenario = "mouse"\n' + "".join(f"[[exercise.part]]\n{x}\n" for x in parts)
    (tmp_path / "long.toml").write_text(spec, encoding="utf-8")
    course.folder = tmp_path / "long"
    course.run("sheet", tmp_path / "long.toml", "--out", course.folder, "--format", "txt", "--seed", 1)
    publish(course.folder)
    with open_app(course.folder) as app:
        page = Visitor(app, course.links()[0]).get()
    assert page.text.count("A mouse in a cellar") == 1
    order = ['data-part="1a"', "data:image/png", "For 1b to", 'data-part="1b"', "These parts are about"]
    assert sorted(order, key=page.text.index) == order
    assert "img-src 'self' data:" in page.headers["Content-Security-Policy"]
