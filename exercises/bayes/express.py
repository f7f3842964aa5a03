"""A query on a network, expressed in known probabilities: piece by piece, or at once in table entries. The
latter is the part `whole`, which `--final-only` asks, and which does not go with the pieces. The
tables' numbers play no part, so variants with the same story and query have the same answers.
"""

from collections.abc import Mapping
from dataclasses import replace

from exercises.bayes import inference
from exercises.bayes.inference import Params
from exercises.working.query import work_out_query
from exercises.working.stepwise import Stepwise, middle_node
from exercises.working.symbolic import ask_symbolic, chance_of, in_symbols
from kiai_engine.bayes.graph import ancestry
from kiai_engine.bayes.network import FALSE, TRUE
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise
from kiai_engine.expressions import Expr
from kiai_engine.freezing import require
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.latex import Tex
from kiai_engine.symbolic.terms import ALPHA, Chance, Leaf, Notation, Term, nodes, substituted
from kiai_engine.work import Line, Work

_MOST_STEPS = 8
# The factors of one formula: at all, where it is set as an equation below its pieces, and for one point.
_MOST_FACTORS, _MOST_DISPLAYED, _MOST_FOR_A_POINT = 150, 16, 6


def draw(rng: Draw) -> Params:
    p = inference.draw(rng)
    steps = len(_derivation(p, at_once=False).steps)
    require(steps <= _MOST_STEPS, f"the working takes more than {_MOST_STEPS} steps")
    require(steps > 1 or "query" in rng.pinned, "the working takes one step")
    return p


def _derivation(p: Params, at_once: bool) -> Work:
    """The working of `inference`. Put into one formula, enumeration is the shorter way against the arrows."""
    work, graph = Work(), p.network.graph
    if p.node in ancestry(graph, p.given):
        work_out_query(work, p.network, p.node, p.state, p.given, stepwise=p.stepwise and not at_once)
    elif middle_node(graph, p.node, p.given):
        work_out_query(work, p.network, p.node, p.state, p.given)
    else:
        Stepwise(p.network, work).chance(p.node, p.state, p.given)
    return work


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    at_once = work.final_only or "whole" in work.chosen
    derived = _derivation(p, at_once)
    subjects = {place: chance_of(step.label) for place, step in enumerate(derived.steps)}
    last = len(derived.steps) - 1
    subjects[last] = Chance.of({p.node: p.state}, p.given)
    for line in derived.lines:
        if line.step is None:
            work.say(line.name, **line.facts)
            continue
        subject, formula = subjects[line.step], in_symbols(derived.steps[line.step].expr, subjects)
        if at_once:
            if last:
                work.say("piece", subject=subject, formula=formula, **_words(line))
            continue
        slips = {
            x.name: in_symbols(x.changes[line.step], subjects)
            for x in derived.slips
            if line.step in x.changes
        }
        key = _key(p, subject, formula, tuple(subjects[place] for place in range(line.step)))
        points = 1 if _factors(formula) <= _MOST_FOR_A_POINT else 2
        ask_symbolic(work, "piece", key, slips, points=points, **_words(line))
    if at_once:
        _ask_at_once(p, work, derived, subjects[last])


def _ask_at_once(p: Params, work: Work, derived: Work, query: Chance) -> None:
    key = _key(p, query, _written_out(derived, {}), ())
    if _factors(key.formula) > _MOST_FACTORS:
        raise ModelError(
            f"in table entries this query takes more than {_MOST_FACTORS} factors: too many to type"
        )
    slips = {slip.name: _written_out(derived, slip.changes) for slip in derived.slips}
    slips.setdefault("rows-complementary", substituted(key.formula, _with_complementary_rows))
    has_pieces = len(derived.steps) > 1
    facts = {"has_pieces": has_pieces, "is_short": not has_pieces or _factors(key.formula) <= _MOST_DISPLAYED}
    ask_symbolic(work, "whole", key, slips, points=3, **facts, **_words(derived.lines[-1]))


def _key(p: Params, subject: Chance, formula: Term, earlier: tuple[Chance, ...]) -> SymbolicKey:
    """A constant α normalises over one variable, so a joint probability has none."""
    states = {name: variable.states for name, variable in p.network.items()}
    symbols = {ALPHA.name: 0} if len(subject.asked) == 1 else {}
    notation = Notation(p.network.graph, states, p.scenario.names, symbols)
    return SymbolicKey(notation, subject, formula, earlier, knows_tables=True)


def _words(line: Line) -> dict[str, object]:
    """What `inference` says of a line, and its short form with sum signs."""
    return {"method": line.name, "about": line.facts, "short": [Tex(line.rule)] if line.rule else []}


def _written_out(derived: Work, changes: Mapping[int, Expr]) -> Term:
    """The last step, with every step before it put in."""
    formulas: dict[int, Term] = {}
    for place, step in enumerate(derived.steps):
        formulas[place] = in_symbols(changes.get(place, step.expr), formulas)
    return formulas[len(formulas) - 1]


def _with_complementary_rows(leaf: Leaf) -> Term:
    """The term with P(j | ¬a) taken as 1 − P(j | a)."""
    if isinstance(leaf, Chance) and [state for _, state in leaf.given] == [FALSE]:
        return 1 - Chance(leaf.asked, ((leaf.given[0][0], TRUE),))
    return leaf


def _factors(formula: Term) -> int:
    return sum(isinstance(node, Chance) for node in nodes(formula))


EXERCISE = Exercise(
    "express",
    minutes=12,
    draw=draw,
    solve=solve,
    lecture=inference.lecture,
    options={
        **inference.EXERCISE.options,
        "kind": replace(inference.EXERCISE.options["kind"], about="The kind of query"),
    },
)
