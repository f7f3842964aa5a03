"""How good a tree is: stumps, training and test accuracy, cross-validation, pruning and thresholds."""

from contextlib import suppress
from dataclasses import dataclass, replace

from exercises.learning.tree_evaluation_working import (
    compare_stumps,
    compare_trees,
    cross_validate,
    two_levels,
)
from exercises.scenarios.columns import draw_measured, with_only
from exercises.scenarios.settings import TableSetting, any_table, data_options, take_table
from exercises.scenarios.tables import SCENARIOS, DrawableScenario, TableScenario, draw_table
from exercises.working.splits import compare_thresholds
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.learning.evaluation import accuracy, errors, folds, prunings, stump
from kiai_engine.learning.information import entropy, gain_of
from kiai_engine.learning.table import Table
from kiai_engine.learning.thresholds import candidate_thresholds, threshold_splits
from kiai_engine.learning.tree import Path, Split, Tree, classify, nodes
from kiai_engine.work import Work

_FOLDS = 3
_LEAST_TRAINED, _MOST_STUMPS, _MOST_THRESHOLDS = 7, 4, 4
# A smaller gain is hard to tell from rounding.
_LEAST_GAIN = Rational(2, 100)


@dataclass(frozen=True)
class Params:
    scenario: TableScenario
    form: str
    table: Table
    trained: int = 0
    """How many of the first rows are the training set."""
    attribute: str = ""
    """That of the stump which is tested."""
    node: Path = ()
    """The node that may be pruned."""
    thresholds: tuple[Rational, ...] = ()

    @property
    def training(self) -> Table:
        return self.table.with_rows(self.table.rows[: self.trained])

    @property
    def held_out(self) -> Table:
        return self.table.with_rows(self.table.rows[self.trained :])

    @property
    def tree(self) -> Split:
        return two_levels(self.training)

    @property
    def smaller(self) -> Tree:
        if self.node:
            return prunings(self.tree, self.node, self.training, self.held_out)[0].tree
        return stump(self.training, self.tree.attribute)


def draw(rng: Draw) -> Params:
    story, form = rng.option("scenario"), rng.option("form")
    if form == "threshold":
        if rng.is_given("table"):
            return _own_thresholds(rng, *any_table(rng, story))
        return _draw_thresholds(rng, story)
    if form == "cross-validation":
        scenario, table = _setting(rng, story, 5 * _FOLDS, 3)
        require(len(table.rows) == 5 * _FOLDS, f"cross-validation takes {5 * _FOLDS} rows")
        wide = [name for name in table.attributes if len(table.values(name)) > 2]
        attribute = rng.choice(wide or table.attributes)
        require(all(_has_every_value(training, attribute) for training, _ in folds(table, _FOLDS)))
        rng.prefer(any(stump(x, attribute) != stump(table, attribute) for x, _ in folds(table, _FOLDS)))
        return Params(scenario, form, table, len(table.rows), attribute)
    # With odd sizes no accuracy is a half, which anyone might guess.
    trained, held_out = rng.choice(((9, 5), (11, 5)) if form == "stumps" else ((9, 7), (11, 5), (11, 7)))
    scenario, table = _setting(rng, story, trained + held_out, 3 if form == "stumps" else 4)
    require(len(table.rows) - held_out >= _LEAST_TRAINED, f"it takes {_LEAST_TRAINED + 5} rows or more")
    require(form != "stumps" or len(table.attributes) <= _MOST_STUMPS, "there are too many stumps to ask")
    p = Params(scenario, form, table, len(table.rows) - held_out, rng.choice(table.attributes))
    require(all(_has_every_value(p.training, name) for name in table.attributes))
    require(min(p.training.counts()) > 1, "the training set has hardly a second class")
    if form == "stumps":
        require(len({accuracy(stump(p.training, name), p.training) for name in table.attributes}) > 1)
        require(bool(errors(stump(p.training, p.attribute), p.held_out)))
        return p
    return _with_rival(rng, p, smaller_wins=rng.once.choice((True, False)))


def _setting(rng: Draw, story: DrawableScenario, rows: int, attributes: int) -> TableSetting:
    setting = take_table(rng, story, lambda: draw_table(rng, story, rows, attributes))
    if len(setting.table.classes) != 2 or len(setting.table.attributes) < 2:
        raise ModelError("this exercise needs a table with two classes, and two attributes or more")
    return setting


def _reveals(p: Params) -> set[tuple[str, str]]:
    """A tree that is printed is close to that of the whole table."""
    return {("id3", "tree"), ("gain", "best")} if p.form in ("test-set", "pruning") else set()


def _has_every_value(table: Table, attribute: str) -> bool:
    return all(map(any, table.split(attribute).values()))


def _with_rival(rng: Draw, p: Params, smaller_wins: bool) -> Params:
    tree = p.tree
    inner = [path for path, node in nodes(tree) if path and isinstance(node, Split)]
    require(bool(inner), "the tree is a stump")
    p = replace(p, node=rng.choice(inner)) if p.form == "pruning" else p
    differs = (classify(tree, row) != classify(p.smaller, row) for row in p.held_out.rows)
    require(any(differs), "no held-out example tells the trees apart")
    large, small = (len(errors(x, p.held_out)) for x in (tree, p.smaller))
    require(
        (small <= large) == smaller_wins and (small != large or p.form == "pruning"), "the other tree wins"
    )
    rng.prefer(2 * min(large, small) < len(p.held_out.rows), "both trees do worse than a coin")
    return p


def _draw_thresholds(rng: Draw, scenario: DrawableScenario) -> Params:
    """The best threshold and two worse ones, so placed that each is as likely to be the best."""
    table, lower = draw_measured(rng, scenario, rng.randint(9, 10)), rng.once.randrange(3)
    splits = threshold_splits(table, scenario.numeric.name)
    gains = {point: gain_of(split) for point, split in splits.items() if min(map(sum, split)) > 1}
    best = max(gains, key=gains.__getitem__)
    worse = [point for point, gain in gains.items() if _LEAST_GAIN < gain < gains[best]]
    below, above = [x for x in worse if x < best], [x for x in worse if x > best]
    require(len(below) >= lower and len(above) >= 2 - lower and min(table.counts()) > 2)
    require(gains[best] < entropy(table.counts()), "a threshold separates the classes")
    chosen = sorted([best, *rng.sample(below, lower), *rng.sample(above, 2 - lower)])
    return Params(scenario, "threshold", table, thresholds=tuple(chosen))


def _own_thresholds(rng: Draw, scenario: TableScenario, table: Table) -> Params:
    """Those at which the class changes, in one of the columns of numbers. Of many, the best few."""
    candidates = {}
    for name in table.attributes:
        with suppress(ModelError):  # Not numbers
            candidates[name] = candidate_thresholds(table, name)
    if rng.shared or not (names := [name for name, points in candidates.items() if points[1:]]):
        raise ModelError(
            "the form threshold needs its own table, with numbers in which the class changes twice"
        )
    name = rng.choice(names)
    splits = threshold_splits(table, name)
    best = sorted(candidates[name], key=lambda x: gain_of(splits[x]), reverse=True)[:_MOST_THRESHOLDS]
    return Params(scenario, "threshold", with_only(table, [name]), thresholds=tuple(sorted(best)))


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    match p.form:
        case "stumps":
            compare_stumps(work, p.training, p.held_out, p.attribute)
        case "cross-validation":
            cross_validate(work, p.table, p.attribute, _FOLDS)
        case "threshold":
            compare_thresholds(work, p.table, p.thresholds)
        case _:
            compare_trees(work, p.training, p.held_out, p.tree, p.smaller, pruning=bool(p.node))


EXERCISE = Exercise(
    "tree-evaluation",
    minutes=10,
    draw=draw,
    solve=solve,
    reveals=_reveals,
    options={
        "scenario": Option("The story", SCENARIOS, steady=False),
        "form": Option("What is asked", ("stumps", "test-set", "cross-validation"), ("pruning", "threshold")),
        **data_options("table"),
    },
)
