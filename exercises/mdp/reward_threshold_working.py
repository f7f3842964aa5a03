"""Where the best action changes, as derivations: in a single state, and in a grid with utilities as lines."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from exercises.working.updates import (
    Rates,
    discounted_step,
    expectation,
    expectation_slips,
    expected_label,
    expected_step,
    reward_of,
    utility_label,
)
from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Expr, mean
from kiai_engine.freezing import require
from kiai_engine.latex import word
from kiai_engine.mdp.breakpoints import Linear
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
        outcomes = sorted(process.outcomes(state, staying), key=lambda outcome: outcome[1] != state)
        return cls(process, state, staying, ending, outcomes[0][0], outcomes[1][1])


def dilemma_steps(work: Work, dilemma: Dilemma, unknown: Literal["reward", "discount"]) -> Expr:
    """Compare the actions at the given rates. Then find the reward or discount at which they tie."""
    process, state, staying, ending, stay, exit = dilemma
    ends = {terminal: reward_of(terminal, reward) for terminal, reward in process.terminals.items()}
    reward, gamma = rates = Rates.of(process.reward(state), process.discount)
    outcomes, label = process.outcomes(state, ending), expected_label(ending, state)
    at_once = expected_step(work, state, ending, outcomes, ends, label, ask=True)
    utilities = {ending: discounted_step(work, "ending", _label(dilemma, ending), rates, at_once, ask=True)}
    leaving = Const(1 - stay) * ends[exit]
    slips = {
        "no-discount": (reward + leaving) / (1 - Const(stay)),
        "reward-discounted": gamma * (reward + leaving) / (1 - gamma * stay),
        "no-reward": gamma * leaving / (1 - gamma * stay),
        "stay-dropped": reward + gamma * leaving,
    }
    looping = (reward + gamma * leaving) / (1 - gamma * stay)
    utilities[staying] = work.step(
        "staying", _label(dilemma, staying), looping, ask=True, slips=slips, rule=""
    )
    work.choose("action", {action: utilities[action] for action in (staying, ending)})
    tie = work.step("tie", utility_label(state), (at_once - leaving) / stay, ask=True, rule="")
    if unknown == "reward":
        slips = {"no-discount": tie - at_once, "sign-lost": gamma * at_once - tie}
        return work.step("reward", "R^*", tie - gamma * at_once, ask="final", slips=slips, rule="")
    slips = {"no-reward": tie / at_once, "upside-down": at_once / (tie - reward)}
    return work.step("discount", r"\gamma^*", (tie - reward) / at_once, ask="final", slips=slips, rule="")


def _label(dilemma: Dilemma, action: str) -> str:
    return utility_label(dilemma.state, f"U^{{{word(action)}}}")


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
        shown = {slip: x for slip, x in slips.items() if work.value(x) != work.value(difference)}
        found.append(work.step(name, name, difference, ask=True, slips=shown, rule=""))
    c, d = found
    require(work.value(d) != 0, "the lines do not cross")
    work.step("crossing", "r^*", -(c / d), ask="final", slips={"sign-lost": c / d, "upside-down": -(d / c)})
