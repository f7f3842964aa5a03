"""A formula as MathML that a browser can wrap.

No browser but Firefox breaks inside `<math>`, so a long formula becomes a series of short ones. What is long
is told by counting characters: only the browser knows the font and the screen.
"""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element

from kiai.render.formula import cuts
from kiai.render.formula.mathml import TOKENS, is_growing, mathml

_PRIMES = ("′", "″", "‴")
_TALL_BRACKET = {"stretchy": "true", "symmetric": "true", "minsize": "2em", "maxsize": "2em"}


class Wrapping(NamedTuple):
    longest: int
    """The characters that a piece may have, where the formula allows a cut."""
    has_style_sheet: bool
    """Whether ours is there to wrap the top and the bottom of a fraction."""


def pieces(source: str, display: bool, how: Wrapping) -> list[str]:
    """What goes inside each `<math>`."""
    return list(_pieces(list(mathml(source, display)), how))


def length(element: Element) -> int:
    """The length in characters, of which an operator counts for two because of the room around it."""
    if element.tag == "mfrac":
        return max(map(length, element))
    if element.text:
        return 2 if cuts.is_operator(element.text) else len(element.text)
    return sum(map(length, element))


def _pieces(row: Sequence[Element], how: Wrapping) -> Iterator[str]:
    is_long = sum(map(length, row)) > how.longest
    if is_long and (places := cuts.loosest([_sign(element) for element in row])):
        for start, end in pairwise([0, *places, len(row)]):
            # The empty group keeps an operator at the start of a piece from being set as a sign.
            glue = [Element("mrow")] if start and cuts.is_operator(row[start].text) else []
            yield from _pieces([*glue, *row[start:end]], how)
    elif is_long and any(element.tag == "mrow" and len(element) for element in row):
        yield from _pieces([inner for element in row for inner in _opened(element)], how)
    elif is_long and row[-1].tag == "mn":
        first, *rest = (_tagged(row[-1], group) for group in cuts.digit_groups(row[-1].text or ""))
        yield from ("".join(_wrapping(element, how) for element in row[:-1]) + first, *rest)
    else:
        yield "".join([_wrapping(element, how) if is_long else _xml(element) for element in row])


def _sign(element: Element) -> cuts.Sign:
    if element.tag in TOKENS:
        return element.text or cuts.COMPOUND
    if element.tag == "mspace":
        return None
    return cuts.COMPOUND if len(element) else ""


def _opened(element: Element) -> list[Element]:
    """The items of a group. Its brackets get a fixed size, as they may end up on different lines."""
    if element.tag != "mrow" or not len(element):
        return [element]
    for bracket in filter(is_growing, element):
        bracket.attrib |= _TALL_BRACKET if element.find(".//mfrac") is not None else {"stretchy": "false"}
    return list(element)


def _wrapping(element: Element, how: Wrapping) -> str:
    """The style sheet wraps the `terms` above and below the bar of a fraction."""
    if element.tag != "mfrac" or not how.has_style_sheet:
        return _xml(element)
    halves = ("</mrow><mrow>".join(_pieces([half], how)) for half in element)
    return _tagged(element, "".join(f'<mrow class="terms"><mrow>{half}</mrow></mrow>' for half in halves))


def _xml(element: Element) -> str:
    if element.tag == "msup" and element[0].tag == "mi" and element[1].text in _PRIMES:
        # Math fonts draw a prime raised already, and Chromium would raise and shrink it once more.
        return f'<mrow>{_xml(element[0])}<mo lspace="0" rspace="0">{element[1].text}</mo></mrow>'
    inner = escape(element.text, quote=False) if element.text else "".join(map(_xml, element))
    return _tagged(element, inner)


def _tagged(element: Element, inner: str) -> str:
    attributes = "".join([f' {name}="{value}"' for name, value in element.items() if name != "style"])
    return f"<{element.tag}{attributes}>{inner}</{element.tag}>"
