"""An assignment that a release stored opens, whole, in every later one. Never regenerate these fixtures.

Each has every exercise, two simulated students who make slips, a late submission and some overrides.
"""

import json
import shutil
import sqlite3
from pathlib import Path

import pytest
from click.testing import CliRunner

from kiai.cli import kiai
from kiai.store.migrations import FORMAT_VERSION

FIXTURES = Path(__file__).parents[2] / "fixtures"
# The second student left the open question empty, and that no longer waits for a mark.
NOW = {"open 0": "blank 0"}


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION))
def test_it_gives_the_same_keys_and_marks_and_its_feedback(version, tmp_path, monkeypatch):
    shutil.copytree(FIXTURES / f"version-{version}", tmp_path / "w")
    monkeypatch.chdir(tmp_path)
    expected = json.loads(Path("w/expected.json").read_text(encoding="utf-8"))
    keys, graded = (json.loads(CliRunner().invoke(kiai, f"{x} w --json").stdout) for x in ("key", "grade"))

    assert {x["student"]: [part["answer"] for part in x["parts"]] for x in keys} == expected["keys"]
    for result in graded["results"]:
        parts = [f"{part['slip'] or part['verdict']} {part['points']}" for part in result["parts"]]
        assert [result["score"], *parts] == [NOW.get(x, x) for x in expected["marks"].pop(result["student"])]
        assert "34. Open" in Path(f"w/feedback/{result['student']}.html").read_text(encoding="utf-8")
    assert not expected["marks"]
    doubts = [[x["student"], x["reason"], x["part"]] for item in graded["review"] for x in item["doubts"]]
    assert doubts == [x for x in expected["review"] if x != ["s1000002", "open-question", "34a"]]
    assert graded["changes"] == []
    assert CliRunner().invoke(kiai, "report w").exit_code == 0


def test_a_read_only_store_is_read_and_refuses_changes(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES / "version-1", tmp_path / "w")
    monkeypatch.chdir(tmp_path)
    connect, store = sqlite3.connect, Path("w/assignment.sqlite")
    before = store.read_bytes()

    def read_only(path, **options):  # permissions would not stop an administrator who runs the tests
        return connect(f"file:{path}?mode=ro" if path == store else path, uri=True, **options)

    monkeypatch.setattr(sqlite3, "connect", read_only)
    keys = json.loads(CliRunner().invoke(kiai, "key w --json").stdout)
    expected = json.loads(Path("w/expected.json").read_text(encoding="utf-8"))
    assert {x["student"]: [part["answer"] for part in x["parts"]] for x in keys} == expected["keys"]
    assert "readonly" in CliRunner().invoke(kiai, "override w void 2").stderr
    assert store.read_bytes() == before


def test_fairer_rules_raise_marks_and_each_change_is_listed(tmp_path, monkeypatch):
    """Of two simulated students whom 0.1.0 marked, one misread givens and one wrote two decimals."""
    shutil.copytree(FIXTURES / "version-1-errors", tmp_path / "w")
    monkeypatch.chdir(tmp_path)
    changes = json.loads(CliRunner().invoke(kiai, "grade w --json").stdout)["changes"]

    assert [(x["before"], x["after"], " ".join(part["id"] for part in x["parts"])) for x in changes] == [
        (15, 25.5, "1b 1c 1d 1f 1g 3d 3e"),
        (18.25, 26.5, "1b 1c 1d 1f 1g 2c 2e 3e"),  # 1a has the fewest points, and pays for the rounding
    ]
    assert json.loads(CliRunner().invoke(kiai, "grade w --json").stdout)["changes"] == []
