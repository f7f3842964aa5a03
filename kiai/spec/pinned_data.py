"""An instructor's own data: from its file to the record in a spec, and on to an exercise.

The limits here are those of a sheet. `kiai solve` takes far larger files.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from msgspec.structs import replace

from exercises.scenarios.networks import draw_network
from grader.ladder import mark
from grader.marks import Verdict
from kiai.compose.voice import Markdown, Voice
from kiai.data.examples import ColumnOptions, Examples, read_examples
from kiai.data.networks import read_network
from kiai.data.nodes import ReadNetwork
from kiai.data.queries import read_claims, read_query, read_states, read_variables
from kiai.data.source import Note, find, listed, quoted
from kiai.data.truth import true_and_false, with_positive_first
from kiai.render import text
from kiai.spec import Data, StoredVariable, pinned_processes
from kiai.spec.own_text import with_prices
from kiai_engine.bayes.inference import distribution, query_kind
from kiai_engine.bayes.network import BOOLEAN, Network, Variable, uniform
from kiai_engine.by_hand import digits
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import DataKind
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.tree import TreeKey
from kiai_engine.learning.information import Measure
from kiai_engine.learning.table import Table
from kiai_engine.learning.thresholds import best_thresholds, discretised
from kiai_engine.learning.tree import Leaf, Split, one_line
from kiai_engine.rounding import TIGHT
from kiai_engine.variant import Variant

MOST_ROWS, MOST_ATTRIBUTES, MOST_NUMBERS = 30, 10, 5
MOST_VARIABLES, MOST_ARROWS = 12, 20
_WIDE, _TOO_WIDE = 110, 160
"""The characters in a row of a table at which it is printed small, and refused."""
_MOST_DIGITS = 4


def read_data(exercise_id: str, kind: DataKind, path: Path, options: Mapping[str, str]) -> Data:
    content = path.read_bytes()
    if kind == "network":
        return _network_data(read_network(path.name, content))
    if kind in pinned_processes.READERS:
        rows, notes = pinned_processes.READERS[kind](path.name, content)
        return Data(rows, notes=_told(notes))
    examples = read_examples(path.name, content, options.get("target"), _column_options(options), _in_a_spec)
    if options.get("form") != "threshold":
        examples = _with_measurements_split(examples, "gini" if exercise_id == "gini" else "entropy")
    rows = _table_rows(examples)
    return Data(rows, notes=(*_told(examples.notes), *_about_width(rows)))


def _column_options(options: Mapping[str, str]) -> ColumnOptions:
    ignore, categories = (
        [name.strip() for name in options.get(option, "").split(",") if name.strip()]
        for option in ("ignore", "categories")
    )
    if (header := options.get("header", "").lower()) not in ("", "true", "false"):
        raise ModelError(f"the option header is true or false, and not {quoted(header)}")
    return ColumnOptions(header == "true" if header else None, ignore=ignore, categories=categories)


def _in_a_spec(flag: str) -> str:
    return "the option " + {"header": "header = true", "no-header": "header = false"}.get(flag, flag)


def _with_measurements_split(examples: Examples, measure: Measure) -> Examples:
    """A column of many different numbers becomes one of two values: the sides of its best threshold."""
    table = examples.table
    many = [name for name in examples.numeric if len(table.values(name)) > MOST_NUMBERS]
    if not many or len(table.rows) > MOST_ROWS or examples.incomplete:
        return examples
    points = {name: best_thresholds(table, name, measure)[0] for name in many}
    note = Note("thresholds", {"columns": many, "points": list(points.values())})
    return examples._replace(table=discretised(table, points), notes=(*examples.notes, note))


def _told(notes: Iterable[Note]) -> tuple[str, ...]:
    return tuple(text.line(Voice("en").say(f"data-note {note.code}", **note.facts)) for note in notes)


def _table_rows(examples: Examples) -> tuple[tuple[str, ...], ...]:
    table, leave_out = examples.table, "leave columns out with the option ignore"
    if len(table.rows) > MOST_ROWS:
        raise ModelError(f"it has {len(table.rows):,} examples, and a sheet holds {MOST_ROWS}")
    if len(table.attributes) > MOST_ATTRIBUTES:
        raise ModelError(
            f"it has {len(table.attributes)} attributes, and a sheet holds {MOST_ATTRIBUTES}; {leave_out}"
        )
    if examples.incomplete:
        raise ModelError(f"values are missing in {listed(examples.incomplete)}; fill them in, or {leave_out}")
    if max(table.counts()) == len(table.rows):
        raise ModelError(f"all examples have the same {table.target}; name the class with the option target")
    header = (*table.attributes, table.target)
    return header, *(tuple(row[name] for name in header) for row in table.rows)


def _about_width(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    width = sum(max(map(len, column)) for column in zip(*rows, strict=True))
    if width > _TOO_WIDE:
        raise ModelError(f"it is {width} characters wide, and a sheet holds {_TOO_WIDE}; shorten its names")
    if width > _WIDE:
        yield f"The table is {width} characters wide, and so is printed small; shorter names would help."


def _network_data(network: ReadNetwork) -> Data:
    """The network with short numbers, so that the answers are worked out from what is printed."""
    nodes, notes = _nodes(network), _told(note for note in network.notes if note.code != "rescaled")
    if not network.has_numbers:
        return Data(nodes=tuple(replace(node, chances=()) for node in nodes))
    if network.is_joint:
        return Data(nodes=nodes, notes=notes)
    short = tuple(replace(node, chances=tuple(map(_shortened, node.chances))) for node in nodes)
    changed = [node.name for node, before in zip(short, nodes, strict=True) if node != before]
    note = f"Long probabilities were rounded, in the tables of {listed(changed)}."
    return Data(nodes=short, notes=(*notes, note) if changed else notes)


def _shortened(row: tuple[Rational, ...]) -> tuple[Rational, ...]:
    """A row with its long probabilities rounded. The largest takes up what the others were rounded by."""
    short = [TIGHT.nearest(x) if digits(x) > _MOST_DIGITS else x for x in row]
    short[row.index(max(row))] += 1 - sum(short)
    return tuple(short)


def _nodes(network: Network) -> tuple[StoredVariable, ...]:
    """The variables as they are stored. States such as yes and no become true and false."""
    arrows = sum(map(len, network.graph.values()))
    if len(network) > MOST_VARIABLES or not 0 < arrows <= MOST_ARROWS:
        size = f"it has {len(network):,} variables and {arrows:,} arrows" if arrows else "it has no arrows"
        raise ModelError(
            f"{size}, and a sheet holds {MOST_VARIABLES} variables and 1 to {MOST_ARROWS} arrows"
        )
    if single := [name for name, size in network.sizes.items() if size < 2]:
        raise ModelError(f"a variable needs two states or more, and there is one in {listed(single)}")
    truth = {name: true_and_false(variable.states) for name, variable in network.items()}
    order = {x: (truth[x][True], truth[x][False]) if truth[x] else network[x].states for x in network}
    nodes = []
    for name, variable in network.items():
        rows = (variable.table[row] for row in product(*(order[parent] for parent in variable.parents)))
        chances = tuple(tuple(row[variable.states.index(state)] for state in order[name]) for row in rows)
        nodes.append(
            StoredVariable(name, BOOLEAN if truth[name] else variable.states, variable.parents, chances)
        )
    return tuple(nodes)


def model(kind: DataKind, data: Data) -> object:
    if kind == "table":
        return with_positive_first(Table.of(data.rows[0], data.rows[1:]))
    if kind in pinned_processes.MODELS:
        return pinned_processes.MODELS[kind](data.rows)
    states = {node.name: node.states for node in data.nodes}
    if not data.nodes[0].chances:
        network = Network(uniform(states, {node.name: node.parents for node in data.nodes}))
        network.has_numbers = False
        return network
    return Network(
        Variable(
            x.name,
            x.states,
            x.parents,
            dict(zip(product(*map(states.__getitem__, x.parents)), x.chances, strict=True)),
        )
        for x in data.nodes
    )


def check_typing(variant: Variant) -> None:
    """Refuse names that would make a student's answer unreadable."""
    for place, part in enumerate(variant.parts):
        for typed in filter(None, _possible_answers(part.key)):  # an open part has none
            answers = [typed if other is part else "" for other in variant.parts]
            verdict, is_key = mark(variant, answers)[place].verdict, typed == part.key.answer()
            if verdict is Verdict.UNREADABLE or (is_key and verdict is not Verdict.CORRECT):
                advice = "give everything a name that differs in more than case, accents or quotes"
                raise ModelError(f"the answer `{typed}` could not be read; {advice}")


def _possible_answers(key: Key) -> Sequence[str]:
    """Answers that between them use every name of the key."""
    if isinstance(key, TreeKey):
        tests = product(key.table.inputs.items(), key.table.classes)
        stumps = (Split.of(name, dict.fromkeys(values, Leaf(label))) for (name, values), label in tests)
        return [one_line(stump, str) for stump in stumps]
    return key.options if isinstance(key, ChoiceKey) else [key.answer()]


def meaning(name: str, values: Mapping[str, Any]) -> Any:
    """The value of an option whose text may name things in the data. `values` holds all that is pinned."""
    typed = values[name]
    match name:
        case "story":
            text.text((story := with_prices(typed.strip()),))
            return Markdown(story)
        case "attribute":
            attributes = values["table"].attributes
            if (found := find(typed.strip(), attributes)) is None:
                raise ModelError(f"there is no attribute {quoted(typed)}; there are {listed(attributes)}")
            return found
        case "example":
            return read_states(typed, values["table"].inputs)
        case "unseen":
            return _unseen(typed, values["table"])
        case "statements":
            return read_claims(typed, values["network"])
        case "order":
            return read_variables(typed, _network(values))
        case "query":
            return _query(typed, _network(values))
    return typed


def _network(values: Mapping[str, Any]) -> Network:
    """The network whose names an option may use."""
    return values.get("network") or draw_network(Random(0), values["scenario"])


def _unseen(typed: str, table: Table) -> list[tuple[str, str]]:
    """Each attribute with a value that no example has."""
    anything = dict.fromkeys(table.attributes, ())
    pairs = [pair for piece in typed.split(",") for pair in read_states(piece, anything).items()]
    return [(name, value) for name, value in dict.fromkeys(pairs) if not find(value, table.values(name))]


def _query(typed: str, network: Network) -> list[tuple[str, str]]:
    """The variable that is asked with its state, and then the evidence."""
    (name, *more), event, given = read_query(typed, network)
    if more:
        raise ModelError("ask about one variable, as in P(b | j)")
    query_kind(network.graph, name, given)
    distribution(network, name, given)  # refuses evidence that is impossible
    return [(name, event.get(name, network[name].states[0])), *given.items()]
