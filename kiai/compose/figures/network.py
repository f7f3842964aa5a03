"""A Bayesian network: ovals and arrows with causes above their effects, and its tables beside it."""

from collections.abc import Collection, Mapping

from kiai.compose.figures.placement import HEIGHT, layout
from kiai.compose.voice import Voice
from kiai.render.document import Beside, Figure, Table
from kiai.render.measure import text_width
from kiai.render.shapes import Label, Line, Oval, Shape
from kiai_engine.bayes.graph import Graph, check_nodes
from kiai_engine.bayes.network import BOOLEAN, LETTERS, Network
from kiai_engine.latex import Tex, word

_SIZE = 9.5


def depict(
    voice: Voice,
    graph: Graph,
    names: Mapping[str, str] | None = None,
    shaded: Collection[str] = (),
    network: Network | None = None,
    hide_parents: bool = False,
    sideways: bool = False,
) -> Figure | Beside:
    """The graph with its evidence shaded. With `network`, each variable's table stands by its node.

    With `hide_parents` the tables are headed P(a | …), which does not spell the factorisation out.
    A graph of single letters may lie `sideways`, with its arrows to the right, which takes less of a page.
    """
    check_nodes(graph, shaded)
    named = {node: names[node] for node in graph if node in names} if names else {}
    figure = _figure(voice, graph, named, shaded, sideways)
    if network is None:
        return figure
    centres = dict(zip(graph, (x.centre for x in figure.shapes if isinstance(x, Oval)), strict=True))
    tables = (_table(voice, network, name, hide_parents) for name in network)
    anchors = tuple(centres[name] for name in network) if centres.keys() >= set(network) else ()
    return Beside((figure, *tables), anchors)


def _figure(
    voice: Voice, graph: Graph, names: Mapping[str, str], shaded: Collection[str], sideways: bool
) -> Figure:
    labels = [f"{voice.name(names[node])} ({node})" if node in names else voice.name(node) for node in graph]
    widths = tuple(map(_width, labels))
    number = {node: index for index, node in enumerate(graph)}
    placed = layout(tuple(tuple(number[parent] for parent in graph[node]) for node in graph), widths)
    if sideways and set(widths) == {HEIGHT}:
        placed = placed.turned()
    shapes: list[Shape] = [Line(points, arrow=True) for points in placed.arrows]
    for node, label, centre, width in zip(graph, labels, placed.centres, widths, strict=True):
        shapes.append(Oval(centre, width, HEIGHT, "shade" if node in shaded else "white"))
        shapes.append(Label(centre, label, _SIZE))
    arrows = [(parent, child) for child in graph for parent in graph[child]]
    linked = {node for arrow in arrows for node in arrow}
    facts = {
        "nodes": list(graph),
        "arrows": arrows,
        "names": names,
        "loose": [node for node in graph if node not in linked],
        "shaded": [node for node in graph if node in shaded],
    }
    description, as_text = voice.plain("network-summary", **facts), voice.passage("network-text", **facts)
    return Figure(placed.width, placed.height, tuple(shapes), description, as_text)


def _width(label: str) -> float:
    """An oval narrows towards the top and bottom of its text, so it needs more than the text's width."""
    return max(HEIGHT, round(1.08 * text_width(label, _SIZE) + 8))


def _table(voice: Voice, network: Network, name: str, hide_parents: bool) -> Table:
    """A true/false variable shows only P(true), as in the lectures."""
    variable = network[name]
    parents = [_symbol(parent) for parent in variable.parents]
    if variable.states == BOOLEAN:
        outcomes = [name.lower() if _is_letter(name) else rf"{_symbol(name)} = \mathrm{{T}}"]
    else:
        outcomes = [f"{_symbol(name)} = {word(state)}" for state in variable.states]
    # Long names would be repeated in every column, and they already head their own.
    listed = ", ".join(parents) if all(map(_is_letters, variable.parents)) and not hide_parents else r"\ldots"
    condition = rf" \mid {listed}" if parents else ""
    header = [*parents, *(Tex(f"P({outcome}{condition})") for outcome in outcomes)]
    rows = [
        [*(LETTERS.get(state, state) for state in row), *variable.table[row][: len(outcomes)]]
        for row in network.rows(variable.parents)
    ]
    return Table(tuple(map(voice.inline, header)), tuple(tuple(map(voice.inline, row)) for row in rows))


def _symbol(name: str) -> Tex:
    return Tex(name.replace("+", "{+}")) if _is_letters(name) else word(name)


def _is_letter(name: str) -> bool:
    return len(name) == 1 and "A" <= name <= "Z"


def _is_letters(name: str) -> bool:
    """One capital, or a merged node such as S+R."""
    return all(map(_is_letter, name.split("+")))
