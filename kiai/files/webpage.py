"""The text of a platform's text box, which is downloaded as HTML."""

import re
from html import unescape
from html.parser import HTMLParser

from kiai.files.flattening import LOWERED, PICTURE, RAISED, spell_powers
from kiai.files.numbering import Level, Numbering
from kiai.files.refusal import damaged

_BLOCKS = {"p", "div", "li", "tr", "pre", "blockquote", "table", "hr", *(f"h{level}" for level in "123456")}
_UNSEEN = {"script", "style", "title", "s", "del", "strike", "annotation"}
_CELLS = {"td", "th"}
_OPENING = {"sup": RAISED.partition("{}")[0], "img": PICTURE}
_CLOSING = {"sup": RAISED.partition("{}")[2], "sub": LOWERED.format(""), "msub": LOWERED.format("")}
# Flattened, the fraction 1 over 2 would be 12.
_STACKED = {"mfrac", "msup", "msubsup", "msqrt", "mroot", "mover", "mtable", "mfenced"}
_STRUCK = re.compile(r"text-decoration[^;]{0,99}line-through")
_LETTERED = re.compile(r"(?:lower|upper)-(?:alpha|latin)")
_EMPTY_LINES = re.compile(r"\n\s*")


def html_text(source: str) -> str:
    page = _Page()
    try:
        page.feed(source)
    except AssertionError as error:  # How the parser refuses a malformed declaration
        raise damaged("the-web-page") from error
    # close() would do this, but takes quadratic time over tags that never end.
    page.handle_data(unescape(page.rawdata))
    lines = _EMPTY_LINES.sub("\n", "".join(page.pieces)).strip().split("\n")
    # Canvas repeats the page's title, with the student's name, above what was typed.
    if lines[0].split() == page.title.split():
        del lines[0]
    cells = "\n".join(lines).replace("\n\ue002", "\ue002").split("\ue002")
    return spell_powers("\t".join(cell.lstrip("\n ") for cell in cells))


def _numbering(tag: str, attributes: dict[str, str | None]) -> Numbering:
    if tag == "ul":
        return Numbering({})
    numeral = "a" if _LETTERED.search(attributes.get("style") or "") else attributes.get("type") or "1"
    start = attributes.get("start") or ""
    return Numbering({0: Level(numeral, "%1.", int(start) if start.isdecimal() and len(start) < 4 else 1)})


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.title = ""
        self._unseen: str | None = None
        self._nested = 0
        self._cells = 0
        self._lists: list[Numbering] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _BLOCKS or tag == "br":
            self.pieces.append("\n")
        if self._unseen:
            self._nested += tag == self._unseen
        elif tag in _UNSEEN or (tag == "span" and _STRUCK.search(dict(attrs).get("style") or "")):
            self._unseen = tag
        elif tag in ("ol", "ul"):
            self._lists.append(_numbering(tag, dict(attrs)))
        elif tag == "li" and self._lists:
            self.pieces.append(self._lists[-1].next(0))
        elif tag == "tr":
            self._cells = 0
        elif tag in _CELLS:
            self.pieces.append("\ue002" if self._cells else "")
            self._cells += 1
        elif tag in _STACKED:
            self.pieces.append("[equation]")
        else:
            self.pieces.append(_OPENING.get(tag, ""))

    def handle_endtag(self, tag: str) -> None:
        if tag == self._unseen:
            self._unseen, self._nested = (tag, self._nested - 1) if self._nested else (None, 0)
        elif tag in _BLOCKS:
            self.pieces.append("\n")
        elif tag in ("ol", "ul"):
            del self._lists[-1:]
        elif not self._unseen:
            self.pieces.append(_CLOSING.get(tag, ""))

    def handle_data(self, data: str) -> None:
        # Line ends are kept: some platforms put a plain text box into the page as it is.
        if not self._unseen:
            self.pieces.append(data)
        elif self._unseen == "title":
            self.title += data
