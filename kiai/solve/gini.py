"""The Gini index that each attribute leaves."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from exercises.working.gini import gini_after, gini_before
from kiai.compose.voice import Voice
from kiai.compose.wording import worked_out
from kiai.data.examples import Examples
from kiai.data.source import some
from kiai.render.document import Block
from kiai.solve.solved import Solved, heading, shown
from kiai.solve.tables import introduction, is_short, notes_on, thresholds, working_voice
from kiai_engine.exact import Rational
from kiai_engine.learning.information import gini, gini_after_of, winners
from kiai_engine.learning.mixed import Test, root_tests
from kiai_engine.learning.table import Table
from kiai_engine.learning.thresholds import discretised
from kiai_engine.work import Work


def solve_gini(examples: Examples) -> Solved:
    table, tests = examples.table, root_tests(examples.table, examples.numeric, "gini")
    left = {name: gini_after_of(test.branches) for name, test in tests.items()}
    best, points = winners({name: -value for name, value in left.items()}), thresholds(tests)
    facts = {"gini": gini(table.counts()), "gini_after": left, "best": best, "thresholds": points}
    notes = notes_on(examples, "spread", "thresholds", points=some(list(points.values())))
    return Solved("gini", facts, notes, partial(_explain, table, tests, left, best))


def _explain(
    table: Table, tests: Mapping[str, Test], left: Mapping[str, Rational], best: Sequence[str], language: str
) -> Iterator[Block]:
    voice, work, points = Voice(language), Work(), thresholds(tests)
    yield from introduction(voice, table)
    yield heading(voice, "working")
    complete = [name for name, test in tests.items() if not any(test.unknown)]
    choices: tuple[list[str], ...] = (complete, [name for name in best if name in complete][:1], [])
    worked = next(names for names in choices if is_short([tests[x] for x in names]))
    if len(worked) < len(tests):
        yield from voice.passage("solve-gini-shortened", worked=worked)
    sided = discretised(table, points)
    gini_before(work, sided)
    for name in worked:
        gini_after(work, sided, name)
    yield from worked_out(work, working_voice(work, sided, points, language), results=["gini-after"])
    yield heading(voice, "result")
    before, ranked = gini(table.counts()), sorted(left, key=left.__getitem__)
    rows = [(tests[x].name, shown(left[x], bold=x in best), shown(before - left[x])) for x in ranked]
    yield from voice.passage("solve-ginis", rows=rows, best=some(best))
