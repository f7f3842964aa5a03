"""The current best hypothesis: false positives and negatives, and the revisions that they call for."""

from dataclasses import dataclass

from exercises.learning.current_best_working import REVISE, ask_revision
from exercises.scenarios.hypotheses import draw_examples, draw_hypothesis, simple_revision
from exercises.scenarios.tables import RESTAURANT, SCENARIOS, TableScenario
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.latex import Tex
from kiai_engine.learning.current_best import Outcome, misclassified, outcome, without_one_condition
from kiai_engine.learning.formula import Formula, Is, all_of, any_of, holds, latex
from kiai_engine.learning.table import Table
from kiai_engine.variant import Basis
from kiai_engine.work import Work

TP, TN, FP, FN = Outcome
_SWAPPED = {FP: FN, FN: FP}


@dataclass(frozen=True)
class Params:
    scenario: TableScenario
    table: Table
    hypotheses: tuple[Formula, ...]
    """The given one, and our revisions."""
    stops: tuple[int, ...]
    """The number of examples that each revision has to fit."""

    @property
    def given(self) -> Tex:
        return latex(self.hypotheses[0], self.table.domains)

    def seen(self, stage: int) -> Table:
        return self.table.with_rows(self.table.rows[: self.stops[stage]])


def draw(rng: Draw) -> Params:
    """The later examples lie where the first revision cannot reach, so any right one treats them alike."""
    scenario, specialises = rng.option("scenario"), rng.option("change") == "specialise"
    first, later = (FP, [FN, TN]) if specialises else (FN, [FP, TP])
    earlier = rng.sample([TP, TP, TN, TN, rng.choice([TP, TN])], 5)
    earlier.insert(rng.once.randrange(6), first)
    rng.once.shuffle(later)
    domains = scenario.domains(rng.sample(list(scenario.leanings), 4))
    given = draw_hypothesis(rng, scenario, domains, narrow=not specialises)
    wider = None if specialises else rng.choice(without_one_condition(given, domains))
    table = draw_examples(rng, scenario, domains, given, earlier + later, wider)
    second = simple_revision(given, table.with_rows(table.rows[:6]))
    return Params(scenario, table, (given, second, simple_revision(second, table)), (6, 8))


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    given, seen = p.hypotheses[0], p.seen(0)
    [wrong] = misclassified(given, seen)
    numbers = [str(number) for number in range(1, len(seen.rows) + 1)]
    covered = [number for number, row in zip(numbers, seen.rows, strict=True) if holds(given, row)]
    positive = [number for number, row in zip(numbers, seen.rows, strict=True) if seen.is_positive(row)]
    work.pick("wrong", numbers, numbers[wrong], covered=covered, positive=positive)
    kind = outcome(given, seen, seen.rows[wrong])
    slips = {"false-swapped": _SWAPPED[kind].words}
    work.pick("kind", (FP.words, FN.words), kind.words, slips=slips, row=wrong + 1, covers=kind is FP)
    ask_revision(work, given, p.hypotheses[1], seen, is_given=True, ask="final", points=3, number=1)
    for stage in range(1, len(p.stops)):
        old, new = p.hypotheses[stage : stage + 2]
        for row in range(p.stops[stage - 1], p.stops[stage]):
            _ask_outcome(work, old, p.table, row, number=stage + 1)
        ask_revision(work, old, new, p.seen(stage), is_given=False, points=3, number=stage + 1)


def _ask_outcome(work: Work, hypothesis: Formula, table: Table, row: int, number: int) -> None:
    example = table.rows[row]
    kind = outcome(hypothesis, table, example)
    work.pick(
        "outcome",
        [x.words for x in Outcome],
        kind.words,
        slips={"false-swapped": _SWAPPED.get(kind, kind).words},
        basis=Basis(REVISE, dict(example)),
        row=row + 1,
        number=number,
        covers=holds(hypothesis, example),
        label=example[table.target],
    )


def lecture() -> dict[str, Params]:
    scenario, table = RESTAURANT
    alt, some = Is("Alt", "T"), Is("Pat", "Some")
    hypotheses = (alt, all_of(alt, some), some, any_of(some, all_of(Is("Pat", "Full"), Is("Fri", "T"))))
    return {"restaurant": Params(scenario, table.with_rows(table.rows[:4]), hypotheses, (2, 3, 4))}


EXERCISE = Exercise(
    "current-best",
    minutes=12,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "scenario": Option("The story", SCENARIOS, steady=False),
        "change": Option("What the first revision has to do", ("specialise", "generalise")),
    },
)
