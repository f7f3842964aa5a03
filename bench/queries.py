"""Exact queries beside pgmpy's and pyAgrum's float ones, and `kiai solve` as a whole process."""

import logging
import random
import statistics
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from itertools import pairwise, product
from pathlib import Path
from typing import Any

from bench.timing import KIAI, cpu_of, fresh_seed, median_cpu, report, run, yardstick
from exercises.scenarios.networks import BURGLARY
from kiai.data.networks import read_network
from kiai_engine.bayes.inference import distribution, joint
from kiai_engine.bayes.network import Network, Variable
from kiai_engine.exact import Rational
from kiai_engine.rounding import decimal

ALARM = Path(__file__).parents[2] / "shared" / "data" / "bif" / "alarm.bif"
QUERIES = 300
ROWS = 4_000

Question = tuple[str, dict[str, str]]
Solver = Callable[[str, dict[str, str]], Sequence[Any]]


def measure(scratch: Path) -> None:
    rng = random.Random(fresh_seed())
    small = _written(scratch / "burglary.bif", BURGLARY[1])
    large = ALARM if ALARM.is_file() else _written(scratch / "generated.bif", _generated(rng))
    for path in (small, large):
        _compare(rng, path)
    first, *_, last = read_network(large.name, large.read_bytes()).values()
    _process("bayes", small, "P(b|j)")
    _process("bayes", large, f"P({first.name}={first.states[0]} | {last.name}={last.states[0]})")
    for side in (4, 20):
        lines = [["."] * side for _ in range(side)]
        lines[0][-1], lines[1][-1] = "+1", "-1"
        (path := scratch / f"{side}x{side}.txt").write_text("\n".join(map(" ".join, lines)))
        _process("grid", path)
    tables = [_table(rng, scratch, rows) for rows in (14, ROWS, 10 * ROWS)]
    for kind, *rest in (["gain"], ["id3"], ["naive-bayes", "x0=50, c0=a"]):
        _growth(kind, tables, *rest)
    _growth("episodes", [_episodes(rng, scratch, rows) for rows in (20, ROWS, 10 * ROWS)], "--gamma", "0.9")
    processes = [_decisions(rng, scratch, states) for states in (3, 333, 3330)]
    _growth("mdp", processes, "--gamma", "0.95", "--sweeps", "5")
    _process("mdp", _decisions(rng, scratch, 100), "--gamma", "0.95", at_most=10)
    own = f"value-iteration:process={processes[0]}"
    for count in (1, 10, 100):
        cpu = run(KIAI, "sheet", own, "--count", count, "--out", scratch / f"own-{count}").cpu
        report(f"kiai sheet --count {count}, on 3 states", f"{cpu:.2f} s", cpu / yardstick(), "yardsticks")


def _growth(kind: str, files: Sequence[Path], *rest: str) -> None:
    *_, some, more = (_process(kind, file, *rest) for file in files)
    report("  ten times the rows", "", more / some, "× the time", at_most=11)


def _compare(rng: random.Random, path: Path) -> None:
    """Each solver reads the file, and gives the distribution of one variable given one to three others."""
    network = read_network(path.name, path.read_bytes())
    questions = [_question(rng, network) for _ in range(QUERIES)]
    solvers: dict[str, Solver] = {
        "kiai": lambda name, given: list(distribution(network, name, given).values()),
        "pgmpy": _pgmpy(path),
        "pyAgrum": _pyagrum(path),
    }
    times: dict[str, list[float]] = {label: [] for label in solvers}
    for solver in solvers.values():
        solver(*_question(rng, network))
    for question in questions:
        for label, solver in solvers.items():
            times[label].append(1000 * cpu_of(partial(solver, *question)))
        ours, *theirs = (solver(*question) for solver in solvers.values())
        if any(abs(float(x) - y) > 1e-5 for other in theirs for x, y in zip(ours, other, strict=True)):
            raise SystemExit(f"the solvers disagree on {question} in {path}")
    mean = {label: statistics.mean(each) for label, each in times.items()}
    report(f"One exact query, {path.name} ({len(network)} nodes)", f"{mean['kiai']:.3f} ms")
    for label, most in (("pgmpy", 0.5), ("pyAgrum", None)):
        share = mean["kiai"] / mean[label]
        report(f"  {label}, in floats", f"{mean[label]:.3f} ms", share, "× its time", at_most=most)


def _question(rng: random.Random, network: Network) -> Question:
    name, *seen = rng.sample(list(network), rng.randint(2, 4))
    given = {other: rng.choice(network[other].states) for other in seen}
    return (name, given) if joint(network, given) else _question(rng, network)


def _pgmpy(path: Path) -> Solver:
    warnings.filterwarnings("ignore", category=FutureWarning, module="pgmpy")
    model = import_module("pgmpy.readwrite").BIFReader(str(path)).get_model()
    logging.getLogger("pgmpy").setLevel(logging.ERROR)
    engine = import_module("pgmpy.inference").VariableElimination(model)
    return lambda name, given: list(engine.query([name], given, show_progress=False).values)


def _pyagrum(path: Path) -> Solver:
    gum = import_module("pyagrum")
    gum.setNumberOfThreads(1)  # Starting threads costs more than these queries do
    engine = gum.LazyPropagation(gum.loadBN(str(path)))

    def solve(name: str, given: dict[str, str]) -> Sequence[float]:
        engine.setEvidence(given)
        engine.setTargets({name})
        return list(engine.posterior(name).tolist())

    return solve


def _generated(rng: random.Random) -> Network:
    """A network of the size of ALARM: 37 nodes of 2 to 4 states, and about 46 arrows."""
    variables: list[Variable] = []
    for number in range(37):
        near = variables[-8:]
        parents = rng.sample(near, min(len(near), rng.choices(range(4), (10, 9, 15, 3))[0]))
        states = tuple("abcd"[: rng.randint(2, 4)])
        table = {}
        for row in product(*(parent.states for parent in parents)):
            cuts = sorted(rng.sample(range(1, 100), len(states) - 1))
            table[row] = tuple(Rational(y - x, 100) for x, y in zip([0, *cuts], [*cuts, 100], strict=True))
        variables.append(Variable(f"N{number}", states, tuple(parent.name for parent in parents), table))
    return Network(variables)


def _written(path: Path, network: Network) -> Path:
    lines = ["network bench {", "}"]
    for name, variable in network.items():
        states = ", ".join(variable.states)
        lines += [f"variable {name} {{", f"  type discrete [ {len(variable.states)} ] {{ {states} }};", "}"]
    for name, variable in network.items():
        lines.append(f"probability ( {' | '.join(filter(None, [name, ', '.join(variable.parents)]))} ) {{")
        for row, chances in variable.table.items():
            label = f"({', '.join(row)})" if row else "table"
            lines.append(f"  {label} {', '.join(map(decimal, chances))};")
        lines.append("}")
    path.write_text("\n".join([*lines, ""]))
    return path


def _table(rng: random.Random, scratch: Path, rows: int) -> Path:
    """Three numeric columns and six others. One cell in 50 is missing, and one class in 20 is noise."""
    lines = ["x0,x1,x2,c0,c1,c2,c3,c4,c5,class"]
    for _ in range(rows):
        numbers, letters = [rng.uniform(0, 100) for _ in range(3)], rng.choices("abc", k=6)
        label = (numbers[0] + numbers[1] > 100) ^ (letters[0] == "a") ^ (rng.random() < 0.05)
        cells = ["?" if rng.random() < 0.02 else x for x in (*(f"{x:.2f}" for x in numbers), *letters)]
        lines.append(",".join([*cells, "yes" if label else "no"]))
    (path := scratch / f"{rows}-rows.csv").write_text("\n".join(lines))
    return path


def _decisions(rng: random.Random, scratch: Path, states: int) -> Path:
    """Each state has 4 actions, with 3 outcomes each."""
    lines = ["state,action,next,probability,reward"]
    for state, action in product(range(states), range(4)):
        low, high = sorted(rng.sample(range(1, 100), 2))
        for after, share in zip(rng.sample(range(states), 3), (low, high - low, 100 - high), strict=True):
            lines.append(f"s{state},a{action},s{after},{share / 100},{rng.randint(-9, 9)}")
    (path := scratch / f"{states}-states.csv").write_text("\n".join(lines))
    return path


def _episodes(rng: random.Random, scratch: Path, rows: int) -> Path:
    """Episodes of 10 steps through 20 states."""
    lines = ["episode,state,action,next,reward"]
    for episode in range(rows // 10):
        for state, after in pairwise([*rng.choices(range(20), k=10), "end"]):
            lines.append(f"{episode},{state},{rng.choice('xy')},{after},{rng.randint(-9, 9)}")
    (path := scratch / f"{rows}-steps.csv").write_text("\n".join(lines))
    return path


def _process(kind: str, path: Path, *rest: str, at_most: float | None = None) -> float:
    cpu = median_cpu(lambda _: (KIAI, "solve", kind, path, *rest), times=3)
    report(f"kiai solve {kind} {path.name}", f"{cpu:.2f} s", cpu / yardstick(), "yardsticks", at_most=at_most)
    return cpu
