"""The practice pages, without a browser."""

import json
from string import ascii_lowercase

import pytest
from click.testing import CliRunner

import exercises
from grader.ladder import mark
from grader.marks import Verdict
from kiai.cli import kiai
from kiai.practice.rounds import practice_round
from kiai.spec import Item
from kiai.web.practice import create_app
from kiai_engine.derivation import EXACT, Evaluation
from kiai_engine.rounding import fixed


@pytest.fixture
def client():
    return create_app().test_client()


def press(client, address, do, **fields):
    return client.post(address, data={"do": do, **fields}, headers={"Accept": "application/json"}).json[
        "parts"
    ]


@pytest.mark.parametrize("exercise", exercises.TOPIC_OF)
def test_every_exercise_takes_its_key(client, exercise):
    variant = practice_round(Item(exercise), "1", "nl").variant
    answers = {
        letter: part.key.answer() for letter, part in zip("abcdefghijklmnop", variant.parts, strict=False)
    }
    page = client.post(f"/nl/{exercise}/1", data={"do": "check", **answers}).text
    assert page.count('class="callout good"') == len(variant.parts)
    assert " style=" not in page


def turns(parts):
    return {f"turn-{letter}": part["turn"] for letter, part in parts.items()}


def test_a_verdict_waits_for_a_check_and_goes_with_its_answer(client):
    assert press(client, "/en/gain/1", "", a="0.4")["a"]["verdict"] == ""
    checked = press(client, "/en/gain/1", "check a", a="0.4")
    assert checked["a"]["outcome"] == "missed"
    assert press(client, "/en/gain/1", "", a="0.41", **turns(checked))["a"]["verdict"] == ""
    assert press(client, "/en/gain/1", "check a", a="0..4")["a"]["outcome"] == ""


def test_a_carried_mistake_costs_one_part_on_the_web_and_in_the_terminal(client, tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    variant = practice_round(Item("gain"), "1", "en").variant
    first = variant.parts[0]
    wrong = first.mistakes[0].key.value
    own = Evaluation(variant.steps, EXACT, {first.key.step: wrong})
    typed = [fixed(own[x.key.step], 4) if x.key.kind == "number" else x.key.answer() for x in variant.parts]
    assert Verdict.FOLLOW_THROUGH in [x.verdict for x in mark(variant, typed)]

    answers = dict(zip(ascii_lowercase, typed, strict=False))
    shown = press(client, "/en/gain/1", "check", **answers, **{"turn-a": '{"solution": true}'})
    assert [part["outcome"] for part in shown.values()] == ["missed"] + ["right"] * len(typed[1:])
    keys = "\n".join([typed[0], "!", *typed[1:], ":q"])
    played = CliRunner().invoke(kiai, "practice gain --seed 1", input=keys)
    assert f"first try: {len(typed) - 1} of {len(typed)}" in played.stdout


def test_hints_come_one_at_a_time_and_run_out(client):
    assert press(client, "/en/gain/1", "hint a")["a"]["help"].count("Hint ") == 1
    assert (
        "no further hint" in press(client, "/en/gain/1", "hint a", **{"turn-a": '{"hints": 99}'})["a"]["help"]
    )
    for odd in ('{"hints": -5}', "x", "[" * 5000):
        assert "Hint 1 of" in press(client, "/en/gain/1", "hint a", **{"turn-a": odd})["a"]["help"]


def test_a_damaged_round_spoils_no_other_and_stays_text(client):
    good = {"exercise": "gain", "token": "1", "outcomes": ["missed", "missed"], "slips": ["<b>", "<b>"]}
    rounds = [None, {**good, "outcomes": []}, {**good, "exercise": "gone"}, {**good, "token": "../x"}, good]
    page = client.post("/en/", data={"rounds": json.dumps(rounds), "tallies": "{"}).text
    assert "0 of 2" in page
    assert "&lt;b&gt;" in page
    assert "<b>" not in page


def test_a_mock_exam_is_marked_without_the_script(client):
    address = client.get("/nl/exam?topic=bayes&minutes=45").location
    assert "Inleveren" in client.get(address).text
    assert "Niet gemaakt" in client.post(address, data={"do": "hand-in"}).text


@pytest.mark.parametrize("ending", [".", ").", ",", "/", "%E2%80%9D", "%20"])
def test_an_address_may_take_punctuation_along(client, ending):
    assert client.get(f"/nl/gain/abc{ending}").location == "/nl/gain/abc"


def test_an_address_that_leads_nowhere_has_a_way_on_in_its_language(client):
    page = client.get("/nl/gain/a-b")
    assert page.status_code == 404
    assert all(x in page.text for x in ('lang="nl"', 'href="/nl/"', 'href="/nl/gain"'))


def test_addresses(client):
    assert client.get("/", headers={"Accept-Language": "nl-NL,en;q=0.5"}).location == "/nl/"
    assert client.get("/en/gain").location != client.get("/en/gain").location
    assert client.get("/en/gain/abc").data == create_app().test_client().get("/en/gain/abc").data
    assert client.get("/en/next?topic=mdp").location == "/en/bellman"
    assert client.get("/nl/gain/abc/solutions.pdf").data.startswith(b"%PDF")
    assert client.get("/health").json == {"status": "ok"}


@pytest.mark.parametrize(
    "address",
    ["/en/gain/1%2F1000001%2F0%2F1%2F0", "/en/gain/a-b", f"/en/gain/{'a' * 33}", "/en/own.py/1", "/fr/"],
)
def test_no_other_stream_or_file_can_be_named(client, address):
    assert client.get(address).status_code == 404
