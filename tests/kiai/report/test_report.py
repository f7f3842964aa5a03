import json
import random
import re
import statistics

import numpy as np
import pytest

from kiai.compose.mistakes import mistake_name
from kiai.report import page
from kiai.report.facts import alpha, correlation
from kiai.store import open_store
from tests.kiai.course import ANNA, EXERCISES, OPEN, Course

IDS = [f"s20000{n:02}" for n in range(16)]
CLASS_LIST = "id,name\n" + "".join(f"{id},<b>{id}</b> $x\n" for id in IDS)
FOUR = EXERCISES + '[[exercise]]\nid = "gain"\n[[exercise]]\nid = "noisy-or"\n'


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path, class_list=CLASS_LIST, exercises=FOUR)


def hand_in(course, changes):
    graded = course.grade({f"{x}.txt": course.form(x, changes.get(x)) for x in IDS}, "--no-feedback")
    return graded, json.loads(course.run("report", "--json").stdout)


def copied(course, copier, source, exercises="1234"):
    theirs = course.answers(source)
    return {x: theirs.get(x, "") for x in course.answers(copier) if x[0] in exercises}


def test_alpha_is_what_the_covariances_give():
    points = np.random.default_rng(1).normal(size=(40, 4)) + np.arange(40)[:, None] / 20
    covariances = np.cov(points.T)
    between = (covariances.sum() - covariances.trace()) / 12
    assert alpha(points) == pytest.approx(16 * between / covariances.sum())
    assert alpha(points[:9]) is alpha(points[:, :1]) is alpha(np.ones((40, 4))) is None
    assert correlation(points[:, 0], np.ones(40)) is None


def test_parts_are_pooled_by_name_and_held_against_the_other_exercises(course):
    rng = random.Random(1)
    blanks = {x: {id: "" for id in course.answers(x) if rng.random() < n / 20} for n, x in enumerate(IDS)}
    graded, report = hand_in(course, blanks)
    shares, rests = [], []
    with open_store(course.folder) as store:
        for student in IDS:
            ids = [
                id
                for id, _, x in store.sheet(course.code(student)).parts()
                if (id[0], x.name) == ("2", "update")
            ]
            parts = [graded.part(student, id) for id in ids]
            shares.append(sum(x["points"] for x in parts) / sum(x["max"] for x in parts))
            rests.append(sum(x["points"] for x in graded.results[student]["parts"] if x["id"][0] != "2"))
    (pooled,) = (x for x in report["parts"] if (x["number"], x["name"]) == (2, "update"))
    assert len(pooled["ids"]) > 1
    assert pooled["score"] == pytest.approx(statistics.mean(shares))
    assert pooled["discrimination"] == pytest.approx(statistics.correlation(shares, rests))
    assert report["grades"] == sorted(graded.scores.values())


def test_the_commonest_slip_comes_first_in_words(course):
    def slipped(student):
        slips = course.sheets[student]["parts"][5]["slips"]
        return {"1f": next(x["answer"] for x in slips if x["name"] == "no-reward"), "1g": ""}

    _, report = hand_in(course, {x: slipped(x) for x in IDS[:4]})
    assert [(x["number"], x["name"], x["students"]) for x in report["slips"]] == [(1, "no-reward", 4)]
    with open_store(course.folder) as store:
        (explanation,) = store.wordings(course.code(IDS[0]))[0].slips["no-reward"]
    text = course.files()["report.html"].decode()
    assert "4 students (25%)" in text
    assert mistake_name("no-reward", "en") in text
    assert max(re.split(r"[^\w ]", explanation), key=len) in text


def test_copiers_are_flagged_with_the_evidence_and_keep_their_marks(course):
    whole, part, source = IDS[:3]
    graded, report = hand_in(
        course, {whole: copied(course, whole, source), part: copied(course, part, IDS[3], "123")}
    )
    flags = {flag["student"]: flag for flag in report["copying"]}
    assert {student: flag["owner"] for student, flag in flags.items()} == {whole: source, part: IDS[3]}
    assert len(flags[whole]["matches"]) > 10
    for match in flags[whole]["matches"]:
        assert match["typed"] == course.answers(source)[match["part"]]
        assert match["own_key"] == course.answers(whole)[match["part"]]
    assert course.grade("--no-feedback").json == graded.json | {"changes": []}


def test_one_exercise_of_another_sheet_is_too_little(course):
    assert hand_in(course, {IDS[0]: copied(course, IDS[0], IDS[1], "1")})[1]["copying"] == []


def test_where_every_answer_is_right_on_some_sheet_two_exercises_prove_little(course):
    mixed = {
        student: copied(course, student, IDS[n - 1], "12")
        | copied(course, student, IDS[n - 2], "3")
        | copied(course, student, IDS[n - 3], "4")
        for n, student in enumerate(IDS)
    }
    assert hand_in(course, mixed)[1]["copying"] == []


def test_the_page_is_offline_fit_for_a_strict_policy_and_keeps_names_text(course):
    hand_in(course, {IDS[0]: copied(course, IDS[0], IDS[1])})
    with open_store(course.folder) as store:
        text = page(store)
    assert text == course.files()["report.html"].decode()
    assert text.count("<svg") == 2
    assert not re.search(r"<script|<link|<b>| style=| src=| href=| on\w+=|url\(", text)
    assert f"&lt;b&gt;{IDS[1]}&lt;/b&gt; $x" in text


@pytest.mark.parametrize("language", ["en", "nl"])
def test_a_report_on_nobody_and_on_one_student(tmp_path, language):
    course = Course(tmp_path, exercises=f'language = "{language}"\n' + EXERCISES + OPEN)
    assert "0 students" in course.run("report").stderr
    course.grade({"a.txt": course.form(ANNA, {"3a": "Because."})})
    report = json.loads(course.run("report", "--json").stdout)
    assert (report["grades"], report["reliability"], report["pending"]) == ([20], None, 1)
    assert {part["number"] for part in report["parts"]} == {1, 2}
    assert f'lang="{language}"' in course.files()["report.html"].decode()
