from itertools import product

import pytest

from exercises.learning.version_space import EXERCISE
from tests.exercises.answering import earns_all, variants, verdicts
from tests.exercises.enjoy_sport import G3, G4, S2, S4, sport


def covers(hypothesis, values):
    return all(wanted in ("?", value) for wanted, value in zip(hypothesis, values, strict=True))


def fitting(table, seen):
    rows = [([row[x] for x in table.attributes], row[table.target] == "yes") for row in table.rows[:seen]]
    every = product(*((*values, "?") for values in table.inputs.values()))
    return [one for one in every if all(covers(one, values) == positive for values, positive in rows)]


def by_enumeration(p, line):
    members = fitting(p.table, line.facts.get("seen"))
    if line.name == "size":
        return len(members)
    if line.name == "verdict":
        votes = {covers(one, line.facts["example"]) for one in members}
        return "undecided" if len(votes) > 1 else "yes" if votes.pop() else "no"
    specific = {one for one in members if sum(covers(one, x) for x in members) == 1}
    general = {one for one in members if sum(covers(x, one) for x in members) == 1}
    sets = {"specific": specific, "general": general, "between": set(members) - specific - general}
    return ", ".join(f"<{','.join(one)}>" for one in sorted(sets[line.name]))


@pytest.mark.parametrize("form", ["boundaries", "sizes", "members"])
def test_answers_agree_with_trying_every_hypothesis(form):
    for drawn in variants(EXERCISE, form):
        assert earns_all(drawn, [by_enumeration(drawn.params, line) for line in drawn.work.lines])


def test_enjoysport_has_64_32_28_and_6_members():
    assert verdicts(sport("sizes"), [64, 32, 28, S4, G4, 6, "undecided"]) == ["correct"] * 7


def test_the_boundaries_of_enjoysport_and_what_lies_between():
    assert earns_all(sport("boundaries"), [S2, G3, S4, G4, 6, "undecided"])
    between = "(sunny,warm,?,?,?,?), (sunny,?,?,strong,?,?), (?,warm,?,strong,?,?)"
    assert earns_all(sport("members"), [S4, G4, between, "undecided"])


def test_the_usual_mistakes_on_enjoysport_are_named():
    assert verdicts(sport("boundaries"), [S2, G3, S4, G3, 3, "no"])[3:] == [
        "not-pruned",
        "boundaries-counted",
        "only-s-asked",
    ]
