"""Candidate elimination: S and G after each example, the size of the space, and its word on a new example."""

from dataclasses import dataclass, replace
from itertools import product

from exercises.learning.version_space_working import Update, ask_hypotheses, ask_size, ask_verdict, updates
from exercises.scenarios.conjunctions import draw_conjunctive
from exercises.scenarios.settings import data_options, take_table
from exercises.scenarios.tables import SCENARIOS, TableScenario
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.learning.table import Example, Table, all_examples
from kiai_engine.learning.version_space import Role, Verdict
from kiai_engine.work import Work

_SIGNS = ("++-+", "+-++", "+-+-", "++--", "+--+")
_MOST = 6


@dataclass(frozen=True)
class Params:
    scenario: TableScenario
    form: str
    table: Table
    """Its first row is positive."""
    new: tuple[Example, ...]


def draw(rng: Draw) -> Params:
    story, form, signs = rng.option("scenario"), rng.option("form"), rng.once.choice(_SIGNS)
    verdicts = rng.once.choices(list(Verdict), k=2 if form == "members" else 1)

    def drawn() -> Table:
        return draw_conjunctive(rng, story, signs, 5, 3 if signs.count("+") > 2 else rng.randint(3, 4))

    scenario, table = take_table(rng, story, drawn)
    for name, value in rng.option("unseen") or ():
        table = replace(table, domains={**table.domains, name: (*table.values(name), value)})
    _check_suits(table)
    trace = updates(table)
    if not trace[-1].after.general:
        raise ModelError(f"no conjunction fits the examples with {table.target} = {table.classes[0]}")
    rng.prefer(all(x.before != x.after for x in trace), "an example changes nothing")
    require(all(len(x.after.general) <= 4 for x in trace), "G is too large")
    space = trace[-1].after
    between = len(space.part("between"))
    rng.prefer(2 <= between <= 6, "too little or too much lies between S and G")
    require(form != "members" or 1 <= between <= 6, "what lies between S and G cannot be listed")
    unseen = [
        x for x in all_examples(table.inputs) if not any(x.items() <= row.items() for row in table.rows)
    ]
    rng.shuffle(unseen)
    examples = iter(unseen)
    new = [next((x for x in examples if space.verdict(x) is verdict), None) for verdict in verdicts]
    require(all(new), "no new example has this verdict")
    return Params(scenario, form, table, tuple(filter(None, new)))


def _check_suits(table: Table) -> None:
    size = max(len(table.rows), len(table.attributes))
    if len(table.classes) != 2 or size > _MOST or not table.is_positive(table.rows[0]):
        limits = f"at most {_MOST} examples and {_MOST} attributes"
        raise ModelError(f"this exercise needs two classes, {limits}, and a positive example first")


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    trace, last = updates(p.table), len(p.table.rows)
    if p.form == "boundaries":
        _ask_each_change(work, trace)
    else:
        for seen in range(1, last) if p.form == "sizes" else ():
            ask_size(work, trace, seen, ask=True)
        ask_hypotheses(work, trace, "specific", last, 0, ask="final")
        ask_hypotheses(work, trace, "general", last, 0, ask="final")
    if p.form == "members":
        ask_hypotheses(work, trace, "between", last, last, ask="final")
    else:
        ask_size(work, trace, last, ask="final")
    for example in p.new:
        ask_verdict(work, trace[-1].after, p.table.classes, example)


def _ask_each_change(work: Work, trace: list[Update]) -> None:
    since: dict[Role, int] = {"specific": 0, "general": 0}
    for update, role in product(trace[1:], since):
        if update.changes(role):
            changes_again = any(later.changes(role) for later in trace[update.number :])
            ask_hypotheses(work, trace, role, update.number, since[role], ask=changes_again or "final")
            since[role] = update.number


EXERCISE = Exercise(
    "version-space",
    minutes=12,
    draw=draw,
    solve=solve,
    options={
        "scenario": Option("The story", SCENARIOS, steady=False),
        "form": Option("What is asked besides the last S and G", ("boundaries", "sizes", "members")),
        **data_options("table"),
        "unseen": Option.text("Values that none of its examples has, as in Sky=cloudy, Wind=weak", "table"),
    },
)
