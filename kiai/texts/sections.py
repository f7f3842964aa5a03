"""Template files. A line `@name` starts a section, and each section is a small Jinja template."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import templates
from kiai_engine.errors import ExerciseError

_START = re.compile(r"^@([a-z][\w -]*?) *$", re.MULTILINE)

_JINJA = re.compile("<[<%#]")


class Section(NamedTuple):
    source: str
    path: Path
    line: int
    """The line of its `@name`."""
    is_static: bool


@cache
def common(language: str) -> dict[str, Section]:
    """Messages, and the sections that several exercises share."""
    return read(sorted((templates.ROOT / language / "common").glob("*.md")))


@cache
def of_exercise(language: str, exercise_id: str) -> dict[str, Section]:
    """An exercise's own sections, over the common ones."""
    return common(language) | read([templates.ROOT / language / "exercises" / f"{exercise_id}.md"])


def read(paths: Iterable[Path]) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    for path in paths:
        preamble, *pieces = _START.split(path.read_text(encoding="utf-8"))
        line = preamble.count("\n") + 1
        for name, source in zip(pieces[::2], pieces[1::2], strict=True):
            if name in sections:
                first = sections[name]
                raise ExerciseError(f"{path}:{line}: @{name} is also at {first.path}:{first.line}")
            is_static = not _JINJA.search(source)
            sections[name] = Section(
                source.strip() if is_static else source[1:].rstrip(), path, line, is_static
            )
            line += source.count("\n")
    return sections
