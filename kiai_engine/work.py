"""What an exercise's `solve` writes on: it records the derivation, its slips and what is asked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from msgspec.structs import replace

from kiai_engine.derivation import ANY, EXACT, NOT_NEGATIVE, PROBABILITY, Bounds, Evaluation, Slip, Step
from kiai_engine.errors import ExerciseError
from kiai_engine.exact import ONE, Exact, Rational, rational
from kiai_engine.expressions import Const, Expr, Op, Operand, Ref, expression, steps_in
from kiai_engine.glossary import Glossary, OwnGlossary
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import CountKey
from kiai_engine.variant import Basis

Ask: TypeAlias = bool | Literal["final"]
"""False: only shown in the solution. True: asked, unless only final answers are. "final": always asked."""

Slips: TypeAlias = Mapping[str, Operand | None]
"""What each wrong method computes instead. None, or the right expression, where it does not apply."""

NOT_THE_EXTREME = {"max": "not-the-maximum", "min": "not-the-minimum"}


@dataclass
class Line:
    """One entry of the worked solution. Its words are the template's `@ask <name>` and `@why <name>`."""

    name: str
    facts: dict[str, Any]
    ask: Ask = False
    step: int | None = None
    rule: str | None = None
    key: Key | None = None
    """None for a number, whose key follows from the whole derivation."""
    mistakes: Mapping[str, Key] = field(default_factory=dict)
    points: Rational = ONE
    plain: bool = False
    basis: Basis | None = None
    replaces: Expr | None = None


class Work:
    """Further keyword arguments of each method are facts for that line's template sections."""

    def __init__(self, final_only: bool = False, chosen: tuple[str, ...] = ()) -> None:
        self.final_only, self.chosen = final_only, chosen
        """Which parts will be asked, for an exercise that puts another question when one stands alone."""
        self.steps: list[Step] = []
        self.lines: list[Line] = []
        self.glossaries: list[Glossary] = []
        self.values = Evaluation(self.steps, EXACT)
        self.facts: dict[str, Any] = {}
        """Facts for every section of the template."""
        self.unfiltered: set[str] = set()
        """The slips that are named where they show, but for which no variant is drawn again."""
        self._named: dict[str, dict[int, Expr]] = {}
        self._built_in: list[Slip] = []

    @property
    def slips(self) -> list[Slip]:
        return [Slip(name, changes) for name, changes in self._named.items()] + self._built_in

    def names(self, dutch: Mapping[str, str] | None = None, **languages: Mapping[str, str]) -> None:
        """Translate an author's English names and stories: into Dutch, and into other languages by code."""
        given = {"nl": dutch or {}, **languages}
        if not all(isinstance(names, Mapping) for names in given.values()):
            raise ExerciseError('work.names takes a dictionary, such as {"parcel": "pakje"}')
        self.use(OwnGlossary(given))

    def use(self, *glossaries: Glossary) -> None:
        """Translate the names of these glossaries, such as a scenario's `words`. A later one wins."""
        self.glossaries += [x for x in glossaries if x not in self.glossaries]

    def given(self, label: str, value: Exact) -> Const:
        """A number from the question. A rule shows its label, which is LaTeX."""
        return Const(rational(value), label)

    def value(self, expr: Operand) -> Rational:
        return self.values.of(expression(expr))

    def step(
        self,
        name: str,
        label: str,
        expr: Operand,
        *,
        ask: Ask = False,
        slips: Slips | None = None,
        also: Iterable[Expr] = (),
        via: Iterable[Expr] = (),
        general: Expr | None = None,
        within: Bounds = ANY,
        rule: str | None = None,
        plain: bool = False,
        points: Exact = 1,
        basis: Basis | None = None,
        replaces: Expr | None = None,
        **facts: Any,
    ) -> Ref:
        """A line `label = expr`.

        `also` holds other usual routes to the same value, and `within` the values that are possible at all.
        `rule` replaces the formula that is printed before the numbers. `plain` says that the value is 0 or
        1 by structure; a step that selects a given is plain by itself. `via` and `general` serve marking
        alone: see `Step`. An update says which old value it `replaces`.
        """
        written, routes = expression(expr), tuple(also)
        wrong = {slip: expression(other) for slip, other in (slips or {}).items() if other is not None}
        index = self._record(
            Step(label, written, (), routes, within, general, tuple(via)), wrong.values()
        ).step
        value = self.values[index]  # at once, so that a division by 0 is reported at the author's line
        if any(self.values.of(route) != value for route in routes):
            raise ExerciseError(f"step {name!r}: a route in `also` gives another value")
        self._add_slips(index, written, wrong)
        plain = plain or _selects_a_given(written)
        line = Line(name, facts, ask, index, rule, points=rational(points), plain=plain, basis=basis)
        line.replaces = replaces
        self.lines.append(line)
        return Ref(index)

    def count(self, name: str, label: str, expr: Operand, **options: Any) -> Ref:
        """A step whose result is a whole number, and has to be exactly right."""
        result = self.step(name, label, expr, within=NOT_NEGATIVE, **options)
        self.lines[-1].key = CountKey(result.step, self.value(result))
        return result

    def chance(self, name: str, label: str, expr: Operand, **options: Any) -> Ref:
        """A step whose result is a probability."""
        return self.step(name, label, expr, within=PROBABILITY, **options)

    def choose(
        self,
        name: str,
        scores: Mapping[str, Operand],
        *,
        lowest: bool = False,
        if_equal: str = "",
        slips: Mapping[str, str | None] | None = None,
        **options: Any,
    ) -> tuple[str, ...]:
        """Ask which option has the best score. Returns every tied winner, also given as the fact `right`."""
        best = (min if lowest else max)(map(self.value, scores.values()))
        right = tuple(option for option, score in scores.items() if self.value(score) == best)
        steps = tuple(
            (x if isinstance(x, Ref) else self._record(Step("", expression(x)))).step for x in scores.values()
        )
        self._pick(name, ChoiceKey(tuple(scores), right, steps, lowest, if_equal=if_equal), slips, options)
        return right

    def pick(
        self,
        name: str,
        choices: Iterable[str],
        right: str | Sequence[str],
        *,
        slips: Mapping[str, str | None] | None = None,
        **options: Any,
    ) -> None:
        """Ask a choice that no numbers decide. A slip is the option that it leads to."""
        key = ChoiceKey(tuple(choices), (right,) if isinstance(right, str) else tuple(right))
        if not key.right or not set(key.right) <= set(key.options):
            raise ExerciseError(f"choice {name!r}: {right!r} is not among {key.options}")
        self._pick(name, key, slips, options)

    def ask(
        self,
        name: str,
        key: Key,
        *,
        ask: Ask = True,
        slips: Mapping[str, Key] | None = None,
        points: Exact = 1,
        basis: Basis | None = None,
        **facts: Any,
    ) -> None:
        """Ask for an answer of any other kind. A slip is the key that its answer would satisfy."""
        self.lines.append(
            Line(name, facts, ask, key=key, mistakes=slips or {}, points=rational(points), basis=basis)
        )

    def say(self, name: str, **facts: Any) -> None:
        """Words in the solution, without a calculation."""
        self.lines.append(Line(name, facts))

    def unwritten(self, value: Rational, general: Expr) -> Ref:
        """A value that the solution does not work out, with the calculation that a student does for it."""
        return self._record(Step("", Const(value), general=general))

    def _record(self, step: Step, wrong: Iterable[Expr] = ()) -> Ref:
        uses = steps_in(step.expr).union(*map(steps_in, (*step.also, *wrong)))
        self.steps.append(replace(step, uses=tuple(sorted(uses))))
        return Ref(len(self.steps) - 1)

    def _pick(
        self, name: str, key: ChoiceKey, slips: Mapping[str, str | None] | None, options: dict[str, Any]
    ) -> None:
        # The first slip that leads to an option names it; one that leads to a winner does not show.
        first = {option: slip for slip, option in reversed(list((slips or {}).items()))}
        wrong = {
            first[x]: ChoiceKey(key.options, (x,)) for x in key.options if x in first and x not in key.right
        }
        self.ask(name, key, slips=wrong, choices=key.options, right=key.right, **options)

    def _add_slips(self, index: int, written: Expr, wrong: dict[str, Expr]) -> None:
        for slip, other in wrong.items():
            if other != written:
                self._named.setdefault(slip, {})[index] = other
        if isinstance(written, Op) and written.operator in NOT_THE_EXTREME:
            taken = {self.values[index], *map(self.value, wrong.values())}
            others = {self.value(x): x for x in written.operands if self.value(x) not in taken}
            self._built_in += [Slip(NOT_THE_EXTREME[written.operator], {index: x}) for x in others.values()]


def _selects_a_given(expr: Expr) -> bool:
    if isinstance(expr, Op):
        return expr.operator in NOT_THE_EXTREME and all(isinstance(x, Const) for x in expr.operands)
    return isinstance(expr, Const)
