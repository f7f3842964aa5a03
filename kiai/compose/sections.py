"""Template files. A line `@name` starts a section, and each section is a small Jinja template."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import templates
from kiai.files.text import decode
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
def common(language: str, own: str = "") -> dict[str, Section]:
    """Messages, and the sections that several exercises share. Those in an instructor's `own` folder win."""
    if own:
        return common(language) | read(sorted(Path(own, language, "common").glob("*.md")))
    return read(sorted((templates.ROOT / language / "common").glob("*.md")))


@cache
def of_exercise(language: str, exercise_id: str, file: str = "", own: str = "") -> dict[str, Section]:
    """An exercise's sections, over the common ones. `file` is the code of an instructor's own exercise."""
    if file:
        return common(language, own) | read([_beside(Path(file), language)])
    name = Path(language, "exercises", f"{exercise_id}.md")
    theirs = read([own / name]) if own and (own / name).is_file() else {}
    return common(language, own) | read([templates.ROOT / name]) | theirs


def _beside(code: Path, language: str) -> Path:
    """Its template in this language, or else the one that it has."""
    for suffix in (f".{language}.md", ".md", *(f".{other}.md" for other in templates.LANGUAGES)):
        if code.with_suffix(suffix).is_file():
            return code.with_suffix(suffix)
    raise ExerciseError(f"{code} needs its template beside it: {code.with_suffix('.md')}")


def _text_of(path: Path) -> str:
    if path.is_relative_to(templates.ROOT):
        return path.read_text(encoding="utf-8")
    return decode(path.read_bytes()).replace("\r\n", "\n")


def read(paths: Iterable[Path]) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    for path in paths:
        preamble, *pieces = _START.split(_text_of(path))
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
