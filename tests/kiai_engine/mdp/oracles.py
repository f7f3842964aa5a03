"""Random processes, and slow ways to solve them that share nothing with the engine."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from kiai_engine.mdp.grid import Grid
from kiai_engine.mdp.process import Process

WORLD = Grid.of(". . . +1", ". # . -1", ". . . .")

numbers = st.fractions(-5, 5, max_denominator=10)
discounts = st.fractions(0, Fraction(9, 10), max_denominator=10)


@st.composite
def processes(draw, rewards=numbers, discount=discounts):
    states = "pqrs"[: draw(st.integers(1, 4))]
    terminals = draw(st.dictionaries(st.sampled_from("yz"), numbers))

    def chances():
        targets = st.sampled_from([*states, *terminals])
        weights = draw(st.dictionaries(targets, st.integers(1, 4), min_size=1, max_size=3))
        return {state: Fraction(weight, sum(weights.values())) for state, weight in weights.items()}

    transitions = {state: {"a": chances(), "b": chances()} for state in states}
    return Process.of({state: draw(rewards) for state in states} | terminals, transitions, draw(discount))


def fraction(value):
    return Fraction(int(value.numerator), int(value.denominator))


def policies(process):
    choices = product(*(process.transitions[state] for state in process.free))
    return [dict(zip(process.free, choice, strict=True)) for choice in choices]


def evaluate(process, policy, discount):
    """By substituting one equation into the others. The key None holds the constant."""
    equations = {state: {None: fraction(reward)} for state, reward in process.rewards.items()}
    for state, action in policy.items():
        for chance, after, _ in process.transitions[state][action]:
            equations[state][after] = equations[state].get(after, 0) + fraction(discount) * fraction(chance)
    for state, own in equations.items():
        scale = 1 / Fraction(1 - own.pop(state, 0))
        own.update({term: weight * scale for term, weight in own.items()})
        for other in equations.values():
            share = other.pop(state, 0)
            other.update({term: other.get(term, 0) + share * weight for term, weight in own.items()})
    return {state: equation[None] for state, equation in equations.items()}


def best_of_all_policies(process, discount):
    tables = [evaluate(process, policy, discount) for policy in policies(process)]
    return {state: max(table[state] for table in tables) for state in process.states}


def letters(actions):
    """Actions in reading order, such as "R R UL"."""
    return " ".join("".join(action[0].upper() for action in best) for best in actions.values())
