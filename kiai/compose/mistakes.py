"""What a slip is called, and what it is, apart from any variant."""

import tomllib
from functools import cache

import templates
from kiai.compose import sections
from kiai.render.document import Passage
from kiai_engine.errors import ExerciseError
from kiai_engine.exercise.joining import unnumbered


@cache
def mistake_names(language: str) -> dict[str, str]:
    """The short name of each slip in the catalogue, as plain text."""
    path = templates.ROOT / language / "mistakes.toml"
    names: dict[str, str] = tomllib.loads(path.read_text(encoding="utf-8"))
    if language != templates.ENGLISH and (missing := mistake_names(templates.ENGLISH).keys() - names):
        raise ExerciseError(f"{path} has no translation of {min(missing)}")
    return names


def catalogued(slip: str) -> str:
    """The id under which the catalogue knows a slip that a long question has numbered. Others stay."""
    stem = unnumbered(slip)
    return stem if stem in mistake_names(templates.ENGLISH) else slip


def explanation(slip: str, exercise_id: str, language: str) -> Passage:
    """What the feedback says of a slip. It is empty where that depends on the variant."""
    section = sections.of_exercise(language, exercise_id).get(f"slip {slip}")
    return (section.source,) if section and section.is_static else ()


def mistake_name(slip: str, language: str) -> str:
    """A slip of an instructor's own exercise goes by its id."""
    return mistake_names(language).get(slip) or slip.replace("-", " ").capitalize()
