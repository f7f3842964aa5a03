"""Solvers for the exercises on decision processes and reinforcement learning. `c` is the calculator."""

import math
from itertools import pairwise

MOVES = {"up": (0, 1), "right": (1, 0), "down": (0, -1), "left": (-1, 0)}


def grid_outcomes(c, grid, cell, action):
    """The chance and the next cell of going ahead, and of slipping to either side."""

    def reached(across, up):
        column, row = cell[0] + across, cell[1] + up
        inside = 1 <= column <= grid.columns and 1 <= row <= grid.rows
        return (column, row) if inside and (column, row) not in grid.walls else cell

    x, y = MOVES[action]
    ahead, aside = c.given("ahead", 1 - grid.noise), c.given("aside", grid.noise / 2)
    return [(ahead, reached(x, y)), (aside, reached(y, x)), (aside, reached(-y, -x))]


def expected(c, outcomes, utility, gamma=None):
    """The sum over the outcomes, with γ in each term if it is passed."""
    if c.route("outcomes", "one by one", "same cells together") == "same cells together":
        states = dict.fromkeys(state for _, state in outcomes)
        outcomes = [(c.plus(*(chance for chance, x in outcomes if x == state)), state) for state in states]
    discount = [] if gamma is None else [gamma]
    return c.plus(*(c.times(chance, *discount, utility(state)) for chance, state in outcomes))


def bellman(p, asked, c):
    def utility(cell):
        return c.given(("U", cell), p.utilities[cell])

    reward, gamma = c.given("reward", p.reward), c.given("gamma", p.gamma)
    actions = [ask.facts["action"] for ask in asked if ask.name == "expected"]
    outcomes = {action: grid_outcomes(c, p.grid, p.cell, action) for action in actions}
    sums = {action: c.write(expected(c, outcomes[action], utility)) for action in actions}
    c.choose(sums)

    def q(action):
        if c.route("gamma", "outside", "outside", "inside") == "inside":
            return c.plus(reward, expected(c, outcomes[action], utility, gamma))
        return c.plus(reward, c.times(gamma, sums[action]))

    c.write(q(max(sums, key=sums.get)))
    c.write(q(p.action))


def value_iteration(p, asked, c):
    process, gamma = p.process, c.given("gamma", p.process.discount)
    own, sums = {}, {}

    def is_terminal(state):
        return not process.transitions.get(state)

    def reward(state):
        shared = p.grid and not is_terminal(state)
        return c.given("reward" if shared else ("R", state), process.rewards[state])

    def outcomes(state, action):
        if p.grid:
            return grid_outcomes(c, p.grid, state, action)
        return [
            (c.given((state, action, x), chance), x) for chance, x, _ in process.transitions[state][action]
        ]

    def utility(sweep, state):
        if is_terminal(state):
            return reward(state)
        if sweep == 0:
            return 0.0 if p.grid else reward(state)
        if (sweep, state) not in own:
            inside = c.route("gamma", "outside", "outside", "inside") == "inside"
            sums[sweep, state] = {
                x: expected(c, outcomes(state, x), lambda y: utility(sweep - 1, y), gamma if inside else None)
                for x in process.transitions[state]
            }
            best = c.highest(sums[sweep, state].values())
            own[sweep, state] = c.plus(reward(state), best if inside else c.times(gamma, best))
        return own[sweep, state]

    for sweep, states in enumerate(p.asked, 1):
        for state in states:
            own[sweep, state] = c.write(utility(sweep, state))
    if asked[-1].name == "action":
        c.choose(sums[asked[-1].facts["sweep"], asked[-1].facts["state"]])


def moved_towards(c, old, target, alpha):
    match c.route("update", "difference", "mixture", "multiplied out"):
        case "difference":
            return c.plus(old, c.times(alpha, c.minus(target, old)))
        case "mixture":
            return c.plus(c.times(c.minus(1, alpha), old), c.times(alpha, target))
    return c.minus(c.plus(old, c.times(alpha, target)), c.times(alpha, old))


def rates(p, c):
    return c.given("reward", p.reward), c.given("gamma", p.gamma), c.given("alpha", p.alpha)


def td_update(p, _asked, c):
    reward, gamma, alpha = rates(p, c)
    utilities = {cell: c.given(("U", cell), p.utilities[cell]) for cell in p.path}
    for move, (cell, after) in enumerate(pairwise(p.path)):
        target = c.plus(reward, c.times(gamma, utilities[after]))
        if move == 0:
            target = c.write(target)
        utilities[cell] = c.write(moved_towards(c, utilities[cell], target, alpha))


def q_update(p, _asked, c):
    reward, gamma, alpha = rates(p, c)
    q = {cell: {x: c.given(("Q", cell, x), value) for x, value in row.items()} for cell, row in p.q.items()}

    def utility(cell):
        if cell in p.grid.terminals:
            return c.given(("R", cell), p.grid.terminals[cell])
        return c.highest(q[cell].values())

    for move, (cell, after) in enumerate(pairwise(p.path)):
        if move == 0:
            target = c.write(c.plus(reward, c.times(gamma, c.write(utility(after)))))
        else:
            target = c.plus(reward, c.times(gamma, utility(after)))
        action = p.actions[move]
        q[cell][action] = c.write(moved_towards(c, q[cell][action], target, alpha))
    c.write(utility(p.path[0]))
    c.choose(q[p.path[0]])


def direct_utility(p, asked, c):
    reward, gamma = c.given("reward", p.reward), c.given("gamma", p.gamma)
    own = {}

    def visits(cell):
        return [(n, at) for n, trial in enumerate(p.trials) for at, x in enumerate(trial) if x == cell]

    def to_go(n, at):
        if (n, at) in own:
            return own[n, at]
        trial = p.trials[n]
        end = len(trial) - 1
        if at == end:
            return c.given(("R", trial[end]), p.grid.terminals[trial[end]])
        route = c.route("to go", "term by term", "geometric series", "backwards", "from a later answer")
        if route == "backwards":
            return c.plus(reward, c.times(gamma, to_go(n, at + 1)))
        if route == "from a later answer":
            end = min((later for m, later in own if m == n and later > at), default=end)
        moves = c.count(end - at)
        if math.isnan(moves):
            return moves
        if route == "geometric series" and gamma != 1:
            on_the_way = c.times(reward, c.over(c.minus(1, c.power(gamma, moves)), c.minus(1, gamma)))
        else:
            on_the_way = c.plus(reward, *(c.times(c.power(gamma, k), reward) for k in range(1, moves)))
        return c.plus(on_the_way, c.times(c.power(gamma, moves), to_go(n, end)))

    def mean(samples):
        if c.route("mean", "sum first", "sum first", "running") == "sum first":
            return c.over(c.plus(*samples), len(samples))
        estimate = samples[0]
        for seen, sample in enumerate(samples[1:], 2):
            estimate = c.plus(estimate, c.over(c.minus(sample, estimate), seen))
        return estimate

    for ask in asked:
        places = visits(ask.facts["cell"])
        if ask.name == "visit":
            place = [x for x in places if x[0] == ask.facts["trial"] - 1][ask.facts["visit"] - 1]
            own[place] = c.write(to_go(*place))
        else:
            c.write(mean([to_go(*place) for place in places]))
