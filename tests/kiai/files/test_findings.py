import tomllib
from string import Formatter

import pytest

import templates
from kiai.classroom.form import Form
from kiai.classroom.typed_form import read_form
from kiai.files.codec import pack, unpack
from kiai.files.findings import in_language


def blanks(language: str) -> dict[str, set[str]]:
    words = tomllib.loads((templates.ROOT / language / "findings.toml").read_text(encoding="utf-8"))
    return {code: {name for _, name, _, _ in Formatter().parse(x) if name} for code, x in words.items()}


@pytest.mark.parametrize("language", templates.LANGUAGES[1:])
def test_each_finding_is_translated_with_the_same_facts(language: str) -> None:
    assert blanks(language) == blanks(templates.ENGLISH)


def test_a_stored_finding_can_be_said_in_another_language() -> None:
    (problem,) = unpack(pack(read_form("1a: {one}\n1a: 0.6\n")), Form).problems
    assert str(problem.message) == '1a is answered twice: "{one}" on line 1 and "0.6" on line 2; keep one'
    assert in_language(problem.message, "nl").startswith('1a is twee keer beantwoord: "{one}" op regel 1 en')
