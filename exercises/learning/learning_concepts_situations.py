"""The families of situations of `learning-concepts`."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from exercises.scenarios.situations import Situation, situation
from exercises.scenarios.tables import NO, YES, DrawableScenario, draw_table
from kiai_engine.exercise import Draw
from kiai_engine.freezing import require
from kiai_engine.learning.current_best import misclassified
from kiai_engine.learning.formula import Is, all_of, any_of, latex
from kiai_engine.learning.id3 import id3
from kiai_engine.learning.table import all_examples
from kiai_engine.learning.tree import classify, leaf_count, leaves

SETTINGS = ("music", "greenhouse", "shop", "game", "lifts", "birds")
"""Each has a story per kind of learning, in the template."""

_KINDS = {x: f"taken-for-{x}" for x in ("supervised", "reinforcement", "unsupervised")}
_TROUBLES = {x: f"taken-for-{x}" for x in ("noise", "irrelevant", "continuous", "missing")}
_CONSISTENT = {"first": {1}, "second": {2}, "both": {1, 2}, "neither": set[int]()}
_GAINS = {"code": "many-values-trusted", "real": "meaning-trusted", "tie": "gains-taken-equal"}
_ERRORS = ("none", "one", "two", "three")


class Candidate(NamedTuple):
    """A tree by its size, and the percentages of examples that it gets right."""

    nodes: int
    training: int
    test: int = 0


def kind(rng: Draw, _: DrawableScenario) -> Situation:
    right = rng.once.choice(list(_KINDS))
    story = f"story {rng.choice(SETTINGS)} {right}"
    return situation(rng, "kind", right, _KINDS, story=story, kind=right, amount=100 * rng.randint(2, 9))


def bias(rng: Draw, scenario: DrawableScenario) -> Situation:
    """Two hypotheses, each of which fits all examples or all but one."""
    right = rng.once.choice(list(_CONSISTENT))
    table = draw_table(rng, scenario, rows=5, attributes=3)
    tests = [Is(x, value) for x in table.attributes for value, up in scenario.leanings[x].items() if up >= 0]
    pairs = [pair for pair in combinations(tests, 2) if pair[0].attribute != pair[1].attribute]
    formulas = [*tests, *(join(*pair) for pair in pairs for join in (all_of, any_of))]
    rng.shuffle(formulas)
    misfits = {formula: [row + 1 for row in misclassified(formula, table)] for formula in formulas}
    fitting, nearly = ([x for x in formulas if len(misfits[x]) == errors] for errors in (0, 1))
    require(min(len(fitting), len(nearly)) > 1, "too few hypotheses fit")
    shown = [(fitting if number in _CONSISTENT[right] else nearly).pop() for number in (1, 2)]
    slips = {
        option: "fit-overlooked" if claimed <= _CONSISTENT[right] else "misfit-overlooked"
        for option, claimed in _CONSISTENT.items()
    }
    hypotheses = [(latex(formula), misfits[formula]) for formula in shown]
    return situation(rng, "bias", right, slips, examples=table, hypotheses=hypotheses, consistent=right)


def ockham(rng: Draw, _: DrawableScenario) -> Situation:
    """The trees that are smaller than the right one do far worse, and those that are larger do as well."""
    place, level = rng.once.randrange(3), rng.randint(86, 96)
    sizes = sorted(rng.sample(range(10, 100, 3), 4))
    scores = sorted(rng.sample(range(58, level - 14), place))
    scores += [level + rng.randint(0, 1) for _ in sizes[place:]]
    trees = list(map(Candidate, sizes, scores))
    slips = {tree: "too-simple" if tree < trees[place] else "needlessly-complex" for tree in trees}
    return situation(rng, "ockham", trees[place], slips, best=trees[place], poor=place)


def generalising(rng: Draw, _: DrawableScenario) -> Situation:
    """The tree that is best on the test set has any size, and is not the best on the training set."""
    place = rng.once.randrange(3)
    sizes = sorted(rng.sample(range(10, 100, 3), 4))
    training = sorted(rng.sample(range(84, 100, 2), 4))
    best = training[place] - rng.randint(2, 6)
    tests = [min(score - 1, best - rng.randint(6, 15)) for score in training]
    tests[place] = best
    trees = list(map(Candidate, sizes, training, tests))
    slips = {tree: "smaller-trusted" if tree < trees[place] else "training-trusted" for tree in trees}
    return situation(rng, "generalising", trees[place], slips, best=trees[place])


def trouble(rng: Draw, scenario: DrawableScenario) -> Situation:
    right, measure = rng.once.choice(list(_TROUBLES)), scenario.numeric
    return situation(
        rng,
        "trouble",
        right,
        _TROUBLES,
        trouble=right,
        in_training=rng.choice((True, False)),
        attribute=rng.choice(list(scenario.leanings)),
        counts=rng.sample(range(2, 7), 2),
        amount=rng.randint(measure.low + 1, measure.high - 1),
    )


def noise(rng: Draw, scenario: DrawableScenario) -> Situation:
    """Four different examples and four repeats, of which some have the other class."""
    errors = rng.once.randrange(len(_ERRORS))
    table = draw_table(rng, scenario, rows=4, attributes=2)
    repeated = rng.sample(table.rows, 3)
    flipped = [{**row, table.target: NO if table.is_positive(row) else YES} for row in repeated[:errors]]
    rows = [*table.rows, *flipped, *repeated[errors:], rng.choice(table.rows)]
    rng.shuffle(rows)
    clashes = [
        [n for n, row in enumerate(rows, 1) if all(row[x] == odd[x] for x in table.attributes)]
        for odd in flipped
    ]
    slips = {x: "noise-overlooked" if n < errors else "noise-overcounted" for n, x in enumerate(_ERRORS)}
    return situation(rng, "noise", _ERRORS[errors], slips, examples=table.with_rows(rows), clashes=clashes)


def irrelevant(rng: Draw, scenario: DrawableScenario) -> Situation:
    """A code splits the examples purely or not at all, so the gains compare without a logarithm."""
    right = rng.once.choice(list(_GAINS))
    codes, p, n = rng.choice(((4, 1, 1), (6, 1, 1), (8, 1, 1), (6, 1, 2), (6, 2, 1)))
    positive = codes * p // (p + n)
    pure = [(p + n, 0)] * positive + [(0, p + n)] * (codes - positive)
    by_code = [(p, n)] * codes if right == "real" else rng.sample(pure, codes)

    name = rng.choice([x for x, values in scenario.leanings.items() if len(values) == 2])
    high, low = sorted(scenario.leanings[name], key=scenario.leanings[name].__getitem__, reverse=True)
    lost, strayed = (0, 0) if right == "tie" else rng.choice(((0, 1), (1, 0), (1, 1)))
    code = scenario.irrelevant
    return situation(
        rng,
        "irrelevant",
        right,
        _GAINS,
        winner=right,
        real=name,
        code=code.name,
        by_real=_tally(name, (high, low), [(codes * p - lost, strayed), (lost, codes * n - strayed)]),
        by_code=_tally(code.name, code.values[:codes], by_code),
    )


def _tally(name: str, values: Sequence[str], counts: Sequence[tuple[int, int]]) -> tuple[object, object]:
    """The header and the rows of a table with a column per value, and a row per class."""
    return (name, *values), list(zip((YES, NO), *counts, strict=True))


def missing(rng: Draw, scenario: DrawableScenario) -> Situation:
    """An example that lacks the value of an attribute which the tree tests somewhere."""
    right = rng.once.choice((YES, NO, "open"))
    table = draw_table(rng, scenario, rows=8, attributes=3)
    tree = id3(table)
    tested = dict.fromkeys(name for path, _ in leaves(tree) for name, _ in path)
    require(len(tested) > 1 and leaf_count(tree) <= 7, "the tree is too small or too large")
    cases = []
    for name in tested:
        for example in all_examples({**table.inputs, name: ("?",)}):
            classes = {value: classify(tree, example | {name: value}) for value in table.values(name)}
            if set(classes.values()) == ({YES, NO} if right == "open" else {right}):
                cases.append({"example": example, "unknown": name, "classes": classes})
    require(bool(cases), "no example has this outcome")
    slips = dict.fromkeys((YES, NO), "value-assumed" if right == "open" else "wrong-leaf")
    slips["open"] = "value-not-needed"
    return situation(rng, "missing", right, slips, tree=tree, outcome=right, **rng.choice(cases))
