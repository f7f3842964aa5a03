"""What a widget offers to click for each kind of answer, and how it shows an answer that was read.

What is offered never depends on what is right. So nodes are sorted, where their order could tell.
"""

from collections.abc import Iterable, Mapping
from string import digits
from typing import Any

from kiai_engine.bayes.network import BOOLEAN
from kiai_engine.keys import Key
from kiai_engine.keys.base import Namer
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.code import CodeKey
from kiai_engine.keys.entries import EntriesKey
from kiai_engine.keys.factorisation import Factor, FactorisationKey
from kiai_engine.keys.formula import FormulaKey
from kiai_engine.keys.hypotheses import HypothesesKey
from kiai_engine.keys.order import OrderKey
from kiai_engine.keys.parents import ParentsKey
from kiai_engine.keys.policy import PolicyKey
from kiai_engine.keys.sets import SetKey
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.keys.tree import TreeKey
from kiai_engine.learning import formula
from kiai_engine.learning.tree import Leaf, Tree
from kiai_engine.learning.version_space import ANY
from kiai_engine.mdp.grid import ARROWS
from kiai_engine.symbolic.terms import Notation


def widget(key: Key, name: Namer) -> dict[str, Any] | None:
    """What there is to choose from, under the names that the sheet uses."""
    match key:
        case ChoiceKey():
            return {"kind": "choice", "options": [name(x) for x in key.options]}
        case SetKey():
            members = [(name(x), name(key.names.get(x, ""))) for x in key.members]
            return {"kind": "set", "members": members}
        case PolicyKey():
            actions = [(name(x), ARROWS[x] if key.layout else "") for x in key.actions]
            states = [name(x) for x in key.states]
            return {"kind": "policy", "states": states, "actions": actions, "layout": key.layout}
        case TreeKey():
            attributes = [(name(x), [name(v) for v in values]) for x, values in key.table.inputs.items()]
            return {"kind": "tree", "attributes": attributes, "classes": [name(x) for x in key.table.classes]}
        case ParentsKey():
            return {"kind": "parents", "nodes": _possible_parents(key)}
        case CodeKey():
            return {"kind": "bits", "symbols": [name(x) for x in key.weights]}
        case HypothesesKey():
            return {
                "kind": "hypotheses",
                "places": [(name(x), [ANY, *map(name, values)]) for x, values in key.domains],
            }
        case FactorisationKey():
            return _factors(key.parents, has_values=key.false is not None, joint=" ")
        case EntriesKey():
            return _factors(key.names, has_values=True, joint=", ")
        case OrderKey():
            return {"kind": "order", "nodes": sorted(key.graph)}
        case FormulaKey():
            return _palette(_tests(key.table.inputs, name), [" ∧ ", " ∨ ", "¬", "(", ")"])
        case SymbolicKey():
            return _symbols(key.notation, name)
    return None


def _possible_parents(key: ParentsKey) -> list[tuple[str, list[str]]]:
    order = list(key.parents)
    if key.is_causal:
        return [(node, sorted(set(order) - {node})) for node in sorted(order)]
    return [(node, order[:place]) for place, node in enumerate(order)]


def _factors(nodes: Iterable[str], has_values: bool, joint: str) -> dict[str, Any]:
    spellings = [[x.lower(), f"¬{x.lower()}"] if has_values else [x] for x in sorted(nodes)]
    return {"kind": "factors", "variables": spellings, "joint": joint}


def _palette(*rows: list[str]) -> dict[str, Any]:
    """Rows of keys, each of which types its own text."""
    return {"kind": "palette", "rows": [row for row in rows if row]}


def _symbols(notation: Notation, name: Namer) -> dict[str, Any]:
    signs = [" + ", " − ", "·", " / ", "(", ")"]
    if notation.parents:
        outcomes = [
            text
            for node, states in sorted(notation.states.items())
            for text in (
                [node.lower(), f"¬{node.lower()}"]
                if states == BOOLEAN
                else [f"{node} = {name(x)}" for x in states]
            )
        ]
        return _palette(["P(", *outcomes, "|", ","], ["1", *signs])
    symbols = [f"{symbol}(" if arguments else symbol for symbol, arguments in notation.symbols.items()]
    functions = (
        ["max(", "; ", "max_a' ", "a'", *map(name, notation.actions)] if notation.actions else ["log2("]
    )
    return _palette(symbols, functions, [*digits, ".", ","], signs)


def _tests(domains: Mapping[str, tuple[str, ...]], name: Namer) -> list[str]:
    return [
        formula.text(formula.Is(x, value), domains, name) for x, values in domains.items() for value in values
    ]


def state(value: Any, key: Key, name: Namer) -> Any:
    """The value of a reading as its widget takes it."""
    match key:
        case ChoiceKey() | SetKey():
            return [name(x) for x in value]
        case PolicyKey():
            return [[name(x) for x in value.get(own, ())] for own in key.states]
        case TreeKey():
            return _tree_state(value, name)
        case ParentsKey() | OrderKey():
            return value
        case CodeKey():
            return [value.get(symbol, "") for symbol in key.weights]
        case HypothesesKey():
            return [[name(x) for x in hypothesis] for hypothesis in value]
        case FactorisationKey():
            return [_factor_state(factor, has_values=key.false is not None) for factor in value]
        case EntriesKey():
            return [_factor_state(factor, has_values=True) for factor in value]
    return True


def _tree_state(tree: Tree, name: Namer) -> dict[str, Any]:
    if isinstance(tree, Leaf):
        return {"label": name(tree.label)}
    branches = {name(value): _tree_state(child, name) for value, child in tree.branches}
    return {"attribute": name(tree.attribute), "branches": branches}


def _factor_state(factor: Factor, has_values: bool) -> list[list[str]]:
    return [[("" if true else "¬") + (x.lower() if has_values else x) for x, true in side] for side in factor]
