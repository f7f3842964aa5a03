"""The text of a Word file as its author sees it.

python-docx leaves out equations, tracked insertions and content controls, and gives 10⁵ as 105. Each of
those would change an answer, so this walks the XML.
"""

from io import BytesIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from kiai.files.archive import open_zip, unpack
from kiai.files.flattening import LOWERED, PICTURE, RAISED, join_cells, spell_powers
from kiai.files.kinds import WORD_BODY
from kiai.files.refusal import MB, damaged

MAX_BODY = 8 * MB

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


def word_text(data: bytes) -> str:
    archive = open_zip(BytesIO(data))
    entry = next(entry for entry in archive.infolist() if WORD_BODY.fullmatch(entry.filename))
    body = unpack(archive, entry, MAX_BODY)
    # Word declares no entities, and they can grow without bound.
    if b"<!DOCTYPE" in body.replace(b"\0", b""):
        raise damaged("Word file")
    try:
        return spell_powers(_text(ElementTree.fromstring(body)))
    except (ElementTree.ParseError, RecursionError, LookupError, ValueError) as error:
        raise damaged("Word file") from error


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
