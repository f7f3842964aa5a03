"""The causes of an effect, and beside them a table of the effect in which some rows are filled in."""

from collections.abc import Mapping

from exercises.bayes.noisy_or_working import NoisyOr, Row
from kiai.compose.figures import network
from kiai.compose.voice import Voice
from kiai.render.document import Beside, Figure, Table
from kiai_engine.exact import Rational


def depict(voice: Voice, model: NoisyOr, names: Mapping[str, str], shown: Mapping[Row, Rational]) -> Beside:
    causes = tuple(model.strengths)
    graph = network.depict(voice, {**dict.fromkeys(causes, ()), model.effect: causes}, names)
    assert isinstance(graph, Figure)
    header = (*(f"${cause}$" for cause in causes), rf"$P({model.effect.lower()} \mid {', '.join(causes)})$")
    rows = (
        (*("T" if cause in row else "F" for cause in causes), voice.inline(shown.get(row, "?")))
        for row in model.rows
    )
    return Beside((graph, Table(header, tuple(rows))))
