"""The text of an RTF file, through striprtf.

That gives 10⁵ as 105, keeps what is struck out, and drops pictures. So those are marked in the source first.
"""

import re

from striprtf.striprtf import font_table_group, rtf_to_text

from kiai.files.flattening import LOWERED, PICTURE, RAISED, spell_powers
from kiai.files.refusal import MB, damaged, too_large

MAX_SOURCE = 2 * MB

_PICTURE_DATA = re.compile(r"[0-9a-fA-F]{60}[0-9a-fA-F\r\n]*")
_TOKEN = re.compile(r"\\([a-z]+)(-?[0-9]+)? ?|\\.|[{}]", re.DOTALL)
_OBJECT = re.compile(r"\{\s*(?:\\\*)?\\(?:(mmath)|pict|shppict|object|NeXTGraphic)\b")
_STRUCK = "\ue004{}\ue005"
_STRUCK_TEXT = re.compile("\ue004[^\ue005]*\ue005?")
_STYLES = {"super": RAISED, "sub": LOWERED, "strike": _STRUCK, "striked": _STRUCK, "deleted": _STRUCK}
_RESETS = {"plain": {RAISED, LOWERED, _STRUCK}, "nosupersub": {RAISED, LOWERED}}
_FIELD = re.compile(r"\\field\b", re.IGNORECASE)
_FONT = re.compile(r"\\f([0-9]{1,9})[^;{}]{0,99}?\\fcharset([0-9]{1,3})")
_RENAMED = {"cell": r"\tab ", "pntext": ""}


def text_of(data: bytes) -> str:
    source = _PICTURE_DATA.sub("", data.decode("cp1252", errors="replace"))
    if len(source) > MAX_SOURCE:
        raise too_large("the-document-text", MAX_SOURCE)
    if not source.rstrip("\0 \r\n").endswith("}"):
        raise damaged("the-document")
    source = _OBJECT.sub(lambda found: ("[equation]" if found[1] else PICTURE) + found[0], source)
    try:
        text: str = rtf_to_text(_trimmed(_marked(source)), errors="replace")  # type: ignore[no-untyped-call]
    except (ValueError, LookupError, TypeError, OverflowError) as error:
        raise damaged("the-document") from error
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # RTF spells 𝑥 in two halves
    return spell_powers(_STRUCK_TEXT.sub(lambda struck: re.sub("[^\n]", "", struck[0]), text))


def _trimmed(source: str) -> str:
    """striprtf's patterns for links and fonts can take hours, so it gets no links and only charsets."""
    table: str = font_table_group(source)  # type: ignore[no-untyped-call]
    fonts = "".join(rf"\f{font}\fcharset{charset} x;" for font, charset in _FONT.findall(table))
    return _FIELD.sub("", source.replace(table, rf"{{\fonttbl{fonts}}}", 1) if table else source)


def _marked(source: str) -> str:
    """The source with a mark wherever raised, lowered or struck-out text starts or ends."""
    groups: list[frozenset[str]] = [frozenset()]

    def mark(token: re.Match[str]) -> str:
        word, before = token[1], groups[-1]
        if token[0] == "{":
            groups.append(before)
        elif token[0] == "}" and len(groups) > 1:
            groups.pop()
        elif word in _STYLES:
            groups[-1] = before - {_STYLES[word]} if token[2] == "0" else before | {_STYLES[word]}
        elif word in _RESETS:
            groups[-1] = before - _RESETS[word]
        if before == groups[-1]:
            return _RENAMED.get(word, token[0])
        ends = "".join(style.partition("{}")[2] for style in before - groups[-1])
        return ends + token[0] + "".join(style.partition("{}")[0] for style in groups[-1] - before)

    return _TOKEN.sub(mark, source)
