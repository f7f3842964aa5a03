"""Where the best action changes, as derivations: in a single state, and in a grid with utilities as lines."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from exercises.working.model import Model
from exercises.working.slips import that_differ
from exercises.working.updates import Rates, expectation, expectation_slips, reward_of
from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Expr, mean
from kiai_engine.freezing import require
from kiai_engine.latex import word
from kiai_engine.mdp.breakpoints import Linear
from kiai_engine.mdp.episodes import Transition
from kiai_engine.mdp.grid import Cell, Grid
from kiai_engine.mdp.process import Process
from kiai_engine.work import Work


class Dilemma(NamedTuple):
    """One state with two actions. One of them may stay there; the other ends at once."""

    process: Process[str]
    state: str
    staying: str
    ending: str
    stay: Rational
    """The probability of staying."""
    exit: str
    """The terminal that the staying action leads to otherwise."""

    @classmethod
    def of(cls, process: Process[str]) -> "Dilemma":
        (state,) = process.free
        staying, ending = process.actions(state)
        outcomes = sorted(process.outcomes(state, staying), key=lambda outcome: outcome.after != state)
        return cls(process, state, staying, ending, outcomes[0].chance, outcomes[1].after)


def dilemma_steps(work: Work, model: Model, dilemma: Dilemma, unknown: Literal["reward", "discount"]) -> Expr:
    """Compare the actions at the given rates. Then find the reward or discount at which they tie.

    The threshold is the same whether the state pays on leaving or on arrival.
    """
    process, state, staying, ending, stay, exit = dilemma
    reward, gamma = rates = model.rates_of(Transition(state, staying, state, process.reward(state)))
    label = model.score_label(ending, state)
    at_once = ends = model.score_step(work, state, ending, model.terminals(), label, ask=True)
    if not model.on_transition:
        ends = model.backup_step(work, "ending", _label(model, dilemma, ending), state, at_once)
    leaving = Const(1 - stay) * reward_of(exit, process.reward(exit))
    looping, slips = (_on_arrival if model.on_transition else _on_leaving)(rates, stay, leaving)
    if gamma.value == 1:
        slips = that_differ(work, looping, slips)
    stays = work.step("staying", _label(model, dilemma, staying), looping, ask=True, slips=slips, rule="")
    work.choose("action", {staying: stays, ending: ends})
    earned = rf"r + \gamma\,{model.label(state)}" if model.on_transition else model.label(state)
    tie = work.step("tie", earned, (at_once - leaving) / stay, ask=True, rule="")
    if unknown == "reward":
        slips = {"no-discount": tie - at_once, "sign-lost": gamma * at_once - tie}
        if gamma.value == 1:
            del slips["no-discount"]
        return work.step("reward", "R^*", tie - gamma * at_once, ask="final", slips=slips, rule="")
    slips = {"no-reward": tie / at_once, "upside-down": at_once / (tie - reward)}
    return work.step("discount", r"\gamma^*", (tie - reward) / at_once, ask="final", slips=slips, rule="")


def _on_leaving(rates: Rates, stay: Rational, leaving: Expr) -> tuple[Expr, dict[str, Expr]]:
    """The utility of always staying, with its slips."""
    reward, gamma = rates
    slips: dict[str, Expr] = {
        "no-discount": (reward + leaving) / (1 - Const(stay)),
        "reward-discounted": gamma * (reward + leaving) / (1 - gamma * stay),
        "no-reward": gamma * leaving / (1 - gamma * stay),
        "stay-dropped": reward + gamma * leaving,
    }
    return (reward + gamma * leaving) / (1 - gamma * stay), slips


def _on_arrival(rates: Rates, stay: Rational, leaving: Expr) -> tuple[Expr, dict[str, Expr]]:
    """The same where a reward is earned on the way into its state."""
    earned, gamma = stay * rates.reward + leaving, rates.gamma
    slips = {
        "no-discount": earned / (1 - Const(stay)),
        "reward-discounted": gamma * earned / (1 - gamma * stay),
        "stay-dropped": leaving,
    }
    return earned / (1 - gamma * stay), slips


def _label(model: Model, dilemma: Dilemma, action: str) -> str:
    return model.label(dilemma.state, f"^{{{word(action)}}}")


def crossing_steps(
    work: Work, grid: Grid, cell: Cell, actions: tuple[str, str], utilities: Mapping[Cell, Linear]
) -> None:
    """The difference c + d·r between two expected utilities, and the r at which it is 0."""
    one, other = (grid.outcomes(cell, action) for action in actions)
    found = []
    for place, name in enumerate("cd"):
        table = {x: Const(line[place]) for x, line in utilities.items()}
        difference = expectation(one, table) - expectation(other, table)
        wrong, too = expectation_slips(cell, one, table), expectation_slips(cell, other, table)
        slips = {slip: wrong[slip] - too[slip] for slip in wrong}
        slips["outcomes-unweighted"] = mean(table[x] for _, x in one) - mean(table[x] for _, x in other)
        shown = that_differ(work, difference, slips)
        found.append(work.step(name, name, difference, ask=True, slips=shown, rule=""))
    c, d = found
    require(work.value(d) != 0, "the lines do not cross")
    work.step("crossing", "r^*", -(c / d), ask="final", slips={"sign-lost": c / d, "upside-down": -(d / c)})
