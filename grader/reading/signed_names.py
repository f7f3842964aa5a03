"""Names with signs in them, such as `<=30`, `31...40` or `+`, which a reader must not take apart."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from grader.names import Names

_PLAIN = re.compile(r"\w+(?:[- ]\w+)*")
_PIECE = re.compile(r"\w+|<=|>=|\.{2,}|\S")
_SPELLINGS = {
    "<=": "(?:<=|≤|=<)",
    "≤": "(?:<=|≤|=<)",
    ">=": "(?:>=|≥)",
    "≥": "(?:>=|≥)",
    **dict.fromkeys("-–—−‑", "[-–—−‑]"),
}


def signed_at(text: str, start: int, among: Iterable[str], names: Names) -> tuple[str, int] | None:
    """The longest name with signs that starts here, and where it ends."""
    found = (
        (thing, match.end())
        for thing in among
        if not _PLAIN.fullmatch(shown := names.shown(thing)) and (match := spelling(shown).match(text, start))
    )
    return max(found, key=lambda pair: pair[1], default=None)


@lru_cache(maxsize=1 << 10)
def spelling(name: str) -> re.Pattern[str]:
    """Space within the name is free, except before a last sign: `A -` is not `A-`."""
    name = unicodedata.normalize("NFKC", name)
    pieces = _PIECE.findall(name)
    pattern = "".join(
        (r"\s*" if place and (name.endswith(f" {x}") or place < len(pieces) - 1 or x.isalnum()) else "")
        + (r"\.{2,3}" if x.startswith("..") else _SPELLINGS.get(x, re.escape(x)))
        for place, x in enumerate(pieces)
    )
    return re.compile(pattern + _end(name), re.IGNORECASE)


def _end(name: str) -> str:
    """A name does not end within a word, a number or an arrow."""
    return r"(?!\w|\.\d)" if name[-1].isalnum() else r"(?!-*>\s*\S)" if name.endswith("-") else ""
