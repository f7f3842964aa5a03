"""`kiai override`."""

import functools
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kiai.cli.common import FOLDER, JSON, next_step, print_json, print_table, tell

if TYPE_CHECKING:
    from kiai.store.records import Override

_SHEET = click.option("--sheet", metavar="CODE|STUDENT", help="The sheet, by its code or by whose it is.")


class _Actions(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:  # noqa: ARG002
        return list(self.commands)


@click.group(cls=_Actions, subcommand_metavar="ACTION ...")
@FOLDER
@click.pass_context
def override(context: click.Context, folder: Path) -> None:
    """Correct marks. Each correction is logged, and survives regrading.

    A FILE is its number in the review list, such as F12, or the end of its path. Students see the reason
    of a mark, an accepted answer and a voided part in their feedback.

    \b
    Examples:
      kiai override week9 mark s1234567 2b 1.5 --reason "right method, copied wrongly"
      kiai override week9 read s1234567 1a "log2(3)"
      kiai override week9 assign F12 s1234567
      kiai override week9 void 3c --reason "the figure was cut off"
      kiai override week9 settle --all
    """
    context.obj = folder


def _action(
    name: str, function: str = "", needs_reason: bool = False
) -> Callable[[Callable[..., Any]], click.Command]:
    """The decorated function gives the arguments for the function of that name in `workflows.correcting`."""

    def decorate(arguments: Callable[..., tuple[Any, ...]]) -> click.Command:
        @override.command(
            name, context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]}
        )
        @click.option("--reason", required=needs_reason, default=None, help="Why; it goes into the log.")
        @functools.wraps(arguments)
        def command(reason: str | None, **given: Any) -> None:
            from kiai.store import change_store
            from kiai.workflows import correcting

            folder = click.get_current_context().obj
            with change_store(folder) as store:
                correction = getattr(correcting, function or name)(store, *arguments(**given))
                logged = correcting.log(store, correction, reason or "", _user())
            tell(f"Override {logged.number}: {_described(logged)}")
            next_step("bring the grades up to date", "grade", folder)

        return command

    return decorate


@_action("mark", "set_mark", needs_reason=True)
@click.argument("student")
@click.argument("part")
@click.argument("points")
def _mark(student: str, part: str, points: str) -> tuple[str, ...]:
    """Give a student's answer so many points."""
    return student, part, points


@_action("read", "read_as")
@click.argument("student")
@click.argument("part")
@click.argument("text")
def _read(student: str, part: str, text: str) -> tuple[str, ...]:
    """Read a student's answer as this text."""
    return student, part, text


@_action("accept")
@click.argument("part")
@click.argument("answer")
@_SHEET
@click.option("--all-sheets", is_flag=True, help="On every sheet.")
def _accept(part: str, answer: str, sheet: str | None, all_sheets: bool) -> tuple[object, ...]:
    """Give full marks for a further answer to a part."""
    return part, answer, sheet, all_sheets


@_action("assign")
@click.argument("file")
@click.argument("student")
@_SHEET
def _assign(file: str, student: str, sheet: str | None) -> tuple[object, ...]:
    """Say whose a stray file is."""
    return file, student, sheet


@_action("use")
@click.argument("file")
def _use(file: str) -> tuple[str]:
    """Make this attempt the one that counts, also if it is late."""
    return (file,)


@_action("void")
@click.argument("part")
def _void(part: str) -> tuple[str]:
    """Take a part (2b) or a whole exercise (2) out, for everyone."""
    return (part,)


@_action("extend")
@click.argument("student")
@click.argument(
    "deadline", type=click.DateTime(("%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M")), metavar="'YYYY-MM-DD HH:MM'"
)
def _extend(student: str, deadline: datetime) -> tuple[object, ...]:
    """Give a student a deadline of their own."""
    return student, deadline


@_action("settle")
@click.argument("items", metavar="[ITEM]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help="All that is on the review list now.")
def _settle(items: tuple[str, ...], everything: bool) -> tuple[object]:
    """Close review items, and let the marks stand as they are."""
    if bool(items) == everything:
        raise click.UsageError("name items from the review list, such as R3FA91C2, or give --all")
    return (items or None,)


@_action("undo")
@click.argument("number", type=int)
def _undo(number: int) -> tuple[int]:
    """Take an override back, by its number in the log."""
    return (number,)


@override.command()
@JSON
@click.pass_obj
def log(folder: Path, as_json: bool) -> None:
    """Show all overrides."""
    from kiai.store import open_store

    with open_store(folder) as store:
        overrides = store.overrides()
    if as_json:
        print_json(overrides)
        return
    print_table((x.number, f"{x.time:%Y-%m-%d %H:%M}", x.by, _described(x), x.reason) for x in overrides)
    next_step("apply them" if overrides else "as there are none, see what needs one", "grade", folder)


def _described(override: "Override") -> str:
    from msgspec.structs import asdict

    correction = override.correction
    facts = {name: value for name, value in asdict(correction).items() if value is not None}
    shown = (
        f"{name} {' '.join(value) if isinstance(value, tuple) else value}" for name, value in facts.items()
    )
    return f"{correction.__struct_config__.tag} ({', '.join(shown)})"


def _user() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return ""
