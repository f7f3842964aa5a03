"""Random networks that pyAgrum draws, writes and solves."""

import random
import warnings

import pytest

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # As errors, the warnings of its bindings crash the import
    import pyagrum


@pytest.mark.parametrize("seed", range(12))
def test_queries_agree(solve, tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "random.bif"
    pyagrum.initRandom(seed + 1)
    size = rng.randint(4, 30)
    theirs = pyagrum.BNGenerator().generate(size, size * 4 // 3, 4)
    pyagrum.saveBN(theirs, str(path))
    states = {name: theirs.variable(name).labels() for name in sorted(theirs.names())}
    for _ in range(4):
        name, *seen = rng.sample(list(states), rng.randint(1, 4))
        state, given = rng.choice(states[name]), {other: rng.choice(states[other]) for other in seen}
        text = f"P({name}={state} | {', '.join(map('='.join, given.items()))})"
        expected = dict(
            zip(states[name], pyagrum.getPosterior(theirs, evs=given, target=name).tolist(), strict=True)
        )
        ours = solve("bayes", path, text, "--json")
        assert ours["distribution"] == pytest.approx(expected, abs=1e-9)
        assert ours["value"] == pytest.approx(expected[state], abs=1e-9)
