"""Recognising the name of an option, attribute or value: in either language, and in any letter case."""

import unicodedata
from collections.abc import Iterable, Mapping
from functools import lru_cache

from grader.notes import Unreadable

_YES = "yes, y, ja, j, true, t, waar, wel"
_NO = "no, n, nee, false, f, onwaar, niet waar, niet"
_SYNONYMS = {
    "yes": _YES,
    "true": _YES,
    "no": _NO,
    "false": _NO,
    "up": "u, ↑, ⬆, ^, north, upward, upwards, omhoog, boven, naar boven, noord",
    "right": "r, →, ➡, ->, -->, >, east, to the right, rechts, naar rechts, oost",
    "down": "d, ↓, ⬇, v, south, downward, downwards, omlaag, beneden, onder, naar beneden, naar onder, zuid",
    "left": "l, ←, ⬅, <-, <--, <, west, to the left, links, naar links",
    "false positive": "fp, false-positive, false positief, vals positief, fout positief, fout-positief",
    "false negative": "fn, false-negative, false negatief, vals negatief, fout negatief, fout-negatief",
    "true positive": "tp, true-positive, true positief, terecht positief, echt positief",
    "true negative": "tn, true-negative, true negatief, terecht negatief, echt negatief",
    "higher": "larger, greater, higher than before, groter, hoger dan daarvoor",
    "lower": "smaller, lower than before, kleiner, lager dan daarvoor",
    "undecided": "unknown, onbekend, onbepaald",
    "diagnostic": "diagnostische",
    "causal": "causale",
    "intercausal": "intercausale, inter-causal, inter-causaal, explaining away",
    "mixed": "gemengde",
}
_AROUND = " \"'`“”‘’„*.!"
_DASHES = str.maketrans("–—−‑_", "---- ")


@lru_cache(maxsize=1 << 12)
def folded(text: str) -> str:
    """Without case, accents, quotes or spare space."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c) not in ("Mn", "Cf"))
    return " ".join("".join(letters).translate(_DASHES).casefold().split()).strip(_AROUND)


class Names:
    """The names of one variant, as a student who has the sheet in `language` may write them."""

    def __init__(self, dutch: Mapping[str, str], language: str) -> None:
        self._dutch, self._language = dutch, language

    def shown(self, english: str) -> str:
        return self._dutch.get(english, english) if self._language == "nl" else english

    def find(self, text: str, among: Iterable[str]) -> str | None:
        """The name as on the sheet goes first, then the other language, then a usual short form."""
        typed, options = folded(text), tuple(among)
        for spellings in (self._on_sheet, self._in_any_language, _synonyms):
            found = [option for option in options if typed in spellings(option)]
            if len(found) == 1:
                return found[0]
        return None

    def read(self, text: str, among: Iterable[str]) -> str:
        options = tuple(among)
        found = self.find(text, options)
        if found is None:
            raise Unreadable("unknown-name", text=text.strip(), names=", ".join(map(self.shown, options)))
        return found

    def _on_sheet(self, option: str) -> Iterable[str]:
        return (folded(self.shown(option)),)

    def _in_any_language(self, option: str) -> Iterable[str]:
        return folded(option), folded(self._dutch.get(option, option))


def _synonyms(option: str) -> Iterable[str]:
    return _SYNONYMS[option].split(", ") if option in _SYNONYMS else ()
