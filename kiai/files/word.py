"""The text of a Word file as its author sees it.

python-docx leaves out equations, tracked insertions and content controls, and gives 10⁵ as 105;
docx2python gives the fraction ½ as 12. Each of those would change an answer, so this walks the XML.
"""

from io import BytesIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from kiai.files.archive import open_zip, unpack_xml
from kiai.files.flattening import LOWERED, PICTURE, RAISED, join_cells, spell_powers
from kiai.files.kinds import WORD_BODY
from kiai.files.numbering import Level, Numbering
from kiai.files.refusal import damaged

_DEEPEST = 9
_NUMERALS = {"decimal": "1", "decimalZero": "1", "lowerLetter": "a", "upperLetter": "A"}
_FIXED = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_SHIFTED = {"superscript": RAISED, "subscript": LOWERED}
_UNSEEN = {"del", "moveFrom", "Fallback", "pPr", "rPr"}
_EQUATIONS = {
    "f": "(({num})/({den}))",
    "sSup": "{e}^({sup})",
    "sSub": "{e}" + LOWERED.format("{sub}"),
    "func": "{fName}({e})",
}
_OTHER_EQUATIONS = {"nary", "m", "eqArr", "sSubSup", "sPre", "bar", "acc", "limLow", "limUpp", "rad"}
_SYMBOL_FONT = {"F02D": "-", "F0B4": "×", "F0D7": "·", "F0B8": "÷", "F0BB": "≈"}
_WINGDINGS = {"F0DF": "←", "F0E0": "→", "F0E1": "↑", "F0E2": "↓"}  # Word makes one of these out of -->


def text_of(data: bytes) -> str:
    archive = open_zip(BytesIO(data))
    names = archive.namelist()

    def part(name: str) -> Element:
        return ElementTree.fromstring(unpack_xml(archive, name)) if name in names else Element("absent")

    try:
        body = part(next(filter(WORD_BODY.fullmatch, names)))
        if "word/numbering.xml" in names:
            _spell_numbers(body, part("word/numbering.xml"), part("word/styles.xml"))
        return spell_powers(_text(body))
    except (ElementTree.ParseError, RecursionError, LookupError, ValueError) as error:
        raise damaged("the-word-file") from error


def _spell_numbers(body: Element, numbering: Element, styles: Element) -> None:
    """Put the number that Word shows in front of each paragraph of a list."""
    lists = _lists(numbering)
    of_style = {_attribute(style, "styleId"): _place(style) for style in styles}
    for paragraph in body.findall(".//{*}p"):
        place = _place(paragraph) or of_style.get(_setting(paragraph, "pPr/{*}pStyle"))
        is_deleted = paragraph.find("{*}pPr/{*}rPr/{*}del") is not None
        if place and not is_deleted and (numbers := lists.get(place[0])):
            number = Element("t")
            number.text = numbers.next(place[1])
            paragraph.insert(0, number)


def _place(element: Element) -> tuple[str, int] | None:
    """The list and the depth that a paragraph or a style has of its own."""
    place = element.find("{*}pPr/{*}numPr")
    return None if place is None else (_setting(place, "numId"), _depth(_setting(place, "ilvl")))


def _depth(text: str) -> int:
    return min(max(int(text or 0), 0), _DEEPEST)


def _lists(numbering: Element) -> dict[str, Numbering]:
    """Lists of one design count on together, unless one says where it starts."""
    designs = {
        _attribute(design, "abstractNumId"): Numbering(_levels(design.findall("{*}lvl")))
        for design in numbering.iterfind("{*}abstractNum")
    }
    lists = {}
    for instance in numbering.iterfind("{*}num"):
        numbers = designs.get(_setting(instance, "abstractNumId"), Numbering({}))
        if overrides := instance.findall("{*}lvlOverride"):
            numbers = Numbering(numbers.levels | _levels(instance.findall("{*}lvlOverride/{*}lvl")))
            for override in overrides:
                depth, start = _depth(_attribute(override, "ilvl")), _setting(override, "startOverride")
                if start and depth in numbers.levels:
                    numbers.levels[depth] = numbers.levels[depth]._replace(start=int(start))
        lists[_attribute(instance, "numId")] = numbers
    return lists


def _levels(levels: list[Element]) -> dict[int, Level]:
    return {
        _depth(_attribute(level, "ilvl")): Level(
            _NUMERALS.get(_setting(level, "numFmt"), ""),
            _setting(level, "lvlText"),
            int(_setting(level, "start") or 0),
        )
        for level in levels
    }


def _setting(element: Element, path: str) -> str:
    return _attribute(element.find("{*}" + path))


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attribute(element: Element | None, name: str = "val", default: str = "") -> str:
    values = (value for key, value in element.items() if _local(key) == name) if element is not None else ()
    return next(iter(values), default)


def _inside(element: Element) -> str:
    return "".join(map(_text, element))


def _text(element: Element) -> str:
    match tag := _local(element.tag):
        case "t":
            return element.text or ""
        case "r":
            return _run(element)
        case "p":
            return _inside(element) + "\n"
        case "tr":
            return join_cells(_text(cell) for cell in element if not _local(cell.tag).endswith(("Pr", "Ex")))
        case "sym":
            font = _SYMBOL_FONT if _attribute(element, "font") == "Symbol" else _WINGDINGS
            return font.get(_attribute(element, "char").upper(), "[symbol]")
        case "drawing" | "pict" | "object":
            return f"\n{box}" if (box := _inside(element)).strip() else PICTURE
        case "d":
            return _bracketed(element)
        case _ if tag in _EQUATIONS:
            return _EQUATIONS[tag].format_map({_local(child.tag): _inside(child) for child in element})
        case _ if tag in _OTHER_EQUATIONS:
            return f"[equation {_inside(element)}]"
    return "" if tag in _UNSEEN else _FIXED.get(tag) or _inside(element)


def _run(run: Element) -> str:
    style = {_local(mark.tag): _attribute(mark, default="on") for mark in run.iterfind("{*}rPr/*")}
    if any(style.get(mark, "0") not in ("0", "false", "off") for mark in ("strike", "dstrike")):
        return "\n" * _inside(run).count("\n")
    return _SHIFTED.get(style.get("vertAlign", ""), "{}").format(_inside(run))


def _bracketed(element: Element) -> str:
    opening, between, closing = (
        _attribute(element.find(f"{{*}}dPr/{{*}}{name}Chr"), default=default)
        for name, default in (("beg", "("), ("sep", "|"), ("end", ")"))
    )
    return opening + between.join(map(_inside, element.iterfind("{*}e"))) + closing
