"""`kiai key` and `kiai read`."""

import sys
from pathlib import Path

import click

from kiai.cli.common import FOLDER, JSON, LANGUAGE, TAKES_ANY_TEXT, next_step, print_json, print_table, show


@click.command()
@FOLDER
@click.option("--sheet", "which", metavar="CODE|STUDENT", help="Only this sheet.")
@click.option("--slips", is_flag=True, help="Also show what each known slip would answer.")
@JSON
def key(folder: Path, which: str | None, slips: bool, as_json: bool) -> None:
    """Show the right answers of the sheets in DIR.

    \b
    Examples:
      kiai key week1
      kiai key week9 --sheet s1234567 --slips
    """
    from kiai.store import open_store
    from kiai.workflows.keys import keys
    from kiai.workflows.lookup import find_sheet
    from kiai_engine.rounding import amount

    with open_store(folder) as store:
        sheets = keys(store, which and find_sheet(store, which), with_hints=as_json)
        if as_json:
            print_json(list(sheets))
            return
        versions = {x.code: f", version {x.version}" for x in store.issued() if x.version}
        for sheet in sheets:
            whose = f", for {sheet.student}" if sheet.student else ""
            show(f"Sheet {sheet.sheet}{versions.get(sheet.sheet, '')}{whose}")
            rows = []
            for part in sheet.parts:
                rows.append((part.id, part.exercise, f"{amount(part.points)} pt", part.answer))
                rows += [("", "", "", f"  {slip.answer} if {slip.name}") for slip in part.slips if slips]
            print_table(rows, indent="  ")
    next_step("mark some answers", "grade", folder)


@click.command(context_settings=TAKES_ANY_TEXT)
@click.argument("text")
@click.option(
    "--kind", type=click.Choice(("number", "count", "symbolic")), default="number", show_default=True
)
@click.option("--lang", "language", type=LANGUAGE, default="en", help="The language of the messages.")
@JSON
def read(text: str, kind: str, language: str, as_json: bool) -> None:
    """Show how an answer is read. With -, read one per line.

    \b
    Examples:
      kiai read "1 - 0,459"
      kiai read 1.048.575 --kind count
      kiai read "sum_b P(a|b)P(b)" --kind symbolic
    """
    from grader.answers import read_numeric
    from grader.notes import Unreadable
    from grader.symbolic import alone

    for line in _piped_lines() if text == "-" else [text]:
        try:
            value, shown = (None, alone.shown(line)) if kind == "symbolic" else read_numeric(line, kind)
            print_json({"value": value, "read_as": shown}) if as_json else show(shown)
        except Unreadable as unreadable:
            from kiai.compose.notes import unreadable_line

            message = unreadable_line(unreadable.note, language)
            print_json({"error": message}) if as_json else show(f"unreadable: {message}")
    if not as_json:
        next_step("try it on a sheet", "sheet", "--out", "week1")


def _piped_lines() -> list[str]:
    from kiai.files.text import decode

    text = decode(sys.stdin.buffer.read()).replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n") if text else []
