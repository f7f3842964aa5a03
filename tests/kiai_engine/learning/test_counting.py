from itertools import product

import pytest

from kiai_engine.errors import ModelError
from kiai_engine.learning import counting
from kiai_engine.learning.tree import Split, classify
from tests.kiai_engine.learning.examples import every_example, every_tree


def test_published_counts():
    assert counting.boolean_functions(6) == 18_446_744_073_709_551_616
    assert counting.conjunctions([3, 2, 2, 2, 2, 2]) == 973


@pytest.mark.parametrize("sizes", [(), (1,), (3,), (2, 2), (2, 3), (1, 3)])
def test_counts_agree_with_listing(sizes):
    domains = {f"A{index}": tuple("abc"[:size]) for index, size in enumerate(sizes)}
    examples = every_example(domains)

    def meanings(trees):
        return len({tuple(classify(tree, example) for example in examples) for tree in trees})

    stumps = [t for name in domains for t in every_tree({name: domains[name]}) if isinstance(t, Split)]
    assert counting.functions(sizes) == meanings(every_tree(domains))
    assert counting.stumps(sizes) == len(stumps)

    written = list(product(*((*values, "?", "∅") for values in domains.values())))
    covers = {
        tuple(all(a in ("?", b) for a, b in zip(h, row.values(), strict=True)) for row in examples)
        for h in written
    }
    assert counting.conjunctions(sizes) == len(covers | {(False,) * len(examples)})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: counting.boolean_functions(64), "take 0 to 20"),
        (lambda: counting.boolean_functions(-1), "take 0 to 20"),
        (lambda: counting.functions([10] * 10), "fewer attributes"),
        (lambda: counting.stumps([2, 0]), "cannot have 0 values"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ModelError, match=message):
        call()
