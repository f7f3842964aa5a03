"""What the solvers for a table share: how it is introduced, and how its numbers become categories."""

from collections.abc import Mapping, Sequence

from kiai.compose.naming import glossary
from kiai.compose.voice import Voice
from kiai.data.examples import Examples
from kiai.data.source import Note, some
from kiai.render.document import Passage
from kiai_engine.exact import Rational
from kiai_engine.learning.information import MISSING
from kiai_engine.learning.mixed import Test
from kiai_engine.learning.table import Table
from kiai_engine.learning.thresholds import sides
from kiai_engine.work import Work

_MOST_ROWS, _MOST_COLUMNS = 40, 13
_MOST_LINES, _MOST_CLASSES = 60, 6
"""The most equations that the working may have, and the most terms of each entropy."""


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


def side_words(language: str, points: Mapping[str, Rational]) -> dict[str, str]:
    """The working writes `attribute = value`, in which words read better than a second relation."""
    voice = Voice(language)
    return {
        side: voice.plain(section, threshold=point)
        for point in points.values()
        for side, section in zip(sides(point), ("solve-at-most", "solve-above"), strict=True)
    }


def is_short(tests: Sequence[Test]) -> bool:
    branches = [counts for test in tests for counts in test.branches]
    return len(branches) + 2 * len(tests) <= _MOST_LINES and all(len(x) <= _MOST_CLASSES for x in branches)


def working_voice(work: Work, table: Table, points: Mapping[str, Rational], language: str) -> Voice:
    """The words of the working are translated, and those of the instructor are not."""
    theirs = {*table.domains, *(value for values in table.domains.values() for value in values)}
    ours = {x: y for x, y in glossary(work, language).items() if x not in theirs}
    return Voice(language, glossary=ours | side_words(language, points))
