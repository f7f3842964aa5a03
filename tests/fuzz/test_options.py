"""Every exercise with random combinations of its options: a sheet whose key is right, or a clear refusal.

`KIAI_COMBINATIONS=40 pytest tests/fuzz/test_options.py` tries that many for each exercise.
"""

import os
import random
from pathlib import Path

import pytest
from msgspec.structs import replace

import exercises
from grader.ladder import mark
from kiai.documents import sheets
from kiai.render import render
from kiai.spec import Paper, catalogue
from kiai.store.sheet import Sheet
from kiai.workflows.contents import finished
from kiai_engine.errors import ExerciseError, KiaiError, NoVariant
from tests.kiai.cli import test_own_data as own
from tests.kiai.solve import test_published as published

COMBINATIONS = int(os.environ.get("KIAI_COMBINATIONS", "1"))

FILES = own.FILES | {
    "buys.csv": published.BUYS,
    "signs.csv": published.BUYS.replace(",yes\n", ",+\n").replace(",no\n", ",-\n"),
    "cars.csv": published.CARS,
    "enjoy.csv": published.SPORT,
    "degrees.csv": published.TEMPERATURES,
    "student.toml": published.STUDENT,
    "weather.toml": published.WEATHER,
    "arrows.toml": published.TRAFFIC,
    "loop.toml": published.TREASURE,
    "letters.toml": published.BURGLARY.translate(str.maketrans("BEAJM", "PLIZO")),
    "seasons.joint": published.SEASONS,
    "racecar.process": (own.EXAMPLES / "racecar.csv").read_text(encoding="utf-8"),
    "coin.process": "s,a,s',p,r\nin,stay,in,2/3,4\nin,stay,out,1/3,4\nin,quit,out,1,10\n",
    "rooms.episodes": (own.EXAMPLES / "episodes.csv").read_text(encoding="utf-8"),
    "walk.episodes": "episode,state,action,next,reward\n1,A,,B,0\n1,B,,end,0\n2,B,,end,1\n",
    "cliff.txt": ". (-0.5) . .\n. -10 -10 0\n",
    "calm.txt": ". . . +1\n. # . -1\n. . . .\n",
}
SUFFIXES = {
    "table": (".csv",),
    "network": (".bif", ".toml", ".joint"),
    "grid": (".txt",),
    "process": (".process",),
    "episodes": (".episodes",),
}
TEXTS = {
    "story": ["Our *own* story.", "It costs $5."],
    "target": ["1", "2"],
    "ignore": ["1", "2"],
    "categories": ["1"],
    "header": ["true"],
    "attribute": ["age", "A", "Car", "Sky"],
    "example": ["age=>40, student=yes", "A=x"],
    "unseen": ["Wind=calm", "Sky=fog"],
    "query": [
        "P(b|j)",
        "P(j)",
        "P(w|c)",
        "P(c|w)",
        "P(s|w,r)",
        "P(T|e)",
        "P(Grade)",
        "P(sun|winter)",
        "P(r|b)",
    ],
    "order": ["C, S", "A, E", "S, R", "D, C"],
    "statements": ["B, E | A", "S, R; S, R | C, W", "L, B | T'"],
    "policy": ["cool=fast, warm=slow", "in=stay"],
    "actions": ["north, east", "left"],
    "state": ["warm", "in"],
    "cell": ["1,1", "3,2", "2,2"],
    "strengths": ["0.4 0.8 0.9", "1 0.5 0"],
}


def some_value(rng, name, option):
    """None for a kind of option of which this test knows no values."""
    if option.data:
        files = [file for file in FILES if file.endswith(SUFFIXES.get(option.data, ()))]
        return rng.choice(files) if files else None
    values = [*option.spellings, *TEXTS.get(name, ())]
    if option.within:
        values += [str(end) for end in option.within if end is not None] + ["0"]
    return rng.choice(values) if values else None


def some_options(rng, exercise):
    """Mostly options that may stand together, since the others are refused before anything is drawn."""
    chosen = {}
    for name, option in sorted(exercise.options.items(), key=lambda pair: not pair[1].data):
        lacks = option.needs and chosen.keys().isdisjoint(option.needs)
        clashes = any(name in exercise.options[x].excludes or x in option.excludes for x in chosen)
        share = 0.02 if lacks or clashes else 0.6 if option.data else 0.15 if option.needs else 0.4
        if rng.random() < share and (value := some_value(rng, name, option)):
            chosen[name] = value
    return chosen


def issue(exercise_id, options, rng):
    item = catalogue.with_options(catalogue.item(exercise_id), options)
    item = replace(item, final_only=rng.random() < 0.2, by_hand=rng.random() < 0.15)
    paper = Paper((item,), rng.choice(("en", "nl")))
    catalogue.check_paper(paper)
    return paper, finished(paper, item, catalogue.drawer(item)(rng.random()))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("data")
    for name, content in FILES.items():
        Path(path, name).write_text(content, encoding="utf-8")
    return path


@pytest.mark.parametrize("number", range(COMBINATIONS))
@pytest.mark.parametrize("exercise_id", exercises.TOPIC_OF)
def test_options_give_a_sheet_or_a_refusal(exercise_id, number, folder, monkeypatch, record_property):
    monkeypatch.chdir(folder)
    rng = random.Random(f"{exercise_id}/{number}")
    options = some_options(rng, exercises.load(exercise_id))
    try:
        paper, done = issue(exercise_id, options, rng)
    except KiaiError as refusal:
        record_property("refusal", f"{options}: {refusal}")
        check_refusal(refusal)
        return
    variant = done.variant
    assert all(result.credit() == 1 for result in mark(variant, [x.key.answer() for x in variant.parts]))
    contents = paper, Sheet("K7Q2-9XMD", (variant,)), [done.wording]
    for document in sheets.questions(*contents), sheets.solutions(*contents):
        assert render(document, "txt")


@pytest.mark.parametrize(
    "written",
    [
        "model-estimation:episodes=rooms.episodes:gamma=0",
        "policy-iteration:process=coin.process:task=improve",
    ],
)
def test_combinations_that_once_failed(written, folder, monkeypatch):
    monkeypatch.chdir(folder)
    item = catalogue.item(written)
    assert finished(Paper((item,)), item, catalogue.drawer(item)(0)).wording.parts


def check_refusal(refusal):
    """An ExerciseError is a fault in our code or templates, also where an option got the blame."""
    error = refusal
    while error:
        assert isinstance(error, NoVariant) or not isinstance(error, ExerciseError), error
        error = error.__context__
    assert "refused by the exercise" not in str(refusal)
    assert "no usable variant" not in str(refusal) or "change or leave out" in str(refusal)
