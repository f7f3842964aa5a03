"""The text of an OpenDocument file as its author sees it.

odfdo reads the document and its styles. Its own plain text has no list numbers, and gives 10⁵ as 105.
"""

from io import BytesIO

from lxml.etree import XMLSyntaxError, fromstring
from odfdo import Element

from kiai.files.archive import open_zip, unpack_xml
from kiai.files.flattening import LOWERED, PICTURE, RAISED, join_cells, spell_powers
from kiai.files.numbering import Level, Numbering
from kiai.files.refusal import damaged, encrypted

_FIXED = {
    "text:line-break": "\n",
    "text:tab": "\t",
    "text:s": " ",
    "draw:image": PICTURE,
    "draw:object": "[equation]",
}
_RUNNING_TEXT = {"text:p", "text:h", "text:span", "text:a"}
_UNSEEN = {"text:tracked-changes", "text:note-citation", "dc:creator", "dc:date", "svg:title", "svg:desc"}


def text_of(data: bytes) -> str:
    archive = open_zip(BytesIO(data))
    try:
        if b"encryption-data" in unpack_xml(archive, "META-INF/manifest.xml"):
            raise encrypted()
        names = [name for name in ("styles.xml", "content.xml") if name in archive.namelist()]
        parts = [Element.from_tag(fromstring(unpack_xml(archive, name))) for name in names]
        return spell_powers(_Reader(parts).text(parts[-1].get_elements("office:body")[0]))
    except (XMLSyntaxError, RecursionError, LookupError, ValueError) as error:
        raise damaged("the-document") from error


def _setting(element: Element, name: str) -> str:
    return element.get_attribute_string(name) or ""


def _levels(style: Element) -> dict[int, Level]:
    levels = {}
    for level in style.get_elements("text:list-level-style-number"):
        depth = int(_setting(level, "text:level"))
        shown = range(max(1, depth + 1 - int(_setting(level, "text:display-levels") or 1)), min(depth, 9) + 1)
        numbers = ".".join(f"%{outer}" for outer in shown)
        pattern = _setting(level, "style:num-prefix") + numbers + _setting(level, "style:num-suffix")
        start = int(_setting(level, "text:start-value") or 1)
        levels[depth - 1] = Level(_setting(level, "style:num-format"), pattern, start)
    return levels


def _look(style: Element) -> str:
    """How text in this style is spelled; struck out, it is left out."""
    for properties in style.get_elements("style:text-properties"):
        if _setting(properties, "style:text-line-through-style") not in ("", "none"):
            return ""
        position = _setting(properties, "style:text-position")
        if position and not position.startswith("0"):
            return LOWERED if position.startswith(("sub", "-")) else RAISED
    return "{}"


class _Reader:
    def __init__(self, parts: list[Element]) -> None:
        def named(tag: str) -> dict[str, Element]:
            return {_setting(x, "style:name"): x for part in parts for x in part.get_elements(f"//{tag}")}

        self._looks = {name: _look(style) for name, style in named("style:style").items()}
        self._designs = {name: _levels(style) for name, style in named("text:list-style").items()}
        self._lists: dict[str, Numbering] = {}  # By id, and the latest of each style by that style's name

    def text(self, element: Element, numbering: Numbering | None = None, depth: int = 0) -> str:
        tag = element.tag
        if tag in _UNSEEN or tag in _FIXED:
            return _FIXED.get(tag, "")
        if tag == "table:table-row":
            return join_cells(map(self.text, element.children))
        if tag == "text:list":
            numbering, depth = (numbering, depth + 1) if numbering else (self._list(element), 0)
        number = ""
        if tag == "text:list-item" and numbering and element.get_elements("text:p|text:h"):
            start = _setting(element, "text:start-value")
            number = numbering.next(depth, int(start) if start else None)
        if tag not in _RUNNING_TEXT and (element.children or not tag.startswith("text:")):
            return number + "".join(self.text(child, numbering, depth) for child in element.children)
        inside = (element.text or "") + "".join(
            self.text(child) + (child.tail or "") for child in element.children
        )
        spelled = self._looks.get(_setting(element, "text:style-name"), "{}").format(inside)
        return f"{spelled}\n" if tag in ("text:p", "text:h") else spelled

    def _list(self, element: Element) -> Numbering:
        style = _setting(element, "text:style-name")
        goes_on = _setting(element, "text:continue-numbering") == "true"
        earlier = self._lists.get(_setting(element, "text:continue-list") or (style if goes_on else "none"))
        numbering = earlier or Numbering(self._designs.get(style, {}))
        self._lists[style] = self._lists[_setting(element, "xml:id")] = numbering
        return numbering
