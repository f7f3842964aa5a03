"""A policy in a grid, with a name under it."""

from collections.abc import Mapping, Sequence

from kiai.compose.figures import grid as plain
from kiai.compose.voice import Voice
from kiai.render.document import Figure, escape
from kiai.render.shapes import Label
from kiai_engine.mdp.grid import Cell, Grid

_CAPTION = 16


def depict(voice: Voice, grid: Grid, name: str, policy: Mapping[Cell, Sequence[str]]) -> Figure:
    figure, caption = plain.depict(voice, grid, policy=policy), voice.plain("policy-caption", name=name)
    label = Label((figure.width / 2, figure.height + _CAPTION / 2), caption, style="bold")
    return Figure(
        figure.width,
        figure.height + _CAPTION,
        (*figure.shapes, label),
        f"{caption}. {figure.description}",
        (f"{escape(caption)}:", *figure.as_text),
    )
