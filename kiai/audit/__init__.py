"""A stress test of an exercise: many variants, each answered by simulated students."""

import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from grader.ladder import mark
from grader.marks import RIGHT, Mark, Verdict
from kiai.audit.errors import outcomes
from kiai.audit.measures import TARGETS, Measure, Report
from kiai.audit.shortcuts import shortcut_outcomes
from kiai.audit.students import SimulatedStudent, guess, step_of, wrong_operation
from kiai.compose.wording import word
from kiai_engine.dependence import asking, steps_of
from kiai_engine.derivation import EXACT, Evaluation, Slip, upstream
from kiai_engine.exact import ONE, ZERO
from kiai_engine.exercise import Drawer, Drawn, Exercise, digest
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.variant import Variant

_STUDENTS_PER_KIND = 3


def audit(
    exercise: Exercise[Any],
    variants: int,
    final_only: bool = False,
    seed: object = 0,
    pinned: Mapping[str, Any] | None = None,
    by_hand: bool = False,
) -> Report:
    draw = Drawer(exercise, pinned or {}, final_only, by_hand)
    tally = _Tally(random.Random(digest("students", seed)))
    for number in range(variants):
        tally.add(draw(f"audit/{seed}/{number}"))
    return Report(exercise.id, variants, final_only, tally.measures(), dict(tally.refused.most_common()))


def _full(result: Mark) -> bool:
    return result.credit() == 1


class _Tally:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.hits: defaultdict[str, float] = defaultdict(int)
        self.tries: Counter[str] = Counter()
        self.refused: Counter[str] = Counter()
        self.questions: set[bytes] = set()
        self.leads: defaultdict[str, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        self.neighbour: Sequence[str] = ()
        self._marked: dict[tuple[str, ...], list[Mark]] = {}

    def add(self, drawn: Drawn) -> None:
        variant = drawn.variant
        self._marked.clear()
        wording = word(drawn, "en")
        question = wording.fingerprint
        self.count("distinct", question not in self.questions)
        self.questions.add(question)
        self.refused += drawn.refused
        key = [part.key.answer() for part in variant.parts]
        self.count("keys", all(result.verdict is Verdict.CORRECT for result in self._mark(variant, key)))
        self._listed_slips(variant, key)
        self._choices(variant)
        for slip in variant.slips:
            self._slipping(variant, slip)
        for _ in range(_STUDENTS_PER_KIND):
            student = SimulatedStudent(variant, self.rng, printed_logs=drawn.aids is not None)
            for result in self._mark(variant, student.answers()):
                self.count("honest_loss", not _full(result))
            self._blundering(variant)
            self._idling("guessing", variant, guess(variant, self.rng))
        self._farming(variant)
        for outcome in (*outcomes(variant, self.rng), *shortcut_outcomes(drawn, wording)):
            self.count(*outcome)
        self.neighbour = key

    def count(self, name: str, hit: float) -> None:
        self.hits[name] += hit
        self.tries[name] += 1

    def measures(self) -> dict[str, Measure]:
        measures = {name: Measure(self.hits[name], self.tries[name]) for name in TARGETS}
        variants = self.tries["keys"]
        measures["kept"] = Measure(variants, variants + self.refused.total())
        lead = sum(max(0, *leads.values()) for leads in self.leads.values())
        return measures | {"same_choice": Measure(lead, self.tries["same_choice"])}

    def _mark(self, variant: Variant, answers: Sequence[str]) -> list[Mark]:
        """Students often hand in the same, above all where nothing is computed."""
        if (typed := tuple(answers)) not in self._marked:
            self._marked[typed] = mark(variant, typed)
        return self._marked[typed]

    def _listed_slips(self, variant: Variant, key: list[str]) -> None:
        for place, part in enumerate(variant.parts):
            for mistake in part.mistakes:
                answers = [*key[:place], mistake.key.answer(), *key[place + 1 :]]
                result = self._mark(variant, answers)[place]
                if result.verdict is not Verdict.COARSE:  # it is also the key to two decimals, which wins
                    self.count("slip_answers", result.slip == mistake.slip)

    def _choices(self, variant: Variant) -> None:
        """How much better than chance each answer, and each place in the list of options, would do."""
        for part in variant.parts:
            if isinstance(key := part.key, ChoiceKey):
                self.tries["same_choice"] += 1
                for place, option in enumerate(key.options):
                    lead = (option in key.right) - len(key.right) / len(key.options)
                    self.leads[part.name][option] += lead
                    self.leads[part.name][f"#{place}"] += lead

    def _slipping(self, variant: Variant, slip: Slip) -> None:
        """The slip is made wherever it applies. It may cost only the parts in which it is made."""
        steps = [step_of(part.key) for part in variant.parts]
        right = Evaluation(variant.steps, EXACT)
        wrong = Evaluation(variant.steps, EXACT, changes=slip.changes)
        try:
            changed = [step is not None and wrong[step] != right[step] for step in steps]
        except ArithmeticError:
            return
        if not any(changed):
            return
        results = self._mark(variant, SimulatedStudent(variant, self.rng, slip.changes).answers())
        self.count("slips_named", results[changed.index(True)].slip == slip.name)
        if results[changed.index(True)].slip is None:
            return
        asked = asking(variant.parts)
        for part, step, result in zip(variant.parts, steps, results, strict=True):
            own = steps_of(part.key)
            sources = [x for x in own if x == step or x not in steps]
            unasked = {
                x for source in sources for x in upstream(variant.steps, source, asked) if x not in steps
            }
            if own and result.typed and slip.changes.keys().isdisjoint({*sources, *unasked}):
                self.count("carried_loss", not _full(result))

    def _blundering(self, variant: Variant) -> None:
        changes = wrong_operation(variant, self.rng)
        right, wrong = Evaluation(variant.steps, EXACT), Evaluation(variant.steps, EXACT, changes=changes)
        with suppress(ArithmeticError):
            if any(wrong[step] != right[step] for step in asking(variant.parts)):
                results = self._mark(variant, SimulatedStudent(variant, self.rng, changes).answers())
                self.count("wrong_operations", all(map(_full, results)))

    def _farming(self, variant: Variant) -> None:
        """Put down 0 or 1 wherever no earlier answer is needed and carry that on; or copy a neighbour."""
        steps = asking(variant.parts)
        first = [step for step in steps if upstream(variant.steps, step).isdisjoint(steps)]
        for start in (ZERO, ONE):
            student = SimulatedStudent(variant, self.rng, known=dict.fromkeys(first, start))
            self._idling("farming", variant, student.answers())
        if self.neighbour:
            self._idling(
                "farming", variant, [*self.neighbour, *[""] * len(variant.parts)][: len(variant.parts)]
            )

    def _idling(self, name: str, variant: Variant, answers: Sequence[str]) -> None:
        """Answers that happen to be right or a named slip say nothing about the marking, and are left out."""
        for part, result in zip(variant.parts, self._mark(variant, answers), strict=True):
            if (
                step_of(part.key) is not None
                and not part.plain
                and result.verdict not in (*RIGHT, Verdict.SLIP)
            ):
                self.count(name, result.credit() > 0)
