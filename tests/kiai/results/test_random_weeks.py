"""Random weeks of uploads, typed copies, rule changes, overrides and regrades, each played in two orders."""

import random

import pytest

from tests.kiai.course import ANNA, EXERCISES, KIM, NAMES, PAST, PHOTO, TOM, ZOE, Course, brightspace

STUDENTS = (ANNA, TOM, KIM, ZOE)
DEADLINES = {14: PAST, 16: PAST.replace("-14", "-16")}
NOT_RIGHT = ("77", "0..3")


def a_week(course, rng):
    """The steps in no order, and for each student their typed uploads as (day, answers)."""
    steps, sent = [], {}
    for student in STUDENTS:
        right, sent[student] = course.answers(student), []
        for number, day in enumerate(sorted(rng.sample(range(10, 19), rng.randint(1, 3)))):
            parts = rng.sample(sorted(right), rng.randint(3, len(right)))
            answers = {x: rng.choice(NOT_RIGHT) if rng.random() < 0.07 else right[x] for x in parts}
            form = course.form(student, dict.fromkeys(right) | answers)
            place = brightspace(student, f"Nov {day}, 2025 900 AM")
            if student == ZOE and number == 0:
                steps.append(("upload", {place + ".jpg": PHOTO}))
                if rng.random() < 0.3:
                    continue
                steps.append(("copy", form))
            else:
                steps.append(("upload", {place: form}))
            sent[student].append((day, answers))
    steps += [("rules", rng.choice(list(DEADLINES))), ("regrade", None), ("override", ("weigh", "2", "15"))]
    return [*steps, ("override", ("extend", KIM, "2025-11-17 23:59"))], sent


def play(course, steps):
    for kind, what in steps:
        if kind == "rules":
            course.write("spec.toml", DEADLINES[what] + EXERCISES)
        elif kind == "override":
            course.override(*what)
        else:
            files = {"upload": [what], "copy": [course.write("typed.txt", str(what))], "regrade": []}[kind]
            course.grade(*files, "--no-feedback")
    return course.grade("--no-feedback")


@pytest.mark.parametrize("seed", range(6))
def test_a_random_week(tmp_path, seed):
    rng = random.Random(seed)
    course, other = Course(tmp_path / "one", PAST), Course(tmp_path / "other", PAST)
    steps, sent = a_week(course, rng)
    graded, again = (play(x, rng.sample(steps, len(steps))) for x in (course, other))

    def outcome(of):
        return {x: [of.results[x][name] for name in ("score", "sure", "best", "status")] for x in NAMES}

    assert outcome(graded) == outcome(again)
    deadline = next(day for kind, day in steps if kind == "rules")
    for student, uploads in sent.items():
        on_time = [x for day, x in uploads if day <= (17 if student == KIM else deadline)]
        wanted = {part: text for answers in on_time for part, text in answers.items()}
        assert {x["id"]: x["typed"] for x in graded.results[student]["parts"] if x["typed"]} == wanted

    waiting = [item["student"] for item in graded.review]
    assert len(set(waiting)) == len(waiting)
    assert set(waiting) == {x for x, result in graded.results.items() if result["sure"] != result["best"]}
    assert course.gradebook().keys() == graded.scores.keys() - set(waiting)
    course.override("settle", "--all")
    unread = {
        x["student"] for x in graded.review for y in x["doubts"] if y["reason"] in ("photo", "unreadable")
    }
    assert course.gradebook("--accept-pending").keys() == graded.scores.keys() - unread
