import json
import os
import select
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from kiai.cli import kiai
from kiai.practice import progress, terminal
from kiai.practice.rounds import practice_round
from kiai.spec import Item
from kiai_engine.errors import KiaiError


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(name, str(tmp_path))


@pytest.mark.parametrize("token", ["", "1/#1/0/1/0", "x" * 33, "a\n"])
def test_a_token_cannot_spell_the_stream_of_an_assignment(token):
    with pytest.raises(KiaiError, match="letters and digits"):
        practice_round(Item("gain"), token, "en")


def test_progress_and_the_next_command_stay_in_dutch():
    assert "nog niet geoefend" in CliRunner().invoke(kiai, "practice --progress --lang nl").stderr
    played = CliRunner().invoke(kiai, "practice noisy-or --lang nl", input="!\n!\n")
    assert "ervoor staat:  kiai practice --lang nl --progress" in played.stderr
    shown = CliRunner().invoke(kiai, "practice --lang nl --progress")
    assert "0 van de 2" in shown.stdout
    assert shown.stderr.endswith("kiai practice --lang nl\n")


def test_progress_is_remembered_and_a_damaged_file_is_put_aside():
    CliRunner().invoke(kiai, "practice noisy-or", input="!\n!\n")
    assert CliRunner().invoke(kiai, "practice --progress").stdout.split()[:4] == ["noisy-or", "0", "of", "2"]
    assert "noisy-or, variant" in CliRunner().invoke(kiai, "practice", input=":q\n").stdout
    (progress.folder() / "rounds.json").write_text("{")
    assert progress.load() == []
    assert (progress.folder() / "rounds.damaged").read_text() == "{"


def test_the_tallies_of_version_one_still_count():
    progress.folder().mkdir(parents=True)
    (progress.folder() / "progress.json").write_text(json.dumps({"gain": [False] + [True] * 13}))
    CliRunner().invoke(kiai, "practice noisy-or", input="!\n")
    assert "13 of 14  Time to refresh" in CliRunner().invoke(kiai, "practice --progress").stdout


@pytest.mark.parametrize("more", [[], ["--exam", "10"]])
def test_an_instructors_own_exercise_is_coached_too(more):
    own = str(Path(__file__).parents[3] / "examples" / "routes.py")
    played = CliRunner().invoke(kiai, ["practice", own, *more], input="!\n" * 8)
    assert "Next up: routes" in played.stdout
    assert CliRunner().invoke(kiai, ["practice", own, "--progress"]).stdout.startswith("routes  0 of")


def test_a_mock_exam_ends_in_a_diagnosis_and_counts_no_late_answer(monkeypatch):
    a, b, c, *_ = practice_round(Item("bellman"), "7", "en").variant.parts
    answers = iter([a.mistakes[0].key.answer(), b.key.answer(), c.key.answer()])
    minutes = []

    def prompt(_):
        minutes.append(4)
        return next(answers)

    monkeypatch.setattr(terminal, "prompt", prompt)
    monkeypatch.setattr(terminal, "time", lambda: 60 * sum(minutes))
    said = CliRunner().invoke(kiai, "practice bellman --exam 10 --seed 7").stdout
    assert all(x in said for x in ("Time was up", "Treating a move as certain (once)", "Next up"))
    assert [x.outcomes[:3] for x in progress.load()] == [("missed", "right", "missed")]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_round_through_a_pseudo_terminal():
    import pty

    first, *later = practice_round(Item("bellman"), "7", "nl").variant.parts
    ours, theirs = pty.openpty()
    command = [
        sys.executable,
        "-c",
        "from kiai.cli import main; main()",
        "practice",
        "bellman",
        "--seed",
        "7",
        "--lang",
        "nl",
    ]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:

        def reply_to(typed, ending=b"> "):
            os.write(ours, typed.encode())
            screen = b""
            while not screen.endswith(ending):
                assert select.select([ours], [], [], 60)[0], screen
                screen += os.read(ours, 1 << 16)
            return " ".join(screen.decode().replace("│", "").split())

        try:
            assert "rij / kolom" in reply_to("")
            assert "Niet te lezen" in reply_to("0.1.2\n")
            assert "De stap kan anders uitpakken" in reply_to(f"{first.mistakes[0].key.answer()}\n")
            assert "Hint 1 van" in reply_to("?\n")
            assert "✓" in reply_to(f"{first.key.answer().replace('.', ',')}\n")
            assert "EU(rechts) =" in reply_to("!\n")
            screens = [reply_to(f"{part.key.answer()}\n") for part in later[1:]]
            assert "5 van de 7" in screens[-1]
            assert "bellman, variant" in reply_to("\n")
            reply_to(":q\n", b"--progress\r\n")
            assert process.wait(60) == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)
    assert [(x.exercise, x.outcomes.count("right")) for x in progress.load()] == [("bellman", 5)]
