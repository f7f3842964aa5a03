"""What a sheet says about an instructor's own data."""

import pytest
from click.testing import CliRunner

from kiai.cli import kiai

TEMPERATURES = zip((85, 80, 83, 70, 68, 65, 64, 72, 69, 75), "--+++-+-++", strict=True)
FILES = {
    "days.csv": "Wind,Temp,Play\n" + "".join(f"{'ab'[x % 2]},{x},{play}\n" for x, play in TEMPERATURES),
    "car.csv": "s,a,s',p,r\ncool,slow,cool,1,1\ncool,fast,off,1,5\n",
    "runs.csv": "episode,state,next,reward\n1,A,B,1\n1,B,,2\n",
}


@pytest.fixture
def handout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        (tmp_path / name).write_text(content)

    def run(*items):
        result = CliRunner().invoke(kiai, ["sheet", *items, "--out", "out", "--format", "md"])
        assert result.exit_code == 0, result.output
        return next((tmp_path / "out" / "handout").glob("*.md")).read_text(encoding="utf-8")

    return run


@pytest.mark.parametrize(("exercise_id", "threshold"), [("gain", 84), ("gini", 71)])
def test_a_column_of_numbers_is_split_by_the_measure_of_the_exercise(handout, exercise_id, threshold):
    assert f"the branch Temp ≤ {threshold}." in handout(f"{exercise_id}:table=days.csv:attribute=Temp")


def test_two_files_are_not_said_to_have_one_story(handout):
    assert "The story is that" not in handout("bellman:process=car.csv", "td-update:episodes=runs.csv")


def test_a_story_that_comes_twice_is_told_once(handout):
    assert "The story is that of exercise 1" in handout("bellman:scenario=boat", "td-update:scenario=boat")
