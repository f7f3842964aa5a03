"""The commands of `kiai solve` for a table of examples."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kiai.cli.common import Decorator
from kiai.cli.solve.files import OUTPUT, contents, deliver, file_argument, together

if TYPE_CHECKING:
    from kiai.data.examples import Examples


def _columns(name: str, about: str) -> Decorator:
    return click.option(name, multiple=True, metavar="COLUMN", help=f"{about} May be given more than once.")


_TABLE = together(
    file_argument("TABLE"),
    click.option("--target", metavar="COLUMN", help="The column of the class.  [default: the last]"),
    click.option(
        "--header/--no-header", default=None, help="Whether the first row holds names.  [default: found out]"
    ),
    click.option("--names", metavar="A,B,...", help="Names for all columns, in place of those in the file."),
    _columns("--ignore", "Leave this column out."),
    _columns("--keep", "Use this column, though it looks like row numbers."),
    _columns("--categories", "Take each spelling in this column as a value of its own, numbers too."),
)


@click.command()
@_TABLE
@click.option(
    "--measure",
    type=click.Choice(("entropy", "gini"), case_sensitive=False),
    default="entropy",
    show_default=True,
    help="How mixed the classes are.",
)
@OUTPUT
def gain(measure: str, **options: Any) -> None:
    """The gain and gain ratio of each column of TABLE (CSV, xlsx, ods or ARFF)."""
    from kiai.solve.gain import solve_gain
    from kiai.solve.gini import solve_gini

    deliver((solve_gini if measure == "gini" else solve_gain)(_examples(**options)), **options)


@click.command()
@_TABLE
@OUTPUT
def id3(**options: Any) -> None:
    """The decision tree that ID3 learns from TABLE (CSV, xlsx, ods or ARFF)."""
    from kiai.solve.id3 import solve_id3

    deliver(solve_id3(_examples(**options)), **options)


@click.command("version-space")
@_TABLE
@OUTPUT
def version_space(**options: Any) -> None:
    """The boundaries S and G after each example of TABLE."""
    from kiai.solve.version_space import solve_version_space

    deliver(solve_version_space(_examples(**options)), **options)


@click.command("naive-bayes")
@_TABLE
@click.argument("example", nargs=-1)
@click.option(
    "--smoothing",
    type=click.IntRange(0, 1000),
    default=0,
    metavar="K",
    help="Add K to every count of a value.",
)
@OUTPUT
def naive_bayes(example: tuple[str, ...], smoothing: int, **options: Any) -> None:
    """The estimates of naive Bayes from TABLE, and the class of an EXAMPLE: "Outlook=sunny, Wind=strong"."""
    from kiai.solve.naive_bayes import solve_naive_bayes

    deliver(solve_naive_bayes(_examples(**options), ", ".join(example), smoothing), **options)


def _examples(file: Path, target: str | None, names: str | None, **options: Any) -> "Examples":
    from kiai.data.examples import ColumnOptions, read_examples

    listed = [name.strip() for name in names.split(",")] if names else []
    layout = ColumnOptions(
        options["header"], listed, options["ignore"], options["keep"], options["categories"]
    )
    return read_examples(*contents(file), target, layout)


COMMANDS = (gain, id3, version_space, naive_bayes)
