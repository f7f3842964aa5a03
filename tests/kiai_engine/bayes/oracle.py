"""Random networks, and brute force over their full joint in `Fraction`s to check the solvers against."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from exercises.scenarios import networks as scenarios
from kiai_engine.bayes.network import FALSE, TRUE, Network, Variable
from kiai_engine.exact import Rational

BURGLARY, SPRINKLER = scenarios.BURGLARY[1], scenarios.SPRINKLER[1]


def event(letters):
    """The text `b ~e` is B true and E false."""
    return {word[-1].upper(): FALSE if word[0] == "~" else TRUE for word in letters.split()}


@st.composite
def graphs(draw, most=6):
    names = draw(st.permutations("ABCDEFGH"[: draw(st.integers(3, most))]))
    return {name: tuple(p for p in names[:place] if draw(st.booleans())) for place, name in enumerate(names)}


@st.composite
def networks(draw, generic=False):
    """A generic network has no zeros and, in practice, no independence that its arrows do not promise."""
    graph, rng = draw(graphs(5)), draw(st.randoms(use_true_random=True))
    states = {name: tuple("xyz"[: rng.randint(2 if generic else 1, 3)]) for name in graph}
    variables = []
    for name, parents in graph.items():
        table = {}
        for row in product(*map(states.get, parents)):
            weights = [rng.randint(1, 10**9) if generic else rng.randint(0, 4) for _ in states[name]]
            weights[0] += not any(weights)
            table[row] = tuple(Rational(weight, sum(weights)) for weight in weights)
        variables.append(Variable(name, states[name], parents, table))
    return Network(variables)


def events(network):
    optional = {name: st.sampled_from(variable.states) for name, variable in network.items()}
    return st.fixed_dictionaries({}, optional=optional)


class Joint:
    def __init__(self, network):
        self.worlds = []
        for states in product(*(variable.states for variable in network.values())):
            world, chance = dict(zip(network, states, strict=True)), Fraction(1)
            for name, variable in network.items():
                row = variable.table[tuple(world[parent] for parent in variable.parents)]
                chance *= Fraction(str(row[variable.states.index(world[name])]))
            self.worlds.append((world, chance))

    def p(self, *events):
        return sum(p for world, p in self.worlds if all(one.items() <= world.items() for one in events))

    def table(self, names):
        table = {}
        for world, chance in self.worlds:
            row = tuple(world[name] for name in names)
            table[row] = table.get(row, 0) + chance
        return table

    def screens_off(self, node, given, others):
        """Whether P(node | given, others) = P(node | given)."""
        size = len(given)
        full, conditions = self.table([node, *given, *others]), self.table([*given, *others])
        family, parents = self.table([node, *given]), self.table(given)
        return all(
            chance * parents[row[1 : size + 1]] == family[row[: size + 1]] * conditions[row[1:]]
            for row, chance in full.items()
        )


def has_loop(graph):
    """By joining up components: an arrow within one component closes a loop."""
    component = {node: node for node in graph}
    for child, parents in graph.items():
        for parent in parents:
            old, new = component[child], component[parent]
            if old == new:
                return True
            component = {node: new if label == old else label for node, label in component.items()}
    return False
