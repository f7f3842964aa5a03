"""A formula as a small tree, read from its MathML and spaced as TeX would."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias
from xml.etree.ElementTree import Element

from msgspec import Struct
from msgspec.structs import replace

from kiai.render.formula import symbols
from kiai.render.formula.mathml import APPLIED, NO_BRACKET, TOKENS, is_growing, mathml

Role: TypeAlias = Literal[
    "variable",
    "number",
    "word",
    "ordinary",
    "function",
    "large",
    "prefix",
    "binary",
    "relation",
    "comma",
    "opening",
    "closing",
]

THIN, MEDIUM, THICK = 3 / 18, 4 / 18, 5 / 18


class Atom(Struct, frozen=True, gc=False):
    text: str
    role: Role
    style: Literal["plain", "bold", "italic", "tall"] = "plain"


class Space(Struct, frozen=True, gc=False):
    em: float


class Fraction(Struct, frozen=True, gc=False):
    top: "Row"
    bottom: "Row"
    size: Literal["auto", "small", "large"] = "auto"


class Binomial(Struct, frozen=True, gc=False):
    top: "Row"
    bottom: "Row"


class Script(Struct, frozen=True, gc=False):
    base: "Row"
    below: "Row"
    above: "Row"
    stacked: bool = False
    """Whether the scripts stand under and over the base, instead of at its right."""


class Root(Struct, frozen=True, gc=False):
    body: "Row"
    index: "Row" = ()


class Accent(Struct, frozen=True, gc=False):
    body: "Row"
    mark: str
    """A combining character."""


class Fenced(Struct, frozen=True, gc=False):
    """A row between brackets that grow with it. A bracket may be empty."""

    opening: str
    body: "Row"
    closing: str


Item: TypeAlias = Atom | Space | Fraction | Binomial | Script | Root | Accent | Fenced
Row: TypeAlias = tuple[Item, ...]

EMPTY = Atom("", "ordinary")


class Formula(NamedTuple):
    row: Row
    source: str | None = None
    """The LaTeX as it was written, which a piece cut from a formula does not have."""


_GROUPS: dict[Role, Iterable[str]] = {
    "binary": symbols.BINARY.values(),
    "relation": symbols.RELATIONS.values(),
    "opening": symbols.OPENING.values(),
    "closing": symbols.CLOSING.values(),
    "prefix": symbols.PREFIXES.values(),
    "large": symbols.LARGE.values(),
    "comma": ",;",
}
_ROLES = {character: role for role, characters in _GROUPS.items() for character in characters}
_NEGATED = frozenset("≰≱≮≯≢≁≉⊭⊬⊄⊈⊅⊉∤∦∌↛↚⇏⇍⇎≔")
_AWAITS_OPERAND = (None, "binary", "relation", "opening", "comma", "prefix", "large", "function")
_MARKS = {"ˆ": "\u0302", "¯": "\u0304", "˜": "\u0303", "\u0332": "\u0305"}
_SIZES: dict[str | None, Literal["auto", "small", "large"]] = {
    None: "auto",
    "false": "small",
    "true": "large",
}


@lru_cache(2048)
def parse(source: str, display: bool = False) -> Row:
    return _row(mathml(source, display))


def role_of(item: Item) -> Role:
    while isinstance(item, Script) and len(item.base) == 1:
        item = item.base[0]
    return item.role if isinstance(item, Atom) else "ordinary"


def _row(elements: Iterable[Element], tight: bool = False) -> Row:
    """`tight` is for scripts, which have no room around operators."""
    row: list[Item] = []
    before: Role | None = None
    asked = 0.0
    for item in _items(elements, tight):
        if isinstance(item, Space):
            asked += item.em
            continue
        if isinstance(item, Atom) and item.role == "binary" and before in _AWAITS_OPERAND:
            item = replace(item, role="prefix")
        role = role_of(item)
        if gap := max(asked, _gap(before, role, tight)):
            row.append(Space(gap))
        row.append(item)
        before, asked = role, 0
    return (*row, Space(asked)) if asked else tuple(row)


def _gap(before: Role | None, after: Role, tight: bool) -> float:
    if before in (None, "opening", "prefix") or after in ("closing", "comma"):
        return 0
    if before == "comma":
        return 0 if tight else THIN
    if "relation" in (before, after):
        return 0 if tight or before == after else THICK
    if "binary" in (before, after):
        return 0 if tight else MEDIUM
    spaced = (
        before == "large" or after in ("large", "function") or (before == "function" and after != "opening")
    )
    return THIN if spaced else 0


def _items(elements: Iterable[Element], tight: bool) -> list[Item]:
    items: list[Item] = []
    for element in elements:
        if element.text == APPLIED:
            items[-1:] = map(_as_function, items[-1:])
        elif element.tag in TOKENS:
            items.append(_atom(element))
        else:
            items += _read(element, tight)
    return items


def _as_function(item: Item) -> Item:
    if isinstance(item, Script):
        return replace(item, base=tuple(map(_as_function, item.base)))
    return replace(item, role="function") if isinstance(item, Atom) else item


def _read(element: Element, tight: bool) -> Iterator[Item]:
    match element.tag, list(element):
        case "mspace", _:
            yield Space(float(element.get("width", "0").removesuffix("em")))
        case "mrow", []:
            yield EMPTY
        case "mrow", [_, middle, _] if middle.get("linethickness") == "0":
            yield Binomial(_row(middle[:1]), _row(middle[1:]))
        case "mrow", [first, *middle, last] if is_growing(first) and is_growing(last):
            yield from _fenced(_bracket(first), _row(middle, tight), _bracket(last))
        case "mrow" | "mpadded", children:
            yield from _items(children, tight)
        case "mover", [label, spacer] if spacer.tag == "mspace":  # as over a long arrow
            yield from (item for item in _items([label], tight) if not isinstance(item, Space))
        case _:
            yield _structure(element, tight)


def _structure(element: Element, tight: bool) -> Item:
    if element.tag == "mfrac":
        top, bottom = (_row([child], tight) for child in element)
        return Fraction(top, bottom, _SIZES[element.get("displaystyle")])
    if element.tag == "msqrt":
        return Root(_row(element, tight))
    base = _row(element[:1], tight)
    if element.get("accent"):
        mark = element[1].text or ""
        return Accent(base, _MARKS.get(mark, mark))
    scripts = [_row([child], tight=True) for child in element[1:]]
    if element.tag == "mroot":
        return Root(base, scripts[0])
    below, above = ((), *scripts) if element.tag in ("msup", "mover") else (*scripts, ())[:2]
    return Script(base, below, above, stacked=not element.tag.startswith("ms"))


def _atom(element: Element) -> Atom:
    text = (element[0] if len(element) else element).text or ""
    if element.tag == "mtext":
        return Atom(
            text, "word", ("bold" if element[0].tag == "b" else "italic") if len(element) else "plain"
        )
    if element.tag == "mn":
        return Atom(text, "number", "bold" if element.get("mathvariant") else "plain")
    if element.tag == "mi":
        slanted = len(text) == 1 and text.isalpha() and not element.get("mathvariant")
        return Atom(text.removesuffix("\ufe00"), "variable" if slanted else "ordinary")
    role = "relation" if text in _NEGATED else _ROLES.get(text[:1], "ordinary")
    return Atom(text, role, "tall" if element.get("minsize", "1.2em") != "1.2em" else "plain")


def _bracket(element: Element) -> str:
    return (element.text or "").replace(NO_BRACKET, "")


def _fenced(opening: str, body: Row, closing: str) -> Row:
    if all(isinstance(item, Atom | Space) for item in body):
        return (Atom(opening, "opening"), *body, Atom(closing, "closing"))
    return (Fenced(opening, body, closing),)
