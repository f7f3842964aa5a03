"""Queries from a joint table, by adding its cells. Their words are in `common/joint-table.md`."""

from dataclasses import dataclass

from exercises.working.notation import chance_label, literals
from exercises.working.slips import that_differ
from kiai_engine.bayes.inference import JointTable
from kiai_engine.bayes.network import Event
from kiai_engine.expressions import Const, Expr, Ref, product, total
from kiai_engine.latex import Tex
from kiai_engine.work import Ask, Work


@dataclass(frozen=True)
class Joint:
    names: tuple[str, ...]
    table: JointTable
    """The probabilities, by the states of these variables."""

    def cells(self, *events: Event) -> list[Const]:
        """Those in which at least one of the events holds."""
        worlds = ((dict(zip(self.names, row, strict=True)), chance) for row, chance in self.table.items())
        return [
            Const(chance, chance_label(world))
            for world, chance in worlds
            if any(event.items() <= world.items() for event in events)
        ]

    def chance(self, event: Event) -> Expr:
        return total(self.cells(event))


def sum_step(work: Work, joint: Joint, event: Event, ask: Ask = False) -> Ref:
    cells = joint.cells(event)
    slips = {
        "one-cell": cells[0],
        "independence-assumed": product(joint.chance({x: event[x]}) for x in event),
    }
    return work.chance(
        "cells",
        chance_label(event),
        total(cells),
        ask=ask,
        slips=that_differ(work, total(cells), slips),
        rule="",
        event=literals(event),
    )


def quotient_step(
    work: Work, joint: Joint, event: Event, given: Event, both: Expr, evidence: Expr, ask: Ask = False
) -> Ref:
    """P(event | given), from the probability of both and that of the evidence."""
    slips = {"not-normalised": both, "independence-assumed": joint.chance(event)}
    if work.value(joint.chance(event)):
        slips["reversed-condition"] = both / joint.chance(event)
    return work.chance(
        "quotient",
        chance_label(event, given),
        both / evidence,
        ask=ask,
        slips=that_differ(work, both / evidence, slips),
        rule=rf"\frac{{{chance_label({**event, **given})}}}{{{chance_label(given)}}}",
    )


def either_step(work: Work, joint: Joint, one: Event, other: Event, known: Expr, both: Expr) -> Ref:
    """P(one ∨ other), where P(other) is `known`."""
    added = joint.chance(one) + known
    return work.chance(
        "either",
        Tex(rf"P({literals(one)} \vee {literals(other)})"),
        total(joint.cells(one, other)),
        ask=True,
        slips={"overlap-twice": added, "overlap-left-out": added - both - both},
        also=[added - both],
        rule="",
    )


def work_out_from_cells(work: Work, joint: Joint, event: Event, given: Event, ask: bool = False) -> None:
    if not given:
        sum_step(work, joint, event, ask)
        return
    evidence, both = sum_step(work, joint, given, ask), sum_step(work, joint, {**event, **given}, ask)
    quotient_step(work, joint, event, given, both, evidence, ask and "final")
