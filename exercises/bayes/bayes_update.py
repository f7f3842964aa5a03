"""Bayesian updating: two signs of one cause in turn, or the extended rule with a second cause."""

from dataclasses import dataclass

from exercises.scenarios.networks import NetworkScenario, draw_network, with_tables
from exercises.scenarios.updating import DENTIST, GARDEN, TWO_CAUSES, TWO_SIGNS
from exercises.working.enumeration import nested_sum, quotient
from exercises.working.notation import chance_label, entry
from kiai_engine.bayes.network import BOOLEAN, FALSE, TRUE, Event, Network
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Expr, Ref, mean
from kiai_engine.freezing import require
from kiai_engine.routes import regroupings
from kiai_engine.work import Ask, Work

_STORIES = {"two-signs": TWO_SIGNS, "extended": TWO_CAUSES}


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    network: Network
    cause: str
    first: Event
    """What is known already: the first sign, or the other cause."""
    second: Event

    @property
    def two_signs(self) -> bool:
        return self.scenario.graph[next(iter(self.first))] == (self.cause,)


def draw(rng: Draw) -> Params:
    stories = _STORIES[rng.option("form")]
    scenario = rng.pinned.get("scenario") or rng.once.choice(stories)
    require("form" not in rng.pinned or scenario in stories, "the story is of the other form")
    one, two, three = scenario.graph
    if scenario in TWO_SIGNS:
        cause, (first, second) = one, rng.sample((two, three), 2)
    else:
        (cause, first), second = rng.sample((one, two), 2), three
    seen = [{name: rng.choice((TRUE, TRUE, FALSE))} for name in (first, second)]
    return Params(scenario, draw_network(rng, scenario), cause, *seen)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    prior = entry(p.network, p.cause, {p.cause: TRUE})
    if p.two_signs:
        belief = _update(p, work, prior, p.first, {}, ask=True)
        _update(p, work, belief, p.second, p.first, ask="final")
        return
    ((other, state),) = p.first.items()
    stated = _update(p, work, prior, p.second, p.first, ask="final")
    opposite = _update(p, work, prior, p.second, {other: FALSE if state == TRUE else TRUE}, ask=True)
    require(work.value(stated) != work.value(opposite), "the other cause makes no difference")


def _update(p: Params, work: Work, belief: Expr, seen: Event, known: Event, ask: Ask) -> Ref:
    """The extended rule. `belief` is the probability of the cause given what is `known`."""
    (sign,) = seen
    given = {**known, **seen} if p.two_signs else {**seen, **known}
    # Two signs can also be taken together, by normalising the joint.
    at_once = p.two_signs and bool(known)
    hit, miss = (entry(p.network, sign, {**given, p.cause: state}) for state in BOOLEAN)
    evidence = work.chance(
        "expected",
        chance_label(seen, known),
        hit * belief + miss * (1 - belief),
        slips={
            "condition-dropped": nested_sum(p.network, seen) if known else None,
            "rows-unweighted": mean([hit, miss]),
            "term-left-out": hit * belief,
        },
        also=_in_any_order(nested_sum(p.network, given) / nested_sum(p.network, known)) if at_once else (),
        ask=True,
        known=known,
        sign=sign,
    )
    prior = entry(p.network, p.cause, {p.cause: TRUE})
    return work.chance(
        "updated",
        chance_label({p.cause: TRUE}, given),
        hit * belief / evidence,
        slips={
            "reversed-condition": hit,
            "not-normalised": hit * belief,
            "old-prior": hit * prior / evidence,
        },
        also=_in_any_order(quotient(p.network, p.cause, TRUE, given)) if at_once else (),
        ask=ask,
        known=known,
        sign=sign,
    )


def _in_any_order(route: Expr) -> list[Expr]:
    return [route, *regroupings(route)]


def lecture() -> dict[str, Params]:
    dentist = with_tables(DENTIST, G="0.2", K="0.6 0.1", H="0.9 0.2")
    garden = with_tables(GARDEN, B="0.2", G="0.3", H="0.95 0.8 0.6 0.1")
    return {
        "dentist": Params(*dentist, "G", {"K": TRUE}, {"H": TRUE}),
        "garden": Params(*garden, "B", {"G": TRUE}, {"H": TRUE}),
    }


EXERCISE = Exercise(
    "bayes-update",
    minutes=10,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "scenario": Option("The story", TWO_SIGNS + TWO_CAUSES),
        "form": Option("Two signs in turn, or the extended rule with a second cause", tuple(_STORIES)),
    },
)
