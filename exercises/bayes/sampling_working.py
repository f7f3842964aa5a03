"""The worked solution for sampling: one sample from its random numbers, and estimates from several."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from exercises.working.notation import chance_label, entry, literal, literals
from kiai_engine.bayes.network import FALSE, LETTERS, TRUE, Event, Network
from kiai_engine.bayes.sampling import weighted_sample
from kiai_engine.exact import HALF, Rational
from kiai_engine.expressions import Const, Expr, Ref, product, ratio, total
from kiai_engine.freezing import require
from kiai_engine.keys.sets import SetKey, outcomes
from kiai_engine.latex import Tex, number
from kiai_engine.variant import Basis
from kiai_engine.work import Ask, Work
from templates.words import labels


@dataclass(frozen=True)
class Run:
    """Some samples that are given, and the random numbers for one more."""

    network: Network
    earlier: Sequence[Event]
    numbers: Mapping[str, Rational]
    fixed: Event
    """The evidence of likelihood weighting."""

    @property
    def size(self) -> int:
        return len(self.earlier) + 1

    @property
    def last(self) -> Event:
        return weighted_sample(self.network, self.fixed, list(self.numbers.values())).event

    @property
    def table(self) -> list[list[str]]:
        """A row per variable, with a column per earlier sample."""
        return [[name, *(LETTERS[sample[name]] for sample in self.earlier)] for name in self.network]

    def basis(self, deciding: Sequence[str], outcome: Callable[[Event], object]) -> Basis:
        """The basis of an answer that depends on these variables in the student's own last sample."""
        free = [name for name in deciding if name not in self.fixed]

        def own(true: tuple[str, ...]) -> object:
            return outcome({name: TRUE if name in true else FALSE for name in free} | dict(self.fixed))

        return Basis("sample", outcomes(free, own))


def draw_sample(work: Work, run: Run, names: Mapping[str, str]) -> None:
    network, last = run.network, run.last

    def true_if(
        test: Callable[[Rational, Rational], bool], first_row: bool = False, misread: str = ""
    ) -> list[str]:
        world = dict(run.fixed)
        for name, u in run.numbers.items():
            chance = network[name].row(dict.fromkeys(network, TRUE) if first_row else world)[0]
            world[name] = TRUE if test(u, chance) != (name == misread) else FALSE
        return [name for name in run.numbers if world[name] == TRUE]

    true = [name for name in run.numbers if last[name] == TRUE]
    key = SetKey.of(run.numbers, true, names=names, settled=tuple(run.fixed))
    slips = {
        "comparison-reversed": true_if(lambda u, chance: u > chance),
        "parents-ignored": true_if(lambda u, chance: u < chance, first_row=True),
        "likeliest-taken": true_if(lambda _, chance: chance > HALF),
    }
    rows = [
        (name, _equation(entry(network, name, {**last, name: TRUE})), u, literal(name, last[name]))
        for name, u in run.numbers.items()
    ]
    mistakes = key.mistakes({slip: chosen for slip, chosen in slips.items() if chosen})
    # In a small sample one wrong value can cancel all credit, and with it the follow-through of later parts.
    named = {(), key.members, *(x.right[0] for x in mistakes.values())}
    near = (key.in_order(true_if(lambda u, chance: u < chance, misread=name)) for name in run.numbers)
    if unnamed := tuple(x for x in near if x not in named):
        mistakes["one-value-wrong"] = replace(key, right=unnamed)
    work.ask("sample", key, ask="final", slips=mistakes, points=2, rows=rows, sample=literals(last))


def _equation(chance: Const) -> Tex:
    return Tex(f"{chance.label} = {number(chance.value)}")


def _agreeing(samples: Sequence[Event], event: Event) -> list[int]:
    """Their numbers, from 1."""
    return [place for place, sample in enumerate(samples, 1) if event.items() <= sample.items()]


def _estimated(event: Event, given: Event | None = None) -> str:
    return r"\hat{P}" + chance_label(event, given).removeprefix("P")


def estimate_directly(work: Work, run: Run, event: Event, ask: Ask) -> None:
    """The event's share of all samples."""
    samples = [*run.earlier, run.last]
    size, hits, before = len(samples), _agreeing(samples, event), len(_agreeing(run.earlier, event))
    first, *others = (ratio(len(_agreeing(samples, {name: event[name]})), size) for name in event)
    slips = {"shares-multiplied": first * others[0]} if others else {"own-left-out": ratio(before, size - 1)}
    basis = run.basis(list(event), lambda own: Rational(before + (own == event), size))
    share = ratio(len(hits), size)
    work.chance(
        "estimate",
        _estimated(event),
        share,
        ask=ask,
        slips=slips,
        basis=basis,
        event=chance_label(event),
        hits=hits,
    )


def estimate_by_rejection(work: Work, run: Run, event: Event, given: Event) -> None:
    """The event's share of the samples that agree with the evidence."""
    samples, both = [*run.earlier, run.last], {**event, **given}

    def count(wanted: Event, own: Event) -> int:
        return len(_agreeing([*run.earlier, own], wanted))

    def counted(name: str, wanted: Event) -> Ref:
        hits, basis = _agreeing(samples, wanted), run.basis(list(wanted), lambda own: count(wanted, own))
        label = f"N({literals(wanted)})"
        return work.count(name, label, len(hits), ask=True, basis=basis, hits=hits, event=literals(event))

    kept, hits = counted("kept", given), counted("hits", both)
    slips = {
        "all-samples-counted": hits / len(samples),
        "nothing-rejected": ratio(count(event, run.last), len(samples)),
        "condition-swapped": hits / count(event, run.last),
    }
    basis = run.basis(list(both), lambda own: Rational(count(both, own), max(1, count(given, own))))
    label, query = _estimated(event, given), chance_label(event, given)
    work.chance("rejection", label, hits / kept, ask="final", slips=slips, basis=basis, query=query)


def estimate_by_weighting(work: Work, run: Run, event: Event) -> None:
    """The weight of the last sample, and the event's share of the weight of the earlier ones."""
    work.use(labels("sampling"))
    parents = dict.fromkeys(parent for name in run.fixed for parent in run.network.graph[name])
    basis = run.basis(list(parents), lambda sample: work.value(_weight(run, sample)))
    own = _weigh(work, run, run.size, run.last, "final", basis)
    weights = [_weigh(work, run, n, sample, n == 1, None) for n, sample in enumerate(run.earlier, 1)]
    require(work.value(own) != work.value(weights[0]), "the same weight is asked twice")
    whole = work.step("total", r"w_{\text{total}}", total(weights), ask=True)
    hits = _agreeing(run.earlier, event)
    part = total(weights[n - 1] for n in hits)
    slips = {"weights-ignored": ratio(len(hits), len(weights)), "divided-by-count": part / len(weights)}
    label, query = _estimated(event, run.fixed), chance_label(event, run.fixed)
    work.chance("weighted", label, part / whole, ask="final", slips=slips, query=query, hits=hits)


def _weight(run: Run, sample: Event) -> Expr:
    return product(entry(run.network, name, sample) for name in run.fixed)


def _weigh(work: Work, run: Run, place: int, sample: Event, ask: Ask, basis: Basis | None) -> Ref:
    network = run.network
    slips = {
        "sampled-multiplied": product(entry(network, name, sample) for name in network),
        "root-skipped": product(entry(network, name, sample) for name in run.fixed if network.graph[name]),
        "no-complement": product(entry(network, name, {**sample, name: TRUE}) for name in run.fixed),
    }
    label, weight = f"w_{place}", _weight(run, sample)
    return work.chance("weight", label, weight, ask=ask, slips=slips, basis=basis, place=place)
