"""Turning documents into PDF, HTML, LaTeX, Markdown and plain text."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kiai.render.document import Document

_WRITERS = {"pdf": "pdf", "html": "html", "tex": "tex", "md": "markdown", "txt": "text"}
FORMATS = tuple(_WRITERS)


def render(document: "Document", format: str) -> bytes:
    """The whole file. PDF and LaTeX raise `characters.MissingFont` for text that they cannot print."""
    if format not in _WRITERS:
        raise ValueError(f"there is no format {format!r}; use one of {', '.join(FORMATS)}")
    written: bytes = import_module(f"{__name__}.{_WRITERS[format]}").write(document)
    return written
