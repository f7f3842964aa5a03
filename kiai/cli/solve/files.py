"""The file that a command of `kiai solve` reads, and where its solution goes."""

from functools import reduce
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kiai.cli.common import (
    FORMAT,
    JSON,
    LANGUAGE,
    PATH,
    Decorator,
    print_json,
    tell,
)
from kiai.render import FORMATS, render

if TYPE_CHECKING:
    from kiai.solve.solved import Solved


def together(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, add: add(inner), reversed(decorators), command)


def file_argument(shown: str) -> Decorator:
    return click.argument("file", metavar=shown, type=PATH)


OUTPUT = together(
    click.option("--format", type=FORMAT, help="[default: by the name after --out, or else txt]"),
    click.option("--out", metavar="FILE", type=PATH, help="[default: standard output, except PDF]"),
    click.option("--lang", "language", type=LANGUAGE, default="en", help="The language of the solution."),
    JSON,
)


def contents(file: Path) -> tuple[str, bytes]:
    """Just enough of a file that is too large for the reader to refuse it."""
    from kiai.data.source import MAX_TEXT

    with click.open_file(file, "rb") as opened:
        return str(file), opened.read(MAX_TEXT + 1)


def deliver(
    solved: "Solved", file: Path, format: str | None, out: Path | None, language: str, as_json: bool, **_: Any
) -> None:
    from kiai.solve.solved import note_lines

    suffix = out.suffix.lower().removeprefix(".") if out else ""
    format = format or (suffix if suffix in FORMATS else "txt")
    if not out and format != "pdf" and not as_json:
        click.echo(render(solved.document(language, file.name), format), nl=False)
        return
    notes = note_lines(solved.notes, language)
    for note in notes:
        tell(f"Note: {note}")
    if out or format == "pdf":
        from kiai.workflows.folder import write_whole

        if out is None or out.is_dir():
            out = _unused((out or Path()) / f"{file.stem}-{solved.kind}.{format}")
        elif out.exists() and file.exists() and out.samefile(file):
            raise click.UsageError(f"--out would overwrite {file} itself; give another name")
        write_whole(out, render(solved.document(language, file.name), format))
        tell(f"The worked solution is in {out}")
    if as_json:
        print_json(solved.facts | {"notes": notes})


def _unused(path: Path) -> Path:
    """Nobody chose this name, so a file that has it already stays."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(name for name in names if not name.exists())
