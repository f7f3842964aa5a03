"""For an instructor's own exercise that draws a story of its own, and also takes a setting that is given."""

from exercises.scenarios import networks, tables
from exercises.scenarios.networks import NetworkScenario
from exercises.scenarios.settings import TableSetting, any_table, data_options, take_network
from exercises.scenarios.settings import take_grid as draw_world
from kiai_engine.bayes.network import Network
from kiai_engine.exercise import Draw

__all__ = ["data_options", "draw_world", "own_network", "own_table"]


def own_table(rng: Draw) -> TableSetting | None:
    """The table of the instructor's file or of the long question, if there is one."""
    if not rng.is_given("table"):
        return None
    return any_table(rng, rng.pinned.get("scenario") or rng.choice(tables.SCENARIOS))


def own_network(
    rng: Draw, with_tables: bool = True, true_or_false: bool = False
) -> tuple[NetworkScenario, Network] | None:
    """The network of the instructor's file or of the long question, if there is one."""
    if not rng.is_given("network"):
        return None
    setting = take_network(rng, rng.choice(networks.SCENARIOS), true_or_false)
    return setting.scenario, setting.network if with_tables else setting.unprinted
