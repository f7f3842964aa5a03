"""Checking an instructor's own math before a sheet is frozen with it."""

import re
from collections.abc import Iterable
from pathlib import Path

import templates
from kiai.compose.words import Wording
from kiai.render import text
from kiai_engine.errors import ExerciseError, FormulaError

_COMMAND = re.compile(r"\\[a-zA-Z]+")


def check_math(wording: Wording, files: Iterable[str | Path]) -> None:
    """Refuse math that cannot be printed, at the first line of these files that holds it or its command."""
    parts = (passage for part in wording.parts for passage in (part.prompt, part.solution))
    try:
        for passage in (wording.question, *parts, wording.closing, *wording.slips.values()):
            text.text(passage)
    except FormulaError as error:
        paths = [Path(file) for file in dict.fromkeys(files) if file]
        paths.sort(key=lambda path: path.is_relative_to(templates.ROOT))  # the instructor's own come first
        places = (
            f"{path}:{number}"
            for wanted in (error.source, *_COMMAND.findall(error.culprit))
            for path in paths
            for number, line in enumerate(path.read_text(encoding="utf-8", errors="replace").splitlines(), 1)
            if wanted in line
        )
        raise ExerciseError(f"{next(places, paths[0])}: {error}") from None
