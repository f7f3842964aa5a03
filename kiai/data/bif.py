"""The Bayesian Interchange Format, as bnlearn, pgmpy, aGrUM and JavaBayes write it."""

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple

from kiai.data.nodes import Declared, Definition, Entry, ReadNetwork, build, chances
from kiai.data.source import LineError, find, quoted

_QUOTED = r'"[^"\n]*"'
_COMMENT = re.compile(rf"({_QUOTED})|//.*|/\*(?s:.*?)(?:\*/|\Z)")
_PIECE = re.compile(rf'(\s*)((?:[^{{}};"]+|{_QUOTED}|")*+)([{{}};]|\Z)')
_INTERVAL = r"[(\[][^,()\[\]]*+,[^,()\[\]]*+[)\]]"
_BETWEEN_COMMAS = re.compile(rf"(?:{_QUOTED}|{_INTERVAL}|[^,])+")
_BETWEEN_SPACES = re.compile(rf"{_QUOTED}|(?:{_INTERVAL}|[^\s,|])+")
_KEYWORD = re.compile(r"([a-zA-Z]*)\s*(.*)", re.DOTALL)
_TYPE = re.compile(r"discrete\s*\[\s*([0-9]{1,9})\s*\]", re.IGNORECASE)


class _Piece(NamedTuple):
    """The text up to the next brace or semicolon."""

    line: int
    text: str
    end: str

    @property
    def words(self) -> tuple[str, str]:
        """The keyword, and what follows it."""
        keyword, rest = _KEYWORD.findall(self.text)[0]
        return keyword.lower(), rest


def read_bif(text: str) -> ReadNetwork:
    pieces = _pieces(text)
    declared: list[Declared] = []
    tables: list[tuple[_Piece, list[_Piece]]] = []
    for head in pieces:
        keyword, rest = head.words
        if not head.text and head.end in ("", ";"):
            continue
        if head.end != "{" or keyword not in ("network", "variable", "probability"):
            raise _unexpected(head, "a block that starts with network, variable or probability")
        body = list(_body(head, pieces))
        if keyword == "variable":
            declared.append(Declared(head.line, _name(rest), _states(head, body)))
        elif keyword == "probability":
            tables.append((head, body))
    names = dict.fromkeys(variable.name for variable in declared)
    return build(declared, [_definition(head, body, names) for head, body in tables])


def _pieces(text: str) -> Iterator[_Piece]:
    text = _COMMENT.sub(lambda found: found[1] or " " + "\n" * found[0].count("\n"), text)
    line = 1
    for found in _PIECE.finditer(text):
        space, inside, end = found.groups()
        line += space.count("\n")
        yield _Piece(line, inside.rstrip(), end)
        line += inside.count("\n")


def _body(head: _Piece, pieces: Iterator[_Piece]) -> Iterator[_Piece]:
    """The pieces of a block without its properties. A list in braces is the piece after its `{`."""
    for piece in pieces:
        keyword = piece.words[0]
        if keyword == "property":
            while piece.end not in (";", ""):
                piece = next(pieces)
            continue
        if not piece.end or (piece.end == "{" and keyword != "type"):
            break
        if piece.text:
            yield piece
        if piece.end == "{":
            yield next(pieces)
        elif piece.end == "}":
            return
    raise LineError(head.line, f"{quoted(head.text)} is not closed with a }}")


def _states(head: _Piece, body: list[_Piece]) -> tuple[str, ...]:
    size = _TYPE.fullmatch(body[0].words[1]) if len(body) == 2 and body[1].end == "}" else None
    if size is None:
        raise _unexpected(body[0] if body else head, "a line such as: type discrete [ 2 ] { yes, no };")
    states = _names(body[1].text, int(size[1]))
    if len(states) != int(size[1]):
        problem = f"{size[1]} states are announced, and {len(states)} listed"
        raise LineError(body[0].line, f'{problem}; put a state with a comma in "quotes"')
    return states


def _definition(head: _Piece, body: list[_Piece], names: Collection[str]) -> Definition:
    family = head.words[1]
    if not (family.startswith("(") and family.endswith(")")):
        raise _unexpected(head, "a line such as: probability ( Child | Parent, Parent ) {")
    name, *parents = _family(family[1:-1], names) or [""]
    definition = Definition(head.line, name, parents, by_state=True)
    for piece in body:
        keyword, rest = piece.words
        labels, bracket, numbers = piece.text[1:].rpartition(")")
        if keyword == "table" and definition.flat is None:
            definition.flat = _entry(piece, rest)
        elif keyword == "default" and definition.default is None:
            definition.default = _entry(piece, rest)
        elif piece.text.startswith("(") and bracket and "\n" not in labels.strip():
            definition.rows.append(_entry(piece, numbers, _names(labels, len(parents))))
        else:
            raise _unexpected(piece, "a row that ends in a semicolon, such as: (yes, no) 0.2, 0.8;")
    return definition


def _family(text: str, names: Collection[str]) -> tuple[str, ...]:
    """A name may hold spaces, but JavaBayes puts only spaces between names."""
    family = tuple(map(_name, _BETWEEN_COMMAS.findall(text.replace("|", ",", 1))))
    is_known = all(find(name, names) for name in family)
    return family if is_known else tuple(map(_name, _BETWEEN_SPACES.findall(text)))


def _entry(piece: _Piece, numbers: str, labels: tuple[str, ...] = ()) -> Entry:
    return Entry(piece.line, chances(piece.line, numbers.replace(",", " ").split()), labels)


def _names(text: str, count: int) -> tuple[str, ...]:
    """The items between commas, or between spaces if only that gives as many as there should be."""
    names, spaced = _BETWEEN_COMMAS.findall(text.strip()), _BETWEEN_SPACES.findall(text)
    return tuple(map(_name, spaced if len(names) != count == len(spaced) else names))


def _name(text: str) -> str:
    return " ".join(text.strip().strip('"').split())


def _unexpected(piece: _Piece, wanted: str) -> LineError:
    return LineError(piece.line, f"cannot read {quoted(piece.text or piece.end)}; BIF has here {wanted}")
