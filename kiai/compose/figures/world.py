"""A grid world beside its transition model, which a world without noise does not need."""

from typing import Any

from kiai.compose.figures import grid as plain
from kiai.compose.figures import transition
from kiai.compose.voice import Voice
from kiai.render.document import Beside, Figure
from kiai_engine.mdp.grid import Grid


def depict(voice: Voice, grid: Grid, **contents: Any) -> Figure | Beside:
    """`contents` are those of the grid's own figure."""
    figure = plain.depict(voice, grid, **contents)
    return Beside((figure, transition.depict(voice, grid))) if grid.noise else figure
