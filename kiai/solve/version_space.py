"""The boundaries of the version space of a table."""

from collections.abc import Iterator, Sequence
from functools import partial

from kiai.compose.voice import Voice
from kiai.data.examples import Examples
from kiai.data.source import listed
from kiai.data.truth import with_positive_first
from kiai.render.document import Block
from kiai.solve.solved import Solved, heading
from kiai.solve.tables import introduction
from kiai_engine.errors import ModelError
from kiai_engine.learning.table import Table
from kiai_engine.learning.version_space import VersionSpace, candidate_elimination

_MOST_ROWS, _MOST_LISTED = 1_000, 200


def solve_version_space(examples: Examples) -> Solved:
    table = with_positive_first(examples.table)
    if len(table.classes) > 2 or len(table.rows) > _MOST_ROWS:
        raise ModelError(f"a version space takes two classes, and at most {_MOST_ROWS:,} examples")
    if examples.incomplete:
        raise ModelError(
            f"values are missing in {listed(examples.incomplete)}; fill them in, or give --ignore"
        )
    spaces = candidate_elimination(table)[1:]
    facts = {
        "positive": table.classes[0],
        "attributes": table.attributes,
        "specific": spaces[-1].specific,
        "general": spaces[-1].general,
    }
    return Solved("version-space", facts, examples.notes, partial(_explain, table, spaces))


def _explain(table: Table, spaces: Sequence[VersionSpace], language: str) -> Iterator[Block]:
    voice = Voice(language)
    yield from introduction(voice, table)
    single = [name for name, values in table.inputs.items() if len(values) == 1]
    yield from voice.passage("solve-hypotheses", examples=table, single=single)
    if sum(1 + len(space.general) for space in spaces) <= _MOST_LISTED:
        yield heading(voice, "working")
        yield from voice.passage(
            "solve-boundaries", steps=zip(table.rows, spaces, strict=True), examples=table
        )
    yield heading(voice, "result")
    yield from voice.passage("solve-version-space", space=spaces[-1], most=_MOST_LISTED)
