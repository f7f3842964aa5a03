"""The gain and gain ratio of every attribute."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from exercises.working.entropy import entropy_after, entropy_before, gain_step
from exercises.working.missing_values import spread_entropy_after
from kiai.compose.voice import Voice
from kiai.compose.wording import worked_out
from kiai.data.examples import Examples
from kiai.data.source import some
from kiai.render.document import Block
from kiai.solve.solved import Solved, heading, shown
from kiai.solve.tables import introduction, is_short, notes_on, thresholds, working_voice
from kiai_engine.learning.information import Ratio, entropy, gain_ratio_of, winners
from kiai_engine.learning.mixed import Test, root_tests
from kiai_engine.learning.table import Table
from kiai_engine.learning.thresholds import candidate_thresholds, discretised
from kiai_engine.rounding import amount
from kiai_engine.work import Work

_MOST_VALUES = 100
"""The most different numbers of a column whose candidate thresholds are listed."""


def solve_gain(examples: Examples) -> Solved:
    table = examples.table
    tests = root_tests(table, examples.numeric)
    ratios = {name: gain_ratio_of(test.branches) for name, test in tests.items()}
    best = winners({name: ratio.gain for name, ratio in ratios.items()})
    points = thresholds(tests)
    facts = {
        "gain": {name: ratio.gain.approximation for name, ratio in ratios.items()},
        "gain_ratio": {name: ratio.approximation for name, ratio in ratios.items()},
        "entropy": entropy(table.counts()).approximation,
        "best": best,
        "thresholds": points,
        "candidates": {
            x: candidate_thresholds(table, x) for x in points if len(table.values(x)) <= _MOST_VALUES
        },
    }
    notes = notes_on(examples, "spread", "thresholds", points=some(list(points.values())))
    return Solved("gain", facts, notes, partial(_explain, table, tests, ratios, best))


def _explain(
    table: Table, tests: Mapping[str, Test], ratios: Mapping[str, Ratio], best: Sequence[str], language: str
) -> Iterator[Block]:
    voice = Voice(language)
    yield from introduction(voice, table)
    ranked = sorted(ratios, key=lambda name: ratios[name].gain.approximation, reverse=True)
    worked = next(names for names in (list(tests), best[:1], []) if is_short([tests[x] for x in names]))
    yield heading(voice, "working")
    if len(worked) < len(tests):
        yield from voice.passage("solve-gain-shortened", worked=worked)
    yield from _working(table, {name: tests[name] for name in worked}, language)
    yield heading(voice, "result")
    before = entropy(table.counts()).approximation
    rows = [
        (
            tests[name].name,
            shown(before - ratios[name].gain.approximation),
            shown(ratios[name].gain.approximation, bold=name in best),
            shown(ratios[name].split_information.approximation),
            shown(ratios[name].approximation),
        )
        for name in ranked
    ]
    yield from voice.passage("solve-gains", rows=rows, best=some(best), by_ratio=some(winners(ratios)))


def _working(table: Table, tests: Mapping[str, Test], language: str) -> Sequence[Block]:
    points, work = thresholds(tests), Work()
    table = discretised(table, points)
    before = entropy_before(work, table)
    for name, test in tests.items():
        after = spread_entropy_after(work, test) if any(test.unknown) else entropy_after(work, table, name)
        gain_step(work, name, before, after)
    voice = working_voice(work, table, points, language)
    return worked_out(work, voice, results=["gain"], examples=table, amount=amount)
