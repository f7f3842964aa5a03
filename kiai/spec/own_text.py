"""An instructor's own Markdown as a sheet prints it: with its prices, and with its pictures."""

import re
from collections.abc import Iterator, Mapping

from kiai.render.document import Block, Figure, Passage, escape
from kiai.spec import Picture

_LITERAL = r"```.*?```|`[^`\n]*`|\\."
"""Code and escaped characters, in which nothing is markup."""
_DOLLARS = re.compile(
    rf"""{_LITERAL} | \$\$.*?\$\$
    | (?P<price> \$(?=\d) (?=[^$]*(?:\s\$(?![\s.,;:)]|\Z)|\$\d)) | (?<=\d)\$(?=[\s.,;:)]) )
    | \$(?:[^$\\]|\\.)+?\$""",
    re.DOTALL | re.VERBOSE,
)
_PICTURE = re.compile(
    rf"""{_LITERAL}|!\[(?P<about>[^\]\n]*)\]\(\s*<?(?P<file>[^)\n]+?)>?(?:\s+"[^"\n]*")?\s*\)""", re.DOTALL
)


def with_prices(text: str) -> str:
    """The text with the dollar signs of prices escaped, as in "$5 or $20", so that they start no formula."""
    return _DOLLARS.sub(lambda found: r"\$" if found["price"] else found[0], text)


def picture_files(text: str) -> list[str]:
    return [found["file"] for found in _PICTURE.finditer(text) if found["file"]]


def passage(text: str, pictures: Mapping[str, Picture]) -> Passage:
    """A picture stands after its paragraph. Within a sentence, its description takes its place."""
    blocks = (x.strip() if isinstance(x, str) else x for x in _blocks(with_prices(text), pictures))
    return tuple(filter(None, blocks))


def _blocks(text: str, pictures: Mapping[str, Picture]) -> Iterator[Block]:
    written, start = "", 0
    waiting: list[Figure] = []
    for found in (x for x in _PICTURE.finditer(text) if x["file"] in pictures):
        between, start = text[start : found.start()], found.end()
        if waiting and "\n\n" in between:
            rest, _, between = between.partition("\n\n")
            yield written + rest
            yield from waiting
            written, waiting = "", []
        line = text[: found.start()].rpartition("\n")[2] + text[start:].partition("\n")[0]
        written += between + (found["about"] if _PICTURE.sub("", line).strip() else "")
        waiting.append(_figure(pictures[found["file"]], found["about"].strip() or found["file"]))
    rest, _, after = text[start:].partition("\n\n") if waiting else (text, "", "")
    yield written + rest
    yield from waiting
    yield after


def _figure(picture: Picture, description: str) -> Figure:
    image = picture.image
    return Figure(image.width, image.height, (image,), description, (escape(f"[{description}]"),))
