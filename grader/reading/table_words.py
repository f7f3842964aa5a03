"""A typed tree or formula as a row of signs and words, and the names of a table among those words."""

import re
import unicodedata
from collections.abc import Collection, Mapping

from grader.names import Names, folded
from grader.notes import Unreadable
from grader.reading.mentions import named_in
from grader.reading.signed_names import signed_at
from kiai_engine.learning.table import Table

_SPELLINGS = {
    "⇔": r"<[-=]+>|[⇔↔⟺⟷≡]|\\(?:[lL]eftrightarrow|iff|equiv)",
    # In `Est=>60` the > belongs to the value.
    "→": r"-+>|=+>(?![1-9][0-9])|[→⇒⟶⟹➔➜]|\\(?:[rR]ightarrow|to)",
    "≠": r"[!~/]=|=/=|<>|≠|\\neq?(?![a-z])",
    "=": r"==?",
    "∧": r"/\\|&&?|[∧⋀^*·⋅Λ]|\\(?:wedge|land)",
    "∨": r"\\/|\|\|?|[∨⋁]|\\(?:vee|lor)",
    "¬": r"[¬~∼!]|\\(?:neg|lnot)",
    "∀": r"∀|\\forall",
    "(": r"[(\[{]",
    ")": r"[)\]}]",
    ",": r"[,;]",
} | {sign: re.escape(sign) for sign in ":?/+-"}
_SIGNS = tuple(_SPELLINGS)
_LETTERS = r"[\w$%°]+"
_TOKEN = re.compile("|".join([*(f"({x})" for x in _SPELLINGS.values()), rf">?{_LETTERS}(?:-{_LETTERS})*|\S"]))
_DASHES = str.maketrans("–—−‑", "----")
_QUOTED = re.compile(r"""(?<![\w'’])['‘]([^'‘’]*)['’]|["“”„`]""")
_BARS = ("\u0304", "\u0305")
_TRUTH = {"1": "true", "+": "true", "0": "false", "-": "false"}
_BOOLEANS = ({"true": "T", "false": "F"}, {"true": "yes", "false": "no"})
_LONGEST_NAME = 4
"""The most words in a name."""


def truth_values(values: Collection[str]) -> Mapping[str, str]:
    """Which value is `true` and which is `false`. Empty unless these are the two values of a Boolean."""
    return next((pair for pair in _BOOLEANS if set(pair.values()) == set(values)), {})


def names_a_test(text: str, table: Table, names: Names) -> bool:
    """Whether a text names an attribute, a value or a class of the table."""
    columns = (table.attributes, table.classes, *map(table.values, table.attributes))
    return any(named_in(text, among, names) for among in columns)


class WordCursor:
    """Read from left to right. Each sign has one spelling here; `kind` starts the codes of the messages."""

    def __init__(self, text: str, names: Names, kind: str) -> None:
        self.names, self._kind = names, kind
        # Names are compared without their accents, so a bar for "not" would get lost.
        if any(bar in unicodedata.normalize("NFD", text) for bar in _BARS):
            raise Unreadable(f"{kind}-unexpected", text=text.strip())
        plain = _QUOTED.sub(r" \1 ", unicodedata.normalize("NFKC", text)).translate(_DASHES)
        self._text = "".join(c for c in plain if unicodedata.category(c) != "Cf").strip().removesuffix(".")
        self._go_on_at(0)

    def _go_on_at(self, start: int) -> None:
        """Split the text anew from here, since a name with signs may end within what looked like one sign."""
        self._found, self._place = list(_TOKEN.finditer(self._text, start)), 0
        self._tokens = [_SIGNS[x.lastindex - 1] if x.lastindex else x[0] for x in self._found]

    @property
    def _start(self) -> int:
        return len(self._text) if self.at_end else self._found[self._place].start()

    @property
    def at_end(self) -> bool:
        return self._place == len(self._tokens)

    def peek(self, ahead: int = 0) -> str:
        place = self._place + ahead
        return self._tokens[place] if place < len(self._tokens) else ""

    def take(self, *spellings: str) -> bool:
        """Go past the next sign or word if it is one of these."""
        taken = self.peek().casefold() in spellings
        self._place += taken
        return taken

    def expect(self, *spellings: str) -> None:
        if not self.take(*spellings):
            raise self.stuck()

    def take_name(self, among: Collection[str]) -> str | None:
        """Go past the longest name that comes next."""
        if signed := signed_at(self._text, self._start, among, self.names):
            self._go_on_at(signed[1])
            return signed[0]
        for length in range(_LONGEST_NAME, 0, -1):
            words = self._tokens[self._place : self._place + length]
            if len(words) == length and (name := self._name(words, among)):
                self._place += length
                return name
        return None

    def take_link(self, values: Collection[str], *spellings: str) -> bool:
        """Go past what joins an attribute to its value. A value with a sign needs nothing: `age<=30`."""
        start = self._start
        if signed_at(self._text, start, values, self.names):
            return True
        if self._text.startswith("=", start) and signed_at(self._text, start + 1, values, self.names):
            self._go_on_at(start + 1)
            return True
        return self.take(*spellings)

    def is_next(self, among: Collection[str]) -> bool:
        """Whether one of these comes next, and has a sign that would otherwise mean something else."""
        return signed_at(self._text, self._start, among, self.names) is not None

    def name(self, among: Collection[str]) -> str:
        if name := self.take_name(among):
            return name
        if not _is_word(self.peek()):
            raise self.stuck()
        raise self.names.unknown(self.peek(), among)

    def stuck(self) -> Unreadable:
        if self.at_end:
            return Unreadable(f"{self._kind}-unfinished")
        return Unreadable(f"{self._kind}-unexpected", text=self._text[self._start :][:30])

    def _name(self, words: list[str], among: Collection[str]) -> str | None:
        text, truth = " ".join(words), truth_values(among)
        if text in _TRUTH and truth:
            return truth[_TRUTH[text]]
        if not all(map(_is_word, words)):
            return None
        return self.names.find(text, among) or truth.get(self.names.find(text, truth) or "")


def _is_word(token: str) -> bool:
    return bool(re.search(_LETTERS, folded(token)))
