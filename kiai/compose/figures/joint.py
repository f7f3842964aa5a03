"""A joint table, with a row for each combination of states."""

from collections.abc import Mapping, Sequence

from kiai.compose.voice import Voice
from kiai.render.document import Table, escape
from kiai_engine.bayes.inference import JointTable
from kiai_engine.bayes.network import LETTERS


def depict(voice: Voice, variables: Sequence[str], table: JointTable, names: Mapping[str, str]) -> Table:
    """`names` has the name of each variable that is a letter."""
    header = [escape(f"{voice.name(names[x])} ({x})" if x in names else x) for x in variables]
    rows = ((*(LETTERS.get(state, state) for state in row), chance) for row, chance in table.items())
    return Table((*header, "$P$"), tuple(tuple(map(voice.inline, row)) for row in rows))
