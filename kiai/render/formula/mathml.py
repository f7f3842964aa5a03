"""Checking a formula, and turning it into MathML."""

import re
import unicodedata
from collections.abc import Callable
from xml.etree.ElementTree import Element, fromstring

from math_core import LatexError, LatexToMathML

from kiai.render.characters import printable
from kiai.render.formula.symbols import ALLOWED, COMMAND_OF
from kiai_engine.errors import FormulaError

_IN_WORD = {r"\textbackslash{}": "\\", r"\textasciicircum{}": "^", r"\textasciitilde{}": "~", "~": " "}
_ESCAPE = r"\\text(?:backslash|asciicircum|asciitilde)\{\}|\\[{}$&#%_ ]"

WORD = rf"(?P<font>\\text(?:bf|it)?)\s*\{{(?P<word>(?:{_ESCAPE}|[^\\{{}}])*)\}}"

APPLIED, NO_BRACKET = "\u2061", "\u2063"
TOKENS = ("mi", "mn", "mo", "mtext")
"""The elements that hold text."""

_TOKEN = re.compile(rf"{WORD}|\\[a-zA-Z]+|\\.?|[^ -~]|[%#&$\"`]", re.DOTALL)
_UNESCAPE = re.compile(f"{_ESCAPE}|~")
_CONVERTER = LatexToMathML(fancy_error=False, macros={"ldots": "…", "dots": "…", "varnothing": r"\emptyset"})


def with_words(source: str, write: Callable[[str], str]) -> str:
    """The formula in commands that all formats know, with each `\\text` put through `write`."""

    def replaced(token: re.Match[str]) -> str:
        text = token[0]
        if token["font"]:
            return f"{token['font']}{{{write(_UNESCAPE.sub(_unescaped, token['word']))}}}"
        if text in ALLOWED:
            return text
        if text.isspace():
            return " "
        if text in COMMAND_OF:
            return COMMAND_OF[text] + " "
        if text.isascii() or text[0] == "\\":
            raise FormulaError(source, _advice(text), culprit=text)
        return rf"\text{{{write(text)}}}"

    return _TOKEN.sub(replaced, source)


def _unescaped(match: re.Match[str]) -> str:
    return _IN_WORD.get(match[0], match[0][1:])


def _advice(token: str) -> str:
    if token in (r"\text", r"\textbf", r"\textit"):
        return f"{token} takes plain words in one pair of braces; put commands outside it"
    if token in "%#&$":
        return f"write {token} as \\{token}"
    return f"{token} cannot be printed in every format; kiai.render.formula.symbols lists what can"


def mathml(source: str, display: bool = False) -> Element:
    """The `<math>` element. This is the one place where LaTeX is parsed."""
    words: list[str] = []

    def set_aside(word: str) -> str:
        # math-core would curl quotes and drop spaces, and a word is data.
        words.append(printable(word).replace(" ", "\xa0"))
        return str(len(words) - 1)

    try:
        whole = _CONVERTER.convert_with_local_state(with_words(source, set_aside), displaystyle=display)
    except LatexError as error:
        raise FormulaError(source, str(error).partition(": ")[2]) from error
    math = fromstring(whole.replace("&ApplyFunction;", APPLIED))
    for element in math.iter("mtext"):
        holder = element[0] if len(element) else element
        if holder.text and holder.text.isdigit():
            holder.text = words[int(holder.text)]
    for element in math.iter("mi"):
        if element.text and "𝟎" <= element.text[-1] <= "𝟗":
            # Ordinary digits can be searched for, copied and read aloud.
            element.tag, element.attrib = "mn", {"mathvariant": "bold"}
            element.text = unicodedata.normalize("NFKC", element.text)
    return math


def is_growing(element: Element) -> bool:
    """Whether this is a bracket that grows with what it holds."""
    is_bracket = element.tag == "mo" and (element.text or " ") in f"()[]{{}}⟨⟩⌈⌉⌊⌋|‖{NO_BRACKET}"
    return is_bracket and element.get("stretchy") != "false" and not element.get("minsize")
