"""Checking an instructor's own math before a sheet is frozen with it."""

import re
from collections.abc import Iterable
from pathlib import Path

from kiai.compose.words import Wording
from kiai.render import text
from kiai_engine.errors import ExerciseError


def check_math(wording: Wording, files: Iterable[str | Path]) -> None:
    """Raises ExerciseError, at the first line of these files that holds the command at fault."""
    parts = (passage for part in wording.parts for passage in (part.prompt, part.solution))
    try:
        for passage in (wording.question, *parts, wording.closing, *wording.slips.values()):
            text.text(passage)
    except ExerciseError as error:
        paths = [Path(file) for file in dict.fromkeys(files) if file]
        command = re.search(r"\\[a-zA-Z]+", str(error))
        places = (
            f"{path}:{number}"
            for path in paths
            for number, line in enumerate(path.read_text(encoding="utf-8", errors="replace").splitlines(), 1)
            if command and command[0] in line
        )
        raise ExerciseError(f"{next(places, paths[0])}: {error}") from None
