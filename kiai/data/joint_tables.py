"""A joint table from a file. It is read as the network in which each variable depends on all before it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product

from kiai.data.cells import Cells, Column
from kiai.data.columns import spellings
from kiai.data.nodes import Entry, ReadNetwork, notes_on_rows, summing_to_one
from kiai.data.source import LineError, listed, quoted, typed_number
from kiai_engine.bayes.network import Variable
from kiai_engine.exact import ZERO, Rational

MAX_CELLS, MAX_VARIABLES = 4_096, 20

_Row = tuple[str, ...]


def read_joint(cells: Cells) -> ReadNetwork:
    """A column for each variable, and one for the probabilities: the last whose numbers sum to about 1."""
    if len(cells.lines) > MAX_CELLS or len(cells.columns) > MAX_VARIABLES + 1:
        limits = f"{MAX_CELLS:,} combinations and {MAX_VARIABLES} variables"
        raise LineError(cells.header_line, f"the joint table is past the limit of {limits}")
    last = next(filter(_sums_to_about_one, reversed(cells.columns)), cells.columns[-1])
    columns = [column for column in cells.columns if column is not last]
    names = [column.name for column in columns]
    if not cells.lines:
        raise LineError(cells.header_line, "there are no rows under the header of the joint table")
    if not all(names) or len(set(names)) < len(names):
        raise LineError(cells.header_line, "give each variable of the joint table a name of its own")
    states = [_spelt_alike(column.cells) for column in columns]
    chances: dict[_Row, Rational] = {}
    for line, typed, *row in zip(cells.lines, last.cells, *states, strict=True):
        if (chance := typed_number(typed)) is None or not 0 <= chance <= 1:
            raise LineError(
                line, f"{quoted(typed)} is no probability; a joint table has those in its last column"
            )
        if not all(row) or tuple(row) in chances:
            raise LineError(
                line, f"the row ({listed(row)}) needs states that no other row has, in every column"
            )
        chances[tuple(row)] = chance
    domains = [tuple(dict.fromkeys(column)) for column in states]
    if missing := next((row for row in product(*domains) if row not in chances), None):
        raise LineError(
            cells.header_line, f"there is no row for ({listed(missing)}); give it one, if need be with 0"
        )
    entry = Entry(cells.header_line, list(chances.values()))
    exact = summing_to_one("the joint table", (), entry, len(chances))
    network = ReadNetwork(_chain(names, domains, dict(zip(chances, exact, strict=True))))
    network.notes, network.is_joint = notes_on_rows([(entry.chances, exact)]), True
    return network


def _sums_to_about_one(column: Column) -> bool:
    return abs(sum((typed_number(cell) or ZERO for cell in column.cells), ZERO) - 1) < Rational(1, 10)


def _spelt_alike(cells: Sequence[str]) -> list[str]:
    commonest = {cell: " ".join(group[0].split()) for group in spellings(cells) for cell in group}
    return [commonest[cell] for cell in cells]


def _chain(names: Sequence[str], domains: Sequence[_Row], chances: dict[_Row, Rational]) -> list[Variable]:
    """The chain rule. After states that cannot occur, any probabilities will do."""
    sums: defaultdict[_Row, Rational] = defaultdict(lambda: ZERO)
    for row, chance in chances.items():
        for length in range(len(row) + 1):
            sums[row[:length]] += chance
    return [
        Variable(
            name,
            own,
            tuple(names[:place]),
            {
                row: tuple(sums[*row, x] / sums[row] if sums[row] else Rational(1, len(own)) for x in own)
                for row in product(*domains[:place])
            },
        )
        for place, (name, own) in enumerate(zip(names, domains, strict=True))
    ]
