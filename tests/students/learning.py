"""Solvers for the exercises on entropy and on tables of examples. `c` is the student's calculator."""

import math
from functools import cache


def log2(c, value):
    base = c.route("base", 2, math.e, 10)
    return c.log(value, 2) if base == 2 else c.over(c.log(value, base), c.log(2, base))


def entropy_of_chances(c, chances):
    chances = [chance for chance in chances if chance] or [1]
    base = c.route("base", 2, math.e, 10)
    route = c.route("entropy", "term by term", "division last", "inverses")
    if route == "division last" and base != 2:
        return c.over(-c.plus(*(c.times(x, c.log(x, base)) for x in chances)), c.log(2, base))
    if route == "inverses":
        return c.plus(*(c.times(x, log2(c, c.over(1, x))) for x in chances))
    return -c.plus(*(c.times(x, log2(c, x)) for x in chances))


def entropy_of_counts(c, counts):
    counts = [count for count in counts if count]
    if len(counts) < 2:
        return 0.0
    total = sum(counts)
    match c.route("counts", "shares", "shares", "difference of logs", "log of the total"):
        case "difference of logs":
            return c.plus(*(c.times(c.over(n, total), c.minus(log2(c, total), log2(c, n))) for n in counts))
        case "log of the total":
            return c.minus(log2(c, total), c.over(c.plus(*(c.times(n, log2(c, n)) for n in counts)), total))
    return entropy_of_chances(c, [c.over(n, total) for n in counts])


def read_source(c, name, source):
    """The numbers of a row as they are printed: probabilities, or counts."""
    scale = sum(source.weights.values()) if source.notation == "decimals" else 1
    return {x: c.given((name, x), weight / scale) for x, weight in source.weights.items()}


def entropy_of_source(c, source, numbers):
    of = entropy_of_chances if source.notation == "decimals" else entropy_of_counts
    return of(c, numbers.values())


def entropy(p, asked, c):
    if hasattr(p, "sources"):
        compare_sources(p, asked, c)
    else:
        hear_news(p, c)


def compare_sources(p, asked, c):
    rows = {place: read_source(c, place, source) for place, source in p.sources.items()}
    c.choose({place: c.write(entropy_of_source(c, p.sources[place], rows[place])) for place in rows})
    outcomes = list(next(iter(rows.values())))
    if asked[-1].name == "most":
        c.write(log2(c, c.count(len(outcomes))))
    elif asked[-1].name == "pooled":
        c.write(entropy_of_counts(c, [c.plus(*(row[x] for row in rows.values())) for x in outcomes]))


def hear_news(p, c):
    numbers = read_source(c, "P", p.source)
    total = 1 if p.source.notation == "decimals" else sum(numbers.values())
    c.write(-log2(c, numbers[p.surprising] / total))
    before = c.write(entropy_of_source(c, p.source, numbers))
    rest = [number for x, number in numbers.items() if x != p.ruled_out]
    by_sum = c.route("rest", "sum", "complement") == "sum"
    left = c.plus(*rest) if by_sum else c.minus(total, numbers[p.ruled_out])
    after = c.write(entropy_of_chances(c, [c.over(number, left) for number in rest]))
    c.choose({"higher": after, "lower": before})


class Splits:
    """What a student has counted and worked out in a table. An answer replaces what it was worked from."""

    def __init__(self, c, table, rows):
        self.c = c
        self.table = table
        self.rows = c.rows(rows)
        self.own = {}

    def get(self, name, *about):
        if (name, *about) not in self.own:
            self.own[name, *about] = getattr(self, name)(*about)
        return self.own[name, *about]

    def answer(self, name, *about):
        self.own[name, *about] = self.c.write(self.get(name, *about))

    def classes(self, rows):
        target = self.table.target
        return self.c.tally(sum(row[target] == x for row in rows) for x in self.table.domains[target])

    def sizes(self, attribute):
        column = [row[attribute] for row in self.rows]
        values = dict.fromkeys(column)
        return dict(zip(values, self.c.tally(map(column.count, values)), strict=True))

    def before(self):
        return entropy_of_counts(self.c, self.classes(self.rows))

    def branch(self, attribute, value):
        return entropy_of_counts(self.c, self.classes([row for row in self.rows if row[attribute] == value]))

    def after(self, attribute):
        c, total = self.c, len(self.rows)
        branches = [(n, self.get("branch", attribute, x)) for x, n in self.sizes(attribute).items()]
        if c.route("after", "shares", "division last") == "shares":
            return c.plus(*(c.times(c.over(size, total), bits) for size, bits in branches))
        return c.over(c.plus(*(c.times(size, bits) for size, bits in branches)), total)

    def gain(self, attribute):
        return self.c.minus(self.get("before"), self.get("after", attribute))

    def split_information(self, attribute):
        return entropy_of_counts(self.c, self.sizes(attribute).values())

    def ratio(self, attribute):
        return self.c.over(self.get("gain", attribute), self.get("split_information", attribute))

    def answer_all(self, asked, criterion):
        for ask in asked:
            if ask.name == "best":
                self.c.choose({x: self.get(criterion, x) for x in ask.facts["choices"]})
            else:
                about = [ask.facts[fact] for fact in ("attribute", "value") if fact in ask.facts]
                self.answer(ask.name.replace("-", "_"), *about)


def columns_of(table, rows, attributes):
    return [{name: row[name] for name in (*attributes, table.target)} for row in rows]


def gain(p, asked, c):
    rows = [row for row in p.table.rows if not p.branch or row[p.branch[0]] == p.branch[1]]
    Splits(c, p.table, columns_of(p.table, rows, p.compared)).answer_all(asked, "gain")


def gain_ratio(p, asked, c):
    splits = Splits(c, p.table, columns_of(p.table, p.table.rows, p.compared))
    if p.gains_given:
        splits.own |= {("gain", x): c.given(("gain", x), value) for x, value in p.gains.items()}
    splits.answer_all(asked, "ratio")


def naive_bayes(p, asked, c):
    target = p.table.target
    classes = p.table.domains[target]
    rows = c.rows(columns_of(p.table, p.table.rows, p.example))
    sizes = dict(zip(classes, c.tally(sum(row[target] == x for row in rows) for x in classes), strict=True))

    @cache
    def fraction(attribute, of):
        matches = [row[attribute] == p.example[attribute] for row in rows if row[target] == of]
        having, others = c.tally((matches.count(True), matches.count(False)))
        values = len({row[attribute] for row in p.table.rows})
        return having + p.smoothing, having + others + p.smoothing * values

    priors = {of: c.write(c.over(sizes[of], len(rows))) for of in p.parts.priors}
    pairs = [
        (ask.facts["tally"].attribute, ask.facts["of"]) for ask in asked if ask.name == "naive-likelihood"
    ]
    likelihoods = {pair: c.write(c.over(*fraction(*pair))) for pair in pairs}

    def prior(of):
        if of in priors:
            return priors[of]
        if len(priors) == len(classes) - 1 and c.route("prior", "count", "complement") == "complement":
            return c.minus(1, sum(priors.values()))
        return c.over(sizes[of], len(rows))

    def score(of):
        if c.route("score", "decimals", "decimals", "one fraction") == "one fraction":
            tops, bottoms = zip((sizes[of], len(rows)), *(fraction(x, of) for x in p.example), strict=True)
            return c.over(c.times(*tops), c.times(*bottoms))
        own = [likelihoods[x, of] if (x, of) in likelihoods else c.over(*fraction(x, of)) for x in p.example]
        return c.times(prior(of), *own)

    scores = {of: c.write(score(of)) if of in p.parts.scores else score(of) for of in classes}
    c.choose(scores)
    best, total = c.highest(scores.values()), c.plus(*scores.values())
    by_alpha = c.route("normalise", "divide", "alpha") == "alpha"
    c.write(c.times(c.over(1, total), best) if by_alpha else c.over(best, total))
