"""An instructor's own exercise: one Python file, loaded by its path, with its template beside it."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import templates
from kiai.compose import sections
from kiai_engine.errors import ExerciseError, KiaiError
from kiai_engine.exercise import Exercise, digest
from kiai_engine.freezing import Flaw


@cache
def load(file: str) -> Exercise[Any]:
    """Its folder never joins `sys.path`, where a `grader.py` of its own would hide ours."""
    path = Path(file)
    module = ModuleType(f"kiai_own_{digest(file).hex()[:12]}")
    module.__file__ = file
    source = path.read_bytes()
    sys.modules[module.__name__] = module  # dataclasses look their module up
    with blaming(file):
        exec(compile(source, file, "exec"), module.__dict__)
    exercise = getattr(module, "EXERCISE", None)
    if not isinstance(exercise, Exercise):
        raise ExerciseError(
            f"{file}: it needs a line `EXERCISE = Exercise(...)`; `kiai new` writes an example"
        )
    blamed: Callable[[Any], Any] = blaming(file)
    return replace(exercise, file=file, draw=blamed(exercise.draw), solve=blamed(exercise.solve))


@contextmanager
def blaming(file: str) -> Iterator[None]:
    """Report a failure at the last line of the author's file that was running."""
    try:
        yield
    except Flaw:
        raise
    except Exception as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == file]
        line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else 1
        what = error.msg if isinstance(error, SyntaxError) else error
        kind = "" if isinstance(error, KiaiError) else f"{type(error).__name__}: "
        raise ExerciseError(f"{file}:{line}: {kind}{what}") from error


def create(path: Path, language: str) -> tuple[Path, Path]:
    """A working exercise to start from. Returns its two files."""
    code, words = (path.with_name(f"{path.name.removesuffix('.py')}{suffix}") for suffix in (".py", ".md"))
    if taken := [file for file in (code, words) if file.exists()]:
        raise KiaiError(f"{taken[0]} exists already; choose another name")
    start = templates.ROOT / language / "start.md"
    sections.ours(language, start.name)  # raises if it is not translated
    code.parent.mkdir(parents=True, exist_ok=True)
    source = (templates.ROOT / "start" / "exercise.py.txt").read_text(encoding="utf-8")
    code.write_text(source.replace('"NAME"', repr(code.stem).replace("'", '"')), encoding="utf-8")
    words.write_bytes(start.read_bytes())
    return code, words
