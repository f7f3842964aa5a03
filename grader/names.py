"""Recognising the name of an option, attribute or value: in either language, and in any letter case."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import lru_cache

from grader.notes import Unreadable
from kiai_engine.variant import Variant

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
    """The names of one variant, as a student may write them."""

    def __init__(self, names: Mapping[str, str], synonyms: Mapping[str, tuple[str, ...]]) -> None:
        self._names, self._synonyms = names, synonyms

    @classmethod
    def of(cls, variant: Variant) -> "Names":
        return cls(variant.names, variant.synonyms)

    def shown(self, thing: str) -> str:
        return self._names.get(thing, thing)

    def find(self, text: str, among: Iterable[str]) -> str | None:
        """The name as on the sheet goes first, then that in another language, then a usual short form."""
        return _index(tuple((x, self.shown(x), self._synonyms.get(x, ())) for x in among)).get(folded(text))

    def read(self, text: str, among: Iterable[str]) -> str:
        options = tuple(among)
        found = self.find(text, options)
        if found is None:
            raise Unreadable("unknown-name", text=text.strip(), names=", ".join(map(self.shown, options)))
        return found


@lru_cache(maxsize=1 << 10)
def _index(things: tuple[tuple[str, str, tuple[str, ...]], ...]) -> dict[str, str]:
    """Each spelling that fits one option only, among spellings of its own rank."""
    options = [thing for thing, _, _ in things]
    on_sheet = [[folded(name)] for _, name, _ in things]
    either = [[folded(x) for x in (thing, name, *others)] for thing, name, others in things]
    short = [_SYNONYMS[option].split(", ") if option in _SYNONYMS else [] for option in options]
    index: dict[str, str] = {}
    for rank in (short, either, on_sheet):
        pairs = [
            (x, option)
            for option, spellings in zip(options, rank, strict=True)
            for x in dict.fromkeys(spellings)
        ]
        times = Counter(spelling for spelling, _ in pairs)
        index |= {spelling: option for spelling, option in pairs if times[spelling] == 1}
    return index
