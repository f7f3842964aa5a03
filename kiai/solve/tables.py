"""What the solvers for a table share: how it is introduced, and how its numbers become categories."""

from collections.abc import Mapping

from kiai.compose.voice import Voice
from kiai.data.examples import Examples
from kiai.data.source import Note, some
from kiai.render.document import Passage
from kiai_engine.exact import Rational, rational
from kiai_engine.learning.information import MISSING
from kiai_engine.learning.mixed import Test, sides
from kiai_engine.learning.table import Table

_MOST_ROWS, _MOST_COLUMNS = 40, 13


def introduction(voice: Voice, table: Table) -> Passage:
    is_small = len(table.rows) <= _MOST_ROWS and len(table.domains) <= _MOST_COLUMNS
    return voice.passage("solve-table", examples=table, names=some(table.attributes), is_small=is_small)


def notes_on(examples: Examples, missing: str, numeric: str, **facts: object) -> tuple[Note, ...]:
    """The reader's notes, and those with these codes on what the solver does with the columns."""
    notes, incomplete = list(examples.notes), examples.incomplete
    if examples.numeric:
        notes.append(Note(numeric, {"columns": some(examples.numeric), **facts}))
    if incomplete:
        cells = sum(row[name] == MISSING for name in incomplete for row in examples.table.rows)
        notes.append(Note(missing, {"columns": some(incomplete), "cells": cells}))
    return tuple(notes)


def thresholds(tests: Mapping[str, Test]) -> dict[str, Rational]:
    return {name: test.threshold for name, test in tests.items() if test.threshold is not None}


def side_of(value: Rational, threshold: Rational) -> str:
    return sides(threshold)[value > threshold]


def discretised(table: Table, points: Mapping[str, Rational]) -> Table:
    """The table with each number replaced by its side of the column's threshold."""
    if not points:
        return table
    names = {
        name: {x: x if x == MISSING else side_of(rational(x), point) for x in table.values(name)}
        for name, point in points.items()
    }
    domains = {**table.domains, **{name: tuple(dict.fromkeys(new.values())) for name, new in names.items()}}
    rows = ({**row, **{name: new[row[name]] for name, new in names.items()}} for row in table.rows)
    return Table(domains, table.target, tuple(rows))


def side_words(language: str, points: Mapping[str, Rational]) -> dict[str, str]:
    """The working writes `attribute = value`, in which words read better than a second relation."""
    voice = Voice(language)
    return {
        side: voice.plain(section, threshold=point)
        for point in points.values()
        for side, section in zip(sides(point), ("solve-at-most", "solve-above"), strict=True)
    }
