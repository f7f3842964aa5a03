"""A figure with a line of text under it."""

from kiai.render.document import Figure, escape
from kiai.render.measure import text_width
from kiai.render.shapes import Label

_SIZE, _HEIGHT = 9.5, 17.0


def captioned(figure: Figure, caption: str) -> Figure:
    wide, high = max(figure.width, text_width(caption, _SIZE) * 1.1), figure.height + _HEIGHT
    label = Label((wide / 2, high - _SIZE / 2), caption, _SIZE, "bold")
    as_text = (f"**{escape(caption)}**", *figure.as_text)
    return Figure(wide, high, (*figure.shapes, label), f"{caption}. {figure.description}", as_text)
