"""XMLBIF 0.3, as Weka, JavaBayes, aGrUM and AIspace write it."""

from collections.abc import Mapping
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from kiai.data.nodes import Declared, Definition, Entry, ReadNetwork, build, chances
from kiai.data.source import LineError

_LINE = "line"


def read_xmlbif(text: str) -> ReadNetwork:
    root = _parsed(text)
    networks = list(root.iter("NETWORK"))
    if len(networks) != 1:
        raise LineError(_line(root), f"XMLBIF has one NETWORK element, and this file has {len(networks)}")
    declared = [_declared(element) for element in networks[0].findall("VARIABLE")]
    # Version 0.2 says PROBABILITY for DEFINITION, and VALUE for OUTCOME.
    tables = [element for element in networks[0] if element.tag in ("DEFINITION", "PROBABILITY")]
    return build(declared, list(map(_definition, tables)))


def _parsed(text: str) -> Element:
    """Tags in capitals and without namespace, each with its line."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    document = text.lstrip()
    above = text.count("\n", 0, len(text) - len(document))

    def start(tag: str, attributes: Mapping[str, str]) -> None:
        named = {name.upper(): value for name, value in attributes.items()}
        builder.start(_tag(tag), named | {_LINE: str(above + parser.CurrentLineNumber)})

    def refuse_entity(*_: object) -> NoReturn:
        # Entities can grow without bound, and can point at other files.
        problem = "the file declares an entity, which XMLBIF has no use for; remove it"
        raise LineError(above + parser.CurrentLineNumber, problem)

    parser.specified_attributes = True  # A default from the DTD would be copied into every element
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: builder.end(_tag(tag))
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = refuse_entity
    try:
        parser.Parse(document, True)
    except expat.ExpatError as error:
        problem = f"this is not valid XML: {expat.ErrorString(error.code)}"
        raise LineError(above + error.lineno, problem) from None
    return builder.close()


def _declared(element: Element) -> Declared:
    name = _text(_only(element, "NAME"))
    if (kind := element.get("TYPE", "").lower()) in ("decision", "utility"):
        raise LineError(_line(element), f"{name} is a {kind} node; only chance nodes can be solved")
    states = tuple(_text(child) for child in element if child.tag in ("OUTCOME", "VALUE"))
    return Declared(_line(element), name, states)


def _definition(element: Element) -> Definition:
    table, parents = _only(element, "TABLE"), [_text(parent) for parent in element.findall("GIVEN")]
    flat = Entry(_line(table), chances(_line(table), _text(table).split()))
    return Definition(_line(element), _text(_only(element, "FOR")), parents, flat=flat)


def _only(element: Element, tag: str) -> Element:
    found = element.findall(tag)
    if len(found) != 1:
        raise LineError(_line(element), f"a {element.tag} needs one {tag}, and this one has {len(found)}")
    return found[0]


def _tag(name: str) -> str:
    return name.rpartition(":")[2].upper()


def _text(element: Element) -> str:
    return " ".join((element.text or "").split())


def _line(element: Element) -> int:
    return int(element.attrib[_LINE])
