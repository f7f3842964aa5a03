"""A setting is a table, network, grid or process, with its story. An exercise takes it from here.

It has three sources, in this order: the long question that the exercise stands in, the instructor's file,
and a draw. A setting that does not suit an exercise raises ModelError, with the reason.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

from exercises.scenarios.base import Scenario
from exercises.scenarios.grids import NOISES, draw_grid, grid_scenario
from exercises.scenarios.networks import NetworkScenario, draw_network
from exercises.scenarios.own_networks import check_tables, lettered, with_drawn_numbers
from exercises.scenarios.processes import OWN, ProcessScenario, draw_process
from exercises.scenarios.tables import DrawableScenario, TableScenario, draw_table, table_scenario
from kiai_engine.bayes.network import BOOLEAN, Network
from kiai_engine.derivation import PROBABILITY
from kiai_engine.errors import ModelError
from kiai_engine.exercise import DataKind, Draw, Option
from kiai_engine.learning.table import Table
from kiai_engine.mdp.conventions import LECTURE, Conventions
from kiai_engine.mdp.grid import Grid
from kiai_engine.mdp.process import Process

S = TypeVar("S", bound=Scenario)
T = TypeVar("T")

NOISE = Option("The probability that a move goes astray", NOISES, within=PROBABILITY, steady=False)


class TableSetting(NamedTuple):
    scenario: TableScenario
    table: Table


class GridSetting(NamedTuple):
    scenario: Scenario
    grid: Grid


class ProcessSetting(NamedTuple):
    scenario: ProcessScenario
    process: Process[str]


@dataclass
class NetworkSetting:
    """Its numbers are drawn when an exercise first needs them."""

    scenario: NetworkScenario
    states: Mapping[str, tuple[str, ...]]
    _numbers: Callable[[], Network]
    has_tables: bool = False
    """Whether an exercise has needed its numbers, so that the sheet has to print them."""

    @property
    def many_valued(self) -> dict[str, int]:
        """The number of states of each variable that has more than two."""
        return {name: len(states) for name, states in self.states.items() if len(states) > 2}

    @cached_property
    def network(self) -> Network:
        self.has_tables = True
        check_tables(self.numbered)
        return self.numbered

    @property
    def numbered(self) -> Network:
        """The network, for an exercise that needs its numbers and prints them in its own way."""
        if not self.unprinted.has_numbers:
            raise ModelError("it has no probabilities; give them, or give the option numbers = drawn")
        return self.unprinted

    @cached_property
    def unprinted(self) -> Network:
        """The network, for an exercise that does not show its tables."""
        return self._numbers()


def data_options(kind: DataKind, *excludes: str) -> dict[str, Option]:
    """The options for an instructor's file. `excludes` are the options that say how such data is drawn."""
    options = {
        kind: Option.file(f"The file of your own {kind}", kind, *excludes),
        "story": Option.text(f"Your own words above the {kind}", kind),
    }
    if kind == "table":
        options["target"] = Option.text("Its column with the class, if that is not the last", kind)
        options["ignore"] = Option.text("Its columns to leave out", kind)
        options["categories"] = Option.text("Its columns in which each number or spelling is a value", kind)
        about = "Whether its first row holds names, if that is in doubt"
        options["header"] = Option.text(f"{about}: true or false", kind)
    if kind == "network":
        about = "Its numbers: as in the file, or drawn for each sheet"
        options["numbers"] = Option(about, (), on_request=("given", "drawn"), needs=(kind,))
    return options


def either_file(one: Mapping[str, Option], other: Mapping[str, Option]) -> dict[str, Option]:
    """The options for two kinds of file, of which an exercise takes one."""
    kinds = one["story"].needs + other["story"].needs
    return {**one, **other, "story": Option.text(f"Your own words above the {' or '.join(kinds)}", *kinds)}


def _taken(rng: Draw, make: Callable[[], T]) -> T:
    if rng.setting is None:
        rng.setting = make()
    setting: T = rng.setting
    return setting


def _told(rng: Draw, scenario: S) -> S:
    """The scenario that the instructor has named, or else this one. Their own story goes before its story."""
    named: S = rng.pinned.get("scenario", scenario)
    return replace(named, own_story=rng.pinned["story"]) if "story" in rng.pinned else named


def take_table(rng: Draw, scenario: DrawableScenario, draw: Callable[[], Table]) -> TableSetting:
    """`draw` gives a table in this story that suits the exercise, for where there is none yet."""

    def make() -> TableSetting:
        if (own := rng.pinned.get("table")) is not None:
            return TableSetting(_told(rng, table_scenario("own", own.target)), own)
        return TableSetting(_told(rng, scenario), draw())

    return _taken(rng, make)


def any_table(rng: Draw, scenario: DrawableScenario) -> TableSetting:
    """A table for an exercise that asks nothing special of it."""
    return take_table(rng, scenario, lambda: draw_table(rng, scenario, rng.randint(9, 12), 3))


def take_network(rng: Draw, scenario: NetworkScenario, true_or_false: bool = False) -> NetworkSetting:
    """The exercise's network. With `true_or_false`, each of its variables is true or false."""

    def make() -> NetworkSetting:
        if (own := rng.pinned.get("network")) is None:
            told = _told(rng, scenario)
            return NetworkSetting(told, dict.fromkeys(told.graph, BOOLEAN), partial(draw_network, rng, told))
        story, network = lettered(own, true_or_false)
        states = {name: variable.states for name, variable in network.items()}
        return NetworkSetting(_told(rng, story), states, partial(_own_numbers, rng, network))

    setting = _taken(rng, make)
    if true_or_false and (others := [x for x, states in setting.states.items() if states != BOOLEAN]):
        name = setting.scenario.names[others[0]]
        raise ModelError(f"this exercise needs variables with two states, and {name} has others")
    return setting


def _own_numbers(rng: Draw, network: Network) -> Network:
    return with_drawn_numbers(rng, network) if rng.pinned.get("numbers") == "drawn" else network


def take_grid(rng: Draw, scenario: Scenario, small: bool = False) -> GridSetting:
    """The exercise's grid. With `small`, a drawn one is small enough to find a whole policy by hand."""

    def make() -> GridSetting:
        if own := rng.pinned.get("grid"):
            return GridSetting(_told(rng, grid_scenario("own")), _with_noise(rng, own))
        grid, is_settled = draw_grid(rng, small), rng.by_hand or "noise" in rng.pinned
        return GridSetting(_told(rng, scenario), _with_noise(rng, grid) if is_settled else grid)

    return _taken(rng, make)


def _with_noise(rng: Draw, grid: Grid) -> Grid:
    """By hand, the chance of a slip to one side is a tenth or two."""
    noises = [noise for noise in NOISES if not rng.by_hand or (5 * noise).denominator == 1]
    return replace(grid, noise=rng.pinned.get("noise", rng.choice(noises)))


def take_process(rng: Draw, scenario: ProcessScenario) -> ProcessSetting:
    """The exercise gives the process its discount."""

    def make() -> ProcessSetting:
        if own := rng.pinned.get("process"):
            return ProcessSetting(own_story(rng), own)
        told = _told(rng, scenario)
        return ProcessSetting(told, draw_process(rng, told))

    return _taken(rng, make)


def own_story(rng: Draw) -> ProcessScenario:
    """What is told above an instructor's process or episodes."""
    return _told(rng, OWN)


def conventions_of(rng: Draw) -> Conventions:
    conventions: Conventions = rng.pinned.get("conventions", LECTURE)
    return conventions
