import os
import random
import select
import subprocess
import sys

import pytest
from click.testing import CliRunner

import exercises
from kiai.cli import kiai
from kiai.practice import progress
from kiai.practice.rounds import hints, practice_round, weakest
from kiai.render import text
from kiai.render.document import Equation
from kiai.spec import Item
from kiai_engine.errors import KiaiError


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path, monkeypatch):
    for name in ("XDG_CONFIG_HOME", "APPDATA", "HOME"):
        monkeypatch.setenv(name, str(tmp_path))


def test_hints_give_the_rule_and_then_the_numbers():
    variant, wording = practice_round(Item("bellman"), "1", "en")
    rule, numbers = (text.text(hint) for hint in hints(wording.parts[-1]))
    assert "R(s) + γ · EU" in rule
    assert "R(s)" not in numbers
    assert variant.parts[-1].key.answer().lstrip("-") not in rule + numbers


@pytest.mark.parametrize("exercise_id", exercises.TOPIC_OF)
def test_no_hint_holds_the_result(exercise_id):
    for token in "123":
        for words in practice_round(Item(exercise_id), token, "en").wording.parts:
            given = [block for hint in hints(words) for block in hint]
            assert words.solution[-1] not in given
            assert not any(r"\mathbf" in side for x in given if isinstance(x, Equation) for side in x.sides)


@pytest.mark.parametrize("token", ["", "1/#1/0/1/0", "x" * 33, "a\n"])
def test_a_token_cannot_spell_the_stream_of_an_assignment(token):
    with pytest.raises(KiaiError, match="letters and digits"):
        practice_round(Item("gain"), token, "en")


def test_what_goes_wrong_most_comes_first_and_then_what_is_new():
    among = ["good", "bad", "new"]
    assert weakest({"good": (9, 10), "bad": (2, 6)}, among, random.Random(1)) == "bad"
    assert weakest({"good": (9, 10), "bad": (20, 24)}, among, random.Random(1)) == "new"


def test_progress_and_the_next_command_stay_in_dutch():
    assert "nog niet geoefend" in CliRunner().invoke(kiai, "practice --progress --lang nl").stderr
    played = CliRunner().invoke(kiai, "practice noisy-or --lang nl", input="!\n!\n")
    assert "ervoor staat:  kiai practice --lang nl --progress" in played.stderr
    shown = CliRunner().invoke(kiai, "practice --lang nl --progress")
    assert "0 van de 2" in shown.stdout
    assert shown.stderr.endswith("kiai practice --lang nl\n")


def test_progress_is_remembered_and_a_damaged_file_is_put_aside():
    CliRunner().invoke(kiai, "practice noisy-or", input="!\n!\n")
    assert CliRunner().invoke(kiai, "practice --progress").stdout.split() == ["noisy-or", "0", "of", "2"]
    assert "noisy-or, variant" in CliRunner().invoke(kiai, "practice", input=":q\n").stdout
    progress.progress_file().write_text("{")
    assert progress.tallies(progress.progress_file()) == {}
    assert progress.progress_file().with_suffix(".damaged").read_text() == "{"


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
            assert "· U(" in reply_to("?\n")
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
    assert progress.tallies(progress.progress_file()) == {"bellman": (5, 7)}
