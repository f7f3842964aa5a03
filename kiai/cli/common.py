"""The arguments and the ways of printing that commands share."""

import re
import shlex
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

import exercises
from kiai.render import FORMATS
from kiai_engine.errors import KiaiError
from templates import LANGUAGES

if TYPE_CHECKING:
    from kiai.spec import Paper
    from kiai.workflows.workers import Workers

T = TypeVar("T")
Decorator = Callable[[Callable[..., None]], Callable[..., None]]

PATH = click.Path(path_type=Path)
FORMAT = click.Choice(FORMATS, case_sensitive=False)
FOLDER = click.argument("folder", metavar="DIR", type=PATH)
FINAL_ONLY = click.option("--final-only", is_flag=True, help="Ask only the final answers, without the steps.")
JSON = click.option(
    "--json", "as_json", is_flag=True, help="Print JSON, and nothing else, on standard output."
)
LANGUAGE = click.Choice(LANGUAGES, case_sensitive=False)
CONVENTIONS = click.option(
    "--conventions",
    type=click.Choice(exercises.CONVENTIONS, case_sensitive=False),
    help="How decision processes count and write their rewards.  [default: lecture]",
)
TAKES_ANY_TEXT = {"ignore_unknown_options": True, "help_option_names": ["--help"]}
"""The settings of a command whose argument may start with a minus."""

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class InOrder(click.Group):
    """Its help lists the commands as they were added."""

    def list_commands(self, ctx: click.Context) -> list[str]:  # noqa: ARG002
        return list(self.commands)


def exercise_names(shown: str = "[EXERCISE | TOPIC]...") -> Decorator:
    return click.argument("names", metavar=shown, nargs=-1, shell_complete=_complete_exercise)


def _complete_exercise(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return [name for name in (*exercises.TOPICS, *exercises.TOPIC_OF) if name.startswith(typed)]


def with_flags(
    paper: "Paper", language: str | None, conventions: str | None, final_only: bool, by_hand: bool = False
) -> "Paper":
    """What the command line asks for, on top of a spec or of named exercises."""
    from msgspec.structs import replace

    from kiai.spec.catalogue import with_conventions

    items = tuple(
        replace(item, final_only=item.final_only or final_only, by_hand=item.by_hand or by_hand)
        for item in (with_conventions(item, conventions) for item in paper.items)
    )
    return replace(paper, items=items, language=language or paper.language)


def show(text: str, err: bool = False) -> None:
    """What a student typed cannot steer the terminal."""
    click.echo(_CONTROL.sub("�", text), err=err)


def tell(message: str) -> None:
    show(message, err=True)


def tell_notes(notes: Iterable[str]) -> None:
    for note in notes:
        tell(f"Note: {note}.")


def next_step(what: str, *command: object) -> None:
    suggest(f"Next, {what}", *command)


def suggest(lead: str, *command: object) -> None:
    tell(f"{lead}:  {shlex.join(['kiai', *map(str, command)])}")


def language_option(language: str) -> tuple[str, ...]:
    """What a suggested command needs to stay in this language."""
    return () if language == "en" else ("--lang", language)


def print_json(value: object) -> None:
    import msgspec

    click.echo(msgspec.json.encode(value, enc_hook=_json_number))


def _json_number(value: Any) -> int | float:
    if abs(value) > sys.float_info.max:
        raise KiaiError("a number here is too large to be written as JSON; choose smaller values")
    return int(value) if value.denominator == 1 else float(value)


def print_table(rows: Iterable[Sequence[object]], indent: str = "") -> None:
    cells = [[str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    if cells:
        show("\n".join(indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in cells))


def workers() -> "Workers":
    from kiai.workflows.workers import Workers, all_cores

    return Workers(all_cores(), progress if sys.stderr.isatty() else None)


def progress(results: Iterable[T], doing: str, total: int) -> Iterable[T]:
    with click.progressbar(results, total, doing.ljust(8), show_pos=True, file=sys.stderr) as bar:
        yield from bar
