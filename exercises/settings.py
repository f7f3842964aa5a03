"""Each kind of setting as a long question has it: its options, and how it is drawn without an exercise.

An option that is a number holds for the whole question. It is drawn once, and handed to every part.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from exercises.mdp.options import GRID_OPTIONS, PROCESS_OPTIONS
from exercises.scenarios import grids, loops, networks, processes, tables
from exercises.scenarios.settings import (
    NOISE,
    GridSetting,
    ProcessSetting,
    any_table,
    data_options,
    take_grid,
    take_network,
    take_process,
)
from exercises.working.model import Model
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.mdp.conventions import LECTURE


def model_of(setting: object, numbers: Mapping[str, Any]) -> Model | None:
    """A grid or process with the rewards, discount and conventions of its question."""
    conventions = numbers.get("conventions", LECTURE)
    if isinstance(setting, GridSetting):
        return Model.of_grid(setting.grid, numbers["reward"], numbers["gamma"], conventions)
    return Model.of_process(setting.process, conventions) if isinstance(setting, ProcessSetting) else None


def _kind(
    kind: str, take: Callable[[Draw, Any], Any], scenarios: Sequence[Any], options: Mapping[str, Option]
) -> Exercise[Any]:
    story = Option.text("Your own words above it", *filter(options.__contains__, [kind]), "scenario")
    every = {**options, "scenario": Option("The story", scenarios), "story": story}
    return _asking_nothing(lambda rng: take(rng, rng.option("scenario")), every)


def _asking_nothing(draw: Callable[[Draw], Any], options: Mapping[str, Option]) -> Exercise[Any]:
    return Exercise("the setting", 0, draw, lambda *_: None, options)


# The noise is part of the grid, and is drawn with it.
_GRID = {**data_options("grid"), **GRID_OPTIONS, "noise": replace(NOISE, values=())}

SETTINGS: Mapping[str, Exercise[Any]] = {
    "table": _kind("table", any_table, tables.SCENARIOS, data_options("table")),
    "network": _kind("network", take_network, (*networks.SCENARIOS, *loops.LARGE), data_options("network")),
    "grid": _kind("grid", take_grid, grids.SCENARIOS, _GRID),
    "process": _kind("process", take_process, processes.SCENARIOS, PROCESS_OPTIONS),
}
NO_SETTING = _asking_nothing(lambda _: None, {"story": Option.text("Your own words above the parts")})
"""The setting of a long question with only open parts, or with one exercise that needs none."""
