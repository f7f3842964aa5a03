from kiai_engine.bayes.clustering import merge
from tests.exercises.network_parts import keys, lecture, marks, values, variants
from tests.kiai_engine.bayes.oracle import Joint, has_loop


def numbers(*variables):
    return sum(len(row) - 1 for variable in variables for row in variable.table.values())


def test_the_answers_agree_with_the_merged_network():
    for drawn in variants("clustering", 30):
        p = drawn.params
        merged, joint = merge(p.network, p.pair), Joint(p.network)
        first, *_, last = p.network.events(merged[p.merged].parents)
        assert keys(drawn, "polytree")[0].right == ("no" if has_loop(merged.graph) else "yes",)
        assert values(drawn, "cell") == [joint.p(p.value, row) / joint.p(row) for row in (first, last)]
        assert values(drawn, "marginal") == [joint.p(p.value)]
        assert values(drawn, "before") == [numbers(*p.network.values())]
        assert values(drawn, "table-numbers") == [numbers(merged[p.merged])]
        assert values(drawn, "after") == [numbers(*merged.values())]


def test_the_sprinkler_takes_eleven_numbers():
    drawn, right = lecture("clustering"), ("yes", "0.02", "0.4", "0.21", "9")
    assert marks(drawn, *right, "6", "11") == ["correct"] * 7
    assert marks(drawn, *right, "8", "13")[-2:] == ["every-column", "follow-through"]
    assert marks(drawn, *right[:3], "0.15", "15")[-2:] == ["taken-as-independent", "joint-counted"]
