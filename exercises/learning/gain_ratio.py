"""Split information and gain ratio, with a column of many values that has the highest gain."""

from dataclasses import dataclass

from exercises.scenarios.columns import ID, with_column, with_identifier, with_irrelevant, with_only
from exercises.scenarios.settings import any_table, data_options
from exercises.scenarios.tables import RESTAURANT, SCENARIOS, DrawableScenario, TableScenario
from exercises.working.counts import Tallies
from exercises.working.entropy import entropy_before, gain_step, is_plain
from exercises.working.splits import ratio_step, remainder_step, split_information_step
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Expr, Ref
from kiai_engine.freezing import require
from kiai_engine.latex import gain_label, word
from kiai_engine.learning.information import best_attributes, gain, gain_of
from kiai_engine.learning.table import Table
from kiai_engine.rounding import TIGHT
from kiai_engine.work import Work

# Below these, rounding in a gain leaves the ratio too vague to mark.
_LEAST_GIVEN, _LEAST_COMPUTED = Rational(10, 100), Rational(35, 100)


@dataclass(frozen=True)
class Params:
    scenario: TableScenario
    table: Table
    compared: tuple[str, ...]
    gains_given: bool

    @property
    def gains(self) -> dict[str, Rational]:
        return {name: TIGHT.nearest(gain(self.table, name).approximation) for name in self.compared}

    @property
    def widest(self) -> str | None:
        """The attribute with more values than any other."""
        (most, name), (second, _) = sorted(
            ((len(self.table.values(x)), x) for x in self.compared), reverse=True
        )[:2]
        return name if most > second else None


def draw(rng: Draw) -> Params:
    story, given = rng.option("scenario"), rng.option("form", shared="full") == "gains-given"
    is_unique = rng.option("column", shared="unique") == "unique"
    scenario, table = any_table(rng, story)
    count, least = (2, _LEAST_GIVEN) if given else (1, _LEAST_COMPUTED)
    rivals = [name for name in table.attributes if _is_worth_asking(table, name, least)]
    if rng.fixed:
        rivals = [name for name in table.attributes if gain(table, name) > 0]
    else:
        require(
            len(rivals) >= count and not is_plain(table.counts()), "too few attributes are worth comparing"
        )
    table = _with_many_values(rng, story, table, is_unique)
    wide = max(table.attributes, key=lambda name: len(table.values(name)))
    rivals = [name for name in rivals if name != wide]
    require(len(rivals) >= count and gain(table, wide) > 0, "too few attributes gain anything")
    compared = rng.sample([wide, *rng.sample(rivals, count)], count + 1)
    shown = with_only(table, compared)
    require(rng.fixed or best_attributes(shown) == {wide}, "the many values do not win on gain")
    return Params(scenario, shown, tuple(compared), given)


def _with_many_values(rng: Draw, story: DrawableScenario, table: Table, is_unique: bool) -> Table:
    """A table that is given gets no new data: the numbers of its rows serve, or its own widest column."""
    if not rng.is_given("table"):
        return with_identifier(rng, table) if is_unique else with_irrelevant(rng, story, table)
    if not is_unique or ID in table.domains:
        return table
    return _numbered(table, "" if rng.shared else "X")


def _reveals(p: Params) -> set[tuple[str, str]]:
    return {("gain", "gain"), ("gain", "best"), ("id3", "tree")} if p.gains_given else set()


def _numbered(table: Table, prefix: str = "X") -> Table:
    return with_column(table, ID, [f"{prefix}{number}" for number in range(1, len(table.rows) + 1)])


def _is_worth_asking(table: Table, name: str, least: Rational) -> bool:
    branches = table.branches(name).values()
    return len(set(map(sum, branches))) > 1 and gain_of(branches).approximation > least


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    before = None if p.gains_given else entropy_before(work, p.table, ask=True)
    ratios: dict[str, Ref] = {}
    for name in p.compared:
        # With the same wrong logarithm above and below, a ratio is right: so one divisor is always asked.
        information = split_information_step(work, p.table, name, ask="final" if not ratios else True)
        ratios[name] = ratio_step(work, p.table, name, _gain(p, work, name, before), information)
    highest_gain = max(p.compared, key=p.gains.__getitem__)
    work.choose("best", ratios, ask="final", slips={"highest-gain": highest_gain}, highest_gain=highest_gain)


def _gain(p: Params, work: Work, name: str, before: Ref | None) -> Expr:
    if before is None:
        return work.given(gain_label(name), p.gains[name])
    branches = list(p.table.branches(name).values())
    is_pure = all(max(counts) == sum(counts) for counts in branches)
    work.say("pure" if is_pure else "split", attribute=name, split=p.table.split(name), examples=p.table)
    after = Tallies(p.table).entropy_after(name)
    if is_pure:
        return work.step("whole-gain", gain_label(name), before, general=before - after)
    return gain_step(work, name, before, remainder_step(work, word(name), branches, after), ask="final")


def lecture() -> dict[str, Params]:
    scenario, table = RESTAURANT
    return {"restaurant": Params(scenario, _numbered(table), (ID, "Pat"), gains_given=False)}


EXERCISE = Exercise(
    "gain-ratio",
    minutes=14,
    draw=draw,
    solve=solve,
    lecture=lecture,
    reveals=_reveals,
    options={
        "scenario": Option("The story", SCENARIOS, steady=False),
        "form": Option("Two attributes from scratch, or three with their gains", ("full", "gains-given")),
        "column": Option("Whether the many values all differ", ("unique", "repeating")),
        **data_options("table"),
    },
)
