"""Solvers for the exercises on probability and networks. `c` is the student's calculator."""

import re
from itertools import product

STATES = ("true", "false")
TABLE_AGREES = 0.011
"""How far a prediction may lie from the table, for a student to call them the same."""


def opposite(event):
    return {name: STATES[state == "true"] for name, state in event.items()}


def cases(names):
    return [dict(zip(names, states, strict=True)) for states in product(STATES, repeat=len(names))]


def read_label(label):
    """The event and the condition of a printed probability."""
    event, _, condition = str(label).removeprefix("P(").partition(r"\mid")
    return tuple(
        {letter.upper(): STATES[bool(negated)] for negated, letter in re.findall(r"(\\neg\s*)?(\w+)", side)}
        for side in (event, condition)
    )


def ancestors(network, names):
    parents = {parent for name in names for parent in network[name].parents}
    return parents | ancestors(network, parents) if parents else parents


def entry(c, network, name, event):
    """A table prints only the probability of true, so the other is a subtraction."""
    row = tuple(event[parent] for parent in network[name].parents)
    chance = c.given((name, *row), network[name].table[row][0])
    return chance if event[name] == "true" else c.minus(1, chance)


def enumerated(c, network, event):
    """The probability of an event, as a sum of products or as nested sums."""
    needed = ancestors(network, event) | set(event)
    names = [name for name in network if name in needed]

    def nested(names, known):
        name, *rest = names
        terms = []
        for state in [known[name]] if name in known else STATES:
            case = known | {name: state}
            chance = entry(c, network, name, case)
            terms.append(c.times(chance, nested(rest, case)) if rest else chance)
        return c.plus(*terms)

    if c.route("enumeration", "nested", "flat") == "nested":
        return nested(names, event)
    hidden = cases([name for name in names if name not in event])
    return c.plus(*(c.times(*(entry(c, network, x, event | case) for x in names)) for case in hidden))


def normalised(c, weight, other, total):
    match c.route("normalise", "divide", "alpha", "complement"):
        case "alpha":
            return c.times(c.over(1, total), weight)
        case "complement":
            return c.minus(1, c.over(other, total))
    return c.over(weight, total)


def kind_of_inference(network, node, evidence):
    effects = {name for name in evidence if node in ancestors(network, [name])}
    others = set(evidence) - effects
    if not effects:
        return "causal"
    if not others:
        return "diagnostic"
    competing = ancestors(network, effects) - ancestors(network, [node])
    return "intercausal" if others <= competing else "mixed"


class Chances:
    """The probabilities that a student has answered, and the ways to get at another."""

    def __init__(self, c, network):
        self.c = c
        self.network = network
        self.own = []

    def of(self, event, condition):
        c, network = self.c, self.network
        for own_event, own_condition, value in self.own:
            if (own_event, own_condition) == (event, condition):
                return value
            if len(event) == 1 and (own_event, own_condition) == (opposite(event), condition):
                return c.minus(1, value)
        if len(event) == 1:
            [name] = event
            if set(network[name].parents) <= set(condition) and name not in ancestors(network, condition):
                return entry(c, network, name, event | condition)
        both = enumerated(c, network, event | condition)
        return c.over(both, enumerated(c, network, condition)) if condition else both

    def from_parents(self, event, condition):
        [name] = event
        hidden = [parent for parent in self.network[name].parents if parent not in condition]
        terms = []
        for case in cases(hidden):
            weights = [self.of({parent: state}, condition) for parent, state in case.items()]
            terms.append(self.c.times(entry(self.c, self.network, name, event | condition | case), *weights))
        return self.c.plus(*terms)

    def turned_round(self, event, condition):
        c = self.c
        weight = c.times(self.of(condition, event), self.of(event, {}))
        if c.route("denominator", "known", "both cases") == "known":
            return c.over(weight, self.of(condition, {}))
        other = c.times(self.of(condition, opposite(event)), self.of(opposite(event), {}))
        return c.over(weight, c.plus(weight, other))

    def through(self, middle, event, condition):
        c = self.c
        with_it, without = (self.of(event, case) for case in cases([middle]))
        chance = self.of({middle: "true"}, condition)
        if c.route("through", "two terms", "two terms", "interpolated") == "interpolated":
            return c.plus(without, c.times(chance, c.minus(with_it, without)))
        return c.plus(c.times(with_it, chance), c.times(without, c.minus(1, chance)))


def inference(p, asked, c):
    chances = Chances(c, p.network)
    query = {p.node: p.state}

    def both_cases():
        return [chances.of(case | dict(p.given), {}) for case in (query, opposite(query))]

    for ask in asked:
        if ask.name == "kind":
            c.state(kind_of_inference(p.network, p.node, p.given), ask.facts["choices"])
            continue
        event, condition = read_label(ask.label)
        match ask.name:
            case "joint":
                value = enumerated(c, p.network, event)
            case "evidence" if c.route("evidence", "add", "add", "anew") == "anew":
                value = enumerated(c, p.network, event)
            case "evidence":
                value = c.plus(*both_cases())
            case "normalised":
                value = normalised(c, *both_cases(), chances.of(condition, {}))
            case "from-parents":
                value = chances.from_parents(event, condition)
            case "bayes":
                value = chances.turned_round(event, condition)
            case "through":
                value = chances.through(ask.facts["middle"], event, condition)
            case _:
                raise LookupError(f"No student knows the part {ask.name} of inference.")
        chances.own.append((event, condition, c.write(value)))


def joint(p, asked, c):
    def word(name):
        return name if p.summed else {"true": "", "false": "¬"}[p.event[name]] + name.lower()

    def factor(name):
        parents = ", ".join(map(word, p.network[name].parents))
        return f"P({word(name)} | {parents})" if parents else f"P({word(name)})"

    c.state(" ".join(map(factor, p.network)))
    events = [dict(ask.facts["event"]) for ask in asked if ask.name == "entry"]
    entries = [c.write(enumerated(c, p.network, event)) for event in events]
    if p.summed:
        rest = {name: state for name, state in p.event.items() if name != p.summed}
        anew = c.route("sum", "add", "add", "anew") == "anew"
        c.write(enumerated(c, p.network, rest) if anew else c.plus(*entries))


def markov_blanket(p, asked, c):
    def family(node):
        """The variables in whose table this one occurs."""
        return [name for name in p.network if name == node or node in p.network[name].parents]

    for node in (ask.facts["node"] for ask in asked if ask.name == "blanket"):
        near = {x for name in family(node) for x in (name, *p.network[name].parents)}
        c.state(", ".join(sorted(near - {node})))
    weights = [
        c.write(c.times(*(entry(c, p.network, name, case | dict(p.given)) for name in family(p.node))))
        for case in cases([p.node])
    ]
    c.write(normalised(c, *weights, c.plus(*weights)))


class Causes:
    """A noisy-OR relation as a student knows it: the strengths, and the rows that they have so far."""

    def __init__(self, c, strengths, leak):
        self.c = c
        self.strengths = strengths
        self.leak = leak
        self.own_absent = {}

    def acting(self, row):
        return [self.strengths[cause] for cause in row] + self.leak

    def absent(self, row):
        c = self.c
        earlier = [own for own in self.own_absent if set(own) < set(row)]
        if earlier and c.route("row", "from strengths", "from an earlier row") == "from an earlier row":
            start = max(earlier, key=len)
            added = [c.minus(1, self.strengths[cause]) for cause in row if cause not in start]
            return c.times(self.own_absent[start], *added)
        return c.times(*(c.minus(1, strength) for strength in self.acting(row)))

    def present(self, row):
        c = self.c
        if c.route("present", "complement", "complement", "union") == "complement":
            return c.minus(1, self.absent(row))
        chance, *rest = self.acting(row)
        for strength in rest:
            chance = c.minus(c.plus(chance, strength), c.times(chance, strength))
        return chance


def noisy_or(p, asked, c):
    shown = {row: c.given(row, chance) for row, chance in p.shown.items() if row}
    if p.leak:
        causes = Causes(
            c, {x: c.given((x,), value) for x, value in p.strengths.items()}, [c.given("L", p.leak)]
        )
    else:
        causes = Causes(c, {row[0]: chance for row, chance in shown.items() if len(row) == 1}, [])
    own = causes.own_absent
    for ask in asked:
        row = ask.facts.get("row")
        match ask.name:
            case "absent":
                own[row] = c.write(causes.absent(row))
            case "complement":
                c.write(c.minus(1, own[row]))
            case "present":
                own[row] = 1 - c.write(causes.present(row))
            case "recover":
                own[row], known = c.minus(1, shown[row]), causes.strengths[row[0]]
                if c.route("recover", "failures", "union") == "failures":
                    strength = c.minus(1, c.over(own[row], c.minus(1, known)))
                else:
                    strength = c.over(c.minus(shown[row], known), c.minus(1, known))
                causes.strengths[ask.facts["cause"]] = c.write(strength)
            case "is-noisy-or":
                predicted = {row: own[row] if row in own else causes.absent(row) for row in p.measured}
                gap = c.highest(abs(1 - shown[row] - absent) for row, absent in predicted.items())
                c.choose({"yes": TABLE_AGREES, "no": gap})


def bayes_rule(p, _asked, c):
    prior, rate = c.given("prior", p.cause.base_rate), c.given("rate", p.cause.sign_rate)
    both = c.write(c.times(rate, prior))
    if p.evidence:
        with_evidence(c, prior, rate, both, c.given("evidence", p.evidence))
    elif p.specificity:
        alarm = c.write(c.times(c.minus(1, c.given("specificity", p.specificity)), c.minus(1, prior)))
        alpha = c.write(c.over(1, c.plus(both, alarm)))
        by_alpha = c.route("normalise", "alpha", "divide") == "alpha"
        c.write(c.times(alpha, both) if by_alpha else c.over(both, c.plus(both, alarm)))
    else:
        with_rival(c, prior, rate, both, p.rival)


def with_evidence(c, prior, rate, both, evidence):
    by_factor = c.route("posterior", "joint", "factor") == "factor"
    posterior = c.write(c.times(c.over(rate, evidence), prior) if by_factor else c.over(both, evidence))
    match c.route("missed", "difference", "product", "from the posterior"):
        case "difference":
            missed = c.minus(prior, both)
        case "product":
            missed = c.times(c.minus(1, rate), prior)
        case _:
            missed = c.minus(prior, c.times(posterior, evidence))
    c.write(c.over(c.write(missed), c.minus(1, evidence)))


def with_rival(c, prior, rate, both, rival):
    rival_prior, rival_rate = c.given("rival prior", rival.base_rate), c.given("rival rate", rival.sign_rate)
    rival_both = c.write(c.times(rival_rate, rival_prior))
    if c.route("ratio", "joints", "odds") == "odds":
        ratio = c.write(c.times(c.over(rate, rival_rate), c.over(prior, rival_prior)))
    else:
        ratio = c.write(c.over(both, rival_both))
    from_ratio = c.route("level", "joint", "ratio") == "ratio"
    c.write(c.over(prior, ratio) if from_ratio else c.over(rival_both, rate))
