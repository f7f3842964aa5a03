"""What a slip is called, and what it is, apart from any variant."""

import re
import tomllib
from functools import cache

import templates
from kiai.compose import sections
from kiai.render import text
from kiai.render.document import Passage

_SENTENCE_END = re.compile(r"[.:;](?:\s|$)")


@cache
def mistake_names(language: str) -> dict[str, str]:
    """The short name of each slip that has one, as plain text."""
    return tomllib.loads((templates.ROOT / language / "mistakes.toml").read_text(encoding="utf-8"))


def explanation(slip: str, exercise_id: str, language: str) -> Passage:
    """What the feedback says of a slip. It is empty where that depends on the variant."""
    section = sections.of_exercise(language, exercise_id).get(f"slip {slip}")
    return (section.source,) if section and section.is_static else ()


def mistake_name(slip: str, exercise_id: str, language: str) -> str:
    """A slip without a name of its own goes by the first clause of its explanation."""
    if name := mistake_names(language).get(slip):
        return name
    for explained in explanation(slip, exercise_id, language):
        return _SENTENCE_END.split(text.line(str(explained)))[0]
    return slip.replace("-", " ").capitalize()
