"""A table of examples, with numbered rows."""

from kiai.compose.voice import Voice
from kiai.render.document import Table as Shown
from kiai_engine.learning.table import Table


def depict(voice: Voice, table: Table) -> Shown:
    columns = [*table.attributes, table.target]
    cell = {value: voice.inline(value) for column in columns for value in table.domains[column]}
    header = ("", *map(voice.inline, table.attributes), f"**{voice.inline(table.target)}**")
    rows = (
        (str(number), *(cell[row[column]] for column in columns)) for number, row in enumerate(table.rows, 1)
    )
    return Shown(header, tuple(rows))
