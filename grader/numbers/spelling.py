"""One spelling for each sign: Unicode and LaTeX become lower-case plain text."""

import re
import unicodedata
from functools import lru_cache

from grader.notes import Unreadable

_SIGNS = {
    "-": "−˗⁃➖─",
    "+": "➕",
    "*": "×✕✖⨯⨉∗⋆\N{INVISIBLE TIMES}",
    "·": "⋅∙•・",
    "/": "÷∕⁄⧸➗∶",
    "^": "ˆ↑",
    "=": "≈≃≅≊≐≔←→⇒",
    "~": "∼˜〜",
    "'": "‘’′´",
    '"': "“”„",
    ",": "‚٫",
    "e": "ᴇ",
    " sqrt ": "√",
    "\N{SOFT HYPHEN}": "\N{SOFT HYPHEN}",  # a minus in some PDFs and nothing in others, so it is refused
}
_SIGN_OF = {character: sign for sign, characters in _SIGNS.items() for character in characters}

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
_SMALL_FRACTION = re.compile(f"([{_RAISED}]+)[/⁄∕]([{_LOWERED}]+)")
_SUPERSCRIPT = re.compile(f"[{_RAISED}⁺⁻⁽⁾ⁿ]+")
_SUBSCRIPT = re.compile(f"[{_LOWERED}ₑ]+")

_COMMANDS = {
    "*": "times ast",
    "·": "cdot",
    "/": "div",
    "=": "approx simeq cong doteq gets leftarrow to rightarrow implies",
    "~": "sim",
    "...": "dots ldots cdots",
    " ": "quad qquad thinspace , ; : ( ) [ ]",
    "": "left right big bigl bigr bigg biggl biggr displaystyle textstyle boxed !",
    "\\frac": "dfrac tfrac cfrac nicefrac sfrac",
    "{": "{ lbrace",
    "}": "} rbrace",
    "%": "%",
}
_MEANING = {name: sign for sign, names in _COMMANDS.items() for name in names.split()} | {
    " ": " ",
    **{name: f" {name}" for name in ("log", "ln", "lg", "sqrt", "max", "min")},
}
_COMMAND = re.compile(r"\\([a-z]+|.)")
_STYLED = re.compile(r"\\(?:text(?:rm|bf|it)?|math(?:rm|bf|it)|operatorname|mbox|boxed) ?\{([^{}]*)\}")
_BRACE_SPACE = re.compile(r"(?<=\{) | (?=\})|(?<=\}) (?=\{)|(?<=\\frac) ")
_BARE_DIGIT = re.compile(r"(\\frac(?:\{[^{}]*\})?)([0-9])")
_QUOTED = re.compile(r"""(\*\*|["'`])(.+)\1\.?""")


def plain_spelling(text: str) -> str:
    """The same answer with plain signs, single spaces and no markup. Fractions that are set as one
    symbol become `\\frac{1}{2}`, since they bind more tightly than 1/2."""
    if not text.isascii():
        text = _from_unicode(text)
    text = " ".join(text.lower().split())
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[2]
    if "\\" in text or "$" in text or "{" in text:
        text = _from_latex(text)
    return text.replace("**", "^")


def unknown(text: str) -> Unreadable:
    """The refusal of a word or sign. One that does not print is named by its code point."""
    return Unreadable("unknown-text", text=text if text.isprintable() else f"U+{ord(text[0]):04X}")


def _from_unicode(text: str) -> str:
    # Left to Unicode's own normalisation, 10² would become 102 and 1½ would become 11/2.
    text = _SMALL_FRACTION.sub(lambda match: _fraction(*map(_normal, match.groups())), text)
    text = _SUPERSCRIPT.sub(lambda match: f"^({_normal(match[0])})", text)
    text = _SUBSCRIPT.sub(lambda match: f"_({_normal(match[0])})", text)
    return "".join(map(_plain_character, text))


def _normal(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _fraction(top: str, bottom: str) -> str:
    return f"\\frac{{{top}}}{{{bottom}}}"


@lru_cache(maxsize=1024)
def _plain_character(character: str) -> str:
    if character in _SIGN_OF:
        return _SIGN_OF[character]
    normal = _normal(character)
    match unicodedata.category(character):
        case "Pd":
            return "-"
        case "Nd":
            return str(unicodedata.decimal(character))
        case "Cf":  # zero-width spaces, direction marks, a byte order mark
            return ""
        case "No" if "⁄" in normal:
            return _fraction(*normal.split("⁄"))
        case "No":  # ② numbers an item, and is no digit
            return character
    return normal if len(normal) == 1 or character == "…" else character


def _from_latex(text: str) -> str:
    if text.count("$") % 2 == 0:
        text = text.replace("$", " ")
    text = text.replace("{,}", ",").replace("{.}", ".").replace("{}^", "^")
    text = _STYLED.sub(r" \1", text)
    text = " ".join(_COMMAND.sub(lambda match: _MEANING.get(match[1], match[0]), text).split())
    text = _BRACE_SPACE.sub("", text)
    for _ in ("numerator", "denominator"):  # \frac12 is \frac{1}{2}
        text = _BARE_DIGIT.sub(r"\1{\2}", text)
    return text
