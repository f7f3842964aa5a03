"""Split information and gain ratio, with a column of many values that has the highest gain."""

from dataclasses import dataclass

from exercises.scenarios.columns import ID, with_column, with_identifier, with_irrelevant, with_only
from exercises.scenarios.own import data_options, own_table
from exercises.scenarios.tables import RESTAURANT, SCENARIOS, TableScenario, draw_table
from exercises.working.counts import Tallies
from exercises.working.entropy import entropy_before, gain_step, is_plain
from exercises.working.splits import (
    branches_of,
    ratio_step,
    remainder_step,
    split_information_step,
)
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Expr, Ref
from kiai_engine.freezing import require
from kiai_engine.latex import word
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
    scenario, given = rng.option("scenario"), rng.option("form") == "gains-given"
    is_unique = rng.option("column") == "unique"
    if own := own_table(rng):
        return _on_own(rng, *own, given, is_unique)
    table = draw_table(rng, scenario, rng.randint(9, 12), 3)
    count, least = (2, _LEAST_GIVEN) if given else (1, _LEAST_COMPUTED)
    rivals = [name for name in table.attributes if _is_worth_asking(table, name, least)]
    require(len(rivals) >= count and not is_plain(table.counts()), "too few attributes are worth comparing")
    table = with_identifier(rng, table) if is_unique else with_irrelevant(rng, scenario, table)
    wide = table.attributes[0]
    compared = rng.sample([wide, *rng.sample(rivals, count)], count + 1)
    shown = with_only(table, compared)
    require(best_attributes(shown) == {wide}, "the many values do not win on gain")
    return Params(scenario, shown, tuple(compared), given)


def _on_own(rng: Draw, scenario: TableScenario, table: Table, given: bool, is_unique: bool) -> Params:
    """The column of many values numbers the rows, or is the table's own."""
    table = _numbered(table) if is_unique and ID not in table.domains else table
    names = [name for name in table.attributes if gain(table, name) > 0]
    require(len(names) > 1 + given, "too few attributes gain anything")
    wide, *rivals = sorted(rng.sample(names, len(names)), key=lambda name: -len(table.values(name)))
    compared = rng.sample([wide, *rng.sample(rivals, 1 + given)], 2 + given)
    return Params(scenario, with_only(table, compared), tuple(compared), given)


def _numbered(table: Table) -> Table:
    return with_column(table, ID, [f"X{number}" for number in range(1, len(table.rows) + 1)])


def _is_worth_asking(table: Table, name: str, least: Rational) -> bool:
    branches = branches_of(table, name)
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
        return work.given(rf"\mathrm{{Gain}}({word(name)})", p.gains[name])
    branches = branches_of(p.table, name)
    is_pure = all(max(counts) == sum(counts) for counts in branches)
    work.say("pure" if is_pure else "split", attribute=name, split=p.table.split(name), examples=p.table)
    after = Tallies(p.table).entropy_after(name)
    if is_pure:
        return work.step("whole-gain", rf"\mathrm{{Gain}}({word(name)})", before, general=before - after)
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
    options={
        "scenario": Option("The story", SCENARIOS, steady=False),
        "form": Option("Two attributes from scratch, or three with their gains", ("full", "gains-given")),
        "column": Option("Whether the many values all differ", ("unique", "repeating")),
        **data_options("table"),
    },
)
