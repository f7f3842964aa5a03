"""The estimates of naive Bayes, and the class of a new example."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from exercises.working.naive_bayes import work_out_class
from kiai.compose.voice import Voice
from kiai.compose.wording import worked_out
from kiai.data.examples import Examples
from kiai.data.queries import read_states
from kiai.data.source import quoted, some, typed_number
from kiai.render.document import Block
from kiai.solve.solved import Solved, heading, shown
from kiai.solve.tables import introduction, notes_on, side_words, thresholds
from kiai_engine.bayes import naive_bayes
from kiai_engine.bayes.naive_bayes import NaiveBayes
from kiai_engine.errors import KiaiError
from kiai_engine.exact import Rational
from kiai_engine.learning.information import MISSING
from kiai_engine.learning.mixed import root_tests
from kiai_engine.learning.table import Example, Table
from kiai_engine.learning.thresholds import discretised, side_of
from kiai_engine.work import Work

_UNKNOWN = re.compile(r"(?<![^,])(?:[^,=]*+=)?\s*+\?\s*+(?![^,])")
_MOST_FACTORS = 60
"""The most factors that the working may have: classes times attributes."""
_MOST_ROWS, _MOST_CLASSES = 80, 8
"""The largest table of estimates that is shown."""


def solve_naive_bayes(examples: Examples, typed: str = "", smoothing: int = 0) -> Solved:
    points = thresholds(root_tests(examples.table, examples.numeric)) if examples.numeric else {}
    table = discretised(examples.table, points)
    model = naive_bayes.fit(table, smoothing)
    example = _example(typed, model, points)
    facts: dict[str, Any] = {"priors": model.priors, "likelihoods": model.likelihoods, "thresholds": points}
    if example:
        facts |= {
            "example": example,
            "scores": naive_bayes.scores(model, example),
            "posterior": naive_bayes.posterior(model, example),
            "best": naive_bayes.classify(model, example),
        }
    notes = notes_on(examples, "not-counted", "thresholds", points=some(list(points.values())))
    return Solved("naive-bayes", facts, notes, partial(_explain, examples.table, table, smoothing, facts))


def _example(typed: str, model: NaiveBayes, points: Mapping[str, Rational]) -> dict[str, str]:
    """A number goes to its side of the threshold, and a value of ? is left out."""
    domains = {name: () if name in points else values for name, values in model.domains.items()}
    example = read_states(_UNKNOWN.sub("", typed), domains)
    for name in [name for name in example if name in points]:
        if (number := typed_number(example[name])) is None:
            raise KiaiError(f"{name} holds numbers, and {quoted(example[name])} is not one")
        example[name] = side_of(number, points[name])
    return example


def _explain(
    as_read: Table, table: Table, smoothing: int, facts: Mapping[str, Any], language: str
) -> Iterator[Block]:
    yield from introduction(Voice(language), as_read)
    voice = Voice(language, glossary=side_words(language, facts["thresholds"]))
    example = facts.get("example", {})
    yield heading(voice, "estimates")
    yield from _estimates(voice, table, smoothing, facts)
    if not example:
        yield from voice.passage("solve-no-example", example=_first_values(as_read))
        return
    yield heading(voice, "example")
    yield from voice.passage("solve-example", example=example)
    if _can_be_worked_out(table, example):
        work_out_class(work := Work(), table, example, smoothing)
        yield from worked_out(work, voice, results=["naive-posterior"])
    else:
        yield from voice.passage("why naive-plan", smoothing=smoothing)
    yield heading(voice, "result")
    chances, best = facts["posterior"], facts["best"]
    ranked = sorted(chances, key=chances.__getitem__, reverse=True)
    rows = [(x, shown(facts["scores"][x]), shown(chances[x], bold=x in best)) for x in ranked]
    yield from voice.passage("solve-classes", target=table.target, rows=rows, best=some(best))


def _first_values(table: Table) -> str:
    return ", ".join(f"{name}={values[0]}" for name, values in list(table.inputs.items())[:2])


def _estimates(voice: Voice, table: Table, smoothing: int, facts: Mapping[str, Any]) -> Iterator[Block]:
    likelihoods = facts["likelihoods"]
    every = [(name, value) for name, values in likelihoods.items() for value in values]
    listed = every if len(every) <= _MOST_ROWS else list(facts.get("example", {}).items())
    if len(table.classes) > _MOST_CLASSES or not 0 < len(listed) <= _MOST_ROWS:
        priors = [(label, shown(prior)) for label, prior in facts["priors"].items()]
        yield from voice.passage("solve-priors", target=table.target, rows=priors)
        return
    rows = [(name, value, *map(shown, likelihoods[name][value].values())) for name, value in listed]
    priors_row = list(map(shown, facts["priors"].values()))
    yield from voice.passage(
        "solve-estimates",
        examples=table,
        priors=priors_row,
        rows=rows,
        smoothing=smoothing,
        is_all=listed is every,
    )


def _can_be_worked_out(table: Table, example: Example) -> bool:
    """The working has to be short, and each class needs a value of each attribute to count."""
    if len(table.classes) * (len(example) + 1) > _MOST_FACTORS:
        return False
    sizes = table.counts()
    unknown = (table.split(name).get(MISSING, ()) for name in example)
    return not any(
        0 < size == count for counts in unknown for size, count in zip(sizes, counts, strict=False)
    )
