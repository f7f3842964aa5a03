"""A table whose columns have fixed meanings: the steps of a process, of a policy or of episodes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from kiai.data.cells import Cells, arranged
from kiai.data.columns import spellings
from kiai.data.nodes import as_fractions
from kiai.data.source import LineError, Note, listed, quoted, some, typed_number
from kiai.files.headings import squash
from kiai.files.tables import read_table
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ONE, ZERO, Rational

MAX_ROWS = 50_000
MAX_NAME = 100
MAX_ACTIONS = 200
_LARGEST, _MOST_DECIMALS, _MOST_PARTS = 10**9, 24, 10_000

_HEADINGS = {
    "episode": "episode|episodes|trial|run",
    "state": "state|s|from|fromstate|toestand|van",
    "action": "action|a|actie",
    "next": "next|nextstate|snext|s2|sprime|to|tostate|volgende|volgendetoestand|naar",
    "probability": "probability|prob|chance|kans|p|[tp](sasprime|sprimesa|sprimersa)",
    "reward": "reward|beloning|r|rsa|rsasprime",
}
_PRIME = re.compile("['’′]")
_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}")
_FLOAT_NOISE = Rational(1, 10**6)


class Record(NamedTuple):
    line: int
    cells: Mapping[str, str]
    """The cells by column. A column that the file may leave out, and does, is not here."""

    def name(self, column: str) -> str:
        if not (text := self.cells[column]):
            raise LineError(self.line, f"the cell under {column} is empty; fill it in")
        return text

    def number(self, column: str) -> Rational:
        text = self.name(column)
        if _THOUSANDS.fullmatch(text):
            either = f"write {text.replace(',', '')} or {text.replace(',', '.')}"
            raise LineError(self.line, f"the {column} {text} may have decimals or thousands; {either}")
        if (value := typed_number(text)) is None:
            raise LineError(self.line, f"the {column} {quoted(text)} is not a number such as 0.8 or 4/5")
        is_short = value.denominator <= _MOST_PARTS or not 10**_MOST_DECIMALS % value.denominator
        if abs(value) > _LARGEST or not is_short:
            limits = f"{_LARGEST:,}, {_MOST_DECIMALS} decimals and a denominator of {_MOST_PARTS:,}"
            raise LineError(self.line, f"the {column} {quoted(text)} is past the limits of {limits}")
        return value

    def probability(self) -> Rational:
        if "probability" not in self.cells:
            return ONE
        if not 0 <= (value := self.number("probability")) <= 1:
            raise LineError(self.line, f"the probability {self.cells['probability']} is not between 0 and 1")
        return value


def read_records(
    name: str, data: bytes, columns: Sequence[str], optional: Sequence[str] = ()
) -> tuple[list[Record], list[Note]]:
    """The rows under the header, in which each state and action has one spelling.

    An `optional` column may be left out, unless there is a column that could be it under another name.
    """
    wanted = f"a table with the columns {', '.join(columns)}"
    if not (rows := read_table(name, data)):
        raise KiaiError(f"{name}: the file is empty; give {wanted}")
    if len(rows) > MAX_ROWS + 1:
        raise LineError(rows[MAX_ROWS + 1].number, f"the table is past the limit of {MAX_ROWS:,} rows")
    table = arranged(rows, header=True)
    found = _by_meaning(table, columns)
    unknown = [quoted(column.name) for column in table.columns if not _meaning(column.name, columns)]
    if missing := [x for x in columns if x not in found and (unknown or x not in optional)]:
        others = f", and {listed(unknown)} cannot be used" if unknown else ""
        raise LineError(table.header_line, f"there is no column {listed(missing)}{others}; give {wanted}")
    if not table.lines:
        raise LineError(table.header_line, "there are no rows under the header")
    notes = [*table.notes, *_respell(found, "state", "next"), *_respell(found, "action")]
    records = [
        Record(line, dict(zip(found, cells, strict=True)))
        for line, *cells in zip(table.lines, *found.values(), strict=True)
    ]
    for record in records:
        if (longest := max(record.cells.values(), key=len))[MAX_NAME:]:
            raise LineError(record.line, f"{quoted(longest)} is longer than {MAX_NAME} characters")
    return records, notes


def _by_meaning(table: Cells, columns: Sequence[str]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for column in table.columns:
        if meaning := _meaning(column.name, columns):
            if meaning in found:
                raise LineError(table.header_line, f"two columns hold the {meaning}; keep one")
            found[meaning] = [" ".join(cell.split()) for cell in column.cells]
    return found


def _meaning(heading: str, columns: Iterable[str]) -> str | None:
    text = squash(_PRIME.sub("prime", heading))
    return next((column for column in columns if re.fullmatch(_HEADINGS[column], text)), None)


def _respell(found: dict[str, list[str]], *columns: str) -> list[Note]:
    """Names that differ only in case or accents get their commonest spelling. The letters a and A differ."""
    present = [column for column in columns if column in found]
    groups = [
        x for x in spellings([cell for column in present for cell in found[column] if cell[1:]]) if x[1:]
    ]
    usual = {spelling: group[0] for group in groups for spelling in group}
    for column in present:
        found[column] = [usual.get(cell, cell) for cell in found[column]]
    return [Note("respelled", {"names": some([group[0] for group in groups])})] if groups else []


def check_actions(steps: Iterable[Record]) -> None:
    actions: dict[str, set[str]] = {}
    for line, cells in steps:
        (own := actions.setdefault(cells["state"], set())).add(cells.get("action", ""))
        if len(own) > MAX_ACTIONS:
            raise LineError(line, f"a state has at most {MAX_ACTIONS} actions, and {cells['state']} has more")


def distribution(records: Sequence[Record], of: str, notes: list[Note]) -> list[Rational]:
    """The probabilities of these rows, with sum 1. Three times 0.333 are thirds, and a note says so."""
    chances = [record.probability() for record in records]
    if (total := sum(chances, ZERO)) == 1:
        return chances
    if total and (meant := as_fractions(chances)):
        written = [record.cells["probability"] for record in records]
        taken = dict(zip(written, map(str, meant), strict=True))
        note = Note("fractions", {"written": some([*taken]), "taken": some([*taken.values()])})
        if note not in notes:
            notes.append(note)
        return list(meant)
    if abs(total - 1) <= _FLOAT_NOISE:
        chances[chances.index(max(chances))] += 1 - total
        return chances
    lines = f" (lines {listed([record.line for record in records])})" if records[1:] else ""
    raise LineError(records[0].line, f"the probabilities of {of} add up to {float(total):g}, not to 1{lines}")
