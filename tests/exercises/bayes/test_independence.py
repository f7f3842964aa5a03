from itertools import product

from kiai_engine.bayes.graph import separated
from kiai_engine.bayes.network import BOOLEAN
from tests.exercises.network_parts import keys, lecture, marks, values, variants
from tests.languages import mark_in


def chance(triple, x=None, y=None, z=None):
    return sum(
        p
        for row, p in triple.table.items()
        if all(a in (None, b) for a, b in zip((x, y, z), row, strict=True))
    )


def independent(triple, z=None):
    return all(
        chance(triple, x, y, z) * chance(triple, z=z) == chance(triple, x, z=z) * chance(triple, y=y, z=z)
        for x, y in product(BOOLEAN, repeat=2)
    )


def given(triple, z):
    x, y = triple.states
    return [chance(triple, x, z=z) / chance(triple, z=z), chance(triple, x, y, z) / chance(triple, y=y, z=z)]


def test_outright_independence_holds_in_every_cell_or_not():
    for drawn in variants("independence", 30, form="outright"):
        triple, (x, y) = drawn.params.triple, drawn.params.triple.states
        assert chance(triple) == 1
        assert all(p > 0 and 1000 % p.denominator == 0 for p in triple.table.values())
        assert values(drawn, "marginal") == [chance(triple, x), chance(triple, y=y), chance(triple, x, y)]
        assert keys(drawn, "outright")[0].right == ("yes" if independent(triple) else "no",)
        assert values(drawn, "conditional") == given(triple, "true")


def test_conditional_independence_needs_both_cases():
    seen = set()
    for drawn in variants("independence", 40, form="conditional"):
        triple = drawn.params.triple
        cases = tuple(independent(triple, z) for z in BOOLEAN)
        seen.add(cases)
        assert values(drawn, "conditional") == given(triple, "true") + given(triple, "false")
        expected = "correct" if all(cases) else "one-case-checked" if any(cases) else "wrong"
        assert marks(drawn, "", "", "", "", "yes")[-1] == expected
    assert len(seen) == 4


def test_assuming_independence_costs_once():
    drawn = next(x for x in variants("independence", 9, form="outright") if not independent(x.params.triple))
    x, y, _ = values(drawn, "marginal")
    assert marks(drawn, str(x), str(y), str(x * y), "yes")[2:] == ["independence-assumed", "follow-through"]


def test_the_paths_agree_with_the_moral_graph():
    for drawn in variants("independence", 40, form="network"):
        p, graph = drawn.params, drawn.params.scenario.graph
        for claim, name, key in zip(p.claims, ("first", "second"), keys(drawn, "claim"), strict=True):
            apart = separated(graph, [claim.node], [claim.other], claim.given)
            assert key.right == ("yes" if apart else "no",)
            assert (keys(drawn, f"{name}-paths")[0].right == ((),)) == apart
        (key,) = keys(drawn, "separated")
        assert key.right == (tuple(x for x in key.members if separated(graph, [p.node], [x], p.given)),)


def test_the_burglary_network():
    drawn = lecture("independence")
    assert marks(drawn, "none", "yes", "1", "no", "J, M") == ["correct"] * 5
    assert marks(drawn, "none", "yes", "none", "yes")[2:] == ["descendant-forgotten", "follow-through"]
    assert marks(drawn, "", "", "", "yes", "E, J, M")[3:] == ["descendant-forgotten", "effect-blocks"]
    assert mark_in("nl", drawn.variant, ["geen", "ja", "pad 1", "nee", "John belt"])[-1].credit() == 0.5
