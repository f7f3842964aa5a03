"""An instructor's own folder of templates: what is amiss in it, and whether it has changed."""

from collections.abc import Collection, Iterator
from pathlib import Path

import exercises
import templates
from kiai.compose import sections
from kiai.compose.voice import check_syntax
from kiai.spec import Paper
from kiai_engine.messages import did_you_mean


def checked(paper: Paper) -> list[str]:
    """Refuses a section that Jinja cannot read. Returns a note on each name that may be mistyped."""
    return list(_strangers(Path(paper.templates, paper.language), paper)) if paper.templates else []


def _strangers(folder: Path, paper: Paper) -> Iterator[str]:
    ours = {path: _replaced_by(path, folder, paper.language) for path in sorted(folder.glob("**/*.md"))}
    theirs = [pair for path in ours if ours[path] for pair in sections.read([path]).items()]
    inserting = " ".join(section.source for _, section in theirs).replace("'", '"')
    for name, section in theirs:
        check_syntax(section)
        if name not in (known := ours[section.path]) and f'"{name}"' not in inserting:
            yield f"{section.path}:{section.line}: @{name} is no section of kiai.{did_you_mean(name, known)}"
    for path in ours:
        if not ours[path]:
            yield f"{path} is not read; only common/*.md and exercises/ID.md are"


def _replaced_by(path: Path, folder: Path, language: str) -> Collection[str]:
    """The sections that a file in this place can replace."""
    if path.parent == folder / "exercises" and path.stem in exercises.TOPIC_OF:
        return sections.of_exercise(language, path.stem)
    return sections.common(language) if path.parent == folder / "common" else ()


def sources(paper: Paper) -> list[object]:
    """What words and lays out feedback, beyond what is frozen with a sheet. Empty without an own folder."""
    if not paper.templates:
        return []
    common = sections.common(paper.language, paper.templates)
    layouts = sorted(path.name for path in (templates.ROOT / "layout").iterdir())
    words = {name: section.source for name, section in common.items()}
    return [words, *(templates.layout(name, paper.templates) for name in layouts)]


def gone(paper: Paper) -> list[str]:
    """A warning if the folder is no longer where it was."""
    if not paper.templates or Path(paper.templates).is_dir():
        return []
    return [f"{paper.templates} is gone, so feedback has kiai's own words; run `kiai sheet` where it is now"]
