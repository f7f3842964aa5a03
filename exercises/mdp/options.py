"""The options that the exercises on decision processes share."""

import re
from collections.abc import Sequence
from dataclasses import replace

import exercises
from exercises.scenarios.episodes import Observed
from exercises.scenarios.grids import SCENARIOS
from exercises.scenarios.settings import NOISE, conventions_of, data_options, either_file, own_story
from kiai_engine.derivation import ANY, PROBABILITY
from kiai_engine.errors import ModelError
from kiai_engine.exact import ONE, ZERO, Rational
from kiai_engine.exercise import Draw, Option
from kiai_engine.freezing import require
from kiai_engine.mdp.conventions import PRESETS
from kiai_engine.mdp.grid import Cell, Grid

CONVENTIONS = Option(
    "How rewards are counted and written", (), on_request=[PRESETS[name] for name in exercises.CONVENTIONS]
)
# A discount of 1, a rate of a half and a small reward each hide a slip.
GRID_OPTIONS = {
    "scenario": Option("The story", SCENARIOS),
    "gamma": Option.number("The discount factor", "0.7 0.75 0.8 0.9", PROBABILITY, idle_at_zero=True),
    "reward": Option.number(
        "The reward in each non-terminal state", "-0.04 -0.05 -0.06 -0.08 -0.1 -0.12 -0.2", ANY
    ),
    "conventions": CONVENTIONS,
}
ALPHA = Option.number("The learning rate", "0.2 0.25 0.3 0.4 0.6 0.7", PROBABILITY, idle_at_zero=True)
WORLD_OPTIONS = {**GRID_OPTIONS, "noise": NOISE, **data_options("grid")}
PROCESS_OPTIONS = {
    # At 0 there is nothing to solve.
    "gamma": replace(GRID_OPTIONS["gamma"], within=(Rational(1, 100), ONE)),
    "conventions": CONVENTIONS,
    **data_options("process"),
}
TRIAL_OPTIONS = {
    **GRID_OPTIONS,
    **either_file(data_options("grid"), data_options("episodes", "grid", "reward")),
}
LEARNING_OPTIONS = {
    **TRIAL_OPTIONS,
    "alpha": ALPHA,
    "initial": Option("What each estimate starts from, if not 0", (), within=ANY, needs=("episodes",)),
}


def _cell(text: str) -> Cell:
    if not (found := re.fullmatch(r"[(\[ ]*([0-9]{1,4})[,; ]+([0-9]{1,4})[)\] ]*", text)):
        raise ModelError(f"{text!r} is not a cell; write its column and row, as in 3,2")
    return int(found[1]), int(found[2])


def cell_option(about: str, *excludes: str) -> Option:
    return Option(f"{about}, as column,row", (), parse=_cell, excludes=excludes)


def action_names(text: str) -> list[str]:
    return [name for piece in text.split(",") if (name := " ".join(piece.split()))]


Q_OPTIONS = {
    **LEARNING_OPTIONS,
    "cell": cell_option("The cell in which the agent starts", "episodes"),
    "actions": Option("A state's actions, tried or not", (), parse=action_names, needs=("episodes",)),
}


def own_episodes(rng: Draw, learns: bool = False) -> Observed | None:
    """The instructor's episodes, if there are any. An exercise that `learns` has a learning rate."""
    if "episodes" not in rng.pinned:
        return None
    observed = Observed(own_story(rng), rng.pinned["episodes"], rng.option("gamma"), conventions_of(rng))
    if not learns:
        return observed
    initial, actions = rng.option("initial") or ZERO, rng.pinned.get("actions", ())
    return replace(observed, alpha=rng.option("alpha"), initial=initial, actions=actions)


def draw_cell(rng: Draw, grid: Grid, cells: Sequence[Cell]) -> Cell:
    """The pinned cell, or one of these."""
    cell: Cell | None = rng.option("cell")
    if cell is None:
        require(bool(cells))
        return rng.choice(cells)
    if rng.fixed and cell not in grid.free:
        raise ModelError(f"{cell} is not a free cell of this grid; (1, 1) is at the bottom left")
    require(cell in grid.free, "the cell is not a free one")
    return cell
