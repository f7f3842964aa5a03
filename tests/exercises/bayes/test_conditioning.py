from itertools import combinations

import pytest

from grader.ladder import mark
from kiai.compose.figures.placement import HEIGHT
from kiai_engine.bayes.conditioning import cases
from tests.exercises.network_parts import keys, lecture, marks, values, variants
from tests.kiai.compose.figures.test_placement import check
from tests.kiai_engine.bayes.oracle import Joint, has_loop


@pytest.mark.parametrize("form", ["plain", "evidence"])
def test_the_copies_combine_to_the_full_joint(form):
    for drawn in variants("conditioning", 15, form=form):
        p, joint, asked = drawn.params, Joint(drawn.params.network), {drawn.params.node: "true"}
        assert bool(p.given) == (form == "evidence")
        assert values(drawn, "combined") == [joint.p(asked, p.given) / joint.p(p.given)]
        assert {x.answer for x in cases(p.network, [p.fixed], asked, p.given)} <= {
            *values(drawn, "from-parents")
        }


def test_exactly_the_smallest_cutsets_are_right():
    for drawn in variants("conditioning", 10):
        graph, blanks = drawn.params.tangle, [""] * (len(drawn.variant.parts) - 1)
        sets = [chosen for size in (1, 2, 3) for chosen in combinations(graph, size)]
        cutsets = [x for x in sets if not has_loop({node: set(graph[node]) - set(x) for node in graph})]
        for chosen in sets:
            result = mark(drawn.variant, [*blanks, ", ".join(chosen)])[-1]
            assert (result.credit() == 1) == (chosen in cutsets and len(chosen) == len(cutsets[0]))
            if result.slip:
                assert (result.slip == "not-smallest") == (chosen in cutsets)
        nodes = list(graph)
        check(tuple(tuple(map(nodes.index, graph[node])) for node in nodes), (HEIGHT,) * len(nodes))


def test_conditioning_on_cloudy():
    drawn = lecture("conditioning")
    assert keys(drawn, "cutset")[0].right == (("R",), ("S",))
    assert marks(drawn, "0.7452", "0.549", "0.6471", "sproeier") == ["correct"] * 4
    assert marks(drawn, "0.7452", "0.549", "1.2942", "W")[2:] == ["copies-added", "effect-fixed"]
    assert marks(drawn, "0.7452", "0.649", "0.6971", "S, R")[2:] == ["follow-through", "not-smallest"]
