"""The statistics of the report. They decide no mark, so they are floats."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.marks import Verdict
from kiai.report.copying import Flag, flags
from kiai.results.grading import mark_all
from kiai.results.records import PartResult, Result, number_of
from kiai.results.scoring import grade_of
from kiai.store import Store

Floats = NDArray[np.float64]

# Fewer students than this give a correlation that means nothing.
ENOUGH_STUDENTS = 10
_TOP_OF_SCALE = {"percent": 100.0, "dutch": 10.0}


class PartFacts(Struct, frozen=True):
    """All parts of one name at one place. Personal sheets may have several, under other letters."""

    number: int
    name: str
    ids: list[str]
    students: int
    score: float
    """The mean share of its points."""
    blank: float
    discrimination: float | None
    """The correlation with the score on the other exercises."""
    sheet: str
    part: str
    """The id of one of these parts, on `sheet`."""


class SlipFacts(Struct, frozen=True):
    number: int
    name: str
    students: int
    sheet: str
    part: str
    """The id of a part in which the slip was made, on `sheet`."""


class Facts(Struct, frozen=True):
    grades: list[float]
    """The grades of the work that counts, from low to high."""
    bottom: float
    top: float
    missing: int
    pending: int
    reliability: float | None
    """Cronbach's alpha over exercises: the parts within one build on each other, which would flatter it."""
    parts: list[PartFacts]
    slips: list[SlipFacts]
    copying: list[Flag]


def study(store: Store) -> Facts:
    grading, scale = mark_all(store), store.spec.rules.scale
    results = [result for result in grading.results if result.parts and result.max]
    exercises = _points_by_exercise(results)
    return Facts(
        grades=sorted(float(grade_of(result, scale) or 0) for result in results),
        bottom=1.0 if scale == "dutch" else 0.0,
        top=_TOP_OF_SCALE.get(scale) or float(max((result.max for result in results), default=1)),
        missing=sum(result.score is None for result in grading.results),
        pending=len(grading.pending),
        reliability=alpha(exercises),
        parts=list(_parts(results, exercises)),
        slips=_slips(results),
        copying=flags(store, results),
    )


def alpha(points: Floats) -> float | None:
    """Cronbach's alpha, from a row per student and a column per item."""
    items = int(points.any(axis=0).sum())
    if len(points) < ENOUGH_STUDENTS or items < 2 or _is_flat(points.sum(axis=1)):
        return None
    return float(items / (items - 1) * (1 - points.var(axis=0).sum() / points.sum(axis=1).var()))


def correlation(one: Floats, other: Floats) -> float | None:
    if len(one) < ENOUGH_STUDENTS or _is_flat(one) or _is_flat(other):
        return None
    return float(np.corrcoef(one, other)[0, 1])


def _is_flat(values: Floats) -> bool:
    return bool(np.ptp(values) < 1e-9)


def _points_by_exercise(results: Sequence[Result]) -> Floats:
    points = np.zeros((len(results), max((number_of(x.parts[-1].id) for x in results), default=0)))
    for row, result in enumerate(results):
        places = [number_of(part.id) - 1 for part in result.parts]
        points[row] = np.bincount(places, [float(part.points) for part in result.parts], points.shape[1])
    return points


def _parts(results: Sequence[Result], exercises: Floats) -> Iterator[PartFacts]:
    pools: defaultdict[tuple[int, str], list[tuple[int, PartResult]]] = defaultdict(list)
    for row, result in enumerate(results):
        for part in result.parts:
            if part.max and not part.is_unmarked:
                pools[number_of(part.id), part.name].append((row, part))
    pooled = (_pooled(number, name, pool, results, exercises) for (number, name), pool in pools.items())
    yield from sorted(pooled, key=lambda part: (part.number, part.ids[0], part.ids[-1], part.name))


def _pooled(
    number: int,
    name: str,
    pool: Sequence[tuple[int, PartResult]],
    results: Sequence[Result],
    exercises: Floats,
) -> PartFacts:
    rows, student = np.unique([row for row, _ in pool], return_inverse=True)
    earned = np.bincount(student, [float(part.points) for _, part in pool])
    shares = earned / np.bincount(student, [float(part.max) for _, part in pool])
    own = exercises[rows, number - 1] if exercises.shape[1] > 1 else earned
    return PartFacts(
        number,
        name,
        ids=sorted({part.id for _, part in pool}),
        students=len(rows),
        score=float(shares.mean()),
        blank=sum(part.mark.verdict is Verdict.BLANK for _, part in pool) / len(pool),
        discrimination=correlation(shares, exercises[rows].sum(axis=1) - own),
        sheet=results[pool[0][0]].sheet,
        part=pool[0][1].id,
    )


def _slips(results: Sequence[Result]) -> list[SlipFacts]:
    """The slips, the most frequent first. A student who makes one twice counts once."""
    makers: defaultdict[tuple[int, str], dict[str, tuple[str, str]]] = defaultdict(dict)
    for result in results:
        for part in result.parts:
            if part.mark.slip and part.max:
                makers[number_of(part.id), part.mark.slip].setdefault(result.who, (result.sheet, part.id))
    slips = (SlipFacts(*slip, len(places), *next(iter(places.values()))) for slip, places in makers.items())
    return sorted(slips, key=lambda slip: (-slip.students, slip.number, slip.name))
