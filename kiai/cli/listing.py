"""`kiai list`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

import exercises
from kiai.cli.common import (
    JSON,
    LANGUAGE,
    exercise_names,
    next_step,
    print_json,
    print_table,
    show,
)

if TYPE_CHECKING:
    from kiai_engine.exercise import Exercise

_LONGEST = 90
_BANK = "explain"


@click.command("list")
@exercise_names()
@click.option("--lang", "language", type=LANGUAGE, default="en", help="The language of the titles.")
@JSON
def catalogue(names: tuple[str, ...], language: str, as_json: bool) -> None:
    """Show the catalogue of exercises.

    \b
    Examples:
      kiai list
      kiai list inference     one exercise, with its options and its parts
      kiai list explain       the bank of open questions; add a name for its model answer
    """
    if names and names[0].lower() == _BANK:
        _show_bank(names[1:], language, as_json)
        return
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
        _show_one(catalogue.exercise(names[0]), language)
    if not names:
        show("")
        _show_bank((), language, as_json=False)
    next_step("make a sheet", "sheet", rows[0]["id"], "--out", "week1")


def _show_bank(names: tuple[str, ...], language: str, as_json: bool) -> None:
    from kiai.render import text
    from kiai.spec.explanations import listed

    rows = listed(names, language)
    if as_json:
        print_json(rows)
        return
    show('Open questions, for explain = "…" in a spec:')
    print_table((row.id, row.topic, f"{row.points} points", row.title) for row in rows)
    if len(rows) == 1:
        (row,) = rows
        elements = "\n".join(f"- {element.text} ({element.points})" for element in row.elements)
        show("\n" + text.text((row.text, elements)))


def _show_one(exercise: "Exercise[Any]", language: str) -> None:
    kinds = " or ".join(exercise.settings)
    shares = f"It can share a {kinds} with other exercises. " if kinds else ""
    show("")
    print_table(_options(exercise), indent="  ")
    show(f"\n{shares}Its parts, for `ask` in a spec, each with an example:")
    print_table(_parts(exercise, language).items(), indent="  ")


def _parts(exercise: "Exercise[Any]", language: str) -> dict[str, str]:
    from textwrap import shorten

    from kiai.compose.wording import word
    from kiai.render import text
    from kiai.spec import part_names

    prompts: dict[str, str] = {}
    for drawn in part_names.samples(exercise):
        if any(part.name not in prompts for part in drawn.variant.parts):
            for part, words in zip(drawn.variant.parts, word(drawn, language).parts, strict=True):
                prompts.setdefault(
                    part.name, shorten(text.text(words.prompt[:1]), _LONGEST, placeholder=" …")
                )
    return prompts


def _options(exercise: "Exercise[Any]") -> Iterator[tuple[str, str]]:
    for name, option in exercise.options.items():
        values = list(option.spellings)
        if option.within and option.values:
            values.append("or any other")
        yield name, ": ".join(filter(None, (option.about, ", ".join(values))))
