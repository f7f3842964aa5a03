"""The code and the commands in the docs run, and their links lead somewhere."""

import doctest
import random
import re
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from bench import simulated_class
from kiai.cli import kiai

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_PYTHON = [page for page in PAGES if ">>> " in page.read_text(encoding="utf-8")]


def commands(page):
    """Those after a prompt. The two that wait for a person have tests of their own."""
    return re.findall(r"^\$ kiai (?!serve|practice)(.*)", page.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.mark.parametrize("page", WITH_PYTHON, ids=lambda page: page.name)
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8").replace("\n```", "\n\n```")
    test = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert (failed, attempted > 0) == (0, True)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_commands(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for command in commands(page):
        result = CliRunner().invoke(kiai, command)
        assert result.exit_code == 0, f"kiai {command}\n{result.output}"


def test_the_week_from_sheets_to_grades(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page, rng = (ROOT / "docs" / "week.md").read_text(encoding="utf-8"), random.Random(1)
    everyone = simulated_class.people(20, rng, {"honest": 5, "slipping": 3, "photo": 2})
    Path("export.csv").write_bytes(simulated_class.export(everyone))
    Path("week9.toml").write_text(page.split("```toml")[1].split("```")[0], encoding="utf-8")
    for command in re.findall(r"^kiai (.*)", page, re.MULTILINE):
        if "submissions.zip" in command:
            simulated_class.hand_in(Path("week9"), everyone, Path("submissions.zip"), rng)
        result = CliRunner().invoke(kiai, command)
        assert result.exit_code == 0, f"kiai {command}\n{result.output}"
    assert all(Path("week9", name).is_file() for name in ("report.html", "gradebook.csv"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`!\[[^`\n]*`", "", page.read_text(encoding="utf-8"))  # a picture's syntax is no link
    for target, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", prose):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
