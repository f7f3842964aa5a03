"""`kiai solve`."""

from collections.abc import Callable
from functools import reduce
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kiai.cli.common import CONVENTIONS, JSON, LANGUAGE, print_json, tell
from kiai.render import FORMATS, render

if TYPE_CHECKING:
    from exercises.working.model import Model
    from kiai.data.examples import Examples
    from kiai.data.source import Note
    from kiai.solve.solved import Solved
    from kiai_engine.exact import Rational
    from kiai_engine.mdp.conventions import Conventions

_Decorator = Callable[[Callable[..., None]], Callable[..., None]]

_LARGEST = 10**9


def _together(*decorators: _Decorator) -> _Decorator:
    return lambda command: reduce(lambda inner, add: add(inner), reversed(decorators), command)


def _file(shown: str) -> _Decorator:
    return click.argument("file", metavar=shown, type=click.Path(path_type=Path))


def _columns(name: str, about: str) -> _Decorator:
    return click.option(name, multiple=True, metavar="COLUMN", help=f"{about} May be given more than once.")


_TABLE = _together(
    _file("TABLE"),
    click.option("--target", metavar="COLUMN", help="The column of the class.  [default: the last]"),
    click.option(
        "--header/--no-header", default=None, help="Whether the first row holds names.  [default: found out]"
    ),
    click.option("--names", metavar="A,B,...", help="Names for all columns, in place of those in the file."),
    _columns("--ignore", "Leave this column out."),
    _columns("--keep", "Use this column, though it looks like row numbers."),
    _columns("--categories", "Take each spelling in this column as a value of its own, numbers too."),
)
_OUTPUT = _together(
    click.option(
        "--format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="[default: by the name after --out, or else txt]",
    ),
    click.option(
        "--out",
        metavar="FILE",
        type=click.Path(path_type=Path),
        help="[default: standard output, except PDF]",
    ),
    click.option("--lang", "language", type=LANGUAGE, default="en", help="The language of the solution."),
    JSON,
)


class _Number(click.ParamType):  # type: ignore[type-arg]
    name = "number"

    def __init__(self, low: int, high: int, places: int) -> None:
        self.low, self.high, self.places = low, high, places

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> "Rational":
        from kiai.data.source import typed_number

        number = typed_number(value)
        if number is None or not self.low <= number <= self.high or number.denominator > 10**self.places:
            wanted = f"a number from {self.low:,} to {self.high:,}, with at most {self.places} decimals"
            self.fail(f"{value} is not {wanted}", param, ctx)
        return number


# Each decimal of the discount and the noise lengthens every fraction of the solution.
_SHARE = _Number(0, 1, places=6)
_REWARD = _Number(-_LARGEST, _LARGEST, places=12)
_GAMMA = click.option("--gamma", type=_SHARE, default="1", show_default=True, help="The discount.")
_METHOD = _together(
    click.option(
        "--sweeps", type=click.IntRange(min=1), metavar="K", help="Stop after K sweeps of value iteration."
    ),
    click.option(
        "--policy", metavar="uniform|FILE", help="Evaluate this policy, in place of finding the best."
    ),
    CONVENTIONS,
)


@click.group()
def solve() -> None:
    """Work out a table, network, grid, process or episodes of your own.

    \b
    Examples:
      kiai solve gain tennis.csv
      kiai solve id3 lenses.arff --out tree.pdf
      kiai solve naive-bayes tennis.csv "Outlook=sunny, Wind=strong"
      kiai solve bayes burglary.bif "P(b|j)"
      kiai solve grid world.txt --gamma 0.9 --sweeps 3
      kiai solve mdp racecar.csv --gamma 0.5
      kiai solve episodes runs.csv --gamma 1 --alpha 0.5
    """


@solve.command()
@_TABLE
@click.option(
    "--measure",
    type=click.Choice(("entropy", "gini"), case_sensitive=False),
    default="entropy",
    show_default=True,
    help="How mixed the classes are.",
)
@_OUTPUT
def gain(measure: str, **options: Any) -> None:
    """The gain and gain ratio of each column of TABLE (CSV, xlsx, ods or ARFF)."""
    from kiai.solve.gain import solve_gain
    from kiai.solve.gini import solve_gini

    _deliver((solve_gini if measure == "gini" else solve_gain)(_examples(**options)), **options)


@solve.command()
@_TABLE
@_OUTPUT
def id3(**options: Any) -> None:
    """The decision tree that ID3 learns from TABLE (CSV, xlsx, ods or ARFF)."""
    from kiai.solve.id3 import solve_id3

    _deliver(solve_id3(_examples(**options)), **options)


@solve.command("version-space")
@_TABLE
@_OUTPUT
def version_space(**options: Any) -> None:
    """The boundaries S and G after each example of TABLE."""
    from kiai.solve.version_space import solve_version_space

    _deliver(solve_version_space(_examples(**options)), **options)


@solve.command("naive-bayes")
@_TABLE
@click.argument("example", nargs=-1)
@click.option(
    "--smoothing",
    type=click.IntRange(0, 1000),
    default=0,
    metavar="K",
    help="Add K to every count of a value.",
)
@_OUTPUT
def naive_bayes(example: tuple[str, ...], smoothing: int, **options: Any) -> None:
    """The estimates of naive Bayes from TABLE, and the class of an EXAMPLE: "Outlook=sunny, Wind=strong"."""
    from kiai.solve.naive_bayes import solve_naive_bayes

    _deliver(solve_naive_bayes(_examples(**options), ", ".join(example), smoothing), **options)


@solve.command()
@_file("NETWORK")
@click.argument("statements", nargs=-1, required=True)
@_OUTPUT
def independence(statements: tuple[str, ...], **options: Any) -> None:
    """Whether the arrows of a NETWORK guarantee STATEMENTS such as "A, B | C": A and B, given C."""
    from kiai.data.networks import read_network
    from kiai.data.queries import read_claims
    from kiai.solve.structure import solve_independence

    network = read_network(*_contents(options["file"]))
    _deliver(solve_independence(network, read_claims(";".join(statements), network)), **options)


@solve.command()
@_file("NETWORK")
@click.argument("query")
@click.option("--order", metavar="A,B,...", default="", help="[default: the smallest product first]")
@_OUTPUT
def elimination(query: str, order: str, **options: Any) -> None:
    """The factors that variable elimination makes for a QUERY on a NETWORK, and their sizes."""
    from kiai.data.networks import read_network
    from kiai.data.queries import read_query, read_variables
    from kiai.solve.structure import solve_elimination

    network = read_network(*_contents(options["file"]))
    _deliver(
        solve_elimination(network, read_query(query, network), read_variables(order, network)), **options
    )


@solve.command()
@_file("NETWORK")
@click.argument("query")
@_OUTPUT
def bayes(query: str, **options: Any) -> None:
    """A QUERY on a NETWORK (BIF, XMLBIF or TOML), or on a joint table.

    \b
    Put the query in quotes:
      "P(b | j, ~m)"
      "P(Disease=TGA | CO2Report=>=7.5)"
      "P(Disease | Age=0-3_days)"
    """
    from kiai.data.networks import read_network
    from kiai.data.queries import read_query
    from kiai.solve.bayes import solve_bayes

    network = read_network(*_contents(options["file"]))
    _deliver(solve_bayes(network, read_query(query, network)), **options)


@solve.command()
@_file("GRID")
@_GAMMA
@click.option("--reward", type=_REWARD, default="-0.04", show_default=True, help="Of each free cell.")
@click.option("--noise", type=_SHARE, default="0.2", show_default=True, help="Half of it goes to each side.")
@_METHOD
@click.option("--all-zero", is_flag=True, help="Start the sweeps with 0 in the terminals too.")
@_OUTPUT
def grid(gamma: "Rational", reward: "Rational", noise: "Rational", **options: Any) -> None:
    """The utilities and the best policy of a GRID world.

    \b
    The file has a row per line, with # for a wall, a number for a terminal,
    and a number in brackets for a free cell with a reward of its own:
      . .    . +1
      . #    . -1
      . (-1) . .
    """
    if options["all_zero"] and not options["sweeps"]:
        raise click.UsageError("--all-zero is about the start of the sweeps; give --sweeps K too")
    from exercises.working.model import Model
    from kiai.data.grids import read_grid

    world = read_grid(*_contents(options["file"]), noise)
    _deliver(_utilities(Model.of_grid(world, reward, gamma, _conventions(**options)), **options), **options)


@solve.command()
@_file("PROCESS")
@_GAMMA
@_METHOD
@_OUTPUT
def mdp(gamma: "Rational", **options: Any) -> None:
    """The utilities and the best policy of a PROCESS (CSV, xlsx or ods).

    \b
    The table has a row per outcome. A state without rows is a terminal:
      state,action,next,probability,reward
      cool,fast,cool,0.5,2
      cool,fast,warm,0.5,2
    """
    from exercises.working.model import Model
    from kiai.data.processes import at_its_row, read_process

    process, notes, name, lines = read_process(*_contents(options["file"]), gamma)
    with at_its_row(name, lines):
        solved = _utilities(Model.of_process(process, _conventions(**options)), notes, **options)
    _deliver(solved, **options)


@solve.command()
@_file("EPISODES")
@_GAMMA
@click.option(
    "--alpha", type=_SHARE, help="Also do one pass of TD, Q-learning and SARSA at this learning rate."
)
@click.option("--initial", type=_REWARD, help="What the estimates of that pass start from.  [default: 0]")
@CONVENTIONS
@_OUTPUT
def episodes(gamma: "Rational", alpha: "Rational | None", initial: "Rational | None", **options: Any) -> None:
    """Direct estimates, a model and batch TD from EPISODES (CSV, xlsx or ods).

    \b
    The table has a row per step. The actions may be left empty:
      episode,state,action,next,reward
      1,B,east,C,-1
      1,C,exit,x,10
    """
    if initial is not None and alpha is None:
        raise click.UsageError("--initial is about the start of the updates; give --alpha A too")
    from kiai.data.episodes import read_episodes
    from kiai.data.processes import at_its_row
    from kiai.solve.episodes import Learner, solve_episodes
    from kiai_engine.exact import ZERO

    observed, notes, name, lines = read_episodes(*_contents(options["file"]))
    with at_its_row(name, lines):
        solved = solve_episodes(
            observed, Learner(gamma, alpha, initial or ZERO, _conventions(**options)), notes
        )
    _deliver(solved, **options)


def _conventions(conventions: str | None, **_: Any) -> "Conventions":
    from kiai_engine.mdp.conventions import PRESETS

    return PRESETS[conventions or "lecture"]


def _utilities(
    model: "Model", notes: "tuple[Note, ...]" = (), *, sweeps: int | None, policy: str | None, **options: Any
) -> "Solved":
    from kiai.data.processes import read_policy
    from kiai.solve.process import Problem, solve_limit, solve_sweeps
    from kiai_engine.mdp.process import uniform_policy

    problem = Problem(model, notes=notes)
    if policy == "uniform":
        problem = Problem(model, uniform_policy(model.process), notes)
    elif policy:
        problem = Problem(model, read_policy(*_contents(Path(policy)), model.process), notes)
    return solve_sweeps(problem, sweeps, options.get("all_zero", False)) if sweeps else solve_limit(problem)


def _contents(file: Path) -> tuple[str, bytes]:
    """Just enough of a file that is too large for the reader to refuse it."""
    from kiai.data.source import MAX_TEXT

    with click.open_file(file, "rb") as opened:
        return str(file), opened.read(MAX_TEXT + 1)


def _examples(file: Path, target: str | None, names: str | None, **options: Any) -> "Examples":
    from kiai.data.examples import ColumnOptions, read_examples

    listed = [name.strip() for name in names.split(",")] if names else []
    layout = ColumnOptions(
        options["header"], listed, options["ignore"], options["keep"], options["categories"]
    )
    return read_examples(*_contents(file), target, layout)


def _deliver(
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
