"""Template files. A line `@name` or `@name, other` starts a section, which is a small Jinja template.

Under `@family *`, each row `key: text` is the section `family key`.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import templates
from kiai.files.text import decode
from kiai_engine.errors import ExerciseError
from kiai_engine.work import NOT_THE_EXTREME

_START = re.compile(r"^@([a-z][\w ,-]*?\*?) *$", re.MULTILINE)
_ROW = re.compile(r"^([\w-]+):", re.MULTILINE)
_NO_ROW = re.compile(r"^(?![\w-]+:)\S", re.MULTILINE)

_JINJA = re.compile("<[<%#]")

_CONTINUED = re.compile(
    r"""(<<.*?>> | <%.*?%> | <\#.*?\#> | ```.*?```)  # within these, lines stay as they are
    | (?<=[^\s\\]) \n[ ]{2} (?! \s | [-+*][ ] | \d+[.)][ ] | \| | ``` | <%-)""",
    re.DOTALL | re.VERBOSE,
)
"""A line that is indented by two spaces continues the one before it, unless it starts a block."""

_OF_A_LINE = ("ask ", "why ", "slip ", "lecture ")
"""The sections that are found by a name which the author of an exercise chooses."""


class Section(NamedTuple):
    source: str
    path: Path
    line: int
    """The line of its name."""
    starts: int
    """The line on which its source starts."""
    is_static: bool


@cache
def common(language: str, own: str = "") -> dict[str, Section]:
    """Messages, and the sections that several exercises share. Those in an instructor's `own` folder win."""
    if own:
        return common(language) | read(sorted(Path(own, language, "common").glob("*.md")))
    return read([templates.ROOT / "wordless.md"]) | ours(language, *_common_files())


@cache
def of_exercise(language: str, exercise_id: str, file: str = "", own: str = "") -> dict[str, Section]:
    """An exercise's sections, over the common ones. `file` is the code of an instructor's own exercise."""
    if file:
        return _of_own_exercise(language, own, _beside(Path(file), language))
    name = Path("exercises", f"{exercise_id}.md")
    theirs = read([Path(own, language, name)]) if own and Path(own, language, name).is_file() else {}
    return common(language, own) | ours(language, name) | theirs


def ours(language: str, *names: Path | str) -> dict[str, Section]:
    """The sections of these files in a language's folder. It must have each that the English files have."""
    paths = [templates.ROOT / language / name for name in names]
    sections = read(filter(Path.is_file, paths))
    if language != templates.ENGLISH:
        for name, path in zip(names, paths, strict=True):
            if missing := [x for x in ours(templates.ENGLISH, name) if x not in sections]:
                raise ExerciseError(f"{path} has no translation of @{missing[0]}")
    return sections


def _common_files() -> list[Path]:
    english = templates.ROOT / templates.ENGLISH
    return [path.relative_to(english) for path in sorted(english.glob("common/*.md"))]


def _of_own_exercise(language: str, own: str, template: Path) -> dict[str, Section]:
    """An author's sections. Of ours for lines and slips it gets the built-in slips and `@shared files`."""
    theirs = read([template])
    if "title" not in theirs:
        raise ExerciseError(f"{template} has no section @title")
    shared = theirs.get("shared files")
    stems = shared.source.split() if shared else []
    if shared and (unknown := set(stems) - {path.stem for path in _common_files()}):
        raise ExerciseError(f"{shared.path}:{shared.line}: there is no common/{min(unknown)}.md")
    built_in = {f"slip {name}" for name in NOT_THE_EXTREME.values()}
    hidden = {
        section
        for name, section in common(language).items()
        if name.startswith(_OF_A_LINE) and name not in built_in and section.path.stem not in stems
    }
    return {name: x for name, x in common(language, own).items() if x not in hidden} | theirs


def _beside(code: Path, language: str) -> Path:
    """Its template in this language, or else the one that it has."""
    for suffix in (f".{language}.md", ".md", *(f".{other}.md" for other in templates.LANGUAGES)):
        if code.with_suffix(suffix).is_file():
            return code.with_suffix(suffix)
    raise ExerciseError(f"{code} needs its template beside it: {code.with_suffix('.md')}")


def _text_of(path: Path) -> str:
    if path.is_relative_to(templates.ROOT):
        return path.read_text(encoding="utf-8-sig")
    return decode(path.read_bytes()).replace("\r\n", "\n")


def read(paths: Iterable[Path]) -> dict[str, Section]:
    sections: dict[str, Section] = {}
    for path in paths:
        for name, section in _in_file(path):
            if first := sections.get(name):
                raise ExerciseError(f"{path}:{section.line}: @{name} is also at {first.path}:{first.line}")
            sections[name] = section
    return sections


def _in_file(path: Path) -> Iterator[tuple[str, Section]]:
    for names, source, line in _pieces(_text_of(path), _START, 1):
        if names.endswith("*"):
            if stray := _NO_ROW.search(source):
                row = line + source.count("\n", 0, stray.start())
                raise ExerciseError(f"{path}:{row}: under @{names}, write `key: text`, or indent the line")
            for key, text, row in _pieces(source, _ROW, line):
                yield f"{names.rstrip(' *')} {key}", _section(text.lstrip(" "), path, row, starts=row)
        else:
            for name in names.split(", "):
                yield name, _section(source[1:], path, line, starts=line + 1)


def _pieces(text: str, start: re.Pattern[str], line: int) -> Iterator[tuple[str, str, int]]:
    """Each name that `start` finds, with what follows it and its line. The text begins on `line`."""
    preamble, *pieces = start.split(text)
    line += preamble.count("\n")
    for name, source in zip(pieces[::2], pieces[1::2], strict=True):
        yield name, source, line
        line += source.count("\n")


def _section(source: str, path: Path, line: int, starts: int) -> Section:
    is_static = not _JINJA.search(source)
    # A comment holds the line break, so that a mistake is still reported at its own line.
    joint = " " if is_static else " <#\n#>"
    joined = _CONTINUED.sub(lambda match: match[1] or joint, source.rstrip())
    return Section(joined.strip() if is_static else joined, path, line, starts, is_static)
