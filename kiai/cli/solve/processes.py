"""The commands of `kiai solve` for a grid, a decision process or episodes."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kiai.cli.common import CONVENTIONS
from kiai.cli.solve.files import OUTPUT, contents, deliver, file_argument, together

if TYPE_CHECKING:
    from exercises.working.model import Model
    from kiai.data.source import Note
    from kiai.solve.solved import Solved
    from kiai_engine.exact import Rational
    from kiai_engine.mdp.conventions import Conventions

_LARGEST = 10**9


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
_METHOD = together(
    click.option(
        "--sweeps", type=click.IntRange(min=1), metavar="K", help="Stop after K sweeps of value iteration."
    ),
    click.option(
        "--policy", metavar="uniform|FILE", help="Evaluate this policy, in place of finding the best."
    ),
    CONVENTIONS,
)


@click.command()
@file_argument("GRID")
@_GAMMA
@click.option("--reward", type=_REWARD, default="-0.04", show_default=True, help="Of each free cell.")
@click.option("--noise", type=_SHARE, default="0.2", show_default=True, help="Half of it goes to each side.")
@_METHOD
@click.option("--all-zero", is_flag=True, help="Start the sweeps with 0 in the terminals too.")
@OUTPUT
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

    world = read_grid(*contents(options["file"]), noise)
    deliver(_utilities(Model.of_grid(world, reward, gamma, _conventions(**options)), **options), **options)


@click.command()
@file_argument("PROCESS")
@_GAMMA
@_METHOD
@OUTPUT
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

    process, notes, lines = read_process(*contents(options["file"]), gamma)
    with at_its_row(str(options["file"]), lines):
        solved = _utilities(Model.of_process(process, _conventions(**options)), notes, **options)
    deliver(solved, **options)


@click.command()
@file_argument("EPISODES")
@_GAMMA
@click.option(
    "--alpha", type=_SHARE, help="Also do one pass of TD, Q-learning and SARSA at this learning rate."
)
@click.option("--initial", type=_REWARD, help="What the estimates of that pass start from.  [default: 0]")
@click.option("--actions", metavar="A,B,...", default="", help="A state's actions, tried or not.")
@CONVENTIONS
@OUTPUT
def episodes(
    gamma: "Rational", alpha: "Rational | None", initial: "Rational | None", actions: str, **options: Any
) -> None:
    """Direct estimates, a model and batch TD from EPISODES (CSV, xlsx or ods).

    \b
    The table has a row per step. The actions may be left empty:
      episode,state,action,next,reward
      1,B,east,C,-1
      1,C,exit,x,10
    """
    if (initial is not None or actions) and alpha is None:
        raise click.UsageError("--initial and --actions are about the updates; give --alpha A too")
    from exercises.mdp.options import action_names
    from kiai.data.episodes import read_episodes
    from kiai.data.processes import at_its_row
    from kiai.solve.episodes import Learner, solve_episodes
    from kiai_engine.exact import ZERO

    observed, notes, lines = read_episodes(*contents(options["file"]))
    learner = Learner(gamma, alpha, initial or ZERO, action_names(actions), _conventions(**options))
    with at_its_row(str(options["file"]), lines):
        solved = solve_episodes(observed, learner, notes)
    deliver(solved, **options)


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
        problem = Problem(model, read_policy(*contents(Path(policy)), model.process), notes)
    return solve_sweeps(problem, sweeps, options.get("all_zero", False)) if sweeps else solve_limit(problem)


COMMANDS = (grid, mdp, episodes)
