"""`kiai new`."""

from pathlib import Path

import click

from kiai.cli.common import (
    LANGUAGE,
    PATH,
    language_option,
    next_step,
    tell,
)


@click.command()
@click.argument("name", type=PATH)
@click.option("--lang", "language", type=LANGUAGE, default="en", show_default=True, help="Of the template.")
def new(name: Path, language: str) -> None:
    """Start an exercise of your own: NAME.py and its template NAME.md.

    `sheet`, `audit` and `export` take the path of the Python file, and so does `id` in a spec.

    \b
    Example:
      kiai new routes --lang nl
    """
    from kiai.spec.own_exercise import create

    code, words = create(name, language)
    tell(f"Wrote {code} and {words}. They work as they are; change them into your own.")
    next_step("see it", "sheet", code, "--out", "trial", *language_option(language))
