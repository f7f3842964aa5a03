"""A network whose tables are headed P(a), for where P(a | B, E) would give the factorisation away."""

from collections.abc import Mapping

from msgspec.structs import replace

from exercises.working.notation import chance_label
from kiai.compose.figures import network as with_conditions
from kiai.compose.voice import Voice
from kiai.render.document import Beside, Table
from kiai_engine.bayes.network import TRUE, Network


def depict(voice: Voice, network: Network, names: Mapping[str, str]) -> Beside:
    """The figure and tables of a network of true/false variables."""
    shown = with_conditions.depict(voice, network.graph, names, network=network)
    assert isinstance(shown, Beside)
    tables = [item for item in shown.items if isinstance(item, Table)]
    headed = (
        replace(table, header=(*table.header[:-1], voice.inline(chance_label({node: TRUE}))))
        for node, table in zip(network, tables, strict=True)
    )
    return replace(shown, items=(shown.items[0], *headed))
