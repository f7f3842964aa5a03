import pytest

from exercises.scenarios.networks import BURGLARY, SPRINKLER
from kiai.compose.figures.network import depict
from kiai.compose.voice import Voice
from kiai.render.document import Table
from kiai.render.measure import text_width
from kiai.render.shapes import Label, Oval
from kiai_engine.bayes.clustering import merge
from kiai_engine.bayes.network import Network, boolean
from kiai_engine.errors import ModelError

ENGLISH = Voice("en")


def nodes(figure):
    ovals = {shape.centre: shape for shape in figure.shapes if isinstance(shape, Oval)}
    return {shape.text: (shape, ovals[shape.centre]) for shape in figure.shapes if isinstance(shape, Label)}


def test_nodes_are_named_in_the_sheets_language_and_evidence_is_shaded():
    scenario, _ = BURGLARY
    figure = depict(
        Voice("nl", glossary=scenario.words.translated("nl")), scenario.graph, scenario.names, shaded=["J"]
    )
    assert [text for text, (_, oval) in nodes(figure).items() if oval.fill == "shade"] == ["John belt (J)"]
    assert figure.description == "Een netwerk met de knopen B, E, A, J en M."
    assert figure.as_text == (
        "Variabelen: B = Inbraak, E = Aardbeving, A = Alarm, J = John belt, M = Mary belt.\n\n"
        "Pijlen: B → A, E → A, A → J, A → M. Gekleurd: J.",
    )


def test_any_name_fits_its_oval_and_stays_text():
    graph = {"W": (), "S+R": ("W",), "a *very* long name for one single node": ()}
    figure = depict(ENGLISH, graph)
    for text, (label, oval) in nodes(figure).items():
        assert (text_width(text, label.size) / oval.width) ** 2 + (label.size / oval.height) ** 2 < 1
    assert figure.as_text == (r"Arrows: W → S+R. Without arrows: a \*very\* long name for one single node.",)


def test_tables_are_in_the_lectures_style():
    scenario, network = BURGLARY
    _, burglary, _, alarm, _, _ = depict(ENGLISH, scenario.graph, scenario.names, network=network).items
    assert burglary == Table(("$P(b)$",), (("0.001",),))
    assert alarm.header == ("$B$", "$E$", r"$P(a \mid B, E)$")
    assert alarm.rows == (("T", "T", "0.95"), ("T", "F", "0.94"), ("F", "T", "0.29"), ("F", "F", "0.001"))


def test_a_many_valued_variable_has_a_column_per_state():
    network = merge(SPRINKLER[1], ["S", "R"])
    _, _, merged, wet = depict(ENGLISH, network.graph, network=network).items
    assert merged.header[:2] == ("$C$", r"$P(S{+}R = \text{TT} \mid C)$")
    assert merged.rows[0] == ("T", "0.08", "0.02", "0.72", "0.18")
    assert wet.rows[0] == ("TT", "0.99")


def test_long_names_are_words():
    network = Network([boolean("wet_road", [], ["0.2"]), boolean("Skid", ["wet_road"], ["0.3", "0.1"])])
    table = depict(ENGLISH, network.graph, network=network).items[2]
    assert table.header == (r"$\text{wet\_road}$", r"$P(\text{Skid} = \mathrm{T} \mid \ldots)$")


def test_shading_an_unknown_node_is_refused():
    with pytest.raises(ModelError, match="no variable 'X'"):
        depict(ENGLISH, {"A": ()}, shaded=["X"])
