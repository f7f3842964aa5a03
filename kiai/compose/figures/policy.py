"""A policy in a grid, with a name under it."""

from collections.abc import Mapping, Sequence

from kiai.compose.captions import captioned
from kiai.compose.figures import grid as plain
from kiai.compose.voice import Voice
from kiai.render.document import Figure
from kiai_engine.mdp.grid import Cell, Grid


def depict(voice: Voice, grid: Grid, name: str, policy: Mapping[Cell, Sequence[str]]) -> Figure:
    return captioned(plain.depict(voice, grid, policy=policy), voice.plain("policy-caption", name=name))
