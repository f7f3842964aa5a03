"""`kiai list`."""

from collections.abc import Iterator

import click

import exercises
from kiai.cli.common import JSON, LANGUAGE, complete_exercise, next_step, print_json, print_table, show


@click.command("list")
@click.argument("names", metavar="[EXERCISE | TOPIC]...", nargs=-1, shell_complete=complete_exercise)
@click.option("--lang", "language", type=LANGUAGE, default="en", help="The language of the titles.")
@JSON
def catalogue(names: tuple[str, ...], language: str, as_json: bool) -> None:
    """Show the catalogue of exercises.

    \b
    Examples:
      kiai list
      kiai list inference     one exercise, with its options
    """
    from kiai.compose.sections import of_exercise
    from kiai.spec import catalogue

    rows = [
        {
            "id": exercise.id,
            "topic": exercises.TOPIC_OF[exercise.id],
            "title": of_exercise(language, exercise.id)["title"].source,
            "minutes": exercise.minutes,
        }
        for exercise in catalogue.named(names)
    ]
    if as_json:
        print_json(rows)
        return
    print_table((row["id"], row["topic"], f"{row['minutes']:>2} min", row["title"]) for row in rows)
    if len(rows) == 1:
        show("")
        print_table(_options(names[0]), indent="  ")
    next_step("make a sheet", "sheet", rows[0]["id"], "--out", "week1")


def _options(name: str) -> Iterator[tuple[str, str]]:
    from kiai.spec import catalogue

    for option_name, option in catalogue.exercise(name).options.items():
        values = [*option.spellings, *["or any other"] * bool(option.within and option.values)]
        yield option_name, ": ".join(filter(None, (option.about, ", ".join(values))))
